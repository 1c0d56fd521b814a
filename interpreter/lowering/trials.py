"""Lowers `VALUE after PROCEDURE` to a `Trial`: the call is lowered as any other, but to blocks of its own.

Its events are dropped, and so are the stores that the value does not depend on, so that few fields need copying.
The first block only stores the arguments. The other blocks are lowered once, and shared by all uses of the phrase.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple, assert_never

from rulesrun.dsl import ir

from ..core.algebra import ONE, ZERO, add, checked, load, num, pack, unpack, with_summaries
from ..core.expressions import Expr, Fault, Field, Trial, TrialBlock, subexpressions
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
from .bindings import bind, multiset_storage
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
    # A name may stand for an expression, which has to be worked out before anything changes.
    names = {each.id: each for each in node.walk() if isinstance(each, ir.Local) and each.id in outer.values}
    arguments = [_Argument.of("you", outer.you), *(each for name in names.values() for each in _arguments(outer, name))]
    key = _sharing_key(outer, node, arguments)
    body = outer.game.trial_bodies.get(key) or _lower_body(outer, node, list(names.values()), arguments)
    if key is not None:
        outer.game.trial_bodies[key] = body
    parameters, shared = body
    passing = tuple(
        (field, ZERO, each.value)
        for field, each in zip(parameters, arguments, strict=True)
        if each.low != each.high or each.width or each.value.faults
    )
    return with_summaries(replace(shared, blocks=(TrialBlock(passing, ONE, 1, 1), *shared.blocks[1:])))


class _Argument(NamedTuple):
    """A value from outside, with the name, the width and the bounds of the private field that takes it."""

    value: Expr
    name: str
    width: int
    low: int
    high: int

    @staticmethod
    def of(name: str, value: Expr) -> _Argument:
        return _Argument(value, name, value.width, value.low, value.high)


def _arguments(outer: Scope, local: ir.Local) -> list[_Argument]:
    """An interchangeable piece is passed as its identity and its place. All identities share one trial."""
    value, storage = outer.values[local.id], multiset_storage(outer, local.type)
    if storage is None:
        return [_Argument.of(local.name, value)]
    identity, place = (_Argument.of(local.name, half) for half in unpack(value, outer.layout.stride))
    return [identity._replace(low=0, high=len(storage.identities) - 1), place]


def _sharing_key(outer: Scope, node: ir.Trial, arguments: Sequence[_Argument]) -> Hashable | None:
    """All that the lowering of a trial's body depends on; None if it cannot be shared."""
    game = outer.game
    # Rules for passing look up what names outside the trial stand for. And a trial cannot be nested in itself.
    if any(rule.event in ("passing", "reaching") for rule in game.rules.rules):
        return None
    if any(has_trial(each.value) for each in arguments):
        return None
    place = outer.in_strategy, outer.in_setup, outer.is_after_throw, outer.tracked_dice, game.is_ending
    shapes = tuple(each[1:] for each in arguments)
    return id(node), shapes, place, game.open_trials, tuple(game.needs_sorting.values())


def has_trial(expr: Expr) -> bool:
    """Whether an expression holds a `Trial`."""
    return (isinstance(expr, Trial) and len(expr.blocks) > 1) or any(map(has_trial, subexpressions(expr)))


def _lower_body(
    outer: Scope, node: ir.Trial, names: Sequence[ir.Local], arguments: Sequence[_Argument]
) -> tuple[list[Field], Trial]:
    """A field for each argument, and the trial with an empty first block, in which they are to be stored."""
    game = _context_for(outer.game, node)
    code, done = game.code, game.code.new_block()
    parameters = [code.new_local(each.name, each.low, each.high, each.width, stable=True) for each in arguments]
    given = (load(each) if each.width or each.low != each.high else num(each.low) for each in parameters)
    scope = replace(outer, game=game, tracked=(), chains=(), secret=False, script_end=done, turn_end=done)
    scope = replace(scope, you=next(given))
    for local in names:
        is_halved = multiset_storage(scope, local.type)
        scope = bind(scope, local, pack(next(given), next(given), game.layout.stride) if is_halved else next(given))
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
    lowered = TrialBlock((), ONE, 1, 1), *(_trial_block(block, len(blocks)) for block in blocks)
    used = {field for block in lowered for field, _, _ in block.stores}
    used = used.union({result, *parameters}, *(expr.reads for block in lowered for expr in block.expressions))
    private = tuple(field for field in (*code.locals, *game.scratch, *game.layout.fields) if field in used)
    return parameters, Trial(private, lowered, load(result), low=value.low, high=value.high)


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
    """The numbers of the blocks go up by one, to make room for the block that passes the arguments."""
    stores = tuple((each.field, each.index, each.value) for each in block.statements if isinstance(each, Store))
    if isinstance(exit := block.exit, Branch):
        return TrialBlock(stores, exit.test, exit.then + 1, exit.otherwise + 1)
    to = exit.to if isinstance(exit, Jump) else end
    return TrialBlock(stores, ONE, to + 1, to + 1)
