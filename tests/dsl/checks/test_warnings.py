"""Each warning is given where it is due, once, and not for games that only look alike."""

import pytest

from rulesrun.cli.output.messages import render_diagnostics
from rulesrun.dsl import bundled
from rulesrun.dsl.rulefile import RuleFile
from support.pond import POND, pond

BOARD = "    mark 7 with mud\n"
SETUP = "    move every frog to bank.0\n"
CARDS = "cards tile: plain x 10\npile deck, seen by nobody\npile hand per player\n"


def rule(when, *lines):
    return f"rule mine when {when}:\n" + "".join(f"    {line}\n" for line in lines or ["add 1 to your flies"])


def dealing(*lines):
    return pond(SETUP, SETUP + "".join(f"    {line}\n" for line in lines), more=CARDS)


DUE = {
    "a path that no route joins": pond(BOARD, BOARD + "    path reeds: mud x 3\n"),
    "spaces before the start": pond("to bank.0", "to bank.2"),
    "a cut route": pond(BOARD, BOARD + "    unlink forward: 13 -> 14\n"),
    "a mark on no space": pond(BOARD, ""),
    "marks that never meet": pond(more=rule("a frog lands on a lily mud space")),
    "a word that no space fits": pond(more=rule("a frog lands on a safe mud space")),
    "a piece that never lands": pond(more="pieces stork\n" + rule("a stork lands on a space")),
    "a test that is never true": pond(more=rule("a turn ends if 1 > 2")),
    "a rule behind one that ends the turn": pond(more=rule("a frog lands on bank.7")),
    "a line after the end": pond("    end the turn\n", "    end the turn\n    you play next\n"),
    "a loop with no way out": pond(more=rule("a turn ends", "repeat:", "    add 1 to your flies")),
    "only the inner loop is left": pond(more=rule("a turn ends", "repeat:", "  repeat:", "    stop repeating")),
    "no end": pond("you win", "you play next"),
    "only draws": pond("you win", "the game is drawn"),
    "a win that is never called": pond("you win", "you play next", more="to finish:\n    you win\n"),
    "unused names": pond(
        "marks: lily, mud",
        "marks: lily, mud, reed\n    route back: 3 -> 1",
        more="option fast = no\nkind size: big, small\ncounter eggs = 0\npieces stork\ndie coin: 1, 2\n"
        "wheel sky: sun, rain\ncards tile: plain\npile heap\na space is far if its number > 9\n"
        + rule("a turn ends", "let spare_one be 3"),
    ),
    "too few cards for the hands": dealing("move every tile to deck", "deal 4 from deck to every hand"),
    "too few cards for two deals": dealing("move every tile to deck", *["deal 3 from deck to every hand"] * 2),
    "too few cards in a loop": dealing(
        "move every tile to deck", "for each player:", "    deal 6 from deck to the player's hand"
    ),
    "too few cards for the board": dealing("deal every tile among every space", "deal 1 from deck to every hand"),
    "an error at one number of players": pond(more="cards tile: plain x (2 - (the count of players))\n"),
}


@pytest.mark.parametrize("name", DUE)
def test_what_is_warned_of(name, snapshot):
    file = RuleFile.from_text(DUE[name], "mine.rules")
    assert file.check()
    assert render_diagnostics(file.check(), file.sources) == snapshot


SOUND = {
    "as it is": POND,
    "a rule that an option turns off": pond(more="option kind = no\n" + rule("a turn ends if kind")),
    "a rule for three players": pond(more=rule("a turn ends if (the count of players) is 3")),
    "a way back": pond("to bank.0", "to bank.2").replace("1 to 6", "-1, 1 to 6"),
    "a jump to an island": pond(BOARD, BOARD + "    path reeds: plain\n    marks: plain\n")
    + rule("a frog lands on bank.3", "move the frog to reeds.1"),
    "a rule before one that ends the turn": pond(more=rule("a frog lands on bank.7").replace("mine", "m before stuck")),
    "a loop that a landing ends": pond(more=rule("a turn ends", "repeat:", "    move your frog to bank.7")),
    "a loop that ends with its options": pond(more=rule("a turn ends", "repeat:", "    choose an unoccupied space")),
    "a loop that a procedure ends": pond(more=rule("a turn ends", "repeat:", " do rest") + "to rest:\n end the turn"),
    "a game of scores": pond("you win", "you score 1\n    the game is drawn"),
    "just enough cards": dealing("move every tile to deck", "deal 3 from deck to every hand"),
    "cards that go back": dealing(*["move every tile to deck", "deal 3 from deck to every hand"] * 2),
}


@pytest.mark.parametrize("name", SOUND)
def test_what_is_not(name):
    assert RuleFile.from_text(SOUND[name]).check() == ()


def test_one_number_of_players_gets_its_own_warnings():
    file = RuleFile.from_text(DUE["too few cards for the hands"])
    assert (len(file.check(players=2)), len(file.check(players=3))) == (0, 1)


def test_a_variant_need_not_tidy_its_base(tmp_path):
    (tmp_path / "pond.rules").write_text(POND, encoding="utf-8")
    assert RuleFile.from_text('variant "V" of "pond"\nremove leap', str(tmp_path / "v.rules")).check() == ()


@pytest.mark.parametrize("name", bundled.games())
def test_bundled_games_give_no_warnings(name):
    assert RuleFile.open(name).check() == ()
