"""The core's expressions: pure functions of the state that give a whole number or a bit set.

Every number carries bounds that hold wherever it is evaluated, whatever condition it stands under. Indices are
within their field or table by those bounds alone, so an engine never has to check one.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, assert_never

from rulesrun.dsl.diagnostics import Span

INT32_MIN, INT32_MAX = -(2**31), 2**31 - 1  # The range of a number in the rules.


@dataclass(eq=False, slots=True)
class Field:
    """An array of cells, each a set of `width` bits or (`width` 0) a number from `low` to `high`.

    A `clamped` field stays within its bounds by an invariant that interval analysis cannot see, such as that pieces
    are conserved. The lowering clamps what it stores there. That changes no value, and lets the verifier prove them.
    Nothing is stored in a field that `is_constant`, so the lowering reads it as a table.
    """

    name: str
    initial: tuple[int, ...]
    width: int = 0
    low: int = 0
    high: int = 0
    clamped: bool = False
    is_constant: bool = False


@dataclass(frozen=True)
class Links:
    """A directed graph on `size` spaces or seats, as sorted (from, to) pairs."""

    size: int
    pairs: tuple[tuple[int, int], ...]

    @cached_property
    def reverse(self) -> Links:
        return Links(self.size, tuple(sorted((end, start) for start, end in self.pairs)))

    @cached_property
    def successors(self) -> tuple[int, ...]:
        """For each vertex, the set of its successors."""
        sets = [0] * self.size
        for start, end in self.pairs:
            sets[start] |= 1 << end
        return tuple(sets)

    @cached_property
    def shifts(self) -> dict[int, int]:
        """For each offset `to - from`, the set of vertices with such a link: a step is one shift for each offset."""
        starts: dict[int, int] = {}
        for start, end in self.pairs:
            starts[end - start] = starts.get(end - start, 0) | 1 << start
        return starts

    def gated(self, gates: Mapping[int, int]) -> GatedLinks:
        """Just the links that some gates let through; see `Gates`."""
        passable = {offset: gates.get(abs(offset), 0) << max(-offset, 0) for offset in self.shifts}
        return GatedLinks(self.size, {offset: starts & passable[offset] for offset, starts in self.shifts.items()})


class GatedLinks(NamedTuple):
    """The links that are passable in one position, by their `Links.shifts`."""

    size: int
    shifts: dict[int, int]


@dataclass(frozen=True, slots=True)
class Fault:
    """The error to report to the author when a run-time check fails.

    `scope` is the lowering's scope at the check, in which the things involved can be looked up. It is not pickled.
    """

    at: Span
    message: str
    hint: str
    scope: object = field(default=None, compare=False, repr=False)

    def __reduce__(self) -> tuple[type[Fault], tuple[Span, str, str]]:
        return Fault, (self.at, self.message, self.hint)


@dataclass(slots=True, kw_only=True)
class ExprBase:
    """What every expression has. A set has a `width` and no bit at or above it; a number has `width` 0 and bounds.

    The rest is derived: the variables left unbound, the fields read, whether it can fault, its count of nodes, and
    the most nodes that evaluating it can visit.
    """

    width: int = 0
    low: int = 0
    high: int = 0
    free: frozenset[int] = field(default=frozenset(), compare=False, repr=False)
    reads: frozenset[Field] = field(default=frozenset(), compare=False, repr=False)
    faults: bool = field(default=False, compare=False, repr=False)
    size: int = field(default=1, compare=False, repr=False)
    cost: int = field(default=1, compare=False, repr=False)


@dataclass(slots=True)
class Const(ExprBase):
    value: int


@dataclass(slots=True)
class Var(ExprBase):
    """Bound by a Let, a Fold or a level of an `ActionGroup`."""

    id: int


@dataclass(slots=True)
class Load(ExprBase):
    field: Field
    index: Expr


@dataclass(slots=True)
class Lookup(ExprBase):
    table: tuple[int, ...]
    index: Expr


Operator = Literal[
    "add", "sub", "mul", "div", "mod", "min", "max", "lt", "eq", "shl", "shr",
    "and", "or", "minus", "not",
    "bit", "has", "any", "count", "first",
]  # fmt: skip


@dataclass(slots=True)
class Op(ExprBase):
    """All operands are evaluated, left to right. Numbers fit 64 signed bits, and truths are 0 or 1.

    div and mod round down, and give 0 for a divisor of 0. shl and shr take numbers that are not negative.
    and, or, minus (`a & ~b`) and eq take two sets of one width, or two numbers (not negative, but for eq).
    not takes a truth. bit(n) is the set of just n, and has(set, n) tests for n: an n outside the width is in no set.
    any and count take a set; first gives its lowest member, or 0 if it has none.
    """

    op: Operator
    operands: tuple[Expr, ...]


@dataclass(slots=True)
class Cond(ExprBase):
    """Only the branch that is taken can fault."""

    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(slots=True)
class Let(ExprBase):
    """`value` is evaluated first, used or not."""

    var: Var
    value: Expr
    body: Expr


@dataclass(slots=True)
class Fold(ExprBase):
    """`total` begins as `start`, and becomes `step` for each `member` of a set, lowest first."""

    members: Expr
    start: Expr
    member: Var
    total: Var
    step: Expr


@dataclass(slots=True)
class Checked(ExprBase):
    """`value`, or a fault if that lies outside this expression's own bounds."""

    value: Expr
    fault: Fault


# For each length of link, `abs(to - from)`: the set of the lower ends of those that may be taken.
Gates = tuple[tuple[int, "Expr"], ...]


@dataclass(slots=True)
class Walk(ExprBase):
    """The ends of all walks along `links[which]` from `origin` that pass over only members of `through`.

    A walk has from `least` to `most` links (None: any number). `least` is from 0 to 10,000.
    With any `gates`, it takes only the links that they let through.
    """

    links: tuple[Links, ...]
    which: Expr
    origin: Expr
    through: Expr
    least: Expr
    most: Expr | None
    gates: Gates = ()


@dataclass(slots=True)
class Distance(ExprBase):
    """The fewest links of any such walk from `origin` to `goal`; the links' `size` if there is none."""

    links: tuple[Links, ...]
    which: Expr
    origin: Expr
    through: Expr
    goal: Expr
    gates: Gates = ()


@dataclass(slots=True)
class Untried(ExprBase):
    """Only in a strategy's score: 1 unless a decision has already taken this action number in this turn."""


@dataclass(frozen=True, slots=True)
class TrialBlock:
    """A basic block of a `Trial`: stores of (field, index, value), then a branch. A jump's test is a constant."""

    stores: tuple[tuple[Field, Expr, Expr], ...]
    test: Expr
    then: int
    otherwise: int

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return *(expr for _, index, value in self.stores for expr in (index, value)), self.test

    def with_expressions(self, parts: Iterator[Expr]) -> TrialBlock:
        stores = tuple((target, next(parts), next(parts)) for target, _, _ in self.stores)
        return replace(self, stores=stores, test=next(parts))


@dataclass(slots=True)
class Trial(ExprBase):
    """The number `result`, after running `blocks` on a copy of the state that is then thrown away.

    They run from the first, until one leads to the number past the last. `private` fields exist only inside, and start
    at their initial values. What is inside reads another state, so none of it may be moved out.
    """

    private: tuple[Field, ...]
    blocks: tuple[TrialBlock, ...]
    result: Expr

    @property
    def copied(self) -> tuple[Field, ...]:
        """The fields from outside that it writes."""
        written = dict.fromkeys(target for block in self.blocks for target, _, _ in block.stores)
        return tuple(target for target in written if target not in self.private)


Expr = Const | Var | Load | Lookup | Op | Cond | Let | Fold | Checked | Walk | Distance | Untried | Trial


def subexpressions(expr: Expr) -> tuple[Expr, ...]:
    """The expressions directly inside one, in the order that they are evaluated."""
    match expr:
        case Const() | Var() | Untried():
            return ()
        case Op():
            return expr.operands
        case Load() | Lookup():
            return (expr.index,)
        case Cond():
            return expr.test, expr.then, expr.otherwise
        case Let():
            return expr.value, expr.body
        case Fold():
            return expr.members, expr.start, expr.step
        case Checked():
            return (expr.value,)
        case Walk():
            most = [] if expr.most is None else [expr.most]
            return expr.which, *(gate for _, gate in expr.gates), expr.origin, expr.through, expr.least, *most
        case Distance():
            return expr.which, *(gate for _, gate in expr.gates), expr.origin, expr.through, expr.goal
        case Trial():
            return *(part for block in expr.blocks for part in block.expressions), expr.result
        case _:
            assert_never(expr)


def with_subexpressions(expr: Expr, parts: Sequence[Expr]) -> Expr:
    """A copy of an expression with others in place of its `subexpressions`. Its summaries are left stale."""
    match expr:
        case Const() | Var() | Untried():
            return expr
        case Op():
            return replace(expr, operands=tuple(parts))
        case Load() | Lookup():
            return replace(expr, index=parts[0])
        case Cond():
            return replace(expr, test=parts[0], then=parts[1], otherwise=parts[2])
        case Let():
            return replace(expr, value=parts[0], body=parts[1])
        case Fold():
            return replace(expr, members=parts[0], start=parts[1], step=parts[2])
        case Checked():
            return replace(expr, value=parts[0])
        case Walk():
            origin, through, least, *most = parts[1 + len(expr.gates) :]
            walk = replace(expr, which=parts[0], gates=_with_sets(expr.gates, parts[1:]))
            return replace(walk, origin=origin, through=through, least=least, most=next(iter(most), None))
        case Distance():
            gates, (origin, through, goal) = _with_sets(expr.gates, parts[1:]), parts[-3:]
            return replace(expr, which=parts[0], gates=gates, origin=origin, through=through, goal=goal)
        case Trial():
            left = iter(parts)
            return replace(expr, blocks=tuple(block.with_expressions(left) for block in expr.blocks), result=next(left))
        case _:
            assert_never(expr)


def _with_sets(gates: Gates, sets: Sequence[Expr]) -> Gates:
    return tuple((length, gate) for (length, _), gate in zip(gates, sets, strict=False))


def members(bits: int) -> list[int]:
    """The members of a set, lowest first."""
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found
