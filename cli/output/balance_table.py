"""Prints the answer of `balance`, with a column for it, for the nearest other settings and for the game's own."""

from __future__ import annotations

from rich.table import Table

from rulesrun.interpreter.reports.prose.numbers import format_number
from rulesrun.interpreter.reports.prose.rows import outcome_rows
from rulesrun.interpreter.reports.search.results import Balance, TriedSetting
from rulesrun.interpreter.runtime.command_line import format_option_value

from .comparison_table import print_comparison
from .tables import plain_text


def print_balance(result: Balance) -> None:
    legend = "± is a 95% interval, and the other columns are rougher. A miss of 1% in a length counts as one point."
    print_comparison(result.verdict, _table(result), [result.side], result.method, legend)


def _table(result: Balance) -> Table:
    answer = TriedSetting(result.options, result.figures, result.distance, result.method.games, result.side)
    columns = [("Answer" if result.reached else "Nearest", answer), *(("or", each) for each in result.nearest)]
    if result.before and result.before.options != result.options:
        columns.append(("As it stands", result.before))
    settings, table = [each for _, each in columns], Table(box=None, pad_edge=False)
    table.add_column("")
    for place, (heading, _) in enumerate(columns):
        table.add_column(heading, justify="right", style="" if place else "bold")
    for name in result.options:
        table.add_row(*map(plain_text, [name, *(format_option_value(each.options[name]) for each in settings)]))
    table.add_row()
    for row in outcome_rows([each.side for each in settings]):
        if row.measure in result.targets or not row.never_happens:
            cells = [f"{row.value(0)} {row.margin(0)}".strip(), *map(row.value, range(1, len(settings)))]
            table.add_row(*map(plain_text, [row.label.replace("First seat's edge", "Edge"), *cells]))
    misses = ("" if each.distance is None else format_number(round(100 * each.distance, 1)) for each in settings)
    table.add_row("Points off", *misses)
    return table
