"""Smart constructors for core expressions, with constant folding and interval analysis.

Each takes expressions and returns one that is simplified, and whose bounds hold for all values of its operands. `load`
and `lookup` clamp or pad, so that an index is always in range. `verifier` checks the result independently.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from .evaluator import BINARY, UNARY
from .expressions import (
    Checked,
    Cond,
    Const,
    Expr,
    Fault,
    Field,
    Fold,
    Let,
    Load,
    Lookup,
    Op,
    Operator,
    Trial,
    Untried,
    Var,
    subexpressions,
)

E = TypeVar("E", bound=Expr)
_ids = itertools.count()


def with_summaries(expr: E) -> E:
    """Fill in a new node's cached summaries (free variables, reads, faults, size and cost) from its children."""
    free: frozenset[int] = frozenset()
    reads = frozenset([expr.field] if isinstance(expr, Load) else ())
    faults, size = isinstance(expr, Checked), 1
    for part in subexpressions(expr):
        free, reads, faults, size = free | part.free, reads | part.reads, faults or part.faults, size + part.size
    expr.cost = 1 + sum(part.cost for part in subexpressions(expr))
    if isinstance(expr, Let):
        free -= {expr.var.id}
    elif isinstance(expr, Fold):
        free -= {expr.member.id, expr.total.id}
        expr.cost += expr.members.width * expr.step.cost
    elif isinstance(expr, Trial):
        reads = reads.difference(expr.private)
    expr.free, expr.reads, expr.faults, expr.size = free, reads, faults, size
    return expr


def num(value: int) -> Const:
    value = int(value)  # A `bool` would print differently from what machine code gives.
    return Const(value, low=value, high=value)


ZERO, ONE = num(0), num(1)
# The dummy free variable stops it from being folded or hoisted as a constant.
UNTRIED = Untried(high=1, free=frozenset({-1}))


def const_set(value: int, width: int) -> Const:
    return Const(value, width=width)


def empty_set(width: int) -> Const:
    return const_set(0, width)


def full_set(width: int) -> Const:
    return const_set((1 << width) - 1, width)


def is_zero(expr: Expr) -> bool:
    """Whether this is the constant 0, false or the empty set."""
    return isinstance(expr, Const) and expr.value == 0


def var(low: int = 0, high: int = 0, width: int = 0) -> Var:
    number = next(_ids)
    return Var(number, width=width, low=low, high=high, free=frozenset({number}))


def evaluate_once(value: Expr, body: Callable[[Expr], Expr]) -> Expr:
    """`body(value)`, with `value` bound by a Let unless it is small enough to duplicate."""
    if value.size <= 4 and not value.faults:
        return body(value)
    name = var(value.low, value.high, value.width)
    return let(name, value, body(name))


def let(name: Var, value: Expr, body: Expr) -> Expr:
    if body is name:
        return value
    if name.id not in body.free and not value.faults:
        return body
    return with_summaries(Let(name, value, body, width=body.width, low=body.low, high=body.high))


def load(field: Field, index: Expr = ZERO) -> Expr:
    index = clamp(index, 0, len(field.initial) - 1)
    if field.is_constant:
        return lookup(field.initial, index, field.width)
    return with_summaries(Load(field, index, width=field.width, low=field.low, high=field.high))


def lookup(table: Sequence[int], index: Expr, width: int = 0, default: int = 0) -> Expr:
    """`table[index]`, or `default` for an index outside it."""
    if isinstance(index, Lookup):
        return lookup([table[n] if 0 <= n < len(table) else default for n in index.table], index.index, width, default)
    if index.high < 0 or index.low >= len(table):
        return const_set(default, width) if width else num(default)
    if index.low < 0:
        return lookup([default, *table], add(maximum(index, num(-1)), ONE), width, default)
    if index.high > len(table) + 2:
        index = minimum(index, num(len(table)))
    padded = (*table[: index.high + 1], *[default] * (index.high + 1 - len(table)))
    values = padded[index.low :]
    if len(set(values)) == 1 and not index.faults:
        return const_set(values[0], width) if width else num(values[0])
    if width:
        return with_summaries(Lookup(padded, index, width=width))
    if values == tuple(range(values[0], values[0] + len(values))):
        return add(index, num(values[0] - index.low))
    return with_summaries(Lookup(padded, index, low=min(values), high=max(values)))


def op(name: Operator, *operands: Expr, width: int = 0, low: int = 0, high: int = 0) -> Expr:
    """An operation with the given bounds. Constants are folded, and so are constants with one table lookup."""
    unknown = [each for each in operands if not isinstance(each, Const)]
    if not unknown:
        value = _fold_constants(name, operands, 0, width)
        return const_set(value, width) if width else num(value)
    if len(unknown) == 1 and isinstance(table := unknown[0], Lookup):
        return lookup([_fold_constants(name, operands, entry, width) for entry in table.table], table.index, width)
    if not width and low == high and not any(each.faults for each in unknown):
        return num(low)
    return with_summaries(Op(name, operands, width=width, low=low, high=high))


def _fold_constants(name: Operator, operands: Sequence[Expr], entry: int, width: int) -> int:
    values = [each.value if isinstance(each, Const) else entry for each in operands]
    if name == "bit":
        return 1 << values[0] if 0 <= values[0] < width else 0
    return UNARY[name](*values) if name in UNARY else BINARY[name](*values)


def add(a: Expr, b: Expr) -> Expr:
    if is_zero(a) or is_zero(b):
        return b if is_zero(a) else a
    return op("add", a, b, low=a.low + b.low, high=a.high + b.high)


def sub(a: Expr, b: Expr) -> Expr:
    if isinstance(b, Const):
        return add(a, num(-b.value))
    return op("sub", a, b, low=a.low - b.high, high=a.high - b.low)


def mul(a: Expr, b: Expr) -> Expr:
    if b == ONE:
        return a
    ends = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return op("mul", a, b, low=min(ends), high=max(ends))


def div(a: Expr, b: Expr) -> Expr:
    if b == ONE:
        return a
    if b.low > 0:
        ends = [x // y for x in (a.low, a.high) for y in (b.low, b.high)]
        return op("div", a, b, low=min(ends), high=max(ends))
    most = max(-a.low, a.high)
    return op("div", a, b, low=-most, high=most)


def mod(a: Expr, b: Expr) -> Expr:
    if a.low >= 0 and a.high < b.low:
        return a
    return op("mod", a, b, low=min(b.low + 1, 0), high=max(b.high - 1, 0))


def pack(major: Expr, minor: Expr, radix: int) -> Expr:
    """Two numbers as one in mixed radix; `minor` is from 0 to `radix` - 1."""
    return add(mul(major, num(radix)), minor)


def unpack(code: Expr, radix: int) -> tuple[Expr, Expr]:
    """The inverse of `pack`. It needs no division if the expression still shows its two halves."""
    base = code.low // radix
    if isinstance(code, Op) and code.op == "add":
        major, minor = code.operands
        if minor.low >= 0 and minor.high < radix:
            above, left = unpack(major, radix)
            if is_zero(left):
                return above, minor
    if isinstance(code, Op) and code.op == "mul" and code.operands[1] == num(radix):
        return code.operands[0], ZERO
    if code.high // radix == base:
        return num(base), add(code, num(-base * radix))
    return div(code, num(radix)), mod(code, num(radix))


def minimum(a: Expr, b: Expr) -> Expr:
    if a.high <= b.low or b.high <= a.low:
        return a if a.high <= b.low else b
    return op("min", a, b, low=min(a.low, b.low), high=min(a.high, b.high))


def maximum(a: Expr, b: Expr) -> Expr:
    if a.low >= b.high or b.low >= a.high:
        return a if a.low >= b.high else b
    return op("max", a, b, low=max(a.low, b.low), high=max(a.high, b.high))


def clamp(value: Expr, low: int, high: int) -> Expr:
    return minimum(maximum(value, num(low)), num(high))


def checked(value: Expr, low: int, high: int, fault: Fault) -> Expr:
    """`value`, or a fault if it is outside these bounds. No check is made if its own bounds prove it."""
    if low <= value.low and value.high <= high:
        return value
    if low > high:  # Nothing can pass, as for a space in a game with no board. Bounds must never be empty.
        return let(var(value.low, value.high), value, checked(num(low - 1), low, low, fault))
    if value.high >= low and value.low <= high:
        low, high = max(low, value.low), min(high, value.high)
    return with_summaries(Checked(value, fault, low=low, high=high))


def fault_unless(test: Expr, fault: Fault, value: Expr) -> Expr:
    """`value`, or a fault unless `test` holds."""
    return let(var(1, 1), checked(test, 1, 1, fault), value)


def less(a: Expr, b: Expr) -> Expr:
    return op("lt", a, b, low=int(a.high < b.low), high=int(a.low < b.high))


def at_most(a: Expr, b: Expr) -> Expr:
    return negate(less(b, a))


def equal(a: Expr, b: Expr) -> Expr:
    if a == b and not a.faults:
        return ONE
    return op("eq", a, b, high=int(a.low <= b.high and b.low <= a.high))


def negate(truth: Expr) -> Expr:
    if isinstance(truth, Op) and truth.op == "not":
        return truth.operands[0]
    return op("not", truth, low=1 - truth.high, high=1 - truth.low)


def both(a: Expr, b: Expr) -> Expr:
    """Short-circuit `and`."""
    return cond(a, b, ZERO)


def either(a: Expr, b: Expr) -> Expr:
    """Short-circuit `or`."""
    return cond(a, ONE, b)


def all_of(truths: Iterable[Expr]) -> Expr:
    result: Expr = ONE
    for truth in truths:
        result = both(result, truth)
    return result


def any_of(truths: Iterable[Expr]) -> Expr:
    result: Expr = ZERO
    for truth in truths:
        result = either(result, truth)
    return result


def conjuncts(truth: Expr) -> list[Expr]:
    """The operands of a nest of `both`, in order."""
    if isinstance(truth, Cond) and is_zero(truth.otherwise):
        return conjuncts(truth.test) + conjuncts(truth.then)
    return [truth]


def cond(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    if isinstance(test, Const):
        return then if test.value else otherwise
    if then == otherwise and not test.faults:
        return then
    if then == ONE and otherwise == ZERO:
        return test
    low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
    return with_summaries(Cond(test, then, otherwise, width=then.width, low=low, high=high))
