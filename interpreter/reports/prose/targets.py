"""Says which setting of a sweep comes closest to its target."""

from __future__ import annotations

from collections.abc import Sequence

from ...english import join_with_and
from ..statistics.estimates import GameSummary
from ..statistics.targets import TARGET_MEASURES, SweepTarget
from .numbers import format_amount, format_number, format_percent

_MAX_NAMED = 4


def describe_target(target: SweepTarget, sides: Sequence[GameSummary]) -> str:
    aim = _describe_value(target.measure, target.value, 6)
    figure = next((TARGET_MEASURES[target.measure](side) for side in sides if side.name == target.closest), None)
    if figure is None:
        why = "too few games finish" if target.measure == "turns" else "no seat plays against another"
        return f"No setting can be held to {aim}: {why}."
    best = f"{target.closest}, with {_describe_value(target.measure, figure.value, 3)}"
    text = f"Closest to {aim} is {best}." if target.in_range else f"No setting reaches {aim}; the closest is {best}."
    if len(target.rivals) > _MAX_NAMED:
        return f"{text} {len(target.rivals)} other settings may be as close."
    return f"{text} {join_with_and(target.rivals)} may be as close." if target.rivals else text


def _describe_value(measure: str, value: float, figures: int) -> str:
    if measure == "turns":
        return format_amount(value, "turn", figures)
    if measure == "edge":
        return f"an edge of {format_amount(round(100 * value, figures - 1) + 0.0, 'point', figures)}"
    share = format_percent(value, 1) if figures <= 3 else f"{format_number(100 * value, figures)}%"
    return f"a win share of {share}" if measure == "win_share" else f"{share} {measure}"
