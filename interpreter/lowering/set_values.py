"""A set as one value: a bit set with a member for each thing. Interchangeable pieces have one for each copy."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rulesrun.dsl import ir

from ..core.algebra import ZERO, both, clamp, div, full_set, less, load, lookup, minimum, num, pack, sub
from ..core.expressions import Expr
from ..core.filters import filter_set
from ..core.layout import StateLayout
from ..core.sets import bit, count, has, union_of, union_over
from .matches import Matches, MatchPart, MultisetMatch, restrict, split_match
from .scope import Scope

LowerValue = Callable[[Scope, ir.Value], Expr]


def below(limit: Expr, width: int) -> Expr:
    """The set of the members from 0 up to, but not including, `limit`."""
    return lookup([(1 << n) - 1 for n in range(width + 1)], clamp(limit, 0, width), width)


def thing_of(layout: StateLayout, type: ir.Type, member: Expr) -> Expr:
    """The value that a member of a set of such things stands for."""
    return div(member, num(layout.copies_in_sets(type)))


def contains(layout: StateLayout, type: ir.Type, whole: Expr, thing: Expr) -> Expr:
    """A set that has any copies of a piece has the first of them."""
    return has(whole, pack(thing, ZERO, layout.copies_in_sets(type)))


def gather(scope: Scope, type: ir.Type, match: Matches) -> Expr:
    """All the things of a match, as one set."""
    if not isinstance(match, MultisetMatch):
        return match.members
    most, width = scope.layout.copies_in_sets(type), scope.layout.width(ir.set_type(type))

    def copies_of(part: MatchPart, member: Expr) -> Expr:
        present = below(part.copies(member), most)
        return union_over(present, width, lambda copy: bit(pack(part.value(member), copy, most), width))

    parts = split_match(scope, match)
    return union_of((union_over(part.members, width, partial(copies_of, part)) for part in parts), width)


def conjuncts_of(test: ir.Value, operator: str = "and") -> list[ir.Value]:
    if isinstance(test, ir.Operation) and test.operator == operator:
        return [part for side in test.operands for part in conjuncts_of(side, operator)]
    return [test]


def restrict_copies(scope: Scope, match: MultisetMatch, node: ir.Where, lower: LowerValue) -> Matches | None:
    """Of interchangeable pieces in one place, only some may be in a set. None if the `where` asks about no set."""
    tests = [(test, _membership(test, node.each)) for test in conjuncts_of(node.condition)]
    if not any(membership for _, membership in tests):
        return None
    found: Matches = match
    for test, membership in tests:
        assert isinstance(found, MultisetMatch)
        if membership:
            found = _only_copies(scope, found, node.type, lower(scope, membership[0]), membership[1])
        else:
            found = restrict(found, partial(_holds, scope, node.each, test, lower))
    return found


def _holds(scope: Scope, each: ir.Local, test: ir.Value, lower: LowerValue, thing: Expr) -> Expr:
    return lower(scope.with_value(each, thing), test)


def _membership(test: ir.Value, each: ir.Local) -> tuple[ir.Value, bool] | None:
    """The set that a test asks about, and whether the thing must be in it."""
    match test:
        case ir.Operation(operator="in", operands=(ir.Local(id=each.id), whole)):
            return whole, True
        case ir.Operation(operator="not", operands=(inner,)) if found := _membership(inner, each):
            return found[0], not found[1]
    return None


def _only_copies(scope: Scope, match: MultisetMatch, type: ir.Type, whole: Expr, inside: bool) -> MultisetMatch:
    most, counts = scope.layout.copies_in_sets(type), match.storage.counts
    assert counts

    def copies(piece: Expr) -> Expr:
        there = match.copies(piece) if match.copies else load(counts, piece)
        held = minimum(there, count(filter_set(full_set(most), lambda copy: has(whole, pack(piece, copy, most)))))
        return held if inside else clamp(sub(there, held), 0, most)

    return MultisetMatch(match.storage, lambda piece: both(match.test(piece), less(ZERO, copies(piece))), copies)
