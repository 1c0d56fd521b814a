"""Hearts is played in lockstep with OpenSpiel's: the same mover, legal cards and points throughout a deal."""

import random
from itertools import pairwise

import pyspiel
import pytest

import rulesrun
from support.games import states

RANKS = {"Jack": "J", "Queen": "Q", "King": "K", "Ace": "A", "10": "T"}
SUITS = ("clubs", "diamonds", "spades", "hearts")


def cards_in(text):
    """OpenSpiel's names for the cards in a label, such as `QS`."""
    words = text.replace(",", " ").replace("+", " ").split()
    return [RANKS.get(rank, rank) + suit[0].upper() for suit, rank in pairwise(words) if suit in SUITS]


def hand_of(state, seat):
    return [card for each in state.view(seat).cards if each.owner == seat for card in cards_in(each.face)]


def apply(theirs, name):
    (action,) = (each for each in theirs.legal_actions() if theirs.action_to_string(each) == name)
    theirs.apply_action(action)


@pytest.mark.parametrize(
    "deals",
    [1, pytest.param(8, marks=pytest.mark.slow), pytest.param(40, marks=[pytest.mark.slow, pytest.mark.exhaustive])],
)
@pytest.mark.parametrize(("distance", "direction"), list(enumerate(["No Pass", "Left", "Across", "Right"])))
def test_a_deal_goes_as_in_openspiel(distance, direction, deals):
    game = rulesrun.load("hearts", options={"hands": 1, "first_pass": distance})
    for seed in range(deals):
        ours = next(state for state in states(game, seed + distance) if not state.is_chance)
        theirs, rng = pyspiel.load_game("hearts").new_initial_state(), random.Random(seed)
        apply(theirs, direction)
        for cards in zip(*(hand_of(ours, seat) for seat in (1, 2, 3, 4)), strict=True):
            for card in cards:
                apply(theirs, card)
        while not ours.is_over:
            assert ours.seat == theirs.current_player() + 1
            options = {action: cards_in(ours.label(action)) for action in ours.actions()}
            legal = {theirs.action_to_string(each) for each in theirs.legal_actions()}
            assert {card for cards in options.values() for card in cards} == legal
            assert ours.turns or len(options) == 286  # Three cards of thirteen.
            action = rng.choice(list(options))
            for card in options[action]:
                apply(theirs, card)
            ours = ours.after(action)
        assert theirs.is_terminal()
        scores = [each.value for each in ours.view().counters if each.name == "score"]
        assert [26 - score for score in scores] == theirs.returns()
