"""Lowers `when a pawn passes …`.

A move says only where a piece ends. The way there is that of the `from … going …` by which its space was described, so
the destination is traced back through names and definitions to such walks. A move with none is a jump, and passes
nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulesrun.dsl import ir

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    both,
    clamp,
    cond,
    empty_set,
    equal,
    full_set,
    less,
    load,
    lookup,
    negate,
    num,
    pack,
    sub,
    with_summaries,
)
from ..core.bit_masks import has_flag
from ..core.expressions import Distance, Expr, Field
from ..core.program import CountStep, Stall
from ..core.sets import bit, first, has, intersect, walk_ends
from . import descriptions, pieces, triggers
from .choices import LowerScript
from .reach import MAX_WALK_LENGTH
from .route_links import Way, reverse
from .scope import Scope


class _Walk(NamedTuple):
    """One way by which a piece may have gone. `steps` is None where it takes the fewest that it can."""

    direction: ir.Direction | None
    way: Way
    through: Expr
    steps: Expr | None


class Journey(NamedTuple):
    """A move that may pass spaces: which of `walks` it takes, where it has got to, and how many links are left."""

    walks: list[_Walk]
    seat: Expr
    which: Field
    here: Field
    left: Field


def plan_journey(scope: Scope, node: ir.Move, piece: Expr, to: Expr) -> Journey | None:
    """Work out the way before the piece is moved. None if no rule could fire on it."""
    code, layout, width = scope.code, scope.layout, scope.layout.board_width
    if not (rules := _rules_for(scope, node.thing.type)):
        return None
    walks = [each for reach in _reaches(scope, node.to, set()) for each in _walks_of(scope, reach)]
    if not walks and not any(rule.event == "reaching" for rule in rules):
        return None
    identity, origin = pieces.snapshot_piece(scope, node.thing.type, piece)
    owners = [each.owner for each in layout.pieces[node.thing.type.of].identities]
    seat = scope.you if None in owners else lookup([each or 0 for each in owners], identity)
    which, left = code.new_variable("way", ZERO, 0, len(walks)), code.new_variable("links", ZERO, 0, MAX_WALK_LENGTH)
    here = code.new_variable("passing", clamp(origin, 0, width - 1), 0, width - 1)
    start, goal = bit(load(here), width), bit(to, width)
    for number, walk in enumerate(walks):
        with code.when(both(equal(load(left), ZERO), less(origin, num(layout.spare)))):
            if walk.steps is None:
                onward = walk_ends(walk.way, seat, start, walk.through, ONE, ONE)
                mover, open = clamp(seat, 0, len(walk.way) - 1), intersect(onward, walk.through)
                rest = with_summaries(Distance(walk.way, mover, open, walk.through, goal, high=width))
                steps = code.snapshot(cond(has(onward, to), ONE, cond(less(rest, num(width)), add(rest, ONE), ZERO)))
            else:
                count = code.snapshot(clamp(walk.steps, 0, MAX_WALK_LENGTH))
                steps = cond(has(walk_ends(walk.way, seat, start, walk.through, count, count), to), count, ZERO)
            code.store(which, num(number))
            code.store(left, steps)
    return Journey(walks, seat, which, here, left)


def fire_passing_rules(
    scope: Scope, node: ir.Move, journey: Journey, identity: Expr, to: Expr, run: LowerScript
) -> Expr:
    """Fire the rules for each space on the way, nearest first. Returns whether the piece is still where it was put."""
    code, layout, type, width = scope.code, scope.layout, node.thing.type, scope.layout.board_width
    storage, (walks, seat, which, here, left) = layout.pieces[type.of], journey
    if storage.places:
        stayed = equal(load(storage.places, identity), to)
    else:
        assert storage.counts
        stayed = less(ZERO, load(storage.counts, pack(identity, to, layout.stride)))
    rules = _rules_for(scope, type)
    # For each rule, whether the way taken is one that it asks for. They go as a bit mask, to be one input of the chain.
    directed = [rule for rule in rules if rule.going]
    masks = [sum((each.direction in rule.going) << n for n, rule in enumerate(directed)) for each in walks] or [0]
    mask = code.snapshot(cond(less(ZERO, load(left)), lookup(masks, clamp(load(which), 0, len(masks) - 1)), ZERO))

    def bind_subjects(inner: Scope, rule: ir.Rule, values: list[Expr]) -> Scope:
        return triggers.bind_piece(inner, rule.subjects[0], values[0], values[1], rule.subjects[1], values[2])

    def applies(rule: ir.Rule, values: list[Expr]) -> Expr:
        is_its_way = has_flag(values[3], num(directed.index(rule))) if rule.going else ONE
        return both(is_its_way, ONE if rule.event == "reaching" else negate(values[4]))

    code.store(left, cond(less(ZERO, load(left)), load(left), ONE))  # A jump is one link long.
    with code.repeat(both(less(ZERO, load(left)), stayed)):
        code.add(CountStep(Stall("steps", node.at)))
        code.store(left, clamp(sub(load(left), ONE), 0, MAX_WALK_LENGTH))
        is_last = equal(load(left), ZERO)
        following: Expr = empty_set(width)
        for number, (_, way, through, _) in enumerate(walks):
            onward = intersect(walk_ends(way, seat, bit(load(here), width), through, ONE, ONE), through)
            back = walk_ends(reverse(way), seat, bit(to, width), through, load(left), load(left))
            following = cond(equal(load(which), num(number)), intersect(onward, back), following)
        code.store(here, clamp(cond(is_last, to, first(following)) if walks else to, 0, width - 1))
        inputs = [
            (type.of, identity, len(storage.identities)),
            ("space", to, width),
            ("passed", load(here), width),
            ("ways", mask, 1 << len(directed)),
            ("is last", is_last, 2),
        ]
        triggers.fire_chain(scope, node.at, rules, inputs, bind_subjects, run, applies)
    return stayed


def _rules_for(scope: Scope, type: ir.Type) -> list[ir.Rule]:
    rules = scope.game.rules.rules
    return [rule for rule in rules if rule.event in ("passing", "reaching") and rule.subjects[0].type == type]


def _reaches(scope: Scope, node: ir.Value | ir.Things | None, seen: set[int]) -> Iterator[ir.Reach]:
    """The walks at whose end some spaces may lie."""
    inner: list[ir.Value | ir.Things | None] = []
    match node:
        case ir.Reach() if node.type == ir.SPACE:
            yield node
        case ir.Local() if node.id not in seen:
            seen.add(node.id)
            inner += _meanings(scope, node)
        case ir.Summary(how="one") | ir.Where() | ir.Best():
            inner.append(node.things)
        case ir.Listed(values=parts) | ir.AnyOf(choices=parts) | ir.Operation(operator="if", operands=(_, *parts)):
            inner += parts
        case ir.Defined() | ir.DefinedThings():
            definition = scope.game.rules.definitions[node.definition]
            inner.append(definition.value or definition.things)
    for each in inner:
        yield from _reaches(scope, each, seen)


def _meanings(scope: Scope, local: ir.Local) -> Iterator[ir.Value | ir.Things]:
    """Whatever a name is bound or set to. A procedure's parameter means what it was given in the call at hand."""
    if local.id in scope.arguments:
        yield scope.arguments[local.id]
    for node in scope.layout.nodes:
        match node:
            case ir.Let(local=ir.Local(id=local.id)) | ir.Change(target=ir.Local(id=local.id)):
                yield node.value
            case ir.Operand(local=ir.Local(id=local.id)) | ir.ForEach(each=ir.Local(id=local.id)):
                yield node.things


def _walks_of(scope: Scope, reach: ir.Reach) -> Iterator[_Walk]:
    """What the description says in terms of names that are not in scope here, such as a word's own, is left open."""
    heading, code = reach.heading, scope.code
    steps = descriptions.value(scope, reach.exactly) if reach.exactly and _is_in_scope(scope, reach.exactly) else None
    through: Expr = full_set(scope.layout.board_width)
    if reach.through and _is_in_scope(scope, reach.through):
        through = code.snapshot(descriptions.lower_bit_set(scope, reach.through))
    alone = heading.directions if len(heading.directions) == 1 or not heading.freely else ()
    for direction in alone or (None,):
        one = heading.model_copy(update={"directions": (direction,)}) if direction else heading
        for way in scope.game.ways.separate(one):
            yield _Walk(direction, way, through, steps)
            if steps is not None and steps.low < 0:
                opposite = direction and direction.model_copy(update={"against": not direction.against})
                yield _Walk(opposite, reverse(way), through, sub(ZERO, clamp(steps, -MAX_WALK_LENGTH, 0)))


def _is_in_scope(scope: Scope, node: ir.Model) -> bool:
    parts = list(node.walk())
    bound = {each.each.id for each in parts if isinstance(each, ir.Where | ir.Best | ir.Total)}
    return all(each.id in scope.values or each.id in bound for each in parts if isinstance(each, ir.Local))
