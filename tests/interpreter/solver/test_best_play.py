"""Best play and the `perfect` bot, against every way to play some small games."""

import random
from itertools import product

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.bots.perfect import perfect_player
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.solver import TooLarge, Unsolvable
from support.games import game_of

ENDS = {"first": "player.1 wins", "second": "player.2 wins", "draw": "the game is drawn"}
WORTHS = {"first": 1, "second": -1, "draw": 0}


def maze(rooms):
    """A game in which each turn leaves a room, by a door that its keeper (a seat, or 0 for chance) picks."""
    lines = ['game "Maze"', "players 2", "counter room = 0", "turn:", "    player.1 plays next"]
    for number, (keeper, doors) in enumerate(rooms):
        how = "choose a number from 0 to {} as door" if keeper else "pick a number from 0 to {} at random as door"
        lines += [f"    if room is {number}:", f"        acting as player.{keeper or 1}:"]
        lines += ["            " + how.format(len(doors) - 1)]
        for place, door in enumerate(doors):
            lines += [f"            if door is {place}:", "                " + ENDS.get(door, f"set room to {door}")]
        lines += ["        end the turn"]
    return game_of("\n".join(lines) + "\n")


def worth(rooms, taken):
    """The first seat's mean payoff when each keeper always takes one door."""
    places = [*range(len(rooms)), *ENDS]
    step = np.diag([0.0] * len(rooms) + [1.0] * len(ENDS))
    for room, (_, doors) in enumerate(rooms):
        used = [doors[taken[room]]] if room in taken else doors
        for door in used:
            step[room, places.index(door)] += 1 / len(used)
    return np.linalg.matrix_power(step, 1 << 14)[0, len(rooms) :] @ list(WORTHS.values())


def plans(rooms, seat):
    kept = [room for room, (keeper, _) in enumerate(rooms) if keeper == seat]
    return [dict(zip(kept, doors, strict=True)) for doors in product(*(range(len(rooms[n][1])) for n in kept))]


def perfect_plans(game):
    player, found, waiting, seen = perfect_player(game), {1: {}, 2: {}}, [game.start()], set()
    for state in waiting:
        if state.key not in seen:
            seen.add(state.key)
            waiting += map(state.after, state.actions())
            if state.seat:
                room = state.view().counters[0].value
                found[state.seat][room] = state.actions().index(player(state, RandomStreams(1, 1)))
    return found[1], found[2]


def check_maze(rooms):
    game, firsts, seconds = maze(rooms), plans(rooms, 1), plans(rooms, 2)
    value = max(min(worth(rooms, ours | theirs) for theirs in seconds) for ours in firsts)
    solution, (first, second) = rulesrun.solve(game, "best"), perfect_plans(game)
    assert solution.seats[0].win_share - solution.seats[1].win_share == pytest.approx(value, abs=1e-9)
    assert min(worth(rooms, first | theirs) for theirs in seconds) == pytest.approx(value, abs=1e-9)
    assert max(worth(rooms, ours | second) for ours in firsts) == pytest.approx(value, abs=1e-9)
    return solution


@pytest.mark.parametrize("seed", [*range(12), *(pytest.param(n, marks=pytest.mark.slow) for n in range(12, 150))])
def test_neither_seat_can_do_better_in_a_random_maze(seed):
    luck = random.Random(seed)
    doors = [*range(8), *range(8), "first", "second", "first", "second", "draw"]
    rooms = [(luck.randrange(3), luck.choices(doors, k=luck.choice([2, 2, 3]))) for _ in range(8)]
    check_maze([(1, [1, luck.choice(doors)]), (2, [2, luck.choice(doors)]), *rooms[2:]])


def test_waiting_to_gamble_gains_nothing():
    # With a last turn in sight, the second seat would wait, then gamble when its loss comes too late to count.
    solution = check_maze([(2, [0, 1]), (0, ["second", 2]), (1, [3, 3]), (0, [2, "first"])])
    assert [seat.win_share for seat in solution.seats] == pytest.approx([0.5, 0.5])


def test_a_seat_that_would_lose_goes_round_for_ever():
    assert check_maze([(1, ["second", 1]), (2, [0, "first"])]).endless == 1


def test_a_draw_is_taken_when_going_round_is_no_better():
    assert check_maze([(1, [1, 0]), (2, [0, 1, "draw"])]).draws == 1


def test_the_winner_hurries_and_the_loser_holds_out():
    rooms = [(1, [0, 4, 1]), (2, ["first", 2]), (1, [0, 3, "first"]), (1, [3, "first"]), (0, [4, 1])]
    assert check_maze(rooms).turns.mean == 3


def test_a_loser_does_not_wander_inside_a_turn_to_put_off_the_end():
    text = """
        game "Dither"
        players 2
        turn:
            repeat:
                choose one:
                    "dither":
                        do nothing
                    "pass" if you are player.1:
                        end the turn
                    "resign":
                        your opponent wins
    """
    solution = rulesrun.solve(game_of(text), "best")
    assert (solution.seats[0].win_share, solution.turns.mean) == (1, 2)


def test_a_winner_takes_the_short_way_inside_a_turn():
    text = """
        game "Stairs"
        players 1
        counter stair = 0
        turn:
            repeat:
                choose a number from 0 to 3
                set stair to (stair + the number) mod 13
                if stair is 12:
                    you win
    """
    game = game_of(text)
    state, player = game.start(), perfect_player(game)
    for _ in range(4):
        state = state.after(player(state, RandomStreams(1, 1)))
    assert state.winners == [1]


ORCHARD = """
    game "Risk it"
    players 1 to 3
    die long_shot: 0 x {odds}, 1
    turn:
        choose one:
            "wait":
                do nothing
            "risk":
                pick a number from 1 to 5 at random
                if the number <= 2:
                    every player wins
                nobody wins
            "plod" if {may_plod}:
                roll long_shot as luck
                if luck is 1:
                    every player wins
"""


@pytest.mark.parametrize("players", [1, 3])
def test_one_side_takes_a_poor_chance_rather_than_wait_for_ever(players):
    solution = rulesrun.solve(game_of(ORCHARD.format(odds=1, may_plod="no"), players), "best")
    assert [solution.seats[-1].win_share, solution.losses, solution.turns.mean] == pytest.approx([0.4, 0.6, 1])


def test_a_sure_win_is_found_however_slow():
    solution = rulesrun.solve(game_of(ORCHARD.format(odds=999_999, may_plod="yes")), "best")
    assert [solution.seats[0].win_share, solution.turns.mean] == pytest.approx([1, 1_000_000], rel=1e-11)


NIM = """
    game "Nim"
    players 2 to 4
    counter heap = 9
    turn:
        choose a number from 1 to 2
        subtract the number from heap
        if heap <= 0:
            {end}
"""


def test_two_teams_are_two_sides():
    end = "every player where (it is player.1 or it is player.3) is (you are player.1 or you are player.3) wins"
    solution = rulesrun.solve(game_of(NIM.format(end=end), 4), "best")
    assert [seat.win_share for seat in solution.seats] == [0, 1, 0, 1]


def test_three_rivals_are_refused():
    with pytest.raises(Unsolvable, match=r"three or more rivals.*search"):
        rulesrun.solve(game_of(NIM.format(end="you win"), 3), "best")


def test_three_rivals_are_refused_as_such_in_a_game_too_large():
    with pytest.raises(Unsolvable, match="three or more rivals"):
        rulesrun.solve(rulesrun.load("ludo", 3), "best", limit=10)


def test_three_rivals_with_nothing_to_choose_have_best_play():
    assert rulesrun.solve(rulesrun.load("cherry_o", 3), "best").seats[0].win_share == pytest.approx(0.3577565828)


def test_payoffs_that_are_not_opposed_are_played_for_the_lead():
    text = """
        game "Shares"
        players 2
        turn:
            choose one:
                "grow":
                    you scores 5
                    your opponent scores 4
                "grab":
                    you scores 2
            if you are player.2:
                the game is drawn
    """
    solution = rulesrun.solve(game_of(text), "best")
    assert (solution.aim, [seat.payoff for seat in solution.seats]) == ("lead", [2, 2])


def test_level_rivals_would_rather_both_win_than_both_lose():
    text = """
        game "Truce"
        players 2
        turn:
            choose one:
                "ruin":
                    nobody wins
                "yield":
                    your opponent wins
                "pass":
                    do nothing
                "share" if you are player.2:
                    every player wins
    """
    assert [seat.win_share for seat in rulesrun.solve(game_of(text), "best").seats] == [1, 1]


@pytest.mark.parametrize(("bots", "seat"), [("perfect,random", 1), ("random,perfect", 2)])
def test_perfect_never_loses_at_tic_tac_toe_and_takes_a_win_at_once(bots, seat):
    game = rulesrun.load("tic_tac_toe")
    player = perfect_player(game)

    def chance_of_winning(state):
        assert state.winners in ([], [seat])
        if state.is_over:
            return len(state.winners)
        following = [state.after(action) for action in state.actions()]
        if state.seat != seat:
            return np.mean([chance_of_winning(each) for each in following])
        chosen = state.after(player(state, RandomStreams(1, 1)))
        assert chosen.winners or not any(each.winners for each in following)
        return chance_of_winning(chosen)

    assert rulesrun.solve(game, bots=bots).seats[seat - 1].win_share == pytest.approx(chance_of_winning(game.start()))


def test_perfect_beats_a_rule_of_thumb_and_can_be_seated_by_name():
    game = rulesrun.load("pig", options={"goal": 30})
    exact = rulesrun.solve(game, bots="hold_at_20,perfect").seats[1].win_share
    assert exact > rulesrun.solve(game, "best").seats[1].win_share
    played = rulesrun.simulate(game, 300, bots="hold_at_20,perfect", seed=1, jobs=1)
    assert played.seats[1].win_share == pytest.approx(exact, abs=0.1)


def test_a_strategy_called_perfect_is_not_taken_for_best_play():
    text = (
        NIM.format(end="you win")
        + "    strategy perfect:\n        in turn:\n            prefer a number where it is 1\n"
    )
    game = game_of(text)
    assert [rulesrun.solve(game, play).seats[0].win_share for play in ("best", "perfect")] == [0, 1]


def test_perfect_is_refused_with_a_bot_to_use_instead():
    with pytest.raises(Unsolvable, match=r"secrets.*seat `search`"):
        perfect_player(rulesrun.load("kuhn"))


def test_a_game_too_large_without_secrets_is_only_too_large():
    with pytest.raises(TooLarge):
        rulesrun.solve(rulesrun.load("connect_four"), "best", limit=1_000)
