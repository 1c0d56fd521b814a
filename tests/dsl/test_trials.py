"""What `after`, `this position` and `becomes` refuse, and what they leave alone."""

import pytest

import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.core.expressions import Trial, subexpressions
from rulesrun.interpreter.core.verifier import verify
from rulesrun.interpreter.solver.errors import Unsolvable
from support.engines import assert_same_playouts, assert_same_positions
from support.games import ROOT, game_of, played

GAME = """\
game "G"
players 2
pieces man per player: pawn x 2, king
pieces ghost: Boo, Moo
cards card: 1 to 6
pile deck, in order, seen by nobody
pile hand per player, seen by its owner
pile table
counter total = 0
counter tries = 0
counter plan per player = 0, seen by its owner
die d6: 1 to 6
board:
    path track: 0 to 5
setup:
    shuffle every card
    deal 2 from every card to every hand
    move every spare card to deck
to try(a card):
    {body}
turn:
    choose a card in your hand where {test}
    move the card to table
    add the card's number to total
    if total > 6:
        you win
rule done when a turn ends if your hand is empty:
    the game is drawn
{more}
"""
TRIAL_LINE = 22


def load(body="add 1 to total", test="total >= 0 after try(it)", more=""):
    return game_of(GAME.format(body=body, test=test, more=more))


def refusal(**parts):
    with pytest.raises(RulesError) as raised:
        load(**parts).start()
    (fault,) = raised.value.diagnostics
    assert fault.hint
    return fault


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"body": "roll d6 as pips"}, "`try` cannot be tried out: line 20 needs luck"),
        ({"body": "shuffle deck"}, "line 20 needs luck"),
        ({"body": "choose a space"}, "line 20 needs a decision"),
        (
            {"body": "move your king to track.1", "more": "rule r when a man lands on a space:\n    choose a space"},
            "line 30 needs a decision",
        ),
        ({"test": "total > 0 after tri(it)"}, "no procedure is called `tri`"),
        ({"test": "total > 0 after try"}, "try"),
        ({"test": "(your king after try(it)) is spare"}, "a man cannot be brought back"),
        ({"test": "this position (apart from totl) has occurred 2 times"}, "no counter is called `totl`"),
    ],
)
def test_a_trial_that_cannot_be_made_is_an_error_on_its_line(parts, message):
    fault = refusal(**parts)
    assert message in fault.message
    assert fault.at.line == TRIAL_LINE


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"body": "set total to (total after try(the card))"}, "`try`"),
        (
            {
                "body": "move your king to track.1",
                "more": "rule r when a man lands on a space if total > 0 after try(the top card in deck):\n    you win",
            },
            "sets off a rule that tries it again",
        ),
        ({"more": "counter odd = (total after try(1))"}, "`after` has a meaning only in"),
        ({"body": "your king becomes a queen"}, "no man is called `queen`"),
        ({"body": "Boo becomes Moo"}, "a ghost cannot become anything else"),
        ({"body": "the card becomes a king"}, "a card cannot become anything else"),
    ],
)
def test_other_misuse(parts, message):
    assert message in refusal(**parts).message


def strategy(test):
    return f"strategy s:\n    in turn:\n        prefer a card where {test}"


@pytest.mark.parametrize(
    ("body", "test"),
    [
        ("set total to the number of the top card in deck", "total > 3 after try(it)"),
        ("set total to your opponent's plan", "total > 3 after try(it)"),
        ("move the top card in deck to table", "(there is a 6 card in table) after try(it)"),
        ("deal 1 from deck to your hand", "(there is a 6 card in your hand) after try(it)"),
        ("show your opponent's hand to you", "(there is a known 6 card) after try(it)"),
        ("acting as your opponent:\n        set total to your plan", "total > 3 after try(it)"),
        ("add 1 to total", "(there is a 6 card in deck) after try(it)"),
        ("add 1 to total", "this position has occurred 2 times"),
    ],
)
def test_a_strategy_cannot_see_a_secret_this_way(body, test):
    assert "reads a secret" in refusal(body=body, test="yes", more=strategy(test)).message


def test_a_strategy_can_try_its_own_cards():
    body, test = "move the card to table\n    add the card's number to total", "total > 6 after try(it)"
    assert played(load(body, "yes", strategy(test)), strategy=0).is_over


def test_a_trial_changes_no_story_and_no_luck():
    plain, trying = load(test="yes"), load('say "Hm."\n    move the card to table\n    add 1 to total')
    for seed in range(3):
        one, other = played(plain, seed), played(trying, seed)
        assert (one.history, one.view(1).story()) == (other.history, other.view(1).story())


def test_only_the_fields_that_matter_are_copied():
    game = load("set tries to 1\n    set total to the card's number", "total > 2 after try(it)")
    groups = (group for stop in game.machine.stops.values() for group in stop.groups)
    waiting, copied = [level for group in groups for _, level in group.levels], set()
    while waiting:
        expr = waiting.pop()
        copied |= {field.name for field in expr.copied} if isinstance(expr, Trial) else set()
        waiting += subexpressions(expr)
    assert copied == {"total"}


def test_a_game_that_counts_positions_is_not_solved():
    with pytest.raises(Unsolvable) as raised:
        rulesrun.solve(load(test="not this position has occurred 2 times"))
    (fault,) = raised.value.diagnostics
    assert "depends on the positions that came before" in fault.message
    assert fault.at.line == TRIAL_LINE


@pytest.mark.parametrize("name", ["what_if", "repetition"])
def test_the_engines_agree(name):
    program = rulesrun.load(ROOT / "tests" / "language" / f"{name}.rules").program
    verify(program)
    assert_same_positions(program)
    assert_same_playouts(program)
