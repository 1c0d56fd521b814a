"""Lowers `VALUE after PROCEDURE` to a `Trial`: the call is lowered as any other, but to blocks of its own.

Its events are dropped, and so are the stores that the value does not depend on, so that few fields need copying.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from rulesrun.dsl import ir

from ..core.algebra import ONE, ZERO, add, checked, load, num, with_summaries
from ..core.expressions import Expr, Fault, Field, Trial, TrialBlock
from ..core.program import (
    CHAIN_LIMIT,
    STEP_LIMIT,
    Block,
    Branch,
    CountStep,
    GameOver,
    Jump,
    Stall,
    Stop,
    Store,
)
from . import descriptions
from .bindings import bind
from .builder import BlockBuilder
from .passes.simplify_cfg import simplify_blocks
from .scope import LoweringContext, Scope
from .scripts import lower_script
from .spilling import spill_locals


def lower_trial(outer: Scope, node: ir.Trial) -> Expr:
    if node.at in outer.game.open_trials:
        hint = "move `without landing` in the procedure, or make this test in a rule for `when a turn ends`"
        message = f"trying `{node.procedure}` sets off a rule that tries it again, without end"
        raise outer.game.make_error(node.at, message, hint)
    game = _context_for(outer.game, node)
    code, done = game.code, game.code.new_block()
    scope = replace(outer, game=game, tracked=(), chains=(), secret=False, script_end=done, turn_end=done)
    # A name may stand for an expression, which has to be worked out before anything changes.
    for local in {each.id: each for each in node.walk() if isinstance(each, ir.Local)}.values():
        if local.id in outer.values:
            scope = bind(scope, local, outer.values[local.id])
    lower_script(scope, (ir.Do(at=node.at, procedure=node.procedure, arguments=node.arguments),))
    code.end_block(Jump(done), game.over)
    code.store(game.layout.ended, ONE)
    code.fall_through(done)
    value = descriptions.value(scope, node.value)
    result = code.new_variable("result", value, value.low, value.high)
    code.end_block(GameOver())
    spill_locals(game, code.new_block())
    outer.game.work = game.work

    steps = code.new_local("steps", 0, STEP_LIMIT)
    blocks = [_without_events(block, steps, node, game) for block in simplify_blocks(code.blocks)]
    blocks = list(simplify_blocks(_without_dead_stores(blocks, result)))
    lowered = tuple(_trial_block(block, len(blocks)) for block in blocks)
    used = {field for block in lowered for field, _, _ in block.stores}
    used = used.union({result}, *(expr.reads for block in lowered for expr in block.expressions))
    private = tuple(field for field in (*code.locals, *game.scratch, *game.layout.fields) if field in used)
    return with_summaries(Trial(private, lowered, load(result), low=value.low, high=value.high))


def _context_for(outer: LoweringContext, node: ir.Trial) -> LoweringContext:
    """A context with the same components, in which whatever the lowering adds is kept apart from the game's own."""
    game = copy.copy(outer)
    game.code, game.layout = BlockBuilder(), copy.copy(outer.layout)
    game.code.stable |= outer.code.stable
    game.layout.fields, game.scratch, game.chains = [], [], []
    game.events, game.sources, game.decisions, game.outcomes = {}, {}, {}, {}
    game.needs_sorting, game.secrets = dict(outer.needs_sorting), set(outer.secrets)
    game.over, game.trace, game.open_trials = game.code.new_block(), False, (*outer.open_trials, node.at)
    return game


def _without_events(block: Block, steps: Field, node: ir.Trial, game: LoweringContext) -> Block:
    """A block with nothing but stores. Passing a limit is a fault, since no game is being played to give up."""

    def count(stall: Stall, total: Expr) -> Store:
        what = f"{STEP_LIMIT:,} repeats" if stall.limit == "steps" else f"{CHAIN_LIMIT} rules that set each other off"
        fault = Fault(
            stall.at, f"trying `{node.procedure}` takes more than {what}", "make sure that this comes to an end"
        )
        return Store(steps, ZERO, checked(total, 0, STEP_LIMIT, fault))

    stores = [
        count(each.stall, add(load(steps), ONE)) if isinstance(each, CountStep) else each
        for each in block.statements
        if isinstance(each, Store | CountStep)
    ]
    match exit := block.exit:
        case Stop():
            need = "a decision" if exit.source is None else "luck"
            where = f"line {exit.at.line}" + f" of {exit.at.file}" * (exit.at.file != node.at.file)
            hint = "keep that line out of the procedure and of the rules that it sets off, or pass its outcome in"
            raise game.make_error(node.at, f"`{node.procedure}` cannot be tried out: {where} needs {need}", hint)
        case Stall():
            return Block([*stores, count(exit, num(STEP_LIMIT + 1))], GameOver())
        case Jump() | Branch() | GameOver():
            return Block([*stores], exit)
        case _:
            assert_never(exit)


def _without_dead_stores(blocks: Sequence[Block], result: Field) -> list[Block]:
    """Keeps the stores that can fault, and those to fields that the result, a branch or another kept store reads."""
    stores = [each for block in blocks for each in block.statements if isinstance(each, Store)]
    needed = {result}.union(*(block.exit.test.reads for block in blocks if isinstance(block.exit, Branch)))

    def is_kept(store: Store) -> bool:
        return store.field in needed or store.value.faults or store.index.faults

    while more := {field for x in stores if is_kept(x) for field in x.value.reads | x.index.reads} - needed:
        needed |= more
    return [Block([x for x in block.statements if isinstance(x, Store) and is_kept(x)], block.exit) for block in blocks]


def _trial_block(block: Block, end: int) -> TrialBlock:
    stores = tuple((each.field, each.index, each.value) for each in block.statements if isinstance(each, Store))
    if isinstance(exit := block.exit, Branch):
        return TrialBlock(stores, exit.test, exit.then, exit.otherwise)
    to = exit.to if isinstance(exit, Jump) else end
    return TrialBlock(stores, ONE, to, to)
