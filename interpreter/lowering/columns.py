"""Lowers a read of a table's cell to a lookup in a constant array."""

from __future__ import annotations

from rulesrun.dsl import ir

from ..core.algebra import ONE, ZERO, add, at_most, both, clamp, cond, equal, fault_unless, let, lookup, num, pack, var
from ..core.expressions import Expr, Fault
from . import properties
from .scope import Scope


def lower_cell(scope: Scope, node: ir.Attribute, thing: Expr, position: Expr | None) -> Expr:
    rules, type = scope.game.rules, node.of.type
    assert node.column is not None
    column = rules.columns[node.column]
    key = properties.name_of(scope, type, thing, column.name) if type.sort in ("card", "piece") else thing
    cells = {entry.key: entry.values for entry in column.entries}
    rows = [cells.get(index, ()) for index in range(max(cells, default=0) + 1)]
    if position is None:
        empty = len(rules.words) if column.type == ir.WORD else 0
        return lookup([row[0] if row else empty for row in rows], key, default=empty)
    width = max(1, *map(len, rows))
    flat = [row[index] if index < len(row) else 0 for row in (*rows, ()) for index in range(width)]
    row, place = var(0, len(rows)), var(position.low, position.high)
    length = lookup([len(each) for each in rows], row)
    is_inside = cond(equal(length, ZERO), ONE, both(at_most(ONE, place), at_most(place, length)))
    message = f"the list in this `{column.name}` has no such number"
    fault = Fault(node.at, message, f"the first is `{column.name}.1`, and no list is longer than {width}", scope)
    found = lookup(flat, pack(row, add(clamp(place, 1, width), num(-1)), width))
    return let(row, clamp(key, 0, len(rows)), let(place, position, fault_unless(is_inside, fault, found)))
