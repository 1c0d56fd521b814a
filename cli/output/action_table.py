"""The table of what each card or action does for the player who takes it."""

from __future__ import annotations

from rich.table import Table
from rich.text import Text

from rulesrun.interpreter.reports.prose.rows import action_rows
from rulesrun.interpreter.reports.statistics.action_strength import ActionStrengths

from .messages import sanitize


def action_table(name: str, strengths: ActionStrengths) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(Text(sanitize(f"Choices in {name}")))
    for head in ("Positions", "Taken", "Not taken", "Effect  "):
        table.add_column(head, justify="right")
    for row in action_rows(strengths):
        cells = row.name, row.positions, row.taken, row.not_taken, row.effect + (" *" if row.found else "  ")
        table.add_row(*(Text(sanitize(cell)) for cell in cells))
    return table
