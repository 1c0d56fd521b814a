"""The chart of a sweep: a panel for each measure, plotted against the setting."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...diagrams.output import palette
from ...runtime.command_line import format_option_value
from ..prose.rows import MeasureRow, summary_rows
from ..statistics.estimates import GameSummary, Method, OptionValue
from ..statistics.targets import SweepTarget
from ..sweep_settings import setting_value
from .style import export_figure, fit_label, new_figure

_UNITS = {"share": " (% of games)", "points": " (points)", "number": ""}
_MAX_TICKS = 12


def plot_sweep(
    sides: Sequence[GameSummary],
    vary: Mapping[str, Sequence[OptionValue]],
    target: SweepTarget | None,
    method: Method,
    format: str,
) -> bytes:
    """Of two things varied, the one with more values runs along the bottom, and the other has a line for each."""
    along, *across = sorted(vary, key=lambda name: -len(vary[name]))
    rows = [row for row in summary_rows(sides, target.measure if target else None) if any(row.figures)]
    with new_figure(6.8, 1.9 * len(rows) + 1) as figure:
        panels = figure.subplots(len(rows), sharex=True, squeeze=False)[:, 0]
        for axes, row in zip(panels, rows, strict=True):
            for line, value in enumerate(vary[across[0]] if across else [0]):
                places = [n for n, side in enumerate(sides) if not across or setting_value(side, across[0]) == value]
                xs = {place: _x_position(setting_value(sides[place], along), vary[along]) for place in places}
                _plot_series(
                    axes,
                    row,
                    xs,
                    palette.categorical_colour(line),
                    fit_label(format_option_value(value)),
                    _is_numeric(vary[along]),
                )
            axes.set_title(fit_label(row.label, 300) + _UNITS[row.unit])
            axes.grid(axis="y")
            axes.axhline(0, color=palette.BORDER, linewidth=0.8)  # With 0 in view, noise does not look like a trend.
            if target and row.is_named(target.measure):
                height = target.value * row.scale
                axes.axhline(height, color=palette.INK, linewidth=1, linestyle=(0, (3, 2)))
                axes.text(1.005, height, "target", color=palette.INK, va="center", transform=axes.get_yaxis_transform())
        _label_x_axis(panels[-1], along, vary[along])
        if across:
            figure.legend(
                *panels[0].get_legend_handles_labels(), title=fit_label(across[0]), loc="outside right center"
            )
        figure.suptitle(fit_label(sides[0].title, 330), x=0.01, ha="left", size=13, weight="bold")
        note = method.text + f" Bars are 95% intervals. Seed {method.seed}." * (not method.exact)
        figure.supxlabel(textwrap.fill(fit_label(note, 2000), 105), x=0.01, ha="left", size=8, color=palette.MUTED_INK)
        return export_figure(figure, format)


def _plot_series(axes: Axes, row: MeasureRow, xs: Mapping[int, float], colour: str, name: str, joined: bool) -> None:
    places = sorted(xs, key=xs.__getitem__)
    figures = [row.figures[place] for place in places]
    values = [each.value * row.scale if each else math.nan for each in figures]
    errors = [[abs(f.interval[end] - f.value) * row.scale if f else 0 for f in figures] for end in (0, 1)]
    style = "o-" if joined else "o"
    axes.errorbar([xs[n] for n in places], values, errors, fmt=style, color=colour, markersize=3.5, label=name)


def _label_x_axis(axes: Axes, name: str, values: Sequence[OptionValue]) -> None:
    axes.set_xlabel(fit_label(name, 300))
    if _is_numeric(values) and len(values) > _MAX_TICKS:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        axes.set_xticks(
            [_x_position(value, values) for value in values],
            [fit_label(format_option_value(value), 70) for value in values],
        )
    if not _is_numeric(values):
        axes.set_xlim(-0.5, len(values) - 0.5)


def _is_numeric(values: Sequence[OptionValue]) -> bool:
    return type(values[0]) is int


def _x_position(value: OptionValue, values: Sequence[OptionValue]) -> float:
    return float(value) if _is_numeric(values) else values.index(value)
