"""Counts a group's legal actions and selects the k-th, without listing them where the group's shape allows.

One level is a population count and a select on a bit set. A weighted die is a constant table. Anything else is
listed in rows, with a prefix sum of their counts or weights.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import prod
from typing import NamedTuple

from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ONE
from ..core.evaluator import Evaluator
from ..core.expressions import Const, Expr, Fault, Var, members
from ..core.program import ActionGroup
from ..core.sets import as_singleton
from .bit_sets import BitSetOps
from .builder import FunctionBuilder, IntType, Variable
from .cost_model import is_cheap
from .expressions import ExpressionCompiler
from .values import Operand, Value

MAX_ROWS = 1 << 24
MAX_TABLE_WEIGHT = 1 << 13
Levels = Sequence[tuple[Var, Expr]]


class ActionCount(NamedTuple):
    """A group's count or total weight, and `find`, from a number below that to the levels' members for that action.

    `flat` is the bit set of a group that has one level, if its actions all weigh 1.
    """

    total: Value
    find: Callable[[Value], list[Value]]
    flat: Value | None = None

    @staticmethod
    def of(sets: BitSetOps, bits: Value) -> ActionCount:
        return ActionCount(sets.count(bits), lambda k: [sets.nth(bits, k)], bits)


def total_count(builder: FunctionBuilder, counts: Iterable[ActionCount]) -> Value:
    return sum((each.total for each in counts), builder.constant(0))


class RowBuffer:
    """A table of numbers in the workspace, to which rows are appended. Past `MAX_ROWS` rows the game faults."""

    def __init__(self, emit: ExpressionCompiler, columns: Sequence[IntType], capacity: int, at: Span) -> None:
        self._emit, self._builder, self._dtypes, self._capacity, self._at = emit, emit.builder, columns, capacity, at
        self._columns = [emit.builder.alloc_workspace(dtype.size * min(capacity, MAX_ROWS)) for dtype in columns]
        self.count = Variable(emit.builder, 0)

    def append(self, values: Sequence[Operand]) -> None:
        row = self.count.get()
        if self._capacity > MAX_ROWS:
            fault = Fault(self._at, f"there are more than {MAX_ROWS:,} options here", "choose one thing at a time")
            self._builder.jump_if(row.equals(MAX_ROWS), self._emit.fault_label(fault), rare=True)
        for column, value in enumerate(values):
            self.put(row, column, value)
        self.count.set(row + 1)

    def put(self, row: Operand, column: int, value: Operand) -> None:
        self._builder.store(self._columns[column], row, value, self._dtypes[column])

    def get(self, row: Operand, column: int) -> Value:
        return self._builder.load(self._columns[column], row, self._dtypes[column])


def max_bindings(levels: Levels) -> int:
    """An upper bound on the number of ways to bind some levels."""
    return prod(bits.value.bit_count() if isinstance(bits, Const) else bits.width for _, bits in levels)


@contextmanager
def for_each_binding(
    emit: ExpressionCompiler, when: Expr, levels: Levels, inside: Sequence[Expr] = ()
) -> Iterator[list[Value]]:
    """If `when` holds, loop over each way to bind some levels, and yield their members."""
    with emit.builder.if_then(emit(when)), ExitStack() as loops:
        loops.enter_context(emit.hoist_invariants([*(bits for _, bits in levels[1:]), *inside]))
        found = []
        for var, bits in levels:
            found.append(loops.enter_context(emit.sets(bits.width).for_each(emit(bits))))
            loops.enter_context(emit.bind({var.id: found[-1]}))
        yield found


def level_variables(group: ActionGroup, found: Iterable[Value]) -> dict[int, Value]:
    """The variables of a group's first levels with their members, for `ExpressionCompiler.bind`."""
    return {var.id: member for (var, _), member in zip(group.levels, found, strict=False)}


def count_actions(emit: ExpressionCompiler, group: ActionGroup, weighted: bool, at: Span) -> ActionCount:
    """Count a group's legal actions, or add up their weights."""
    if weighted and group.levels and group.weight.free:
        return _count_by_table(emit, group) or _count_by_rows(emit, group, at, weighted=True)
    uniform = _count_uniform(emit, group, at)
    if not weighted or group.weight == ONE:
        return uniform
    weight = emit.number(group.weight)
    return ActionCount(uniform.total * weight, lambda k: uniform.find(k // weight) if group.levels else [])


def _count_uniform(emit: ExpressionCompiler, group: ActionGroup, at: Span) -> ActionCount:
    if not group.levels:
        return ActionCount(emit.number(group.when), lambda k: [])
    if len(group.levels) > 1:
        return _count_by_rows(emit, group, at, weighted=False)
    level, when = group.levels[0][1], emit(group.when)
    builder, sets = emit.builder, emit.sets(level.width)
    if level.width > 128 and not level.faults and (found := as_singleton(emit.simplified(level))):
        return ActionCount((when & emit.compile(found[0])).cast(64), lambda k: [emit.compile(found[1]).cast(64)])
    if is_cheap(emit.simplified(level)):
        bits = builder.select(when, emit(level), sets.constant(0))
    else:
        bits = builder.if_else(when, lambda: emit(level), lambda: sets.constant(0))
    return ActionCount.of(sets, bits)


def _count_by_table(emit: ExpressionCompiler, group: ActionGroup) -> ActionCount | None:
    """For a die or spinner: a constant table with an entry for each unit of weight."""
    (var, bits), *deeper = group.levels
    if deeper or group.weight.reads or not isinstance(bits, Const) or not bits.value:
        return None
    evaluator = Evaluator()
    place, weight = evaluator.place(var.id), evaluator.function(group.weight)
    table: list[int] = []
    for member in members(bits.value):
        evaluator.initial[place] = member
        if len(table) + weight(evaluator.initial) > MAX_TABLE_WEIGHT:
            return None
        table += [member] * weight(evaluator.initial)
    return ActionCount(emit.number(group.when) * len(table), lambda k: [emit.builder.look_up(table, k)])


def _count_by_rows(emit: ExpressionCompiler, group: ActionGroup, at: Span, weighted: bool) -> ActionCount:
    """A row for each action if they are weighted, and else for each way to bind all but the last level."""
    builder, last = emit.builder, group.levels[-1][1]
    outer, sets = group.levels if weighted else group.levels[:-1], emit.sets(last.width)
    stores_set = not weighted and last.width <= 128
    rows = RowBuffer(
        emit, [IntType(8), *[IntType(4)] * len(outer), *[sets.dtype] * stores_set], max_bindings(outer), at
    )
    total = Variable(builder, 0)
    with for_each_binding(emit, group.when, outer, [group.weight if weighted else last]) as outers:
        bits = None if weighted else emit(last)
        rows.append([total.get(), *outers, *([bits] if stores_set and bits is not None else [])])
        total.set(total.get() + (emit(group.weight) if bits is None else sets.count(bits)))

    def find(k: Value) -> list[Value]:
        # Counting the rows that start early enough has no branch to mispredict.
        found = Variable(builder, -1)
        with builder.for_range(rows.count.get()) as row:
            found.set(found.get() + ~(k < rows.get(row, 0)))
        row = found.get()
        outers = [rows.get(row, 1 + level) for level in range(len(outer))]
        if weighted:
            return outers
        with emit.bind(level_variables(group, outers)):
            bits = rows.get(row, 1 + len(outer)) if stores_set else emit(last)
        return [*outers, sets.nth(bits, k - rows.get(row, 0))]

    return ActionCount(total.get(), find)
