"""The tables of `compare` and `sweep`, for a terminal and as CSV rows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulesrun.interpreter.reports.prose.minutes import describe_minutes, describe_pace
from rulesrun.interpreter.reports.prose.own_measures import measure_label
from rulesrun.interpreter.reports.prose.players import WITH_GUESSING
from rulesrun.interpreter.reports.prose.rows import MeasureRow, outcome_rows, rule_rows, summary_rows
from rulesrun.interpreter.reports.statistics.estimates import GameSummary, Method
from rulesrun.interpreter.reports.statistics.targets import SweepTarget

from .csv_output import CsvValue
from .messages import sanitize
from .simulation_table import describe_stall

_BAR_WIDTH, _HISTOGRAM_WIDTH, _MAX_STALLS, _MAX_SPREADS = 12, 20, 3, 4


class Part(NamedTuple):
    """The figures for one way of playing."""

    table: Table
    sides: Sequence[GameSummary]
    method: Method


def print_comparison(
    verdict: str,
    table: Table,
    sides: Sequence[GameSummary],
    method: Method,
    legend: str,
    sensible: Part | None = None,
    *,
    more: Sequence[Table] = (),
) -> None:
    """If there are figures for `sensible` play, they come first, and the others are for random play."""
    console, parts = Console(highlight=False), [*filter(None, [sensible]), Part(table, sides, method)]
    for line in verdict.split("\n"):
        console.print(_text(line, "bold"))
    headings = ["With sensible play", WITH_GUESSING] if len(parts) > 1 else [""]
    for heading, part in zip(headings, parts, strict=True):
        console.line()
        if heading:
            console.print(_text(f"{heading}:", "bold"))
        # A table too wide for the terminal runs over, since squeezing it would cut digits off.
        width = console.measure(part.table, options=console.options.update_width(10_000)).maximum
        Console(highlight=False, width=max(width, console.width)).print(part.table)
        if part is parts[0] and (notes := list(filter(None, [describe_minutes(part.sides), *_spreads(part.sides)]))):
            console.line()
            console.print(Text("\n").join(map(_text, notes)))
    for each in more:
        console.line()
        console.print(each)
    console.line()
    stalled = [(side.name, stall) for part in parts for side in part.sides for stall in side.stalls]
    for name, stall in stalled[:_MAX_STALLS]:
        console.print(_text(f"Unfinished in {name}: {describe_stall(stall)}. To see one:", "yellow"))
        console.print(_text(f"  {stall.replay}"), soft_wrap=True)
    if len(stalled) > _MAX_STALLS:
        console.print(_text(f"--json lists {len(stalled) - _MAX_STALLS:,} more like these.", "yellow"))
    notes = [*(part.method.text for part in parts), legend, describe_pace(method.pace) if method.pace else ""]
    console.print(_text(" ".join(filter(None, notes))))
    if " --seed " in method.command:  # Exact figures need no seed, and no repeating.
        console.print(_text(f"To repeat: {method.command}"), soft_wrap=True)


def side_by_side_table(sides: Sequence[GameSummary]) -> Table:
    """A column for each game and for its change, and a row for each measure."""
    table = _table()
    table.add_column("")
    for place, side in enumerate(sides):
        for head in [side.name, "change"][: 1 + bool(place)]:
            # With three games or more, a name goes over several lines to leave room.
            table.add_column(Text(sanitize(head).replace("_", "_\n" if len(sides) > 2 else "_")), justify="right")
    for heading, rows in (("", outcome_rows(sides)), ("Rules, times a game", rule_rows(sides))):
        shown = [row for row in rows if not row.never_happens]
        if heading and shown:
            table.add_row()
            table.add_row(Text(heading, "bold"))
        for row in shown:
            cells = [cell for place in range(1, len(sides)) for cell in (_text(row.value(place)), _change(row, place))]
            table.add_row(_text(row.label), _text(row.value(0)), *cells)
    return table


def sweep_table(sides: Sequence[GameSummary], base: str, target: SweepTarget | None) -> Table:
    """A row for each setting, with a bar for its length."""
    table, rows = _table(), list(summary_rows(sides, target.measure if target else None))
    block = "#" if Console().options.ascii_only else "█"
    longest = max((side.turns.value for side in sides if side.turns), default=0) or 1
    table.add_column("Setting")
    for row in rows:
        table.add_column(_text(row.label.replace("First seat's edge", "Edge")), justify="right")
    table.add_column("")
    for place, side in enumerate(sides):
        cells = [f"{row.value(place)} {row.margin(place)}".strip() + " *"[row.is_found(place)] for row in rows]
        name = side.name + " (base)" * (side.name == base)
        bar = Text(block * round(_BAR_WIDTH * (side.turns.value if side.turns else 0) / longest), "cyan")
        table.add_row(*map(_text, [name, *cells]), bar, style="bold" if target and side.name == target.closest else "")
    return table


def csv_rows(sides: Sequence[GameSummary], settings: Mapping[str, Sequence[CsvValue]]) -> Iterator[list[CsvValue]]:
    """One figure to a row. `settings` are the first columns, each with an entry for every side."""
    yield [*settings, "measure", "subject", "value", "low", "high", "change", "change_low", "change_high", "found"]
    rows = [*outcome_rows(sides), *rule_rows(sides)]
    for place in range(len(sides)):
        for row in rows:
            if figure := row.figures[place]:
                change = figure.change
                changed: list[CsvValue] = [change.value, *change.interval, int(change.found)] if change else [None] * 4
                first = [column[place] for column in settings.values()]
                yield [*first, row.measure, row.subject, figure.value, *figure.interval, *changed]


def _spreads(sides: Sequence[GameSummary]) -> Iterator[str]:
    """For a few games, the spread of each number that was measured, with its histogram on one scale for all."""
    blocks = " .:=#" if Console().options.ascii_only else " ▁▂▃▄▅▆▇█"
    for name in dict.fromkeys(each.name for side in sides if len(sides) <= _MAX_SPREADS for each in side.measures):
        found = {side.name: each for side in sides for each in side.measures if each.name == name and each.histogram}
        if not found or any(each.is_test for each in found.values()):
            continue
        low, high = min(x.percentiles[1] for x in found.values()), max(x.percentiles[99] for x in found.values())
        step = (high - low) // _HISTOGRAM_WIDTH + 1
        yield f"{measure_label(next(iter(found.values())))}, drawn from {low:,} to {high:,}:"
        for side, each in found.items():
            bins = [0.0] * ((high - low) // step + 1)
            for value, share in (pair for pair in each.histogram if low <= pair[0] <= high):
                bins[(value - low) // step] += share
            bars = "".join(blocks[math.ceil(share / max(bins) * (len(blocks) - 1))] for share in bins)
            yield f"  {bars}  {side}: nine in ten from {each.percentiles[5]:,} to {each.percentiles[95]:,}"


def _change(row: MeasureRow, place: int) -> Text:
    return _text(row.change(place) + " *", "bold") if row.is_found(place) else _text(row.change(place) + "  ")


def _table() -> Table:
    return Table(box=None, pad_edge=False)


def _text(text: str, style: str = "") -> Text:
    return Text(sanitize(text), style)
