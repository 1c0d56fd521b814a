"""Counting a group's options and finding the k-th, without listing them where their shape allows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import prod
from typing import NamedTuple

from rulesrun.dsl.diagnostics import Span

from ..core.algebra import YES
from ..core.evaluate import Evaluator
from ..core.expressions import Const, Expr, Fault, Var, members
from ..core.program import Group
from .bit_sets import Sets
from .builder import Cell, Code, Variable
from .cost_model import is_cheap
from .expressions import Expressions
from .values import Operand, Value

MOST_ROWS = 1 << 24
TABLE_WEIGHT = 1 << 13
Levels = Sequence[tuple[Var, Expr]]


class Census(NamedTuple):
    """How much a group weighs, and a function from a number below that to the levels' members at that point.

    `flat` is the set of a group that has one level, if its options all weigh 1.
    """

    total: Value
    find: Callable[[Value], list[Value]]
    flat: Value | None = None

    @staticmethod
    def of(sets: Sets, bits: Value) -> Census:
        return Census(sets.count(bits), lambda k: [sets.nth(bits, k)], bits)


def total_of(code: Code, counts: Iterable[Census]) -> Value:
    return sum((each.total for each in counts), code.constant(0))


class Rows:
    """A list, in the workspace, of rows of numbers."""

    def __init__(self, emit: Expressions, columns: Sequence[Cell], most: int, at: Span) -> None:
        self._emit, self._code, self._cells, self._most, self._at = emit, emit.code, columns, most, at
        self._columns = [emit.code.reserve(cell.size * min(most, MOST_ROWS)) for cell in columns]
        self.count = Variable(emit.code, 0)

    def append(self, values: Sequence[Operand]) -> None:
        row = self.count.get()
        if self._most > MOST_ROWS:
            fault = Fault(self._at, f"there are more than {MOST_ROWS:,} options here", "choose one thing at a time")
            self._code.leave_if(row.equals(MOST_ROWS), self._emit.faulted(fault), rare=True)
        for column, value in enumerate(values):
            self.put(row, column, value)
        self.count.set(row + 1)

    def put(self, row: Operand, column: int, value: Operand) -> None:
        self._code.store(self._columns[column], row, value, self._cells[column])

    def get(self, row: Operand, column: int) -> Value:
        return self._code.load(self._columns[column], row, self._cells[column])


def combinations(levels: Levels) -> int:
    """The most ways there can be to bind some levels."""
    return prod(bits.value.bit_count() if isinstance(bits, Const) else bits.width for _, bits in levels)


@contextmanager
def bindings(emit: Expressions, when: Expr, levels: Levels, inside: Sequence[Expr] = ()) -> Iterator[list[Value]]:
    """If `when` holds, repeat what is written inside for each way to bind some levels, and give their members."""
    with emit.code.when(emit(when)), ExitStack() as loops:
        loops.enter_context(emit.looping_over([*(bits for _, bits in levels[1:]), *inside]))
        found = []
        for var, bits in levels:
            found.append(loops.enter_context(emit.sets(bits.width).each(emit(bits))))
            loops.enter_context(emit.binding({var.id: found[-1]}))
        yield found


def bound(group: Group, found: Iterable[Value]) -> dict[int, Value]:
    """The variables of a group's first levels, for `Expressions.binding`."""
    return {var.id: member for (var, _), member in zip(group.levels, found, strict=False)}


def census(emit: Expressions, group: Group, weighted: bool, at: Span) -> Census:
    """Count a group's options, or add up their weights."""
    if weighted and group.levels and group.weight.free:
        return _by_table(emit, group) or _by_rows(emit, group, at, weighted=True)
    even = _even(emit, group, at)
    if not weighted or group.weight == YES:
        return even
    weight = emit.number(group.weight)
    return Census(even.total * weight, lambda k: even.find(k // weight) if group.levels else [])


def _even(emit: Expressions, group: Group, at: Span) -> Census:
    if not group.levels:
        return Census(emit.number(group.when), lambda k: [])
    if len(group.levels) > 1:
        return _by_rows(emit, group, at, weighted=False)
    level, when = group.levels[0][1], emit(group.when)
    code, sets = emit.code, emit.sets(level.width)
    if is_cheap(level):
        bits = code.select(when, emit(level), sets.constant(0))
    else:
        bits = code.either(when, lambda: emit(level), lambda: sets.constant(0))
    return Census.of(sets, bits)


def _by_table(emit: Expressions, group: Group) -> Census | None:
    """A die or spinner: an entry for each unit of weight."""
    (var, bits), *deeper = group.levels
    if deeper or group.weight.reads or not isinstance(bits, Const) or not bits.value:
        return None
    evaluator = Evaluator()
    place, weight = evaluator.place(var.id), evaluator.function(group.weight)
    table: list[int] = []
    for member in members(bits.value):
        evaluator.initial[place] = member
        if len(table) + weight(evaluator.initial) > TABLE_WEIGHT:
            return None
        table += [member] * weight(evaluator.initial)
    return Census(emit.number(group.when) * len(table), lambda k: [emit.code.look_up(table, k)])


def _by_rows(emit: Expressions, group: Group, at: Span, weighted: bool) -> Census:
    """A row for each option if they are weighted, else for each way to bind all but the last level."""
    code, last = emit.code, group.levels[-1][1]
    outer, sets = group.levels if weighted else group.levels[:-1], emit.sets(last.width)
    keeps = not weighted and last.width <= 128
    rows = Rows(emit, [Cell(8), *[Cell(4)] * len(outer), *[sets.cell] * keeps], combinations(outer), at)
    total = Variable(code, 0)
    with bindings(emit, group.when, outer, [group.weight if weighted else last]) as outers:
        bits = None if weighted else emit(last)
        rows.append([total.get(), *outers, *([bits] if keeps and bits is not None else [])])
        total.set(total.get() + (emit(group.weight) if bits is None else sets.count(bits)))

    def find(k: Value) -> list[Value]:
        # Counting the rows that start early enough has no branch to guess wrong.
        found = Variable(code, -1)
        with code.counting(rows.count.get()) as row:
            found.set(found.get() + ~(k < rows.get(row, 0)))
        row = found.get()
        outers = [rows.get(row, 1 + level) for level in range(len(outer))]
        if weighted:
            return outers
        with emit.binding(bound(group, outers)):
            bits = rows.get(row, 1 + len(outer)) if keeps else emit(last)
        return [*outers, sets.nth(bits, k - rows.get(row, 0))]

    return Census(total.get(), find)
