"""The rulebook that is made from the IR."""

import re
from textwrap import dedent, indent

import pytest
from hypothesis import given, settings

from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.rulebook.book import write_rulebook
from rulesrun.interpreter.rulebook.document import as_paragraph
from rulesrun.interpreter.rulebook.plain_text import as_text
from support import generated
from support.games import BUNDLED, ROOT

KIT = """
game "Kit"
players 2 to 3: red, blue, green
option gentle = no
option goal = 10
kind suit: hearts, clubs
pieces pawn x 2 per player
cards card: each suit with 1 to 3
pile deck, in order, seen by nobody
pile hand per player, seen by its owner
counter gold_coins per player = 0
counter rolls_made = 0, unspoken
die d6: 1 to 6
board:
    marks: trap
    path track: 0 to 9
    route forward: track
    mark 4, 6 with trap
turn:
"""
SOURCE_CODE = re.compile(r"_|[<>]=?|\w\.[(\d]|\w\(|\0|\blet \w+ be\b|\bprefer\b|(?<! on) d6\b|\bNone\b|  \w.*  \w")


def turn_of(script, players=None, **options):
    rules = RuleFile.from_text(KIT + indent(dedent(script).strip(), "    ")).rules(players, options)
    return as_paragraph(write_rulebook(rules).section("turn").passages)


@pytest.mark.parametrize(
    ("script", "sentences"),
    [
        ("roll d6 as n\nadd n to your gold_coins", "Roll the die. Add the number rolled to your gold coins."),
        ("if your gold_coins >= goal:\n    you win", "If you have at least 10 gold coins, you win."),
        ("if not your gold_coins < 1:\n    you win", "If you have at least 1 gold coin, you win."),
        ("if every pawn of yours is on track.9:\n    you win", "If each of your pawns is on space 9, you win."),
        ("move every pawn to track.0", "Move every pawn to space 0."),
        ("deal 2 from deck to every hand", "Deal 2 cards from the deck into each player's hand."),
        (
            "choose a card in your hand as c\nmove c under deck",
            "Choose a card in your hand. Put that card under the deck.",
        ),
        (
            "roll d6 as n\nif n is 1:\n    roll d6 again as n\nyou score n",
            "Roll the die. If the number rolled is 1, roll the die again, and go by the new result. "
            "You score the number rolled.",
        ),
        ("you miss a turn", "You miss your next turn."),
        (
            "reverse the order of play\nswap hands with the next player\nthe previous player misses a turn",
            "Reverse the order of play. Swap all the cards in your hand with those in the hand of the next player in "
            "the order of play. The previous player in the order of play misses their next turn.",
        ),
        ("if red's hand is empty:\n    you win", "If red's hand is empty, you win."),
        (
            "if your gold_coins > 2 and your gold_coins is red's gold_coins:\n    you win",
            "If you have more than 2 gold coins and your number of gold coins is red's number of gold coins, you win.",
        ),
        (
            "roll d6 as n\nif n > 2 and n is red's gold_coins:\n    you win",
            "Roll the die. If the number rolled is more than 2 and the number rolled is red's number of gold coins, "
            "you win.",
        ),
        ("nobody wins", "Everybody loses."),
        ('say "Hello"\nadd 1 to rolls_made\nyou play next', "You get another turn after this one."),
        (
            "choose a card in your hand\nif the card's suit is hearts:\n    you win",
            "Choose a card in your hand. If that card's suit is hearts, you win.",
        ),
    ],
)
def test_a_statement_reads_as_an_instruction(script, sentences):
    assert turn_of(script) == sentences


def test_options_and_the_number_of_players_are_folded_away():
    script = """
        if gentle or the count of players is 3:
            add goal / 2 to your gold_coins
        otherwise:
            you miss a turn
    """
    assert turn_of(script) == "You miss your next turn."
    assert turn_of(script, gentle=True) == "Add 5 to your gold coins."
    assert turn_of(script, 3, goal=40) == "Add 20 to your gold coins."


def test_a_sentence_speaks_for_the_lines_below_it_until_the_next():
    script = """
        you play next
        explain "Take", goal, "coin(s)", "."
        choose a card in your hand
        add goal to your gold_coins
        explain
        show the card
        explain "Smile."
    """
    expected = "You get another turn after this one. Take {}. Show that card to everybody. Smile."
    assert turn_of(script) == expected.format("10 coins")
    assert turn_of(script, goal=1) == expected.format("1 coin")


def test_a_sentence_under_an_option_is_told_only_with_it():
    script = """
        explain "Play on."
        you play next
        if gentle:
            explain "Be kind."
            add 1 to your gold_coins
    """
    assert turn_of(script) == "Play on."
    assert turn_of(script, gentle=True).endswith("Be kind.")


def test_a_figure_that_an_option_has_outdated_is_not_told():
    script = 'explain "Take ten coins."\nadd goal to your gold_coins'
    assert turn_of(script) == "Take ten coins."
    assert turn_of(script, goal=3) == "Add 3 to your gold coins."


@pytest.mark.parametrize("path", [*BUNDLED, *sorted((ROOT / "tests/language").rglob("*.rules"))], ids=lambda x: x.stem)
def test_no_rulebook_holds_source_code(path):
    file = RuleFile.open(path)
    rules = file.rules()
    book = write_rulebook(rules.model_copy(update={"explanations": ()}), file.base and file.base.rules())
    passages = [each for section in book.sections for top in section.passages for each in top.walk()]
    assert not [each.text for each in passages if SOURCE_CODE.search(each.text) and each.text != rules.about]
    assert all(each.text.endswith(":") == bool(each.details) for each in passages)
    if path in BUNDLED:
        assert re.search(r"\bwins?\b", as_paragraph(book.section("ending").passages))


def test_the_dwarf_games_tell_their_whole_story():
    forest, snow_white = (
        as_text(write_rulebook(RuleFile.open(name).rules()), None) for name in ("forest", "snow_white")
    )
    assert all(words in forest for words in ("youngest", "5-piece puzzle", "magic item", "troll", "you win"))
    assert all(words in snow_white for words in ("smallest player", "Animal Friends", "stone slab", "Prince"))
    assert "Leave out one" in snow_white
    assert "Leave out one" not in as_text(write_rulebook(RuleFile.open("snow_white").rules(3)))


def test_a_deep_nest_of_descriptions_is_worded_whole():
    test = "its number is 7"
    for _ in range(8):
        test = f"(there is no space from it going forward by 1 where not ({test} or it is trap))"
    told = turn_of(f"choose a space where {test}")
    assert told.count("1 step forward") == 8


@settings(max_examples=15, derandomize=True, deadline=None)
@given(generated.games())
def test_a_generated_game_has_a_rulebook(text):
    book = write_rulebook(RuleFile.from_text(text).rules())
    assert not re.search(r"\0|_|\w\.[(\d]", as_text(book, None))
