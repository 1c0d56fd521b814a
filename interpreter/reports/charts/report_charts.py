"""The charts of a report, as SVG narrow enough to read on a phone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...diagrams.output import palette
from ...simulation.results import LengthStatistics
from ..prose.numbers import format_percent
from ..statistics.estimates import Estimate, MeasureSummary
from ..statistics.lead import Lead
from .style import BASE_COLOUR, MAIN_COLOUR, export_figure, fit_label, new_figure

Histogram = Sequence[tuple[int, float]]
_WIDTH, _BINS = 4.2, 40


class ShareBar(NamedTuple):
    name: str
    share: Estimate
    base: Estimate | None = None


def plot_shares(bars: Sequence[ShareBar], even: float | None = None, top: float | None = None) -> str:
    """A bar for each share, with the base game's under it in grey, and a dashed line at what would be even."""
    paired = any(bar.base for bar in bars)
    pitch = 0.44 if paired else 0.29
    with new_figure(_WIDTH, pitch * len(bars) + 0.1 + 0.2 * (even is not None)) as figure:
        axes = figure.add_subplot()
        top = top or max(each.interval[1] for bar in bars for each in (bar.share, bar.base) if each) or 1
        for row, bar in enumerate(bars):
            layers = [(bar.share, row - 0.17, 0.46, MAIN_COLOUR), (bar.base, row + 0.25, 0.28, BASE_COLOUR)]
            for share, y, height, colour in layers if paired else [(bar.share, row, 0.68, MAIN_COLOUR)]:
                if share is None:
                    continue
                axes.barh(y, share.value, height, color=colour)
                if share.interval[1] - share.interval[0] > top / 50:
                    axes.plot(share.interval, [y, y], color=palette.INK, linewidth=1, marker="|", markersize=4)
                size, ink = (10, palette.INK) if colour == MAIN_COLOUR else (8.5, palette.MUTED_INK)
                axes.text(
                    top * 1.23,
                    y,
                    format_percent(share.value, 1),
                    ha="right",
                    va="center_baseline",
                    size=size,
                    color=ink,
                )
        axes.set(xlim=(0, top * 1.23), ylim=(len(bars) - 0.5, -0.5), xticks=[])
        if even is not None:
            axes.axvline(even, color=palette.INK, linewidth=0.9, linestyle=(0, (3, 2)))
            axes.set_xticks([even], ["even share"], size=8.5, color=palette.MUTED_INK)
        axes.set_yticks(range(len(bars)), [fit_label(bar.name) for bar in bars])
        axes.tick_params(length=0)
        axes.spines["bottom"].set_visible(False)
        return export_figure(figure, "svg").decode()


def plot_lead(lead: Lead, base: Lead | None) -> str:
    """The mean chance of the eventual result through the game, with its interval as a band."""
    with new_figure(_WIDTH, 2.3) as figure:
        axes = figure.add_subplot()
        for each, colour in [(base, BASE_COLOUR), (lead, MAIN_COLOUR)]:
            if each:
                stages = np.linspace(0, 1, len(each.curve) + 1)
                means, lows, highs = np.transpose([*((at.value, *at.interval) for at in each.curve), (1, 1, 1)])
                axes.fill_between(stages, lows, highs, color=colour, alpha=0.2, linewidth=0)
                axes.plot(stages, means, color=colour, linewidth=2)
        axes.set(xlabel="Share of the game played", ylabel="Eventual winner's chance", xlim=(0, 1), ylim=(0, 1.02))
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.grid(axis="y")
        return export_figure(figure, "svg").decode()


def plot_lengths(lengths: LengthStatistics, base: LengthStatistics | None) -> str:
    """The longest hundredth is left off, so that a thin tail does not squeeze the rest."""
    shown = [each for each in (lengths, base) if each and each.histogram]
    low, high = min(each.histogram[0][0] for each in shown), max(each.percentiles[99] for each in shown)
    return _plot_histogram(lengths.histogram, base.histogram if base else (), low, high, "Turns in a game", "games")


def plot_measure(measure: MeasureSummary, base: MeasureSummary | None, label: str) -> str:
    """The hundredth at each end is left off."""
    shown = [each for each in (measure, base) if each and each.histogram]
    low, high = min(each.percentiles[1] for each in shown), max(each.percentiles[99] for each in shown)
    return _plot_histogram(
        measure.histogram, base.histogram if base else (), low, high, fit_label(label, 250), "values"
    )


def _plot_histogram(own: Histogram, base: Histogram, low: int, high: int, label: str, counted: str) -> str:
    step = (high - low) // _BINS + 1
    step += step % 2 * (step > 1)  # Where the winner is always the last to move, odd and even lengths differ.
    edges = np.arange(low, high + step + 1, step) - 0.5
    with new_figure(_WIDTH, 2.3) as figure:
        axes = figure.add_subplot()
        for each, is_own in [pair for pair in [(base, False), (own, True)] if pair[0]]:
            values, weights = np.array(each, float).T
            shares = np.histogram(values, edges, weights=weights)[0] / weights.sum()
            if is_own:
                axes.bar(edges[:-1] + step / 2, shares, step * 0.8, color=MAIN_COLOUR, zorder=2)
            else:
                axes.stairs(shares, edges, fill=True, color=BASE_COLOUR, alpha=0.6, zorder=1)
                axes.stairs(shares, edges, color=palette.MUTED_INK, linewidth=0.8, zorder=3)
        axes.set(xlabel=label, ylabel=f"Share of {counted}", xlim=(edges[0] - step, edges[-1] + step))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.grid(axis="y")
        return export_figure(figure, "svg").decode()
