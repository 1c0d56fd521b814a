"""Exact figures for the classic games: published ones, and ones worked out from the rules by a separate program."""

import pytest

import rulesrun


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


FOUR_BY_FOUR, THREE_IN_LINE = {"rows": 4, "columns": 4}, {"rows": 4, "columns": 4, "line": 3}

# Game, players, options, each seat's share, draws, mean turns.
RANDOM = [
    ("snakes", 1, {}, [1], 0, 39.2251223082),
    ("snakes", 2, {}, [0.5079115939, 0.4920884061], 0, 52.1540016902),
    slow("snakes", 3, {}, [0.3429885130, 0.3332305653, 0.3237809217], 0, 64.1649439277),
    ("snakes_48", 2, {}, [0.5078027735, 0.4921972265], 0, 52.5187894044),
    ("goose", 2, {}, [0.3936251374, 0.3799853121], 0.2263895505, 40.6247110262),
    ("cherry_o", 1, {}, [1], 0, 15.8019792994),
    ("cherry_o", 2, {}, [0.5187204694, 0.4812795306], 0, 18.6523622867),
    ("cherry_o", 3, {}, [0.3577565828, 0.3327284556, 0.3095149616], 0, 21.4418012639),
    ("cherry_o", 4, {}, [0.2769282838, 0.2580999518, 0.2406101685, 0.2243615959], 0, 24.1783750475),
    ("first_orchard", 1, {"raven_steps": 5}, [0.5966320157], 0, 21.5580132640),
    ("first_orchard", 3, {"raven_steps": 5}, [0.5966320157] * 3, 0, 21.5580132640),
    ("pig", 2, {"goal": 20}, [0.5747782047, 0.4252217953], 0, 6.6767931993),
    slow("pig", 2, {}, [0.5306293139, 0.4693706861], 0, 36.3359411065),
    ("ur", 2, {"pieces": 1}, [0.5300498395, 0.4699501605], 0, 17.0618810424),
    ("ur", 2, {"pieces": 2}, [0.5242568799, 0.4757431201], 0, 37.2040544141),
    ("memory", 2, {"pairs": 3}, [23 / 45, 22 / 45], 0, 9),
    ("kuhn", 2, {}, [9 / 16, 7 / 16], 0, 9 / 4),
    ("tic_tac_toe", 2, {}, [737 / 1260, 363 / 1260], 160 / 1260, 7.6261904762),
    ("connect_four", 2, FOUR_BY_FOUR, [0.2807875836, 0.2359032611], 0.4833091553, 14.5885223445),
    ("connect_four", 2, THREE_IN_LINE, [0.6232367333, 0.3725955011], 0.0041677656, 9.2223544416),
    ("breakthrough", 2, {"rows": 4, "columns": 3}, [0.5923890050, 0.4076109950], 0, 7.9827038920),
]

# Game, options, the first seat's share, draws, positions.
BEST = [
    ("pig", {"goal": 20}, 0.6155585498, 0, None),
    ("pig", {"goal": 50}, 0.5461508442, 0, None),
    slow("pig", {}, 0.5305927253, 0, None),
    ("ur", {"pieces": 2}, 0.5185729075, 0, None),
    ("tic_tac_toe", {}, 0, 1, 5_478),
    ("connect_four", FOUR_BY_FOUR, 0, 1, 161_029),
    ("connect_four", THREE_IN_LINE, 1, 0, 41_750),
    ("breakthrough", {"rows": 4, "columns": 3}, 1, 0, None),
]


def to_decimals(figure, places):
    return pytest.approx(figure, abs=0.51 * 10**-places, rel=0)


@pytest.mark.parametrize(("name", "players", "options", "shares", "draws", "turns"), RANDOM)
def test_random_play(name, players, options, shares, draws, turns):
    solution = rulesrun.solve(rulesrun.load(name, players, options))
    found = [*(seat.win_share for seat in solution.seats), solution.draws, solution.turns.mean]
    assert found == to_decimals([*shares, draws, turns], 10)
    assert solution.endless == 0


@pytest.mark.parametrize(("name", "options", "share", "draws", "states"), BEST)
def test_best_play(name, options, share, draws, states):
    solution = rulesrun.solve(rulesrun.load(name, 2, options), "best")
    found = [*(seat.win_share for seat in solution.seats), solution.draws]
    assert found == to_decimals([share, 1 - share - draws, draws], 10)
    assert states in (None, solution.states)


@pytest.mark.parametrize(("players", "steps", "share"), [(1, 6, 0.7684969), (1, 5, 0.6313573), (4, 6, 0.7684969)])
def test_first_orchard_with_best_play(players, steps, share):
    solution = rulesrun.solve(rulesrun.load("first_orchard", players, {"raven_steps": steps}), "best")
    assert [seat.win_share for seat in solution.seats] == to_decimals([share] * players, 7)
    assert solution.losses == to_decimals(1 - share, 7)


def test_first_orchard_with_random_play():
    solution = rulesrun.solve(rulesrun.load("first_orchard"))
    assert solution.seats[0].win_share == to_decimals(0.7382218, 7)
    assert solution.turns.mean == to_decimals(23.1286823714, 10)


def test_the_snakes_variant_alone():
    assert rulesrun.solve(rulesrun.load("snakes_48", 1)).turns.mean == to_decimals(39.5983656, 7)


def test_the_payoffs_of_kuhn_poker():
    assert [seat.payoff for seat in rulesrun.solve(rulesrun.load("kuhn")).seats] == to_decimals([1 / 8, -1 / 8], 12)


@pytest.mark.parametrize(("pairs", "turns"), [(2, 8 / 3), (3, 13 / 3), slow(4, 622 / 105)])
def test_memory_alone_with_a_perfect_memory(pairs, turns):
    solution = rulesrun.solve(rulesrun.load("memory", 1, {"pairs": pairs}), "remember", limit=10**7)
    assert solution.turns.mean == to_decimals(turns, 10)
