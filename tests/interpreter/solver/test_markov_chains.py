"""Play that is left to chance, against sums done by hand and a plain solver over the reference interpreter."""

from collections import Counter

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.solver import Unsolvable, elimination
from support.games import game_of


def plainly(game, strategies=None):
    """Positions, then the chance of each seat winning, mean turns and mean firings, from one dense linear system."""
    rules, machine = [rule.name for rule in game.rules.rules], game.machine

    def gains(state, before):
        fired = Counter(e.name for h in state.last_transition.log if (e := game.program.events[h.event]).kind == "rule")
        wins = [seat + 1 in state.winners for seat in range(game.players)]
        return np.array([*wins, state.turns - before, *(fired[name] for name in rules)], float)

    def chances(state):
        if state.is_chance or state.is_over:
            return state.chances()
        liked = machine.preferred_actions(state.machine_state, strategies and strategies[state.seat - 1])
        return [(option.action, 1 / len(liked)) for option in liked]

    def key(state):
        return state.key, state.machine_state.tried if strategies and not state.is_over else None

    states, moves = [game.start()], []
    numbers = {key(states[0]): 0}
    for number, state in enumerate(states):
        for action, chance in chances(state):
            after = state.after(action)
            if numbers.setdefault(key(after), len(states)) == len(states):
                states.append(after)
            moves.append((number, numbers[key(after)], float(chance), gains(after, state.turns)))
    matrix, given = np.eye(len(states)), np.zeros((len(states), game.players + 1 + len(rules)))
    for source, target, chance, gained in moves:
        matrix[source, target] -= chance
        given[source] += chance * gained
    return len({key for key, _ in numbers}), gains(states[0], 0) + np.linalg.solve(matrix, given)[0]


def figures(solution):
    return [*(seat.win_share for seat in solution.seats), solution.turns.mean, *(r.per_game for r in solution.rules)]


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [("snakes", 1, {}), ("ur", 2, {"pieces": 1}), ("memory", 2, {"pairs": 2}), ("pig", 2, {"goal": 8})],
)
def test_positions_and_rules_are_those_of_the_reference_interpreter(name, players, options):
    game = rulesrun.load(name, players, options)
    solution, (states, expected) = rulesrun.solve(game), plainly(game)
    assert solution.states == states
    assert figures(solution) == pytest.approx(expected, abs=1e-10)


DOORS = """
    game "Doors"
    players 2
    die coin: 0 x 3, 1
    turn:
        repeat:
            choose a number from 1 to 3
            if the number is 3:
                roll coin as side
                if side is 1:
                    you win
                end the turn
            roll coin as slip
            if slip is 1:
                end the turn
    strategy tidy:
        in turn:
            prefer an untried number
    strategy direct:
        in turn:
            prefer a number where it is 3
"""


@pytest.mark.parametrize(
    ("bots", "strategies"), [("tidy", [0, 0]), ("random,tidy", [None, 0]), ("Tidy, direct", [0, 1])]
)
def test_strategies_remember_what_they_have_tried_in_a_turn(bots, strategies):
    game = game_of(DOORS)
    assert figures(rulesrun.solve(game, bots=bots)) == pytest.approx(plainly(game, strategies)[1], abs=1e-10)


def test_play_names_a_strategy_for_all():
    solution = rulesrun.solve(game_of(DOORS), "direct")
    assert figures(solution) == pytest.approx([4 / 7, 3 / 7, 4])
    assert [seat.bot for seat in solution.seats] == ["direct", "direct"]


PIT = """
    game "Pit"
    players 1
    die d4: 1 to 4
    counter fallen = no
    turn:
        roll d4 as pips
        if fallen:
            {fallen}
        if pips is 1:
            set fallen to yes
        if pips is 2:
            you scores 5
            you win
    rule dawn when a turn starts:
        do nothing
"""


@pytest.mark.parametrize(
    "fallen",
    [
        "end the turn",
        "repeat:\n                do nothing",
        "repeat:\n                roll d4 as one\n                roll d4 as two\n                say one + two",
    ],
)
def test_games_that_never_end_are_left_out_of_the_means(fallen):
    solution = rulesrun.solve(game_of(PIT.format(fallen=fallen)))
    assert [solution.endless, solution.draws, solution.losses] == pytest.approx([1 / 2, 0, 0])
    assert figures(solution) == pytest.approx([1 / 2, 2, 2])
    assert solution.seats[0].payoff == pytest.approx(5)


@pytest.mark.parametrize("turn", ["do nothing", "choose a number from 1 to 2"])
@pytest.mark.parametrize("play", ["random", "best"])
def test_a_game_with_no_end_has_no_means(turn, play):
    solution = rulesrun.solve(game_of(f'game "Waiting"\nplayers 2\nturn:\n    {turn}\n'), play)
    assert (solution.endless, solution.turns.mean, solution.seats[0].payoff) == (1, None, None)


@pytest.mark.parametrize("play", ["random", "best"])
def test_a_game_that_is_over_at_once(play):
    solution = rulesrun.solve(game_of('game "Snap"\nplayers 2\nturn:\n    nobody wins\n'), play)
    assert (solution.states, solution.losses, solution.turns.mean, solution.seats[1].payoff) == (1, 1, 1, -1)


def sixes(run, players=1):
    text = f"""
        game "Sixes"
        players 1 to 2
        limit 10 turns
        die d6: 1 to 6
        counter run per player = 0
        turn:
            roll d6 as pips
            set your run to (your run + 1 if pips is 6 otherwise 0)
            if your run is {run}:
                you win
    """
    return game_of(text, players)


@pytest.mark.parametrize("run", [1, 5, 15, 100, 300])
def test_a_very_long_wait_keeps_its_digits_whatever_the_limit_of_turns(run):
    solution = rulesrun.solve(sixes(run))
    assert figures(solution) == pytest.approx([1, (6 ** (run + 1) - 6) / 5], rel=1e-12)


def test_two_very_long_waits_are_even():
    assert figures(rulesrun.solve(sixes(40, 2))) == pytest.approx([0.5, 0.5, (6**41 - 6) / 5], rel=1e-11)


def test_a_wait_too_long_for_any_number_is_refused():
    with pytest.raises(Unsolvable, match="accurately"):
        rulesrun.solve(sixes(500))


DRUNKARD = """
    game "Drunkard"
    players 1
    die coin: 0, 1
    die d5: 1 to 5
    counter purse = {purse}
    counter mood = 0
    turn:
        roll coin as side
        add 2 * side - 1 to purse
        {mood}
        if purse is 0:
            nobody wins
        if purse is {goal}:
            you win
"""
MOODS = "roll d5 as sway\n        set mood to (mood * 3 + sway) mod 7"


@pytest.mark.parametrize(("purse", "goal", "mood"), [(3_000, 10_000, "do nothing"), (30, 100, MOODS)])
def test_the_gamblers_ruin(purse, goal, mood):
    solution = rulesrun.solve(game_of(DRUNKARD.format(purse=purse, goal=goal, mood=mood)))
    assert figures(solution) == pytest.approx([purse / goal, purse * (goal - purse)], rel=1e-11)


def test_a_slow_chain_too_tangled_to_eliminate(monkeypatch):
    monkeypatch.setattr(elimination, "MAX_DENSE_NODES", 10)
    solution = rulesrun.solve(game_of(DRUNKARD.format(purse=30, goal=100, mood=MOODS)))
    assert figures(solution) == pytest.approx([0.3, 2100], rel=1e-10)


def test_a_slow_chain_that_may_never_end():
    text = DRUNKARD.format(purse=100, goal=400, mood="do nothing")
    solution = rulesrun.solve(game_of(text.replace("nobody wins", "repeat:\n                do nothing")))
    assert [solution.endless, *figures(solution)] == pytest.approx([0.75, 0.25, (400**2 - 100**2) / 3], rel=1e-11)


def test_a_fault_is_located_as_in_play():
    game = game_of(
        'game "Split"\nplayers 1\ndie d3: 0 to 2\nturn:\n    roll d3 as n\n    you scores 6 / n\n    you win\n'
    )
    with pytest.raises(rulesrun.RulesError) as solving:
        rulesrun.solve(game)
    with pytest.raises(rulesrun.RulesError) as playing:
        game.start().after(0)
    (solved,), (played,) = solving.value.diagnostics, playing.value.diagnostics
    assert (solved.at, solved.hint) == (played.at, played.hint)
    assert (solved.message, played.message) == ("this divides by 0", "this divides by 0: `n` is 0")
    assert solving.value.diagnostics[0].at.line == 6
