"""Says what the user's own measures and the final scores come to, and how they change."""

from __future__ import annotations

from collections.abc import Iterator

from ...english import capitalise, without_underscores
from ..statistics.estimates import GameSummary, MeasureSummary
from ..statistics.own_measures import SCORES
from .numbers import format_number, format_pair, format_percent, format_share_pair


def measure_label(measure: MeasureSummary) -> str:
    return capitalise(without_underscores(measure.name)) + ", each round" * measure.each_round


def describe_measure(measure: MeasureSummary) -> str:
    name, unit = f"“{without_underscores(measure.name)}”", "rounds" if measure.each_round else "finished games"
    if not (measure.mean and measure.percentiles):
        return f"Too few {unit} were seen to give {name}."
    if measure.is_test:
        return f"{name} holds in {format_percent(measure.mean.value)} of {unit}."
    subject = {"final_score": "A player's final score", "score_gap": "The gap from best score to worst"}.get(
        measure.name, name
    )
    if len(measure.histogram) == 1:
        return f"{subject} was always {format_number(measure.mean.value)}."
    low, high = measure.percentiles[5], measure.percentiles[95]
    span = f"from {low:,} to {high:,}" if low < high else f"{low:,}"
    return f"{subject} averages {format_number(measure.mean.value, 3)}, and is {span} nine times in ten."


def measure_clauses(base: GameSummary, side: GameSummary, scores: bool) -> Iterator[str]:
    """The final scores that changed, or else the user's own measures that did."""
    before = {each.name.casefold(): each.mean for each in base.measures}
    for each in (each for each in side.measures if (each.name in SCORES) == scores):
        old, new = before.get(each.name.casefold()), each.mean
        if old and new and new.change and new.change.found:
            pair = (format_share_pair if each.is_test else format_pair)(old.value, new.value)
            name = without_underscores(each.name)
            yield "{} goes from {} to {}".format(f"the mean {name}" if scores else f"“{name}”", *pair)
