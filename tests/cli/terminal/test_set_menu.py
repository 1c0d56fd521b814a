"""A person at the keyboard lists the things of a set."""

import pytest

import rulesrun
from rulesrun.cli.terminal.set_menu import SetMenu
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.questions import build_question
from support.games import ROOT, take


def menu_at(state):
    return SetMenu(build_question(ComponentStyles(state.game), state))


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("5 2", "2, 5"), ("552", "2, 5, 5"), ("e, A", "1, 5"), ("ace", "1, 5, 5"), ("none", "none"),
        ("all", "1, 2, 5, 5, 5"), ("5", "5"), ("2 2", None), ("a a", None), ("z", None), ("", None),
    ],
)  # fmt: skip
def test_dice_go_by_letters_or_faces(typed, label):
    menu = menu_at(take(rulesrun.load("yahtzee").start(), *"52155"))
    assert [each.label for each in menu.match(typed)] == [label] * bool(label)


def test_cards_go_by_name_and_a_wrong_set_is_answered_with_the_right_ones():
    menu = menu_at(rulesrun.load(ROOT / "tests/language/sets_of_cards.rules").start())
    assert [each.label for each in menu.match("joker, hearts 3 and a")] == ["hearts 1, hearts 3, joker"]
    assert not menu.match("a b")
    assert "They allow: hearts 1, hearts 2, hearts 3;" in menu.refusal("a b")
    assert "does not name things on offer" in menu.refusal("clubs 1")
