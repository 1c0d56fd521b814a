"""Compiles a filter over a bit set into bitboard operations: masks, shifts and table lookups.

In go a set and a predicate on its members; out comes the set of those that pass. Each conjunct of the predicate becomes
a mask if it can, and a loop is left only for the rest. A conjunct that can fault is not moved ahead of one that may be
guarding it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import NamedTuple

from .algebra import (
    ONE,
    ZERO,
    all_of,
    both,
    cond,
    conjuncts,
    empty_set,
    evaluate_once,
    full_set,
    is_zero,
    let,
    lookup,
    negate,
    num,
    sub,
    var,
)
from .evaluator import Evaluator
from .expressions import INT32_MAX, INT32_MIN, Checked, Cond, Const, Expr, Fold, Let, Op, Var, Walk, subexpressions
from .expressions import members as members_of
from .sets import (
    as_singleton,
    bit,
    complement,
    has,
    hoisted_fold,
    intersect,
    is_nonempty,
    minus,
    only_if,
    set_of,
    union,
    union_of,
    union_over,
    walk_ends,
)

MAX_TABLE_SIZE = 5000
MAX_MARKS = 16
COSTLY_LOOP = 10_000_000


def filter_set(members: Expr, test: Callable[[Expr], Expr]) -> Expr:
    """The members for which `test` holds."""
    width = members.width
    if is_zero(members):
        return members
    if found := as_singleton(members):
        return only_if(both(found[0], test(found[1])), bit(found[1], width))
    each = var(0, width - 1)
    return filter_by_variable(members, each, test(each))


def filter_by_variable(members: Expr, each: Var, test: Expr) -> Expr:
    """The members for which `test` holds, given as an expression in the variable `each`."""
    width = members.width
    left: list[Expr] = []
    for part in conjuncts(test):
        mask = _mask(part, each, width)
        if mask is None or (left and _may_be_guarded(part)):
            left.append(part)
        elif _may_be_guarded(part):
            members = _intersect_if_nonempty(members, mask)
        else:
            members = intersect(members, mask)
    # A costly test gets a loop of its own, over only what passed the others, so that its true cost can be counted.
    # Tests that can fault stay in one loop, which keeps the order of their faults.
    costly = next((n for n, part in enumerate(left) if part.cost * width > COSTLY_LOOP), 0)
    split = 0 if any(part.faults for part in left[:costly]) else costly
    return _filter_by_loop(_filter_by_loop(members, each, left[:split]), each, left[split:])


def _filter_by_loop(members: Expr, each: Var, tests: list[Expr]) -> Expr:
    if not tests or is_zero(members):
        return members
    width, total = members.width, var(width=members.width)
    return hoisted_fold(members, empty_set(width), each, total, union(total, only_if(all_of(tests), bit(each, width))))


def _intersect_if_nonempty(members: Expr, mask: Expr) -> Expr:
    return evaluate_once(members, lambda held: only_if(is_nonempty(held), intersect(held, mask)))


def _may_be_guarded(expr: Expr) -> bool:
    """Whether this has a check that an earlier condition may be guarding. Overflow checks do not count."""
    if not expr.faults:
        return False
    if isinstance(expr, Checked) and expr.low != INT32_MIN and expr.high != INT32_MAX:
        return True
    return any(_may_be_guarded(part) for part in subexpressions(expr))


def _tabulate(expr: Expr, each: Var) -> list[int] | None:
    """An expression's value for every value of `each`, or None if it depends on anything else."""
    if expr.reads or expr.faults or expr.free != {each.id}:
        return None
    evaluator = Evaluator()
    place, function = evaluator.place(each.id), evaluator.function(expr)
    cells, values = evaluator.initial, []
    for cells[place] in range(each.high + 1):
        values.append(function(cells))
    return values


def _mask(test: Expr, each: Var, width: int) -> Expr | None:
    """The set of all values of `each` that pass, or None if finding it needs a loop over them."""
    if each.id not in test.free:
        return only_if(test, full_set(width))
    if values := _tabulate(test, each):
        return set_of((member for member, passes in enumerate(values) if passes), width)
    match test:
        case Op("not", (inner,)) if mask := _mask(inner, each, width):
            return complement(mask)
        case Cond():
            return _mask_of_conditional(test, each, width)
        case Let(name, value, body) if each.id not in value.free and (mask := _mask(body, each, width)):
            return let(name, value, mask)
        case Op("eq", (a, b)) if not a.width:
            return _inverse_image(a, b, each) or _inverse_image(b, a, each)
        case Op("has", (members, member)) if each.id not in members.free:
            if member == each and members.width == width:
                return members
            if _inverse_image(member, ONE, each):
                return union_over(
                    members, width, lambda wanted: _inverse_image(member, wanted, each) or empty_set(width)
                )
        case Op("has", (members, member)) if each.id not in member.free:
            found = _origins(intersect(members, bit(member, members.width)), each, width)
            return found or _bearing(members, member, each, width)
        case Op("any", (members,)):
            return _origins(members, each, width) or _sharing(members, each, width)
    return None


def _bearing(own: Expr, mark: Expr, each: Var, width: int) -> Expr | None:
    """The values of `each` whose own few marks, such as a card's names, include a given one: by an inverse table."""
    masks = _tabulate(own, each) if isinstance(own, Fold) and not mark.faults and own.width <= MAX_TABLE_SIZE else None
    if not masks:
        return None
    bearers = [0] * own.width
    for member, mask in enumerate(masks[:width]):
        for borne in members_of(mask):
            bearers[borne] |= 1 << member
    return lookup(bearers, mark, width)


def _sharing(common: Expr, each: Var, width: int) -> Expr | None:
    """The values of `each` whose own few marks, such as a card's suits, include one of some given marks."""
    if not (isinstance(common, Op) and common.op == "and") or common.faults:
        return None
    for own, given in (common.operands, common.operands[::-1]):
        masks = None if each.id in given.free else _tabulate(own, each)
        if masks and len(marks := members_of(reduce(or_, masks))) <= MAX_MARKS:
            bearers = (set_of((n for n, mask in enumerate(masks) if mask >> mark & 1), width) for mark in marks)
            return union_of(map(only_if, (_passes(given, mark) for mark in marks), bearers), width)
    return None


def _passes(members: Expr, number: int) -> Expr:
    """Whether a set has a number. If the set is a filter of constants, only that number is tested."""
    match members:
        case Fold(Const(among), start, member, total, Op("or", (so_far, Cond(test, Op("bit", (kept,)), otherwise)))):
            if (
                is_zero(start)
                and is_zero(otherwise)
                and (so_far, kept) == (total, member)
                and total.id not in test.free
            ):
                return let(member, num(number), test) if among >> number & 1 else ZERO
    return has(members, num(number))


def _mask_of_conditional(test: Cond, each: Var, width: int) -> Expr | None:
    then, otherwise = _mask(test.then, each, width), _mask(test.otherwise, each, width)
    if then is None or otherwise is None:
        return None
    if each.id not in test.test.free:
        return cond(test.test, then, otherwise)
    chosen = _mask(test.test, each, width)
    if chosen is None or _may_be_guarded(then) or _may_be_guarded(otherwise):
        return None
    if is_zero(otherwise):
        return intersect(chosen, then)
    if test.then == ONE:
        return union(chosen, otherwise)
    return evaluate_once(chosen, lambda held: union(intersect(held, then), minus(otherwise, held)))


def _inverse_image(fixed: Expr, wanted: Expr, each: Var) -> Expr | None:
    """The values of `each` for which `fixed`, a function of it alone, equals `wanted`: by an inverse table."""
    width = each.high + 1
    if each.id in wanted.free:
        return None
    if fixed == each:
        return bit(wanted, width)
    values = _tabulate(fixed, each)
    if not values or max(values) - min(values) > MAX_TABLE_SIZE:
        return None
    lowest = min(values)
    table = [0] * (max(values) - lowest + 1)
    for member, value in enumerate(values):
        table[value - lowest] |= 1 << member
    return lookup(table, sub(wanted, num(lowest)), width)


class WalkTerm(NamedTuple):
    """If `when` holds, the members of `mask` that `walk` reaches from a variable (None: the variable itself)."""

    when: Expr
    walk: Walk | None
    mask: Expr


def as_walk_terms(members: Expr, each: Var) -> list[WalkTerm] | None:
    """A set as a union of walk terms from `each`, or None if it depends on `each` in any other way."""
    match members:
        case _ if is_zero(members):
            return []
        case Op("bit", (member,)) if member == each:
            return [WalkTerm(ONE, None, full_set(members.width))]
        case Walk(origin=Op("bit", (member,))) if member == each:
            if not any(each.id in part.free for part in subexpressions(members) if part is not members.origin):
                return [WalkTerm(ONE, members, full_set(members.width))]
        case Op("or", (a, b)):
            left, right = as_walk_terms(a, each), as_walk_terms(b, each)
            return None if left is None or right is None else left + right
        case Op("and" | "minus" as how, (a, b)):
            if how == "and" and each.id not in a.free:
                a, b = b, a
            if each.id not in b.free and not _may_be_guarded(b) and (inner := as_walk_terms(a, each)) is not None:
                return [
                    strand._replace(mask=(intersect if how == "and" else minus)(strand.mask, b)) for strand in inner
                ]
        case Cond(test, a, b) if each.id not in test.free:
            left, right = as_walk_terms(a, each), as_walk_terms(b, each)
            if left is not None and right is not None:
                sides = [(test, left), (negate(test), right)]
                return [strand._replace(when=both(holds, strand.when)) for holds, side in sides for strand in side]
    return None


def _origins(members: Expr, each: Var, width: int) -> Expr | None:
    """The values of `each` for which a set is not empty, found by walking backwards from its walks' ends."""
    found = as_walk_terms(members, each) if members.width == width else None
    if found is None:
        return None
    return union_of((only_if(when, _walk_back(walk, mask)) for when, walk, mask in found), width)


def _walk_back(walk: Walk | None, ends: Expr) -> Expr:
    if walk is None:
        return ends
    return walk_ends(
        tuple(links.reverse for links in walk.links), walk.which, ends, walk.through, walk.least, walk.most, walk.gates
    )
