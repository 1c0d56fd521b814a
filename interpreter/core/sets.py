"""Smart constructors for core expressions over bit sets, with constant folding and loop-invariant code motion."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from typing import assert_never

from .algebra import (
    ONE,
    ZERO,
    at_most,
    both,
    clamp,
    cond,
    const_set,
    empty_set,
    equal,
    full_set,
    is_zero,
    less,
    let,
    negate,
    num,
    op,
    var,
    with_summaries,
)
from .expressions import (
    Checked,
    Cond,
    Const,
    Distance,
    Expr,
    Fold,
    Gates,
    Let,
    Links,
    Load,
    Lookup,
    Op,
    Trial,
    Untried,
    Var,
    Walk,
)


def bit(member: Expr, width: int) -> Expr:
    if (member.low >= width or member.high < 0) and not member.faults:
        return empty_set(width)
    return op("bit", member, width=width)


def intersect(a: Expr, b: Expr) -> Expr:
    for this, that in ((a, b), (b, a)):
        if isinstance(this, Const) and this.value == 0:
            return this
        if isinstance(this, Const) and this == full_set(this.width):
            return that
    return op("and", a, b, width=a.width)


def union(a: Expr, b: Expr) -> Expr:
    if is_zero(a) or is_zero(b):
        return b if is_zero(a) else a
    return op("or", a, b, width=a.width)


def union_of(sets: Iterable[Expr], width: int) -> Expr:
    """The union of many sets as a balanced tree, so that thousands nest only a dozen deep."""
    level = list(sets) or [empty_set(width)]
    while len(level) > 1:
        level = [union(*level[n : n + 2]) if n + 1 < len(level) else level[n] for n in range(0, len(level), 2)]
    return level[0]


def minus(a: Expr, b: Expr) -> Expr:
    return a if is_zero(a) or is_zero(b) else op("minus", a, b, width=a.width)


def complement(members: Expr) -> Expr:
    if isinstance(members, Op) and members.op == "minus" and members.operands[0] == full_set(members.width):
        return members.operands[1]
    return minus(full_set(members.width), members)


def only_if(test: Expr, members: Expr) -> Expr:
    return cond(test, members, empty_set(members.width))


def _is_within_width(member: Expr, width: int) -> Expr:
    return both(at_most(ZERO, member), less(member, num(width)))


def has(members: Expr, member: Expr) -> Expr:
    if isinstance(members, Const) and not member.faults:
        low, high = max(member.low, 0), min(member.high, members.width - 1)
        possible = (1 << high + 1) - (1 << low) if low <= high else 0
        if not members.value & possible:
            return ZERO
        if members.value & possible == possible:
            return _is_within_width(member, members.width)
    if isinstance(members, Op) and members.op == "bit":
        other = members.operands[0]
        inside = ONE if _is_within_width(other, members.width) == ONE else _is_within_width(member, members.width)
        return both(equal(member, other), inside)
    if (member.low >= members.width or member.high < 0) and not member.faults:
        return ZERO
    return op("has", members, member, high=1)


def as_singleton(members: Expr) -> tuple[Expr, Expr] | None:
    """If a set provably has at most one member: whether it has one, and which. Otherwise None."""
    match members:
        case Const(value) if value.bit_count() <= 1:
            return num(value.bit_count()), num(max(value.bit_length() - 1, 0))
        case Op("bit", (member,)):
            return _is_within_width(member, members.width), clamp(member, 0, members.width - 1)
        case Op("and", (a, b)):
            for this, that in ((a, b), (b, a)):
                if found := as_singleton(this):
                    return both(found[0], has(that, found[1])), found[1]
        case Op("minus", (a, b)) if found := as_singleton(a):
            return both(found[0], negate(has(b, found[1]))), found[1]
        case Cond(test, then, otherwise) if is_zero(otherwise) and (found := as_singleton(then)):
            return both(test, found[0]), found[1]
    return None


def is_nonempty(members: Expr) -> Expr:
    found = as_singleton(members)
    return found[0] if found else op("any", members, high=1)


def count(members: Expr) -> Expr:
    found = as_singleton(members)
    return found[0] if found else op("count", members, high=members.width)


def first(members: Expr) -> Expr:
    """The lowest member of a set. For an empty set it is some number within the width."""
    found = as_singleton(members)
    return found[1] if found else op("first", members, high=members.width - 1)


def fold(members: Expr, start: Expr, step: Callable[[Expr, Expr], Expr], low: int = 0, high: int = 0) -> Expr:
    """`step(total, member)` over a set. The caller promises that a numeric total stays from `low` to `high`."""
    if found := as_singleton(members):
        return start if is_zero(found[0]) else cond(found[0], step(start, found[1]), start)
    member, total = var(0, members.width - 1), var(low, high, start.width)
    return hoisted_fold(members, start, member, total, step(total, member))


def hoisted_fold(members: Expr, start: Expr, member: Var, total: Var, step: Expr) -> Expr:
    """A Fold, with its loop-invariant subexpressions hoisted into Lets around it."""
    if step is total:
        return start
    hoisted: list[tuple[Var, Expr]] = []
    step = _hoist(step, frozenset({member.id, total.id}), hoisted)
    result: Expr = with_summaries(
        Fold(members, start, member, total, step, width=total.width, low=total.low, high=total.high)
    )
    for name, value in reversed(hoisted):
        result = let(name, value, result)
    return result


def union_over(members: Expr, width: int, sets: Callable[[Expr], Expr]) -> Expr:
    """The union of `sets(member)` over the members."""
    return fold(members, empty_set(width), lambda total, member: union(total, sets(member)))


def _hoist(expr: Expr, bound: frozenset[int], hoisted: list[tuple[Var, Expr]]) -> Expr:
    """Replace each large subexpression that uses none of `bound` by a variable, and note it in `hoisted`."""
    if expr.size <= 4:
        return expr
    if not expr.free & bound and not expr.faults:
        hoisted.append((var(expr.low, expr.high, expr.width), expr))
        return hoisted[-1][0]
    if isinstance(expr, Let) and not expr.value.free & bound and not expr.value.faults:
        # Only the body faults or varies. With the binding outside the loop, the work that uses it can follow.
        if all(name.id != expr.var.id for name, _ in hoisted):
            hoisted.append((expr.var, expr.value))
        return _hoist(expr.body, bound, hoisted)
    inner = copy.copy(expr)
    match inner:
        case Op():
            inner.operands = tuple(_hoist(each, bound, hoisted) for each in inner.operands)
        case Cond():
            branches = [_hoist(each, bound, hoisted) for each in (inner.test, inner.then, inner.otherwise)]
            inner.test, inner.then, inner.otherwise = branches
        case Load() | Lookup():
            inner.index = _hoist(inner.index, bound, hoisted)
        case Let():
            inner.value = _hoist(inner.value, bound, hoisted)
            inner.body = _hoist(inner.body, bound | {inner.var.id}, hoisted)
        case Fold():
            inner.members = _hoist(inner.members, bound, hoisted)
        case Checked():
            inner.value = _hoist(inner.value, bound, hoisted)
        case Walk():
            inner.through = _hoist(inner.through, bound, hoisted)
            inner.gates = tuple((length, _hoist(gate, bound, hoisted)) for length, gate in inner.gates)
        case Const() | Var() | Untried() | Distance() | Trial():
            pass
        case _:
            assert_never(inner)
    return with_summaries(inner)


def walk_ends(
    links: tuple[Links, ...],
    which: Expr,
    origin: Expr,
    through: Expr,
    least: Expr,
    most: Expr | None,
    gates: Gates = (),
) -> Expr:
    if is_zero(origin) or (is_zero(least) and most == least):
        return origin
    if isinstance(which, Const) or len(links) == 1:
        links, which = (links[min(which.low, len(links) - 1)],), ZERO
    if most is not None and most.high <= 1:
        through = full_set(origin.width)
    which = clamp(which, 0, len(links) - 1)
    return with_summaries(Walk(links, which, origin, through, least, most, gates, width=origin.width))


def set_of(members: Iterable[int], width: int) -> Const:
    return const_set(sum(1 << member for member in set(members)), width)
