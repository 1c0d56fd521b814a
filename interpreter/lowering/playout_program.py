"""A second lowering of a card game, for the kernel that plays whole games and only counts what happens.

The ordinary lowering keeps positions canonical, and records what each seat has seen. That takes a sort after each turn
and a loop over a pile for each card moved. Here a card keeps its number and its face, and a shuffle moves the cards. So
a test of faces is a constant mask, and a pile's bit set already lists its cards in the order of their actions.

The program has the same stops, draws, action numbers, events, faults and results as the ordinary one. Its events have
blank details, but for landings, and it cannot be resumed at a stop.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import replace

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError

from ..core.algebra import ONE, ZERO, cond, less, load, sub
from ..core.expressions import Expr, Field
from ..core.fixed_faces import FixedFaces
from ..core.layout import CardStorage, StateLayout
from ..core.program import CHAIN_LIMIT, Emit, EventDetail, Program, Statement, Stop
from ..core.sets import bit, has, intersect, minus, union, union_over
from .card_places import ANY_SPACE, all_places
from .card_ranks import fixed_of, radix_for, sort_fields
from .passes import run_passes
from .passes.cfg import fields_read
from .passes.liveness import Liveness
from .passes.simplify_cfg import simplify_cfg
from .pipeline import Lowered, assemble
from .scope import LoweringContext
from .trials import lower_trial
from .triggers import depth_field
from .turns import lower_game

MAX_KEY = 1 << 62


class _Unsuitable(Exception):
    """The rules do something that would play differently with fixed faces."""


def lower_for_playouts(
    lowered: Lowered, given: ir.Script, strategies: Collection[int | None], keeps_memory: bool = False
) -> tuple[Program, StateLayout]:
    """The quickest program that plays the same games with these strategies: the ordinary one, if no other does.

    With `keeps_memory`, the fields that a bot's memory follows are kept up to date even if nothing reads them.
    """
    ordinary = lowered.program, lowered.layout
    if not lowered.layout.cards or lowered.context.trace:
        return ordinary
    stops = (block.exit for block in lowered.program.blocks if isinstance(block.exit, Stop))
    scores = [
        x for stop in stops for g in stop.groups for n, each in enumerate(g.scores) if n in strategies for x in each
    ]
    tracked = {
        name
        for name, cards in lowered.layout.cards.items()
        if keeps_memory or any(cards.seen in x.reads for x in scores)
    }
    try:
        while True:
            program, layout = _lower(lowered, given, strategies, tracked, keeps_memory)
            read = fields_read(program.blocks)
            if not (more := {name for name, cards in layout.cards.items() if cards.seen in read} - tracked):
                return program, layout
            tracked |= more
    except (_Unsuitable, RulesError, RecursionError):
        return ordinary


def _lower(
    lowered: Lowered, given: ir.Script, strategies: Collection[int | None], tracked: set[str], keeps_memory: bool
) -> tuple[Program, StateLayout]:
    ordinary, rules = lowered.context, lowered.context.rules
    played = (
        each if n in strategies else each.model_copy(update={"preferences": ()})
        for n, each in enumerate(rules.strategies)
    )
    rules = rules.model_copy(update={"strategies": tuple(played)})
    game = LoweringContext(rules, given, False, lower_trial, ordinary.unrolls_pieces)
    layout = game.layout
    for name, storage in layout.cards.items():
        layout.cards[name] = _with_fixed_faces(layout, storage, name in tracked) if storage.size else storage
    working = (each for storage in layout.cards.values() if storage.fixed for each in _bookkeeping(storage, False))
    game.scratch += [each for each in working if each not in layout.fields]
    # Everything keeps its number, although some sites are found to be dead here.
    game.events = {site: n for n, site in enumerate(lowered.program.events)}
    game.sources, game.decisions, game.outcomes = (
        dict(ordinary.sources),
        dict(ordinary.decisions),
        dict(ordinary.outcomes),
    )
    lower_game(game, given)
    if any(
        len(getattr(game, each)) > len(getattr(ordinary, each))
        for each in ("events", "sources", "decisions", "outcomes")
    ):
        raise _Unsuitable
    for block in game.code.blocks:
        block.statements[:] = (_without_details(each, lowered.program) for each in block.statements)
    fixed = [storage for storage in layout.cards.values() if storage.fixed]
    for storage in fixed:
        if _may_misjudge_knowledge(layout, storage):
            raise _Unsuitable
        _rename_held_cards(game, storage)
    program = simplify_cfg(assemble(game))
    optional = {field for storage in fixed for field in _bookkeeping(storage, keeps_memory)}
    liveness = Liveness(program.blocks, program.locals | optional)
    return run_passes(replace(program, blocks=tuple(liveness.transfer(block)[0] for block in program.blocks))), layout


def _without_details(statement: Statement, program: Program) -> Statement:
    if not isinstance(statement, Emit) or program.events[statement.event].kind == "land":
        return statement
    return Emit(statement.event, (EventDetail(ZERO),) * len(statement.details))


def _may_misjudge_knowledge(layout: StateLayout, storage: CardStorage) -> bool:
    """Whether `known` may be asked of a card in a hidden, unordered pile, through an expression of another form.

    The answer depends on that form; see `knows_card`. Fixed faces change it for an option that is such a card, and
    outside strategies, where a test of faces may leave a single card.
    """
    rules, name = layout.rules, storage.kind.name

    def asks(nodes: Iterable[ir.Model]) -> bool:
        pending, used = list(nodes), set[int]()
        while pending:
            match pending.pop():
                case ir.Quality(name="known", of=card) if card and card.type.of == name:
                    return True
                case ir.Defined(definition=number) | ir.DefinedThings(definition=number) if number not in used:
                    used.add(number)
                    pending += rules.definitions[number].walk()
        return False

    if all(each.cards != name or each.ordered or each.seen_by == "all" for each in rules.piles):
        return False
    advice = (node for each in rules.strategies for node in each.walk())
    return asks(layout.nodes) or (bool(fixed_of(storage).blind_choices) and asks(advice))


def _with_fixed_faces(layout: StateLayout, storage: CardStorage, tracks_seen: bool) -> CardStorage:
    name, size, add = storage.kind.name, storage.size, layout.add_number_field
    storage.face.initial, storage.face.is_constant = storage.face.initial[::-1], True
    storage.height.initial = downwards = storage.height.initial[::-1]
    storage.faceup.is_constant = not any(isinstance(x, ir.Flip) and x.card.type.of == name for x in layout.nodes)
    places = sorted(all_places(layout, storage) - {ANY_SPACE})
    stacks = [each for each in places if not layout.is_unordered(each)]
    face_sets = [0] * storage.hidden_face
    for card, face in enumerate(storage.face.initial):
        face_sets[face] |= 1 << card
    digit = radix_for(size - 1)
    ranks = digit * math.prod(radix_for(each.high) for each in sort_fields(storage, tracks_seen))
    if ranks * digit > MAX_KEY:
        raise _Unsuitable
    epochs, zeros = layout.rules.turn_limit + 2, [0] * size
    fixed = FixedFaces(
        tracks_seen=tracks_seen,
        has_twins=len(set(storage.face.initial)) < size
        and any(each >= layout.stride for each in {*places} - {*stacks}),
        face_sets=tuple(face_sets),
        stack_starts={place: n * size for n, place in enumerate(stacks)},
        stacks=add(f"{name} stacks", [*downwards, *zeros * (len(stacks) - 1)], 0, size - 1, True),
        sizes=add(f"{name} sizes", [size, 0, *[0] * len(layout.piles)], 0, size, True),
        tops=layout.add_set_field(f"{name} tops", [1], size),
        ranks=_scratch(f"{name} ranks", size, ranks - 1),
        stamps=add(f"{name} stamps", zeros, 0, epochs),
        epoch=add(f"{name} epoch", [1], 0, epochs, True),
        labels=add(f"{name} labels", downwards, 0, size - 1),
        order=_scratch(f"{name} order", size + 1, size - 1),
        spots=_scratch(f"{name} spots", size, (storage.place.high + 1) * radix_for(storage.height.high) - 1),
        keys=_scratch(f"{name} keys", size, ranks * digit - 1),
        successors=_scratch(f"{name} successors", size, size - 1),
    )
    return replace(storage, fixed=fixed)


def _scratch(name: str, cells: int, high: int) -> Field:
    return Field(name, (0,) * max(cells, 2), 0, 0, high)


def _bookkeeping(storage: CardStorage, keeps_memory: bool) -> list[Field]:
    """The fields that need no store unless something goes on to read them."""
    fixed = fixed_of(storage)
    own = [each for each in vars(fixed).values() if isinstance(each, Field) and each is not fixed.labels]
    return [*own, storage.height, *([] if keeps_memory else [storage.place, fixed.labels])]


def _rename_held_cards(game: LoweringContext, storage: CardStorage) -> None:
    """A name stands for a position, so after a shuffle it must hold the card that now lies there."""
    code, fixed, width = game.code, fixed_of(storage), storage.radix
    if not (fixed.renamings and fixed.held):
        return
    live_in = Liveness(code.blocks, code.locals).live_in

    def rename(field: Field, cell: Expr, shuffled: Expr) -> None:
        held = load(field, cell)
        if field.width:
            moved = union_over(intersect(held, shuffled), width, lambda card: bit(load(fixed.successors, card), width))
            code.store(field, union(minus(held, shuffled), moved), cell)
        else:
            code.store(field, cond(has(shuffled, held), load(fixed.successors, held), held), cell)

    for block, shuffled in fixed.renamings:
        code.current, exit = block, code.blocks[block].exit
        for local in [each for each in code.locals if each in fixed.held and each in live_in[block]]:
            rename(local, ZERO, shuffled)
        if fixed.saved:
            depth = code.new_variable("depth", load(depth_field(game)), 0, CHAIN_LIMIT, clamped=True)
            with code.repeat(less(ZERO, load(depth))):
                code.store(depth, sub(load(depth), ONE))
                for stack in fixed.saved:
                    rename(stack, load(depth), shuffled)
        code.end_block(exit)
