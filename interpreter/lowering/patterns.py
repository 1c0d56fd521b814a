"""Lowers the patterns among several things: being alike, the longest run, and the best split into melds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rulesrun.dsl import ir

from ..core.algebra import (
    ONE,
    ZERO,
    at_most,
    both,
    checked,
    clamp,
    cond,
    const_set,
    either,
    empty_set,
    equal,
    evaluate_once,
    less,
    let,
    load,
    lookup,
    maximum,
    minimum,
    negate,
    num,
    pack,
    sub,
    var,
    with_summaries,
)
from ..core.bit_masks import flags_and, flags_or, has_flag, shift_left
from ..core.expressions import INT32_MAX, INT32_MIN, Expr, Fault, Field, Trial, TrialBlock
from ..core.filters import filter_set
from ..core.sets import bit, complement, count, first, fold, intersect, minus, union, union_of, union_over
from .arithmetic import MAX_NUMBERS, check_overflow
from .matches import Matches, MatchPart, exists, extreme, split_match, sum_over
from .passes.cost_guards import guard_cost
from .properties import face_of
from .scope import Scope
from .set_values import LowerValue, below, conjuncts_of, gather, thing_of

MAX_SPLIT = 14  # Every subset of the things to be split has a bit in one bit set.
_USUAL_SPLIT = 11
_USUAL_COST = 5000  # Nodes evaluated to split a usual hand.
_HALF = MAX_SPLIT // 2
_RUN_RANGE = 256  # How many numbers a run may lie among, if their bounds cannot be inferred.
Measure = Callable[[Expr], Expr]


def lower_pattern(scope: Scope, node: ir.Total, match: Matches, lower: LowerValue) -> Expr:
    if node.how == "left":
        return _least_left(scope, node, gather(scope, node.things.type, match), lower)
    parts, measure = split_match(scope, match), _measure(scope, node, lower)
    if node.how == "run":
        return _longest_run(scope, node, parts, measure)

    def is_shared(lowest: Expr) -> Expr:
        is_borne = at_most(ZERO, lowest) if node.amount.type == ir.WORD else ONE
        return both(is_borne, equal(lowest, extreme(parts, measure, most=True)))

    return either(negate(exists(parts)), evaluate_once(extreme(parts, measure, most=False), is_shared))


def _measure(scope: Scope, node: ir.Total, lower: LowerValue) -> Measure:
    """What is measured of each thing. A card's word of some kind is a table by its face, and -1 if it bears none."""
    match node.amount:
        case ir.Summary(
            how="one", things=ir.Where(things=ir.Listed(values=words), condition=ir.Marked(thing=ir.Local()))
        ) if node.each.type.sort == "card":
            storage = scope.layout.cards[node.each.type.of]
            kind = [each.value for each in words if isinstance(each, ir.Constant)]
            table = [next((word for word in kind if word in face.marks), -1) for face in storage.kind.faces]
            return lambda card: lookup(table, face_of(scope, storage, card), default=-1)
    return lambda thing: lower(scope.with_value(node.each, thing), node.amount)


def _bounds(parts: list[MatchPart], measure: Measure) -> tuple[int, int]:
    samples = [measure(part.value(var(0, part.members.width - 1))) for part in parts] or [ZERO]
    return min(each.low for each in samples), max(each.high for each in samples)


def _values(parts: list[MatchPart], measure: Measure, width: int) -> Expr:
    """The set of the measures that some things have."""

    def of_part(part: MatchPart) -> Expr:
        return union_over(part.members, width, lambda member: bit(measure(part.value(member)), width))

    return union_of(map(of_part, parts), width)


def _longest_run(scope: Scope, node: ir.Total, parts: list[MatchPart], measure: Measure) -> Expr:
    low, high = _bounds(parts, measure)
    if high - low >= MAX_NUMBERS:
        low, high = 0, _RUN_RANGE - 1
    fault = Fault(node.at, f"a run must lie among the numbers from {low} to {high}", "keep the numbers smaller", scope)
    width = high - low + 2  # The last is never there, so every run ends.

    def longest(numbers: Expr) -> Expr:
        def length_from(start: Expr) -> Expr:
            return sub(first(minus(complement(numbers), below(start, width))), start)

        return fold(numbers, ZERO, lambda best, start: maximum(best, length_from(start)), 0, width - 1)

    return evaluate_once(
        _values(parts, lambda thing: sub(checked(measure(thing), low, high, fault), num(low)), width), longest
    )


def _least_left(scope: Scope, node: ir.Total, things: Expr, lower: LowerValue) -> Expr:
    hand = var(width=things.width)
    names = {each.id for each in node.amount.walk() if isinstance(each, ir.Local)} - {node.each.id}
    if names.isdisjoint(scope.values):
        best = evaluate_once(scope.you, lambda you: _shared_split(scope, node, hand, you, lower))
    else:
        best = _best_split(scope, node, hand, lower)
    message = f"there are more than {MAX_SPLIT} things to split into melds"
    size = checked(count(hand), 0, MAX_SPLIT, Fault(node.at, message, "describe fewer of them", scope))
    return let(hand, things, let(var(size.low, size.high), size, best))


def _shared_split(scope: Scope, node: ir.Total, hand: Expr, you: Expr, lower: LowerValue) -> Expr:
    """The search is large, so all uses share it, as a trial that does nothing but take its arguments."""
    key, bodies = (id(node), scope.in_strategy), scope.game.trial_bodies
    if key not in bodies:
        parameters = [Field("things", (0,), hand.width), Field("you", (0,), 0, 0, scope.layout.players - 1)]
        inner = replace(scope, you=load(parameters[1]))
        result = guard_cost(_best_split(inner, node, load(parameters[0]), lower), node.at)
        result = replace(result, cost=min(result.cost, result.size + _USUAL_COST))  # It guards its own worst case.
        bodies[key] = parameters, Trial(tuple(parameters), (), result, low=result.low, high=result.high)
    parameters, shared = bodies[key]
    passing = tuple((field, ZERO, value) for field, value in zip(parameters, (hand, you), strict=True))
    return with_summaries(replace(shared, blocks=(TrialBlock(passing, ONE, 1, 1),)))


def _best_split(scope: Scope, node: ir.Total, hand: Expr, lower: LowerValue) -> Expr:
    """The work grows with the room that is made for the things, so a usual hand has code of its own."""
    best = _pack_melds(scope, node, hand, min(MAX_SPLIT, hand.width), lower)
    if hand.width <= _USUAL_SPLIT:
        return best
    return cond(at_most(count(hand), num(_USUAL_SPLIT)), _pack_melds(scope, node, hand, _USUAL_SPLIT, lower), best)


def _pack_melds(scope: Scope, node: ir.Total, hand: Expr, room: int, lower: LowerValue) -> Expr:
    """Weighted set packing by dynamic programming: list the melds, then all unions of disjoint ones, and take the best.

    A subset of the things is a mask of their places among them, and a family of subsets is a bit set of such masks.
    """
    assert node.melds
    definition, type = scope.game.rules.definitions[node.melds.definition], node.things.type
    assert definition.parameter and definition.value
    families = 1 << room

    def add_if_meld(test: ir.Value, parameter: ir.Local, melds: Expr, subset: Expr) -> Expr:
        def with_member(mask: Expr, member: Expr) -> Expr:
            return flags_or(mask, shift_left(ONE, _place_in(hand, member)))

        mask = fold(subset, ZERO, with_member, 0, (1 << MAX_SPLIT) - 1)
        return cond(lower(scope.with_value(parameter, subset), test), union(melds, bit(mask, families)), melds)

    melds: Expr = empty_set(families)
    for way in conjuncts_of(definition.value, "or"):
        least, alike = _shape_of(scope, way, definition.parameter, lower)
        each_subset = partial(_fold_subsets, least, partial(add_if_meld, way, definition.parameter))
        melds = _fold_groups(scope, type, hand, alike, least, melds, each_subset)

    def with_meld(unions: Expr, meld: Expr) -> Expr:
        def joined(more: Expr, taken: Expr) -> Expr:
            return cond(equal(flags_and(taken, meld), ZERO), union(more, bit(flags_or(taken, meld), families)), more)

        return fold(unions, unions, joined)

    def total_left(taken: Expr) -> Expr:
        rest = filter_set(hand, lambda member: negate(has_flag(taken, _place_in(hand, member))))
        part = MatchPart(rest, partial(thing_of, scope.layout, type))
        total = sum_over([part], lambda thing: lower(scope.with_value(node.each, thing), node.amount))
        return check_overflow(total, node.at, scope)

    unions = fold(melds, const_set(1, families), with_meld)
    return fold(unions, num(INT32_MAX), lambda low, taken: minimum(low, total_left(taken)), INT32_MIN, INT32_MAX)


def _place_in(things: Expr, member: Expr) -> Expr:
    """How many of the things come before one of them."""
    return minimum(count(intersect(things, below(member, things.width))), num(MAX_SPLIT - 1))


def _shape_of(scope: Scope, test: ir.Value, whole: ir.Local, lower: LowerValue) -> tuple[int, Measure | None]:
    """What narrows the search for the sets that pass a test: their least size, and something that they all share."""
    least, alike = 1, None
    for part in conjuncts_of(test):
        match part:
            case ir.Operation(operator=">=" | "is", operands=(ir.Summary(how="count") as size, ir.Constant() as bound)):
                least = max(least, bound.value) if _is_all_of(size.things, whole) else least
            case ir.Total(how="same") if _is_all_of(part.things, whole):
                alike = _measure(scope, part, lower)
    return least, alike


def _is_all_of(things: ir.Things, whole: ir.Local) -> bool:
    match things:
        case ir.Where(things=ir.Every(), condition=ir.Operation(operator="in", operands=(_, ir.Local(id=whole.id)))):
            return True
    return False


def _fold_groups(
    scope: Scope, type: ir.Type, things: Expr, alike: Measure | None, least: int, start: Expr,
    step: Callable[[Expr, Expr], Expr],
) -> Expr:  # fmt: skip
    """`step(total, group)` over the groups of at least `least` alike things, or over all of them as one."""
    parts = [MatchPart(things, partial(thing_of, scope.layout, type))]
    low, high = _bounds(parts, alike) if alike else (0, MAX_NUMBERS)
    if alike is None or high - low >= MAX_NUMBERS:
        return step(start, things)

    def key(thing: Expr) -> Expr:
        return sub(alike(thing), num(low))

    def group(wanted: Expr) -> Expr:
        return filter_set(things, lambda member: equal(key(parts[0].value(member)), wanted))

    large = filter_set(_values(parts, key, high - low + 1), lambda each: less(num(least - 1), count(group(each))))
    return fold(large, start, lambda total, each: evaluate_once(group(each), partial(step, total)))


def _fold_subsets(least: int, step: Callable[[Expr, Expr], Expr], start: Expr, things: Expr) -> Expr:
    """`step(total, subset)` over the subsets of at least `least` things, by the two halves of their masks."""
    width = 1 << _HALF

    def masks(bits: Expr) -> Expr:
        return lookup([(1 << (1 << n)) - 1 for n in range(_HALF + 1)], clamp(bits, 0, _HALF), width)

    def with_upper(total: Expr, upper: Expr) -> Expr:
        sizes = [mask.bit_count() for mask in range(width)]
        enough = [sum((size + taken >= least) << mask for mask, size in enumerate(sizes)) for taken in sizes]

        def with_lower(so_far: Expr, lower: Expr) -> Expr:
            subset = filter_set(things, lambda member: has_flag(pack(upper, lower, width), _place_in(things, member)))
            return evaluate_once(subset, partial(step, so_far))

        return fold(intersect(masks(count(things)), lookup(enough, upper, width)), total, with_lower)

    return fold(masks(sub(count(things), num(_HALF))), start, with_upper)
