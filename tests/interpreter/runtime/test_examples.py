"""An example that is wrong must fail, on its own line and with a reason."""

import pytest

from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.examples import run_examples

RULES = """game "Race"
players 2: red, blue
pieces pawn per player
die d6: 1 to 6
board:
    path track: 0 to 9
    route forward: track
setup:
    move every pawn to track.0
turn:
    roll d6 as pips
    choose a space from your pawn going forward by at most pips
    move your pawn to the space
rule home when a pawn lands on track.9:
    you win
example "e":
    given:
        move red's pawn to track.7
"""


def failures(*lines):
    (outcome,) = run_examples(RuleFile.from_text(RULES + "".join(f"    {line}\n" for line in lines)))
    return [(each.at.line - RULES.count("\n"), each.message, each.hint) for each in outcome.failures]


def test_a_true_example_passes():
    assert (
        failures("then 6", "expect choices:", "    track.9", "    track.8", "then track.9", "expect red is winning")
        == []
    )


@pytest.mark.parametrize(
    ("lines", "failure"),
    [
        (["then 7"], (1, "there is no such option", "chance gives: 1; 2; 3; 4; 5; 6")),
        (["then 1", "then track.9"], (2, "there is no such option", "the choices are: track 8")),
        (["then 2", "expect choices:", "    track.8"], (2, "there are more options than these", "also: track 9")),
        (["then 2", "then track.9", "then 1"], (3, "there is no such option", "the game is over")),
        (["expect red's pawn is on track.8"], (1, "this does not hold", "its place is track 7")),
        (["expect 1 < 2 and you are blue"], (1, "this does not hold", "this compares Red with blue")),
    ],
)
def test_a_false_example_fails(lines, failure):
    assert failures(*lines) == [failure]


def test_a_false_example_about_a_die_points_to_the_position():
    text = 'game "G"\nplayers 1\ndice cube x 4: sun, moon\nturn:\n  roll every cube\n  choose a number from 1 to 2\n'
    text += 'example "e":\n' + "  then sun\n" * 3 + "  then moon\n  expect (a moon cube) is sun\n"
    (outcome,) = run_examples(RuleFile.from_text(text))
    assert [each.hint for each in outcome.failures] == ["see the position below"]


@pytest.mark.parametrize(("turns", "laps"), [("0 turns", 0), ("1 turn", 1), ("3 turns", 3)])
def test_a_game_that_never_waits_can_be_stopped_after_some_turns(turns, laps):
    text = 'game "G"\nplayers 2\ncounter laps = 0\nturn:\n  add 1 to laps\n  if laps is 9:\n    you win\n'
    text += f'example "some" with {turns}:\n  expect laps is {laps} and the game is not over\n'
    text += f'  expect you are player.{laps % 2 + 1}\nexample "all":\n  expect laps is 9\n'
    assert [each.failures for each in run_examples(RuleFile.from_text(text))] == [(), ()]
