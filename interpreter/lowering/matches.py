"""The two representations of what a description matches, and the aggregates over them: any, sum, extreme, unique."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    any_of,
    both,
    clamp,
    cond,
    conjuncts,
    equal,
    evaluate_once,
    fault_unless,
    full_set,
    is_zero,
    less,
    load,
    lookup,
    maximum,
    minimum,
    mul,
    negate,
    num,
    pack,
    var,
)
from ..core.expressions import INT32_MAX, INT32_MIN, Expr, Fault, Field, Op, Var
from ..core.filters import filter_set
from ..core.layout import PieceStorage, StateLayout
from ..core.sets import as_singleton, bit, count, first, fold, is_nonempty, only_if, union, union_of, union_over
from .scope import Scope


@dataclass(frozen=True)
class BitSetMatch:
    """Distinct things as one bit set: member n stands for the value `base` + n."""

    members: Expr
    base: int = 0


@dataclass(frozen=True)
class MultisetMatch:
    """Interchangeable pieces, which are stored as counts: those in play whose code passes `test`.

    `copies` says how many with each code match, if that may be fewer than all.
    """

    storage: PieceStorage
    test: Callable[[Expr], Expr]
    copies: Callable[[Expr], Expr] | None = None


Matches = BitSetMatch | MultisetMatch


@dataclass(frozen=True)
class MatchPart:
    """A bit set that covers some of a match, with each member's value and the field that counts its copies, if any."""

    members: Expr
    value: Callable[[Expr], Expr]
    counts: Field | None = None
    spare: bool = False
    some_copies: Callable[[Expr], Expr] | None = None  # As `MultisetMatch.copies`.

    def copies(self, member: Expr) -> Expr:
        if self.some_copies:
            return self.some_copies(self.value(member))
        return load(self.counts, self.value(member)) if self.counts else ONE


def restrict(match: Matches, test: Callable[[Expr], Expr]) -> Matches:
    if isinstance(match, MultisetMatch):
        return replace(match, test=lambda piece: _and_then(match.test(piece), test, piece))
    return BitSetMatch(filter_set(match.members, lambda member: test(add(member, num(match.base)))), match.base)


def _and_then(earlier: Expr, test: Callable[[Expr], Expr], piece: Expr) -> Expr:
    """A test is lowered once for each identity, so it is worth skipping for those that have already failed."""
    return ZERO if is_zero(earlier) else both(earlier, test(piece))


def split_match(scope: Scope, match: Matches) -> list[MatchPart]:
    """A match as disjoint parts."""
    if isinstance(match, BitSetMatch):
        return [MatchPart(match.members, lambda member: add(member, num(match.base)))]
    layout = scope.layout
    if not scope.game.unrolls_pieces:
        return [replace(_piece_codes(layout, match), some_copies=match.copies)]
    parts = [part for when, identity in _identities(layout, match) for part in _parts(layout, match, when, identity)]
    return [replace(part, some_copies=match.copies) for part in parts if not is_zero(part.members)]


def spaces_under(scope: Scope, multiset: MultisetMatch) -> Expr:
    """The spaces that some interchangeable pieces stand on."""
    layout, width = scope.layout, scope.layout.board_width
    if scope.game.unrolls_pieces:
        return union_of((part.members for part in split_match(scope, multiset) if not part.spare), width)
    identities = full_set(len(multiset.storage.identities))
    return union_over(identities, width, lambda identity: _parts(layout, multiset, ONE, identity)[0].members)


def _piece_codes(layout: StateLayout, multiset: MultisetMatch) -> MatchPart:
    """A multiset as one part, whose members are the codes of its pieces. The test is written out only once."""
    spaces, counts = multiset.storage.spaces, multiset.storage.counts
    assert spaces and counts
    width = len(counts.initial)

    def in_play(identity: Expr) -> Expr:
        spare = pack(identity, num(layout.spare), layout.stride)
        standing = union_over(load(spaces, identity), width, lambda at: bit(pack(identity, at, layout.stride), width))
        return union(standing, only_if(less(ZERO, load(counts, spare)), bit(spare, width)))

    codes = union_over(full_set(len(multiset.storage.identities)), width, in_play)
    return MatchPart(filter_set(codes, multiset.test), lambda code: code, counts)


def _identities(layout: StateLayout, multiset: MultisetMatch) -> list[tuple[Expr, Expr]]:
    """The identities that can match, each with a condition: only one, if the test fixes the identity."""
    total = len(multiset.storage.identities)
    if total > 1:
        identity, place = var(0, total - 1), var(0, layout.spare)
        tests = conjuncts(multiset.test(pack(identity, place, layout.stride)))
        for part in tests:
            if isinstance(part, Op) and part.op == "eq" and identity in part.operands:
                other = part.operands[part.operands[0] == identity]
                if not other.free & {identity.id, place.id} and not other.faults:
                    return [(less(other, num(total)), clamp(other, 0, total - 1))]
        if multiset.storage.kind.copies_by_name and multiset.storage.kind.per_player:
            tests = [each for each in tests if place.id not in each.free]
            return _one_army(layout, multiset.storage, identity, tests) or [(ONE, num(each)) for each in range(total)]
    return [(ONE, num(each)) for each in range(total)]


def _one_army(layout: StateLayout, storage: PieceStorage, identity: Var, tests: list[Expr]) -> list[tuple[Expr, Expr]]:
    """The identities of one player's pieces, if one of some tests fixes their owner. Each still has a constant name."""
    names, owner = len(storage.kind.names), lookup([each.owner or 0 for each in storage.identities], identity)
    for test in tests:
        is_negated = isinstance(test, Op) and test.op == "not" and layout.players == 2
        part = negate(test) if is_negated else test
        if isinstance(part, Op) and part.op == "eq" and owner in part.operands:
            seat = part.operands[part.operands[0] == owner]
            if identity.id not in seat.free and not seat.faults and 0 <= seat.low <= seat.high < layout.players:
                seats = [1, 0] if is_negated else range(layout.players)
                return [(ONE, lookup([each * names + name for each in seats], seat)) for name in range(names)]
    return []


def _parts(layout: StateLayout, multiset: MultisetMatch, when: Expr, identity: Expr) -> list[MatchPart]:
    storage = multiset.storage
    assert storage.spaces and storage.counts

    def at(place: Expr) -> Expr:
        return pack(identity, place, layout.stride)

    spare = at(num(layout.spare))
    standing = (
        filter_set(load(storage.spaces, identity), lambda space: multiset.test(at(space)))
        if layout.spare
        else full_set(0)
    )
    passes = multiset.test(spare)
    waiting = ZERO if is_zero(passes) else both(less(ZERO, load(storage.counts, spare)), passes)
    return [
        MatchPart(standing if is_zero(standing) else only_if(when, standing), at, storage.counts),
        MatchPart(only_if(both(when, waiting), full_set(1)), lambda _: spare, storage.counts, spare=True),
    ]


def exists(parts: list[MatchPart]) -> Expr:
    return any_of(is_nonempty(part.members) for part in parts)


def sum_over(parts: list[MatchPart], amount: Callable[[Expr], Expr]) -> Expr:
    """The sum of a number over every copy of every thing."""
    result: Expr = ZERO
    for part in parts:
        result = add(result, _total(part, amount))
    return result


def _total(part: MatchPart, amount: Callable[[Expr], Expr]) -> Expr:
    def each(member: Expr) -> Expr:
        return mul(amount(part.value(member)), part.copies(member))

    sample = each(var(0, part.members.width - 1))
    if sample == ONE:
        return count(part.members)
    low, high = (bound * part.members.width for bound in (min(sample.low, 0), max(sample.high, 0)))
    return fold(part.members, ZERO, lambda so_far, member: add(so_far, each(member)), low, high)


def extreme(parts: list[MatchPart], amount: Callable[[Expr], Expr], most: bool) -> Expr:
    """The highest or lowest `amount` over the things; the opposite end of the 32-bit range if there is none."""
    result: Expr = num(INT32_MIN if most else INT32_MAX)
    for part in parts:
        result = _extreme(part, amount, maximum if most else minimum, result)
    return result


def _extreme(
    part: MatchPart, amount: Callable[[Expr], Expr], better: Callable[[Expr, Expr], Expr], start: Expr
) -> Expr:
    def step(so_far: Expr, member: Expr) -> Expr:
        return better(so_far, amount(part.value(member)))

    return fold(part.members, start, step, INT32_MIN, INT32_MAX)


def unique(parts: list[MatchPart], nothing: Fault, several: Fault, fallback: Expr) -> Expr:
    """The one thing there is, or a fault. Copies of an interchangeable piece in one place count as one."""
    if len(parts) == 1:
        part = parts[0]

        def of(members: Expr) -> Expr:
            value = fault_unless(less(count(members), num(2)), several, part.value(first(members)))
            return fault_unless(is_nonempty(members), nothing, value)

        return of(part.members) if as_singleton(part.members) else evaluate_once(part.members, of)
    found: Expr = ZERO
    value = fallback
    for part in parts:
        found, value = (
            add(found, count(part.members)),
            cond(is_nonempty(part.members), part.value(first(part.members)), value),
        )
    return evaluate_once(
        found, lambda held: fault_unless(less(ZERO, held), nothing, fault_unless(equal(held, ONE), several, value))
    )
