"""Beliefs in games put together at random from the things that scripts do with cards and secrets."""

import random
from itertools import islice
from textwrap import indent

import pytest

from support.beliefs import assert_fits, decisions, imagined, posterior, shares
from support.games import game_of

BOX = """\
game "Medley"
players 3
limit 10 turns
cards card: 1 to {ranks} x 2
pile deck, in order, seen by nobody
pile bag, seen by nobody
pile open
pile hand per player, seen by its owner
counter purse per player = 0, seen by its owner
counter pot = 0
die d3: 1 to 3
setup:
    move every card to deck
    shuffle deck
    deal 1 from deck to every hand
"""
DEEDS = [
    "deal 1 from deck to your hand",
    "choose a card in your hand\nmove the card to bag",
    "choose a card in your hand\nmove the card to open",
    "choose a card in your hand\nmove the card under deck",
    "pick a card in bag at random\nmove the card to your hand",
    "choose a card in bag\nshow the card to you",
    "shuffle deck",
    "move open to deck\nshuffle deck",
    "choose an opponent\nshow the opponent's hand to you",
    "choose an opponent\nchoose a card in the opponent's hand\nmove the card to your hand",
    "acting as you in secret:\n    roll d3 as n\n    set your purse to n",
    "set pot to your purse",
    "if there is a 1 card in your hand:\n    add 1 to pot",
    "choose a 2 card in your hand\nshow the card",
    "choose a top card in deck\nshow the card to you",
    "show every card in bag",
    "choose a card in your hand\nturn the card faceup",
    "turn every card facedown",
    "set your purse to the highest number of cards in your hand",
    "shuffle every card in a hand",
    "choose a card in your hand as one\npick a card in deck at random as two\nswap one with two",
    "acting as the next player in secret:\n    choose a number from 1 to 2 as n\n    set your purse to n",
]
SEEDS = [0, 25, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 25))]


def medley(seed, ranks):
    deeds = [f"to deed_{n}:\n{indent(deed, '    ')}\n" for n, deed in enumerate(random.Random(seed).sample(DEEDS, 5))]
    turn = [f"    do deed_{n}\n" for n in range(5)]
    return game_of("".join([BOX.format(ranks=ranks), *deeds, "turn:\n", *turn, "    choose a number from 1 to 2\n"]))


@pytest.mark.parametrize("seed", SEEDS)
def test_with_four_cards_the_belief_is_the_posterior(seed):
    views = [state.view(2) for state in islice(decisions(medley(seed, 2), 2, seed=0), 2)]
    assert views
    for view in views:
        assert shares((world, 1) for world in imagined(view, 500)) == pytest.approx(posterior(view), abs=0.01)


@pytest.mark.parametrize("seed", SEEDS[1:])
def test_with_sixteen_the_worlds_fit(seed):
    assert assert_fits(medley(seed, 8), 2, seed)
