"""Each pass keeps the game the same and the program valid, and does the job that it is named for."""

from dataclasses import replace
from itertools import accumulate

import pytest

import rulesrun
from rulesrun.interpreter.core import algebra as al
from rulesrun.interpreter.core.evaluator import FaultError
from rulesrun.interpreter.core.expressions import Field
from rulesrun.interpreter.core.program import Block, Branch, GameOver, Jump, Stop, Store
from rulesrun.interpreter.core.verifier import verify
from rulesrun.interpreter.lowering import lower_without_passes
from rulesrun.interpreter.lowering.passes import PASSES, fold_setup, fuse_levels
from rulesrun.interpreter.lowering.passes.dead_store_elimination import eliminate_dead_stores
from rulesrun.interpreter.lowering.passes.local_allocation import allocate_locals
from rulesrun.interpreter.lowering.passes.simplify_cfg import simplify_cfg
from rulesrun.interpreter.runtime.machine import Machine
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from support.games import BUNDLED, ROOT, game_of

LANGUAGE = [
    pytest.param(path, marks=pytest.mark.slow) if path.stem == "endless" else path
    for path in sorted((ROOT / "tests" / "language").rglob("*.rules"))
]
QUICK = {"forest", "pig", "ludo", "breakthrough"}
GAMES = [path if path.stem in QUICK else pytest.param(path, marks=pytest.mark.slow) for path in BUNDLED]


def transcript(program, fields, moves=40):
    """What happens in a seeded game: at each stop the legal actions and the cells of `fields`, and every event."""
    machine, streams, seen = Machine(program), RandomStreams(3, 1), []
    strategy = 0 if program.strategies else None
    try:
        play = machine.start(seen)
        for move in range(moves):
            cells = [play.cells[machine.evaluator.place(field) :][: len(field.initial)] for field in fields]
            seen.append(([(each.action, each.weight) for each in play.legal_actions], cells, play.turns, play.stall))
            if not play.legal_actions:
                break
            machine.apply(play, machine.sample_action(play, streams, strategy if move % 2 else None))
    except FaultError as fault:
        seen.append(fault.args)
    return seen


def game_fields(program):
    return [field for field in program.fields if field not in program.locals]


def stops(program):
    return [block.exit for block in program.blocks if isinstance(block.exit, Stop)]


@pytest.mark.parametrize("path", GAMES + LANGUAGE, ids=lambda path: path.stem)
def test_each_pass_keeps_the_game_the_same(path):
    first = lower_without_passes(rulesrun.load(path).rules).program
    fields = game_fields(first)
    expected = transcript(first, fields)
    # All are made before any is played, which shows up a pass that changes its input.
    programs = list(accumulate(PASSES, lambda program, rewrite: rewrite(program), initial=first))
    for name, program in zip(["no pass", *(each.__name__ for each in PASSES)], programs, strict=True):
        verify(program)
        assert transcript(program, fields) == expected, name


def test_simplify_cfg_merges_a_straight_line_and_drops_what_is_unreachable():
    program = rulesrun.load("pig").program
    first, second = Store(program.drawn, al.ZERO, al.ONE), Store(program.seat, al.ZERO, al.ONE)
    blocks = (
        Block([first], Branch(al.load(program.drawn), 1, 3)),
        Block([], Jump(3)),
        Block([first], Jump(3)),
        Block([second], GameOver()),
    )
    assert simplify_cfg(replace(program, blocks=blocks)).blocks == (Block([first, second], GameOver()),)


def test_a_dead_store_goes_with_the_stores_that_only_it_read():
    program = rulesrun.load("pig").program
    a, b, c = (Field(name, (0,), 0, 0, 1) for name in "abc")
    dead = [Store(a, al.ZERO, al.ONE), Store(b, al.ZERO, al.load(a))]
    live = [Store(c, al.ZERO, al.ONE), Store(program.drawn, al.ZERO, al.load(c))]
    program = replace(program, locals=frozenset({a, b, c}), blocks=(Block(dead + live, GameOver()),))
    assert eliminate_dead_stores(program).blocks == (Block(live, GameOver()),)


def test_only_a_local_that_outlives_a_stop_stays_in_the_state_vector():
    turn = "roll d as early\n  roll d as late\n  you score early * late\n  you win"
    rules = game_of(f'game "G"\nplayers 2\ndie d: 1 to 6\nturn:\n  {turn}').rules
    before = eliminate_dead_stores(lower_without_passes(rules).program)
    after = allocate_locals(before)
    assert len(before.locals) > len(after.locals) == 1
    assert set(before.fields) - set(after.fields) == before.locals - after.locals == set(after.scratch)


def test_fusing_levels_keeps_the_game_the_same():
    program = rulesrun.load("ludo").program
    blocks = [
        replace(block, exit=fuse_levels(block.exit, 24)) if isinstance(block.exit, Stop) else block
        for block in program.blocks
    ]
    fused = replace(program, blocks=tuple(blocks))
    levels = [sum(len(group.levels) for stop in stops(each) for group in stop.groups) for each in (program, fused)]
    verify(fused)
    assert levels[1] < levels[0]
    assert transcript(fused, program.fields, 400) == transcript(program, program.fields, 400)


def test_setup_is_folded_up_to_the_first_roll():
    setup = "repeat 30 times:\n    add 2 to n\n  roll d as pips\n  add pips to n"
    game = game_of(f'game "G"\nplayers 2\ndie d: 1 to 6\ncounter n = 0\nsetup:\n  {setup}\nturn:\n  you win')
    folded = fold_setup(game.program, ())
    assert (folded.cells[game.layout.counters["n"]], folded.steps) == ((60,), 30)


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_game_started_from_its_folded_setup_is_the_same(path):
    program = rulesrun.load(path).program
    folded = fold_setup(program, range(len(program.events)))
    stores = [
        Store(field, al.num(index), al.const_set(value, field.width) if field.width else al.num(value))
        for field, values in folded.cells.items()
        for index, value in enumerate(values)
    ]
    entry = Block(stores, Jump(folded.block or len(program.blocks)))
    started = replace(program, blocks=(entry, *program.blocks[1:], program.blocks[0]))
    assert transcript(started, game_fields(program), 10) == transcript(program, game_fields(program), 10)
