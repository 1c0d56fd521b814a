"""What is refused of tiles with open sides, and how they are told and shown."""

import pytest

import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.questions import build_question
from rulesrun.interpreter.session.scene import build_scene
from support.games import take

RULES = """game "T"
players 1
cards tile: north+east x 2
cards coin: gold
board:
    grid 2 by 2
setup:
    move a spare tile to grid.(1, 1)
    turn every tile faceup
turn:
    choose a number from 0 to 3
    rotate the spare tile by the number
    if there is a space from grid.(1, 1) going freely along corridors:
        you win
"""
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("rotate the spare tile", "rotate the coin", 12, "no coin has open sides"),
        ("north+east", "plain", 12, "no tile has open sides"),
        ("gold", "south", 4, "only one kind of card can have open sides"),
        ("cards coin: gold", "counter facing = 0", 4, "`facing` is built in: it says how far a tile is rotated"),
        ("grid 2 by 2", "hex 2 by 2", 13, "corridors need a grid of squares"),
        ("by the number", "by you", 12, "this is a player, where a number is needed"),
    ],
)
def test_misuse_is_located(old, new, line, message):
    with pytest.raises(RulesError) as refused:
        rulesrun.loads(RULES.replace(old, new))
    assert [(each.at.line, each.message) for each in refused.value.diagnostics] == [(line, message)]


def test_compass_marks_mean_nothing_in_a_file_that_asks_for_no_sides():
    game = rulesrun.loads(RULES.partition("    rotate")[0] + "    you win\n")
    assert game.rules.sides is None
    assert game.rules.counters == ()


def test_each_option_shows_the_tile_as_it_would_lie():
    game = rulesrun.loads(RULES)
    styles, state = ComponentStyles(game), take(game.start(), "1")
    assert state.view(1).story()[1].endswith("rotates a north east tile by 90°.")
    ((_, (spare,)),) = (pile for pile in build_scene(styles, state, state.view(1)).mats[0].piles if "tile" in pile[0])
    assert spare.face.sides == EAST | SOUTH
    choices = build_question(styles, state).choices
    assert [each.signs[0].sides for each in choices] == [EAST | SOUTH, SOUTH | WEST, WEST | NORTH, NORTH | EAST]
    assert [each.label for each in choices] == ["0 ╔", "1 ╗", "2 ╝", "3 ╚"]


def test_an_unseen_tile_is_not_shown_with_the_options():
    game = rulesrun.loads(RULES.replace("turn every tile faceup", "shuffle every tile"))
    state = game.start()
    while state.is_chance:
        state = state.after(state.actions()[0])
    assert [each.label for each in build_question(ComponentStyles(game), state).choices] == ["0", "1", "2", "3"]


@pytest.mark.parametrize(("later", "is_secret"), [("do nothing", False), ("turn every tile facedown", True)])
def test_a_strategy_may_read_tiles_that_setup_leaves_faceup(later, is_secret):
    text = RULES.replace("    turn every", "    shuffle every tile\n    turn every").replace("you win", later)
    text += "strategy s:\n    in turn:\n        prefer a number where there is a spare north tile\n"
    if is_secret:
        with pytest.raises(RulesError, match="reads a secret"):
            rulesrun.loads(text)
    else:
        assert list(rulesrun.loads(text).strategies) == ["s"]
