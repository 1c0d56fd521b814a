"""Random play of the bundled games, against figures that were published or worked out by other programs."""

from math import hypot, sqrt
from typing import NamedTuple

import pytest

import rulesrun


class Figures(NamedTuple):
    """Shares by seat and mean turns. The errors are the reference's own standard errors: 0 where it is exact."""

    game: str
    players: int
    options: dict
    shares: tuple
    turns: float
    draws: float = 0
    share_error: float = 0
    turns_error: float = 0

    def __str__(self):
        return "-".join([self.game, str(self.players), *(f"{name}{value}" for name, value in self.options.items())])


SNOW_WHITE = {"turns": 52.49, "turns_error": 0.01}
SMALL = {"rows": 4, "columns": 4}

FIGURES = [
    Figures("forest", 2, {}, (0.4996, 0.5004), 336.4, 0, 0.0008, 0.2),
    Figures("forest", 3, {}, (0.3324, 0.3318, 0.3358), 404.6, 0, 0.0008, 0.2),
    Figures("forest", 4, {}, (0.2536, 0.2475, 0.2478, 0.2511), 447.8, 0, 0.0008, 0.2),
    Figures("forest_no_camping", 2, {}, (), 242.3, turns_error=0.1),
    *(Figures("snow_white", count, {}, (1 / count,) * count, **SNOW_WHITE) for count in (2, 3, 4)),
    Figures("snakes", 1, {}, (1,), 39.2251223082),
    Figures("snakes", 2, {}, (0.5079115939, 0.4920884061), 52.1540016902),
    Figures("snakes", 3, {}, (0.3429885130, 0.3332305653, 0.3237809217), 64.1649439277),
    Figures("snakes", 4, {}, (0.2600788392, 0.2532246570, 0.2465745325, 0.2401219712), 75.5346386375),
    Figures("snakes_48", 1, {}, (1,), 39.5983656),
    Figures("snakes_48", 2, {}, (0.5078027735, 0.4921972265), 52.5187894044),
    Figures("goose", 2, {}, (0.3936251374, 0.3799853121), 40.6247110262, 0.2263895505),
    Figures("goose", 4, {}, (0.2658, 0.2552, 0.2439, 0.2351), 55.83, 0, 0.0008, 0.07),
    Figures("cherry_o", 1, {}, (1,), 15.8019792994),
    Figures("cherry_o", 2, {}, (0.5187204694, 0.4812795306), 18.6523622867),
    Figures("cherry_o", 3, {}, (0.3577565828, 0.3327284556, 0.3095149616), 21.4418012639),
    Figures("cherry_o", 4, {}, (0.2769282838, 0.2580999518, 0.2406101685, 0.2243615959), 24.1783750475),
    Figures("first_orchard", 1, {}, (0.7382218,), 23.1286823714),
    Figures("first_orchard", 3, {"raven_steps": 5}, (0.5966320157,) * 3, 21.5580132640),
    Figures("pig", 2, {}, (0.5306293139,), 36.3359411065),
    Figures("pig", 2, {"goal": 20}, (0.5747782047,), 6.6767931993),
    Figures("ur", 2, {"pieces": 1}, (0.5300498395,), 17.0618810424),
    Figures("ur", 2, {"pieces": 2}, (0.5242568799,), 37.2040544141),
    Figures("ur", 2, {}, (0.5077,), 156.47, 0, 0.0025, 0.11),
    Figures("ludo", 2, {}, (0.5049, 0.4951), 152.41, 0, 0.0022, 0.14),
    Figures("ludo", 3, {}, (0.3316, 0.3475, 0.3210), 274.26, 0, 0.0021, 0.28),
    Figures("ludo", 4, {}, (0.2530, 0.2528, 0.2507, 0.2435), 437.13, 0, 0.0019, 0.48),
    Figures("memory", 1, {}, (1,), 64),
    Figures("memory", 2, {"pairs": 3}, (23 / 45, 22 / 45), 9),
    Figures("memory", 2, {}, (0.3972424294, 0.3895663522), 64, 0.2131912184),
    Figures("memory", 3, {}, (0.2685082063, 0.2642170094, 0.2600051564), 64, 0.2072696279),
    Figures("memory", 4, {}, (0.2032505539, 0.2004396607, 0.1977191955, 0.1950434954), 64, 0.2035470945),
    Figures("kuhn", 2, {}, (9 / 16, 7 / 16), 9 / 4),
    Figures("tic_tac_toe", 2, {}, (737 / 1260, 363 / 1260), 7.6261904762, 160 / 1260),
    Figures("connect_four", 2, {}, (0.5558, 0.4415), 21.320, 0.0027, 0.0008, 0.012),
    Figures("connect_four", 2, SMALL, (0.2807875836, 0.2359032611), 14.5885223445, 0.4833091553),
    Figures("connect_four", 2, SMALL | {"line": 3}, (0.6232367333, 0.3725955011), 9.2223544416, 0.0041677656),
    Figures("breakthrough", 2, {}, (0.5105,), 64.02, 0, 0.0016, 0.05),
    Figures("breakthrough", 2, {"rows": 6, "columns": 6}, (0.5147,), 28.09, 0, 0.0016, 0.03),
    Figures("breakthrough", 2, {"rows": 4, "columns": 3}, (0.5923890050,), 7.9827038920),
]

SIZES = pytest.mark.parametrize("games", [6_000, pytest.param(200_000, marks=pytest.mark.slow)])


def assert_share(found, expected, games, error=0):
    assert found == pytest.approx(expected, abs=4 * hypot(sqrt(expected * (1 - expected) / games), error))


def simulate(name, games, players=None, options=None, **how):
    return rulesrun.simulate(rulesrun.load(name, players, options), games, seed=1, jobs=1, **how)


@SIZES
@pytest.mark.parametrize("figures", FIGURES, ids=str)
def test_shares_and_length(figures, games):
    result = simulate(figures.game, games, figures.players, figures.options)
    assert result.unfinished == 0
    for seat, share in zip(result.seats, figures.shares, strict=False):
        assert_share(seat.win_share, share, games, figures.share_error)
    assert_share(result.draws, figures.draws, games, figures.share_error if figures.draws else 0)
    error = hypot(result.turns.deviation / sqrt(games), figures.turns_error)
    assert result.turns.mean == pytest.approx(figures.turns, abs=4 * error)


@SIZES
def test_snow_whites_special_spaces(games):
    fired = {rule.name: rule.per_game for rule in simulate("snow_white", games).rules}
    expected = {"magic_mirror": 6.52, "poison_apple": 7.94, "dwarf_cottage": 4.35, "diamond_mine": 4.33}
    # No count has a deviation above 3, and the figures are rounded.
    assert fired == pytest.approx(expected | {"mountain_top": 1}, abs=4 * 3 / sqrt(games) + 0.005)


@SIZES
def test_which_dwarf_reaches_the_top(games):
    shares = {
        "Doc": 0.127, "Grumpy": 0.145, "Happy": 0.192, "Sleepy": 0.139, "Bashful": 0.140, "Sneezy": 0.117,
        "Dopey": 0.139,
    }  # fmt: skip
    rule = "rule {0}_up before mountain_top when a {0} dwarf lands on the top space:\n    do nothing\n"
    game = rulesrun.loads('variant "Counted" of "snow_white"\n' + "".join(map(rule.format, shares)))
    fired = {rule.name: rule.per_game for rule in rulesrun.simulate(game, games, seed=1, jobs=1).rules}
    for dwarf, share in shares.items():
        assert_share(fired[f"{dwarf}_up"], share, games, error=0.0004)


def test_the_forests_strategy_takes_about_thirty_turns():
    result = simulate("forest", 2_000, bots="careful")
    assert result.unfinished == 0
    assert result.turns.mean == pytest.approx(27.6, abs=1.5)


def test_the_strategy_for_memory_is_nearly_perfect():
    fewest = 558242 / 45045
    assert fewest - 0.1 < simulate("memory", 2_000, bots="remember").turns.mean < fewest + 0.2


def test_the_fullest_tree_is_best_in_the_orchard():
    assert_share(simulate("first_orchard", 30_000, bots="fullest_tree").seats[0].win_share, 0.7684969, 30_000)


@pytest.mark.parametrize(
    "name, least",
    [("forest", 0.99), ("snow_white", 0.62), ("pig", 0.8), ("ur", 0.8), ("ludo", 0.65),
     ("breakthrough", 0.9), ("othello", 0.7), ("kalah", 0.8), ("goofspiel", 0.8)],
)  # fmt: skip
def test_a_games_strategy_beats_random_play(name, least):
    bots = [rulesrun.load(name).strategies[0], "random"]
    assert simulate(name, 1_000, bots=bots, rotate=True).bots[0].win_share > least
