"""`balance` finds the best setting of games whose every setting can be worked out, and is honest when it cannot."""

import math
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.reports.errors import ReportArgumentError
from rulesrun.interpreter.reports.search.goals import Goal
from rulesrun.interpreter.reports.search.space import SettingSpace
from rulesrun.interpreter.reports.search.surrogate import Surrogate

RACE = """
game "Race"
players 2
option goal = 20 from 8 to 60
option start = 0 from 0 to 7
option faces = 6 from 2 to 9
die dice: 1 to faces
counter steps per player = 0
setup:
    set player.2's steps to start
turn:
    roll dice as pips
    add pips to your steps
    if your steps >= goal:
        you win
"""


@cache
def throws_needed(distance, faces):
    """The chance that it takes each number of throws to go so far."""
    chances = np.zeros(62)
    if distance <= 0:
        chances[0] = 1
        return chances
    return np.roll(sum(throws_needed(distance - pips, faces) for pips in range(1, faces + 1)), 1) / faces


def truth(goal=20, start=0, faces=6):
    joint = np.outer(throws_needed(goal, faces), throws_needed(goal - start, faces))
    first, second = np.indices(joint.shape)
    wins = first <= second
    turns = (joint * np.where(wins, 2 * first - 1, 2 * second)).sum()
    return {"edge": 2 * joint[wins].sum() - 1, "win_share": joint[wins].sum(), "turns": turns}


def distance(figures, targets):
    return math.hypot(*((figures[name] - aim) / (aim if name == "turns" else 1) for name, aim in targets.items()))


def regret(result, vary):
    """How much farther from the targets the answer truly is than the best setting."""
    settings = (dict(zip(vary, values, strict=True)) for values in product(*vary.values()))
    best = min(distance(truth(**each), result.targets) for each in settings)
    return distance(truth(**result.options), result.targets) - best


@pytest.fixture(scope="module")
def race():
    return rulesrun.loads(RACE)


def test_it_finds_the_best_of_a_few_settings(race):
    vary = {"goal": [14, 20, 26], "start": range(4)}
    result = rulesrun.balance(race, {"edge": 0, "turns": 14}, vary=vary, seed=1)
    assert regret(result, vary) == 0
    assert (result.tried, result.settings, result.confirmed) == (12, 12, True)
    assert result.precision <= 0.02
    for name, figure in result.figures.items():
        assert abs(figure.value - truth(**result.options)[name]) < figure.interval[1] - figure.interval[0]
    assert result.before.options == {"goal": 20, "start": 0}
    assert result.nearest and result.options not in [each.options for each in result.nearest]


def test_the_surrogate_comes_near_the_best_of_thousands_in_a_few_steps(race):
    space, targets = SettingSpace(race, None), {"edge": -0.2, "turns": 16}
    surrogate = Surrogate(space, [Goal(*each) for each in targets.items()], np.random.default_rng(0))

    def measured(point):
        true = truth(**space.setting(point))
        figures = [(true[name], 0.001) for name in targets]
        return SimpleNamespace(point=point, figures=figures, distance=distance(true, targets))

    tried = [measured(point) for point in (space.own, (0, 0, 0), (50, 7, 3), (25, 3, 7))]
    for _ in range(16):
        tried.append(measured(surrogate.propose(tried, [])))
    assert len({each.point for each in tried}) == 20
    assert min(each.distance for each in tried) <= sorted(measured(each).distance for each in space.all_points())[3]


@pytest.mark.slow
@pytest.mark.parametrize(
    "targets",
    [
        {"edge": 0, "turns": 16},
        {"edge": 0.6, "turns": 20},
        pytest.param({"win_share": 0.3, "turns": 30}, marks=pytest.mark.exhaustive),
        pytest.param({"edge": -0.5, "turns": 7}, marks=pytest.mark.exhaustive),
    ],
)
def test_it_finds_the_best_of_thousands_to_its_stated_precision(race, targets):
    result = rulesrun.balance(race, targets, seed=2)
    assert result.tried <= 120 < result.settings == 53 * 8 * 8
    missed = regret(result, {"goal": range(8, 61), "start": range(8), "faces": range(2, 10)})
    assert missed <= min(result.precision, 0.02)
    assert result.reached == (distance(truth(**result.options), targets) < 0.03)


@pytest.mark.slow
def test_the_stated_precision_and_the_intervals_hold_over_many_seeds(race):
    vary, targets = {"goal": range(18, 22), "start": [1, 2]}, {"edge": 0.01, "turns": 10.3}
    results = [rulesrun.balance(race, targets, vary=vary, precision=8, seed=seed) for seed in range(60)]
    assert len({tuple(each.options.values()) for each in results}) > 1  # Or the choice was too easy to be a test.
    assert sum(regret(each, vary) > each.precision for each in results) <= 3
    figures = [(truth(**each.options)[name], each.figures[name].interval) for each in results for name in targets]
    assert sum(low <= true <= high for true, (low, high) in figures) >= 108  # 114 are expected, give or take 2.4.


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "players", "option", "values", "targets"),
    [
        ("first_orchard", 1, "raven_steps", range(1, 13), {"win_share": 0.5}),
        ("pig", 2, "goal", range(21, 51), {"turns": 6, "edge": 0.1}),
    ],
)
def test_it_agrees_with_the_solver(name, players, option, values, targets):
    game = rulesrun.load(name, players)
    result, distances = rulesrun.balance(game, targets, vary={option: values}, seed=3), {}
    for value in values:
        solved = rulesrun.solve(game.changed(options={option: value}), game.strategies[0])
        first, *others = (seat.win_share for seat in solved.seats)
        figures = {"win_share": first, "edge": first - sum(others), "turns": solved.turns.mean}
        distances[value] = distance(figures, targets)
    assert distances[result.options[option]] - min(distances.values()) <= result.precision <= 0.02


def test_the_figures_are_from_games_that_had_no_part_in_the_choice(race):
    result = rulesrun.balance(race, {"edge": 0}, vary={"start": [1, 2]}, seed=4, jobs=1)
    again = rulesrun.simulate(race.changed(options=result.options), result.method.games, seed=4)
    assert result.side.seats[0].win_share.value == pytest.approx(again.seats[0].win_share, abs=1e-12)
    assert rulesrun.balance(race, {"edge": 0}, vary={"start": [1, 2]}, seed=4, jobs=2) == result


def test_it_says_when_no_setting_gets_there(race):
    result = rulesrun.balance(race, {"turns": 100}, vary={"goal": [10, 30, 60]}, seed=1)
    assert (result.reached, result.options) == (False, {"goal": 60})
    assert result.verdict.startswith("No setting reaches 100 turns. The nearest is goal=60")
    assert f"turns runs only from about {truth(10)['turns']:.0f} to 3" in result.verdict


def test_it_does_not_rule_out_what_it_has_not_tried(race):
    result = rulesrun.balance(race, {"turns": 1000}, seconds=0.2, seed=1)
    assert result.verdict.startswith("No setting was found that reaches")
    assert result.method.chosen_by == "seconds" and "untried" in result.method.text


def test_a_few_games_settle_nothing():
    def slow(view):
        return view.actions[0]

    coin = 'game "C"\nplayers 2\noption n = 1 from 1 to 2\ndie d: 1 to 2\nturn:\n    choose a number from 1 to 2 as c\n'
    game = rulesrun.loads(coin + "    roll d as r\n    if r is 1:\n        player.1 wins\n    player.2 wins\n")
    result = rulesrun.balance(game, {"edge": 0}, bots=slow, seconds=0.01, seed=1)
    assert result.reached is None and result.verdict.startswith("Too few games")


def test_a_game_that_seldom_ends_is_not_taken_for_a_fair_one():
    game = rulesrun.loads(RACE.replace("players 2", "players 2\nlimit 12 turns"))
    assert abs(truth(10)["edge"]) > 0.2  # With 40 to go the edge is nearly 0, because almost nobody wins.
    assert rulesrun.balance(game, {"edge": 0}, vary={"goal": [10, 36]}, seed=1).options == {"goal": 10}


def test_settings_at_which_the_rules_fail_are_passed_over_and_counted():
    game = rulesrun.loads(RACE.replace("steps to start", "steps to 6 / (start - 1)").replace("= 0 from", "= 3 from"))
    result = rulesrun.balance(game, {"edge": 0}, vary={"start": range(1, 5)}, seed=1)
    assert (result.options, result.refused) == ({"start": 4}, 1)
    assert "The rules fail at 1 of them, such as start=1: " in result.method.text
    with pytest.raises(rulesrun.RulesError, match="with start=1 goal="):
        rulesrun.balance(game, {"edge": 0}, vary={"start": [1], "goal": [10, 11]}, seed=1)


def test_an_option_that_changes_nothing_is_left_as_it_is():
    game = rulesrun.loads(RACE + "option mood = calm from wild, calm\noption loud = yes\n")
    result = rulesrun.balance(game, {"turns": 5}, vary={"goal": [10, 20], "mood": None, "loud": ["no", "yes"]}, seed=1)
    assert result.options == {"goal": 10, "mood": "calm", "loud": True}


def test_by_default_it_varies_what_is_not_set_and_plays_the_strategy():
    game = rulesrun.loads(RACE + "option far = 100\n", options={"faces": 3})
    values = {axis.name: axis.values for axis in SettingSpace(game, None).axes}
    assert values == {"goal": range(8, 61), "start": range(8), "far": range(50, 201)}
    result = rulesrun.balance(rulesrun.load("pig"), {"turns": 3}, vary={"goal": [5, 20]}, precision=10, seed=1)
    assert set(result.method.bots) == {"hold_at_20"}
    assert result.verdict.endswith("This is for sensible play (the “hold at 20” strategy).")


def test_forgetting_is_dropped_where_it_cannot_matter_and_a_child_is_described():
    game, bots = rulesrun.load("snow_white_handicap"), "loyal:forget=0.5:slip=0.2,loyal"
    result = rulesrun.balance(game, {"edge": 0}, vary={"hats": [2, 20]}, bots=bots, precision=10, seed=1)
    assert (result.method.bots, result.options) == (("loyal:slip=0.2", "loyal"), {"hats": 2})
    assert "except that the first seat guesses at 20% of the choices." in result.verdict


def test_a_vast_range_is_never_listed():
    game = rulesrun.loads(RACE + "option far = 5 from 1 to 1000000000\n")
    space = SettingSpace(game, ["far"])
    assert space.size == 10**9
    assert 10**4 < space.setting(tuple(space.from_unit(np.array([[0.5]]))[0]))["far"] < 10**5  # Half way, by ratio.


@pytest.mark.parametrize(
    ("target", "vary", "message"),
    [
        ({}, None, "must name something"),
        ({"fun": 1}, None, "not 'fun'"),
        ({"edge": 0}, {"goal": [20]}, "only one setting"),
        ({"edge": 0}, {"goal": range(5, 20)}, "can give goal only 8 to 60"),
        ({"edge": 0}, {"goal": ["far", 9]}, "needs whole numbers for goal, not 'far'"),
        ({"edge": 0}, {"goal": []}, "no values for goal"),
        ({"edge": 0}, {"goal": None, "GOAL": None}, "names goal twice"),
        ({"edge": 0}, ["players"], "takes only options"),
        ({"edge": 0}, ["gaol"], "no option called `gaol`"),
    ],
)
def test_a_senseless_request_is_refused(race, target, vary, message):
    with pytest.raises((ReportArgumentError, rulesrun.RulesError), match=message):
        rulesrun.balance(race, target, vary=vary)


def test_a_game_without_options_or_rivals_is_explained():
    with pytest.raises(rulesrun.RulesError, match="this game has no options"):
        rulesrun.balance(rulesrun.load("tic_tac_toe"), {"edge": 0})
    with pytest.raises(rulesrun.RulesError, match="aim at a `win_share`"):
        rulesrun.balance(rulesrun.load("first_orchard"), {"edge": 0}, vary={"raven_steps": [4, 5]})


@pytest.mark.slow
@pytest.mark.parametrize(("name", "adult"), [("forest_handicap", "careful"), ("snow_white_handicap", "loyal")])
def test_a_four_year_old_gets_an_even_chance(name, adult):
    game, bots = rulesrun.load(name), ["child:4", adult]
    result = rulesrun.balance(game, {"edge": 0}, bots=bots, seed=1, seconds=300)
    played = rulesrun.simulate(game.changed(options=result.options), 20_000, seed=99, bots=bots)
    assert result.reached and played.seats[0].win_share == pytest.approx(0.5, abs=0.02)
