"""`forget=P`: how much is forgotten, that it stays so, and that it costs games."""

from itertools import pairwise

import pytest

import rulesrun
from rulesrun.interpreter.bots.forgetting import FallibleMemory
from support.beliefs import decisions, imagined, named
from support.games import game_of


def recalled(view, forget, number=1):
    """The spaces whose cards the bot knows."""
    memory = FallibleMemory(forget)
    (world,) = imagined(view, 1, memory.recall(memory.update(view), number))
    known = {card for card in world.view(view.seat).cards if card.face}
    assert known <= set(view.cards)
    return {card.space for card in known}


@pytest.fixture(scope="module")
def showings():
    """The views after 30 cards have been shown once, then again before a turn with no showing."""
    game = game_of("""
        game "Tray"
        players 1
        cards card: 1 to 30
        board:
            spaces tray: plain x 30
        setup:
            shuffle every card
            deal every card among every space
        turn:
            show every card
            repeat 2 times:
                choose a number from 1 to 2
        limit 2 turns
    """)
    return [state.view(1) for state in decisions(game, 1)]


def test_each_showing_is_forgotten_with_that_chance(showings):
    for view, share in ((showings[0], 0.6), (showings[2], 1 - 0.4**2)):
        assert sum(len(recalled(view, 0.4, number)) for number in range(30)) / 900 == pytest.approx(share, abs=0.05)


def test_what_is_forgotten_stays_so_until_it_is_shown_again(showings):
    first, unchanged, again, _ = (recalled(view, 0.5) for view in showings)
    assert first == unchanged < again


def test_what_is_in_sight_is_never_forgotten():
    views = [state.view(1) for state in decisions(named("memory", 2), 1)][:8]
    assert [recalled(view, 1) for view in views] == [{c.space for c in view.cards if c.faceup} for view in views]
    assert any(card.face and not card.faceup for card in views[-1].cards)


@pytest.mark.parametrize("bot", ["remember", "search:100"])
def test_the_more_a_bot_forgets_the_longer_it_takes(bot):
    game = named("memory", 1, pairs=5)
    turns = [rulesrun.simulate(game, 12, seed=1, bots=f"{bot}:forget={p}", jobs=1).turns.mean for p in (0, 0.6, 1)]
    assert all(less < more for less, more in pairwise(turns))
