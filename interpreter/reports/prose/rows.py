"""The rows of a table of games side by side, as the terminal, CSV and the report all show them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ...english import without_underscores
from ..statistics.action_strength import ActionEffect, ActionStrengths
from ..statistics.estimates import Contender, Estimate, GameSummary
from .numbers import decimal_places, format_percent
from .own_measures import measure_label

_MAX_ACTIONS = 16
Unit = Literal["share", "points", "number"]


class MeasureRow(NamedTuple):
    """One measure in each of some games. `measure` and `subject` are for programs, and `label` for people."""

    measure: str
    subject: int | str | None
    label: str
    unit: Unit
    figures: Sequence[Estimate | None]

    @property
    def never_happens(self) -> bool:
        """Whether the row is a kind of ending that none of the games has."""
        return self.measure in ("draws", "losses", "unfinished") and not any(f and f.value for f in self.figures)

    def is_named(self, target: str) -> bool:
        if self.measure == "measure":
            return str(self.subject).casefold() == target.casefold()
        return (self.measure, self.subject or 1) == (target, 1)

    def value(self, place: int) -> str:
        estimate = self.figures[place]
        if estimate is None:
            return "–"
        return format_percent(estimate.value, self._places) if self.unit == "share" else self._number(estimate.value)

    def margin(self, place: int) -> str:
        """Half the figure's interval, or nothing if it is exact."""
        estimate = self.figures[place]
        half = max(abs(end - estimate.value) for end in estimate.interval) if estimate else 0
        return f"±{max(half * self.scale, 10**-self._places):,.{self._places}f}" if half else ""

    def change(self, place: int) -> str:
        """The difference from the base, in points if it is one of shares."""
        estimate = self.figures[place]
        if not (estimate and estimate.change):
            return ""
        value, half = (
            estimate.change.value * self.scale,
            (estimate.change.bound - abs(estimate.change.value)) * self.scale,
        )
        places = max(self._places, decimal_places(value, 1) if estimate.change.found else 0)
        text = f"{value:+,.{places}f}" if round(value, places) else "0"
        return f"{text} ±{max(half, 10**-places):,.{places}f}" if half else text

    def is_found(self, place: int) -> bool:
        estimate = self.figures[place]
        return bool(estimate and estimate.change and estimate.change.found)

    @property
    def scale(self) -> int:
        return 1 if self.unit == "number" else 100

    @property
    def _places(self) -> int:
        figures = [estimate for estimate in self.figures if estimate]
        if self.measure == "minutes":  # The pace is a guess, so more digits would mislead.
            return 1 if any(estimate.value >= 1 for estimate in figures) else 2
        widest = max(((f.interval[1] - f.interval[0]) / 2 for f in figures), default=0) * self.scale
        if self.unit != "number":
            return 1 if widest >= 0.1 else 2
        largest = max((abs(estimate.value) for estimate in figures), default=0)
        return min(max(decimal_places(widest, 1), 1) if widest else 3, max(decimal_places(largest, 4), 2), 6)

    def _number(self, value: float) -> str:
        return f"{value * self.scale:{'+' * (self.unit == 'points')}z,.{self._places}f}"


def outcome_rows(sides: Sequence[GameSummary]) -> Iterator[MeasureRow]:
    """Length, who wins and how else games end."""
    yield MeasureRow("turns", None, "Turns", "number", [side.turns for side in sides])
    yield MeasureRow("minutes", None, "Minutes", "number", [side.minutes for side in sides])
    if any(side.edge for side in sides):
        yield from _contender_rows([side.seats for side in sides], "")
        yield MeasureRow("edge", None, "First seat's edge", "points", [side.edge for side in sides])
    else:
        yield MeasureRow("win_share", 1, "Won", "share", [side.seats[0].win_share for side in sides])
        yield from (row for row in _contender_rows([side.seats for side in sides], "") if row.measure == "payoff")
    yield from _contender_rows([side.bots for side in sides], "bot_")
    yield MeasureRow("draws", None, "Drawn", "share", [side.draws for side in sides])
    yield MeasureRow("losses", None, "Lost by all", "share", [side.losses for side in sides])
    yield MeasureRow("unfinished", None, "Unfinished", "share", [side.unfinished for side in sides])
    for name, measure in {each.name.casefold(): each for side in sides for each in side.measures}.items():
        means = [next((each.mean for each in side.measures if each.name.casefold() == name), None) for side in sides]
        yield MeasureRow(
            "measure", measure.name, measure_label(measure), "share" if measure.is_test else "number", means
        )


def summary_rows(sides: Sequence[GameSummary], wanted: str | None = None) -> Iterator[MeasureRow]:
    """The main outcome rows, for the first seat and bot only. The measure `wanted` is always included."""
    cooperative = not any(side.edge for side in sides)
    for row in outcome_rows(sides):
        is_dull = row.never_happens or (cooperative and row.measure == "losses")
        is_dull |= row.measure == "win_share" and all(f and f.value > 1 - 1e-9 for f in row.figures)
        if (row.subject in (None, 1) or row.measure == "measure") and (row.measure == wanted or not is_dull):
            yield row


def rule_rows(sides: Sequence[GameSummary]) -> Iterator[MeasureRow]:
    """How often each rule of any of the games fires in a game."""
    rates = [{rule.name: rule.per_game for rule in side.rules} for side in sides]
    for name in dict.fromkeys(name for each in rates for name in each):
        yield MeasureRow("rule", name, without_underscores(name), "number", [each.get(name) for each in rates])


class ActionRow(NamedTuple):
    name: str
    positions: str
    taken: str
    not_taken: str
    effect: str
    found: bool


def action_rows(strengths: ActionStrengths) -> list[ActionRow]:
    """The strongest first. Of many, only those whose effects are surest to be large."""
    shown = sorted(strengths.effects, key=lambda each: each.effect.bound - 2 * abs(each.effect.value))[:_MAX_ACTIONS]
    scale, form = (100, "{:.1%}") if strengths.outcome == "win_share" else (1, "{:z,.1f}")

    def row(each: ActionEffect) -> ActionRow:
        half = max(abs(end - each.effect.value) for end in each.effect.interval)
        effect = f"{scale * each.effect.value:+z,.1f} ±{max(scale * half, 0.1):,.1f}"
        taken, not_taken = map(form.format, (each.taken, each.not_taken))
        return ActionRow(each.name, f"{each.positions:,}", taken, not_taken, effect, each.effect.found)

    return [row(each) for each in strengths.effects if each in shown]


def _contender_rows(tables: Sequence[Sequence[Contender]], prefix: str) -> Iterator[MeasureRow]:
    largest = max(tables, key=len)
    names = [without_underscores(each.name) if prefix else f"Seat {place}" for place, each in enumerate(largest, 1)]
    names = [f"{name} {place}" if names.count(name) > 1 else name for place, name in enumerate(names, 1)]
    places = [[table[place] if place < len(table) else None for table in tables] for place in range(len(largest))]
    for place, (name, sitters) in enumerate(zip(names, places, strict=True), 1):
        yield MeasureRow(
            f"{prefix}win_share", place, f"{name} wins", "share", [s.win_share if s else None for s in sitters]
        )
    for place, (name, sitters) in enumerate(zip(names, places, strict=True), 1):
        if any(payoffs := [sitter.payoff if sitter else None for sitter in sitters]):
            yield MeasureRow(f"{prefix}payoff", place, f"{name} payoff", "number", payoffs)
