"""The rule files in this folder state what they expect: in examples, and in comments for what an example cannot say.

A comment is about its own line, and about the game that starts with the nearest labelled action of the turn above it
(or the one named, as in `# unfinished after "pass": turns`) and goes on with the first option of every step.
"""

import re
from fractions import Fraction
from itertools import islice
from pathlib import Path

import pytest

import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.examples import run_examples
from support.games import played, states, take

HERE = Path(__file__).parent
FILES = sorted(HERE.rglob("*.rules"))
GAMES = sorted(HERE.glob("games/*.rules"))
CLAIM = re.compile(r'\S  # ([a-z ]+?)(?: after "(.+)")?: (.+)$')
ACTION = re.compile(r' {8}"(.+?)"')


def claims(kind=None):
    found = []
    for path in FILES:
        action = None
        for line, text in enumerate(path.read_text().splitlines(), 1):
            action = label[1] if (label := ACTION.match(text)) else action
            if (claim := CLAIM.search(text)) and kind in (None, claim[1]):
                found.append(pytest.param(path, line, claim[2] or action, claim[3], id=f"{path.stem}:{line}"))
    return found


def claimed(kind):
    return pytest.mark.parametrize(("path", "line", "action", "expected"), claims(kind))


def following(path, action):
    """The states that follow an action of the first turn."""
    state = next(state for state in states(rulesrun.load(path)) if state.turns)
    state = take(state, f'"{action}"' if f'"{action}"' in map(state.label, state.actions()) else action)
    yield state
    while not state.is_over:
        state = state.after(state.actions()[0])
        yield state


def waiting_on(path, line, action, chance):
    waiting = (state for state in islice(following(path, action), 10) if state.stop and state.is_chance == chance)
    return next(state for state in waiting if state.stop.at.line == line)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_examples(path):
    outcomes = run_examples(RuleFile.open(str(path)))
    assert outcomes or any(claim.values[0] == path for claim in claims())
    failures = [(each.title, fault.at.line, fault.message, fault.hint) for each in outcomes for fault in each.failures]
    assert failures == []


def test_every_claim_is_of_a_kind_that_is_checked():
    kinds = ("error", "unfinished", "payoffs", "chances", "hidden from seat", "decided by seat")
    assert all(claims(kind) for kind in kinds)
    assert sum(len(claims(kind)) for kind in kinds) == len(claims())


@claimed("error")
def test_errors(path, line, action, expected):
    with pytest.raises(RulesError) as raised:
        next(following(path, action))
    (fault,) = raised.value.diagnostics
    assert expected in fault.message
    assert fault.at.line == line
    assert fault.hint


@claimed("unfinished")
def test_limits(path, line, action, expected):
    *_, last = following(path, action)
    assert (last.unfinished.limit, last.unfinished.at.line) == (expected, line)
    assert not last.is_drawn
    assert not last.winners
    assert not any(last.payoffs)


@claimed("payoffs")
def test_payoffs(path, line, action, expected):
    assert next(following(path, action)).payoffs == [int(each) for each in expected.split(",")]


@claimed("chances")
def test_chances(path, line, action, expected):
    chances = waiting_on(path, line, action, chance=True).chances()
    assert sorted(chance for _, chance in chances) == sorted(Fraction(each) for each in expected.split(","))


@claimed("hidden from seat")
def test_secret_choices(path, line, action, expected):
    state = waiting_on(path, line, action, chance=False)
    outcomes = [state.after(each) for each in state.actions()]
    assert len({each.view(state.seat) for each in outcomes}) == len(outcomes) > 1
    assert len({each.view(int(expected)) for each in outcomes}) == 1


@claimed("decided by seat")
def test_who_decides(path, line, action, expected):
    assert waiting_on(path, line, action, chance=False).seat == int(expected)


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_games_are_clean_and_come_to_an_end(path):
    assert list(RuleFile.open(str(path)).check()) == []
    game = rulesrun.load(path)
    for players in {game.rules.player_counts[0], game.rules.player_counts[-1]}:
        last = played(game.changed(players))
        assert last.winners or last.is_drawn
