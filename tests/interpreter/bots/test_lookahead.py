"""A belief keeps track when a rival's hand comes out in the same step as an unlikely deal."""

import pytest

from rulesrun.interpreter.bots.belief.particle_filter import update_belief
from support.beliefs import assert_fits, decisions, named
from support.games import game_of

# No sampled deal gives the six cards of the row, so the filter must repair its particles to fit the rest of the step.
TABLE = """
game "Coins"
players 2
cards coin: (0 to 19) x 2
pile deck, in order, seen by nobody
pile row
pile hand per player, seen by its owner
setup:
    move every coin to deck
    shuffle deck
    deal 6 from deck to row
    deal 5 from deck to every hand
turn:
    {lines}
    choose a number from 1 to 2
limit 2 turns
"""
TOTAL_FIRST = """say the total number of coins in your hand
    for each coin in your hand:
        move the coin to row"""
SOME_CARDS = """for each coin in your hand where its number >= 12:
        move the coin to row"""


@pytest.mark.parametrize("lines", [TOTAL_FIRST, SOME_CARDS], ids=["total first", "some cards"])
def test_a_rivals_cards_are_fitted_as_they_are_shown(lines):
    game = game_of(TABLE.format(lines=lines))
    assert [assert_fits(game, 2, seed) for seed in range(4)] == [1] * 4


@pytest.mark.slow
@pytest.mark.parametrize("strategy", [None, 0], ids=["random", "shopper"])
def test_no_seat_loses_track_in_a_deck_builder(strategy):
    for seed in range(8):
        belief = None
        for state in decisions(named("market"), seed % 2 + 1, seed, strategy):
            belief = update_belief(state.view(state.seat), belief)
            assert len(belief.particles), f"lost track in turn {state.turns} of seed {seed}"
        assert belief and belief.taken
