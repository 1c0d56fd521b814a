"""Misuse of things `per` something, of counters that hold things, and of parts of cards."""

import pytest

import rulesrun
from support.games import game_of, played

START = """game "G"
players 2
kind gem: ruby, jade
cards tile: (each gem) with (1 to 2)
pieces pawn
pile factory x 2
pile hand per player, in order, seen by everybody but its owner
counter tokens per gem per player = 0
counter wear per tile = 0
"""


def rules(declaration="", line="do nothing"):
    return f"{START}{declaration}\nturn:\n    {line}\n    you win\n"


@pytest.mark.parametrize(
    ("declaration", "line", "words"),
    [
        ("pile bag x 0", "do nothing", "it must be 1 or more"),
        ("pile bag x 2000000000", "do nothing", "more than 100 piles"),
        ("pile bag x 2 per gem", "do nothing", "both numbered and per word"),
        ("pile bag per space", "do nothing", "number the piles with `x`"),
        ("pile bag, seen by everybody but its owner", "do nothing", "has no owner"),
        ("pile bag per player, seen by nobody but its owner", "do nothing", "seen by everybody but its owner"),
        ("counter c per pawn per player = 0", "do nothing", "do not go together"),
        ("counter c per tile = 0, seen by its owner", "do nothing", "seen by all or by none"),
        ("counter c per player = no pawn", "do nothing", "only a shared counter"),
        ("counter c = no space", "do nothing", "write `nowhere`"),
        ("board:\n    grid wall 2 by 2 per player", "do nothing", "have no colours"),
        ("", "shuffle factory.3", "from `factory.1` to `factory.2`"),
        ("", "shuffle your factory.1", "`factory`"),
        ("", "shuffle your hand.1", "declared with `x`"),
        ("", "add 1 to your tokens", "`your ruby tokens` or `your tokens of the gem`"),
        ("", "add 1 to ruby tokens", "your ruby tokens"),
        ("", "show only the face of your hand", "show `number` or `gem`"),
    ],
)
def test_misuse_is_refused_with_a_way_out(declaration, line, words):
    with pytest.raises(rulesrun.RulesError) as caught:
        game_of(rules(declaration, line))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("add 1 to every tile's wear", "declare its pile `in order`"),
        ("show the gem of every tile", "declare its pile `in order`"),
        ("shuffle factory.(3 + your ruby tokens)", "no such pile"),
    ],
)
def test_misuse_in_play_is_a_fault(line, words):
    with pytest.raises(rulesrun.RulesError) as caught:
        played(game_of(rules("setup:\n    move every tile to factory.1", line)))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("test", "is_allowed"),
    [
        ("its gem is known and it is ruby", True),
        ("its gem is known and its number is 1", False),
        ("its gem is shown and it is ruby", False),
        ("it is ruby", False),
    ],
)
def test_a_strategy_reads_only_the_part_that_it_knows(test, is_allowed):
    script = "show the gem of every tile in your hand\n    choose a tile in your hand"
    text = rules(f"strategy s:\n    in turn:\n        prefer a tile where {test}", script)
    if is_allowed:
        assert game_of(text).strategies
    else:
        with pytest.raises(rulesrun.RulesError, match="strategy"):
            game_of(text)


def test_a_word_without_only_still_stands_for_the_cards_that_bear_it():
    script = "shuffle every tile\n    pick a tile at random\n    show the gem of the tile"
    view = played(game_of(rules("", script))).view(1)
    assert sum(card.face is not None for card in view.cards) == 2 and not view.parts
