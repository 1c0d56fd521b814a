"""Each way that the native engine avoids a loop gives what the reference interpreter's loop does."""

import random
from dataclasses import replace

import pytest

from rulesrun.interpreter.codegen import vectorise
from rulesrun.interpreter.codegen.jit import Target
from rulesrun.interpreter.core import algebra as al
from rulesrun.interpreter.core import sets
from rulesrun.interpreter.core.expressions import Field, Links
from rulesrun.interpreter.core.program import Block, Group, Over, Stop, Store
from rulesrun.interpreter.runtime.tallies import Watch
from support.engines import assert_same_playouts, assert_same_positions
from support.folds import Plain
from support.games import game_of
from support.programs import Writer, line

WIDTHS = [5, 8, 9, 16, 26, 33, 64]


def check(writer, exprs, target=None):
    """The expressions have the same values in both engines, as the fields that they read change."""
    results = [Field("result", (0,), each.width, min(0, each.low), max(0, each.high)) for each in exprs]
    stores = [Store(result, al.NO, each) for result, each in zip(results, exprs, strict=True)]
    spot = al.var(0, writer.width - 1)
    mixed = al.lookup([writer.bits() for _ in range(writer.width)], spot, writer.width)
    binds = ((writer.sets[0], mixed), (writer.sets[1], sets.others(mixed)), (writer.numbers[6], spot))
    group = Group(al.YES, ((spot, al.full(writer.width)),), spot, al.YES, binds, 0)
    program = writer.program(stops=0)
    blocks = Block(stores, Stop(line(1), al.NO, 0, (group,), 1)), Block([], Over())
    program = replace(program, fields=(*program.fields, *results), blocks=blocks)
    assert_same_positions(program, games=1, moves=25, target=target)


@pytest.mark.parametrize("seed", [*range(14), *(pytest.param(n, marks=pytest.mark.slow) for n in range(14, 400))])
def test_folds_in_lanes(seed, monkeypatch):
    fold, found = vectorise.fold, []
    monkeypatch.setattr(vectorise, "fold", lambda *arguments: found.append(fold(*arguments)) or found[-1])
    writer = Writer(random.Random(seed), WIDTHS[seed % len(WIDTHS)], faults=seed % 4 == 0)
    exprs = [make(Plain(writer)) for make in (Plain.gathered, Plain.total) for _ in range(8)]
    check(writer, exprs, Target() if seed % 5 == 0 else None)
    assert any(each is not None for each in found)


@pytest.mark.parametrize("forks", [1, 3, 5])
@pytest.mark.parametrize("width", [20, 64, 100])
def test_walks_from_one_space_along_links_that_fork(width, forks):
    writer = Writer(random.Random(width + forks), width)
    leaps = [(n, n + 3) for n in writer.random.sample(range(width - 3), forks)]
    links = Links(width, tuple(sorted([*((n, n + 1) for n in range(width - 1)), *leaps])))
    origin = sets.bit(al.load(writer.numbers[6]), width)
    through = sets.union(al.load(writer.sets[0]), al.bits(writer.bits() | writer.bits(), width))
    check(writer, [sets.spread((way,), al.NO, origin, through, al.YES, None) for way in (links, links.reverse)])


@pytest.mark.parametrize(
    "setup",
    [
        "repeat 60000 times:\n    add 1 to n\n  repeat 60000 times:\n    add 1 to n",
        "repeat 30 times:\n    add 1 to n\n  roll d as pips\n  repeat 99971 times:\n    add 1 to n",
        "repeat 3 times:\n    add 1 to n\n  set n to 1 / (n - 3)",
        "set n to 5\n  repeat 3 times:\n    roll d as pips\n    add pips to n",
    ],
    ids=["too long", "steps carry on", "a fault", "chance in a loop"],
)
def test_setup_played_at_compile_time(setup):
    text = f'game "G"\nplayers 2\ndie d: 1 to 6\ncounter n = 0\nsetup:\n  {setup}\nturn:\n  you score n\n  you win'
    assert_same_playouts(game_of(text).program, games=1, watch=Watch(records=True))
