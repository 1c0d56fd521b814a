"""What is refused of shapes, and how they are drawn and offered."""

import pytest

import rulesrun
from rulesrun.cli.terminal.menu import Menu
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.questions import build_question

RULES = """game "T"
players 1
pieces block x 9
kind suit: hearts
shape ell:
    | # .
    | # #
board:
    grid 3 by 3
turn:
    choose a placing of the ell on unoccupied spaces
    you win
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("| # #", "| # x", 7, "`x` means nothing in a shape"),
        ("| # .\n    | # #", "| . .", 5, "`ell` has no spaces"),
        ("grid 3 by 3", "hex 3 by 3", 5, "shapes need a grid of squares"),
        ("board:", "shape ell:\n    | #\nboard:", 8, "`ell` is declared twice"),
        ("kind suit", "kind shape", 5, "`shape` is declared twice"),
        ("of the ell", "of a block", 11, "this is a block that names no shape"),
        ("of the ell", "of hearts", 11, "this is a word that names no shape"),
        ("you win", "move a spare block to the placing", 12, "this is a placing, where a space is needed"),
    ],
)
def test_misuse_is_located(old, new, line, message):
    with pytest.raises(RulesError) as refused:
        rulesrun.loads(RULES.replace(old, new))
    assert [(each.at.line, each.message) for each in refused.value.diagnostics] == [(line, message)]


@pytest.mark.parametrize("written", ["of the ell", "of the ell, turned or flipped,", "of a shape"])
def test_an_elbow_lies_four_ways_in_each_of_four_corners(written):
    assert len(rulesrun.loads(RULES.replace("of the ell", written)).start().actions()) == 16


def test_a_variant_replaces_a_shape(tmp_path):
    (tmp_path / "base.rules").write_text(RULES)
    (tmp_path / "long.rules").write_text('variant "L" of "base.rules"\nreplace shape ell:\n    | # # #\n')
    assert len(rulesrun.load(tmp_path / "long.rules").start().actions()) == 6


def test_the_terminal_asks_for_the_shape_then_the_way_round_then_the_space():
    game = rulesrun.load("blokus_duo")
    shapes = Menu(build_question(ComponentStyles(game), game.start()).choices, False, by_parts=True).entries
    assert len(shapes) == 21
    ways = Menu(shapes["8"].choices, False, by_parts=True).entries
    assert [each.label for each in ways.values()][:2] == ["lying ■·· / ■■■ …", "lying ■■ / ■· / ■·  turned 90° …"]
    assert len(ways) == len(Menu(ways["1"].choices, False, by_parts=True).markers()) == 8
