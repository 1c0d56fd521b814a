"""Strong cards and runaway leaders, in games where the truth was planted or can be worked out."""

from itertools import pairwise, product
from math import comb

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.reports.statistics.action_strength import measure_actions
from rulesrun.interpreter.reports.statistics.lead import measure_lead
from rulesrun.interpreter.simulation.continuations import Continuations
from support.coins import one_turn, race
from support.games import game_of

# A crown is worth 6 points and a dud none. A palace is worth 3, like a farm or a mill, but only a leader can have it.
PLANTED = """
game "Planted"
players 2
cards deed: crown, farm, mill, dud, palace
pile market, seen by everybody
counter points per player = 0
counter taken = 0
die d6: 1 to 6
setup:
    move every deed to market
turn:
    roll d6 as pips
    add pips to your points
    choose a deed in market where it is not palace or 2 * your points > player.1's points + player.2's points + 10
    if the deed is crown:
        add 6 to your points
    otherwise if the deed is not dud:
        add 3 to your points
    add 1 to taken
    if taken is 8:
        every player with the most points wins
"""
# Ten tosses move a rope by 2 either way, from 1. The first `heavy` of them move it by 200.
ROPE = """
game "Rope"
players 2
option heavy = 0 from 0 to 1
die coin: -1, 1
counter rope = 1
counter tosses = 0
turn:
    roll coin as side
    add 2 * side to rope
    if tosses < heavy:
        add 200 * side to rope
    add 1 to tosses
    if tosses is 10 and rope > 0:
        player.1 wins
    if tosses is 10:
        player.2 wins
"""
# The last of ten cards decides. It lies there from the start, but nobody knows that.
PACK = """
game "Pack"
players 2
cards token: red x 5, blue x 5
pile deck, in order, seen by nobody
pile shown, seen by everybody
setup:
    move every token to deck
    shuffle deck
turn:
    find the top token in deck
    move the token to shown
    if there is no token in deck and the token is red:
        player.1 wins
    if there is no token in deck:
        player.2 wins
"""
DOORS = "choose one:\n" + "".join(
    f'    "{name}":\n        if pips <= {tenths}:\n            you win\n'
    for name, tenths in {"wide": 8, "plain": 5, "narrow": 2}.items()
)


def player_of(game, seed=1):
    return Continuations(game, [None] * game.players, seed, 1)


def reseeded(game, times):
    player = player_of(game)
    for seed in range(times):
        player.reseed(seed)
        yield player


def holds(figure, truth):
    return figure.interval[0] <= truth <= figure.interval[1]


def test_planted_cards_are_told_apart_from_one_that_only_leaders_can_afford():
    game = game_of(PLANTED)
    result = rulesrun.compare(game, game, games=10, seed=1, actions=True, playouts=100_000, jobs=1)
    effects = {each.name: each for each in result.played_on[0].actions.effects}
    assert (next(iter(effects)), next(reversed(effects))) == ("crown", "dud")
    assert "“crown” may be too strong" in result.verdict and ", “dud” did worse than another choice" in result.verdict
    palace = effects["palace"]
    assert palace.taken > effects["crown"].taken + 0.1  # Correlation would call it the best card.
    assert not palace.effect.found and abs(palace.effect.value) < 0.02


def test_choices_are_weighed_by_payoff_where_that_is_all_they_change():
    game = one_turn("choose a number from 1 to 3\nyou score pips + 10 * the number\nyou win", 1)
    strengths = measure_actions(player_of(game), 5000)
    assert strengths.outcome == "payoff"
    assert {each.name: each.effect.value for each in strengths.effects} == {"3": 15, "2": 0, "1": -15}


@pytest.mark.parametrize(("times", "least"), [(20, 0.85), pytest.param(200, 0.92, marks=pytest.mark.slow)])
def test_intervals_of_effects_cover_the_truth(times, least):
    truth, runs = {"wide": 0.45, "plain": 0, "narrow": -0.45}, reseeded(one_turn(f"{DOORS}player.2 wins"), times)
    found = [all(holds(each.effect, truth[each.name]) for each in measure_actions(run, 5000).effects) for run in runs]
    assert np.mean(found) >= least  # They hold together at 95%, less two standard errors.


def rope_truth():
    """The figures of `Lead`, from the exact chances along every one of the 1,024 games."""
    rows = []
    for tosses in product((0, 1), repeat=10):
        first_wins = sum(tosses) >= 5
        firsts = [
            sum(comb(10 - done, more) for more in range(11 - done) if sum(tosses[:done]) + more >= 5) / 2 ** (10 - done)
            for done in range(10)
        ]
        curve = [each if first_wins else 1 - each for each in firsts]
        leaders = [each > 0.5 for each in firsts if abs(2 * each - 1) >= 0.2] + [first_wins]
        settled = max(done + 1 for done, each in enumerate(curve) if each < 0.9) / 10
        halfway = 0.5 if curve[5] == 0.5 else curve[5] > 0.5
        rows.append((settled, sum(a != b for a, b in pairwise(leaders)), halfway, curve[3], curve[8]))
    return np.mean(rows, axis=0)


@pytest.mark.parametrize(
    ("budget", "times", "least"), [(5000, 30, 0.86), pytest.param(20_000, 150, 0.92, marks=pytest.mark.slow)]
)
def test_intervals_of_the_lead_cover_the_truth(budget, times, least):
    leads, truth = [measure_lead(run, budget) for run in reseeded(game_of(ROPE), times)], rope_truth()
    figures = [(each.settled, each.changes, each.halfway, each.curve[3], each.curve[8]) for each in leads]
    covered = np.mean([list(map(holds, each, truth)) for each in figures], axis=0)
    assert covered.min() >= least


def test_a_game_that_the_first_toss_decides_has_a_runaway_leader():
    result = rulesrun.compare(game_of(ROPE), game_of(ROPE, heavy=1), lead=True, playouts=50_000, seed=1, jobs=1)
    before, after = result.verdict.split("\n")[1:]
    assert "runs away" not in before and "The leader runs away. The result is settled 10% of the way" in after
    assert after.endswith("sooner than in the base game.") and result.played_on[1].lead.halfway.value == 1


def test_the_order_of_a_pack_is_not_taken_as_known():
    lead = measure_lead(player_of(game_of(PACK)), 50_000)
    assert holds(lead.curve[0], 0.5) and lead.curve[0].interval[1] < 0.65
    assert lead.curve[9].value == 1  # The one card left can be worked out.


def test_a_game_with_one_result_and_no_choice_is_said_to_have_nothing_to_follow():
    result = rulesrun.compare(race(1), race(1), actions=True, lead=True, playouts=5000, seed=1)
    assert "No choice could be weighed" in result.verdict and "There is no lead to follow" in result.verdict


@pytest.mark.parametrize("name", ["pig", "kuhn"])
def test_halting_and_playing_on_are_true_to_the_game(name):
    game, numbers = rulesrun.load(name), np.arange(1, 3001)
    player, truth = (
        Continuations(game, [0, None], 5, 2),
        rulesrun.simulate(game, 3000, seed=5, bots=[game.strategies[0], "random"]),
    )
    whole = player.play(numbers)
    assert ((whole.winners == 1).sum(), whole.turns.mean()) == (truth.seats[0].wins, pytest.approx(truth.turns.mean))
    halted = player.play(numbers, halt_turns=1)
    later = player.play_on(halted.positions, numbers - 1, halted.turns, numbers + 3000)
    assert halted.halted.all() and later.turns.mean() == pytest.approx(truth.turns.mean, rel=0.04)


@pytest.mark.slow
def test_a_report_has_both_and_does_not_depend_on_the_cores():
    one, two = (
        rulesrun.report(game_of(PLANTED), games=100, search_games=0, playouts=20_000, seed=1, jobs=jobs)
        for jobs in (1, 2)
    )
    assert one == two and one.method.command.endswith("--playouts 20000")
    assert "Is any card or choice too strong?" in one.html and "Does the leader run away?" in one.html
