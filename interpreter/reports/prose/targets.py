"""Says which setting of a sweep comes closest to its target."""

from __future__ import annotations

from collections.abc import Sequence

from ...english import join_with_and, without_underscores
from ..statistics.estimates import GameSummary
from ..statistics.targets import LENGTHS, SHARES, SweepTarget, target_figure
from .numbers import format_amount, format_number, format_percent

_MAX_NAMED = 4


def describe_targets(targets: Sequence[SweepTarget], sides: Sequence[GameSummary]) -> str:
    sentences = []
    for target in (each for each in targets if each.closest is None):
        why = "too few games finish" if target.measure != "edge" else "no seat plays against another"
        sentences.append(f"No setting can be held to {describe_value(target.measure, target.value, 6)}: {why}.")
    if met := [each for each in targets if each.closest is not None]:
        sentences.append(_describe_closest(met, next(side for side in sides if side.name == met[0].closest)))
    return " ".join(sentences)


def _describe_closest(targets: Sequence[SweepTarget], side: GameSummary) -> str:
    figures = ((each.measure, target_figure(side, each.measure)) for each in targets)
    best = f"{side.name}, with {join_with_and(describe_value(name, x.value, 3) for name, x in figures if x)}"
    aims = {each: describe_value(each.measure, each.value, 6) for each in targets}
    if missed := [aim for each, aim in aims.items() if not each.in_range]:
        overall = f" to {join_with_and(aims.values())}" * (len(targets) > 1)
        text = f"No setting reaches {' or '.join(missed)}; the closest{overall} is {best}."
    else:
        text = f"Closest to {join_with_and(aims.values())} is {best}."
    target = targets[0]
    if len(target.rivals) > _MAX_NAMED:
        return f"{text} {len(target.rivals)} other settings may be as close."
    return f"{text} {join_with_and(target.rivals)} may be as close." if target.rivals else text


def describe_value(measure: str, value: float, figures: int) -> str:
    if measure in LENGTHS:
        return format_amount(value, measure.removesuffix("s"), figures)
    if measure not in SHARES:
        return f"a mean “{without_underscores(measure)}” of {format_number(value, figures)}"
    if measure == "edge":
        return f"an edge of {format_amount(round(100 * value, figures - 1) + 0.0, 'point', figures)}"
    share = format_percent(value, 1) if figures <= 3 else f"{format_number(100 * value, figures)}%"
    return f"a win share of {share}" if measure == "win_share" else f"{share} {measure}"
