"""Says in a sentence what the settings of a sweep change."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...english import capitalise, without_underscores
from ..statistics.estimates import Estimate, GameSummary
from ..statistics.targets import target_figure
from .differences import SLIGHT_GAP, SLIGHT_LENGTH, bound_clause, describe_unchanged, significant_change
from .numbers import describe_seat, format_pair, format_share_pair, format_upper_bound

Selector = Callable[[GameSummary], Estimate | None]


def describe_trends(sides: Sequence[GameSummary]) -> str:
    """The range of each measure that changes significantly, from its least to its most."""
    length, seats, others = _length_clause(sides), _seat_clause(sides), list(_other_clauses(sides))
    # Between tables of different sizes only the edge is compared, so no more than that can be said to be alike.
    if length or seats or others or len({side.players for side in sides}) > 1:
        clauses = [length or _unchanged_clause(sides, "length"), seats or _unchanged_clause(sides, "seats"), *others]
        return capitalise("; ".join(filter(None, clauses)) or "too few games finish to tell the settings apart") + "."
    shares = [
        each
        for side in sides
        for each in (side.draws, side.losses, side.unfinished, *(s.win_share for s in side.seats))
    ]
    bound, turns = _largest_bound(shares), _largest_bound([side.turns for side in sides])
    rules = " Some rules do fire more or less often." * any(
        significant_change(r.per_game) for side in sides for r in side.rules
    )
    if not bound:
        return f"There is no difference in length or in the players' chances.{rules}"
    limits = (
        f"{format_upper_bound(turns, 'turn')} and " * bool(turns)
        + f"{format_upper_bound(100 * bound, 'point')} of any share"
    )
    return f"No difference found in length or in the players' chances, to within {limits}.{rules}"


def _length_clause(sides: Sequence[GameSummary]) -> str:
    if not (ends := _extremes(sides, lambda side: side.turns)):
        return ""
    (low, least), (high, most) = ends
    games = "finished games" if any(side.unfinished.value for side in sides) else "games"
    slight = ", too little to notice" * (high - low < SLIGHT_LENGTH * high)
    return "{} last from {} turns ({}) to {} ({}){}".format(
        games, *_interleave(format_pair(low, high), least, most), slight
    )


def _seat_clause(sides: Sequence[GameSummary]) -> str:
    if not any(side.edge for side in sides):
        return _share_clause(sides, "the game is won in", lambda side: side.seats[0].win_share)
    if ends := _extremes(sides, lambda side: side.edge):
        (low, least), (high, most) = ends
        span = "from {} points ({}) to {} ({})".format(*_interleave(format_pair(100 * low, 100 * high), least, most))
        return f"the first seat's edge runs {span}" + ", too little to notice" * (high - low < SLIGHT_GAP)
    if len({side.players for side in sides}) == 1 and sides[0].players > 2:
        for seat in range(1, sides[0].players):
            if said := _share_clause(sides, f"{describe_seat(seat)} wins", _win_share_selector(seat)):
                return said
    return ""


def _other_clauses(sides: Sequence[GameSummary]) -> Iterator[str]:
    clauses = [
        _share_clause(sides, "draws are", lambda side: side.draws),
        _share_clause(sides, "everybody loses", lambda side: side.losses) * any(side.edge for side in sides),
        _share_clause(sides, "play never ends in", lambda side: side.unfinished),
    ]
    if len({bot.name for bot in sides[0].bots}) > 1:
        clauses.append(
            _share_clause(
                sides, f"{without_underscores(sides[0].bots[0].name)} wins", lambda side: side.bots[0].win_share
            )
        )
    for seat in range(min(side.players for side in sides)):
        if ends := _extremes(sides, _payoff_selector(seat)):
            (low, least), (high, most) = ends
            span = _interleave(format_pair(low, high), least, most)
            clauses.append("{}'s mean payoff runs from {} ({}) to {} ({})".format(describe_seat(seat), *span))
            break
    for name, measure in {each.name: each for side in sides for each in side.measures}.items():
        if ends := _extremes(sides, partial(target_figure, measure=name)):
            (low, least), (high, most) = ends
            span = _interleave((format_share_pair if measure.is_test else format_pair)(low, high), least, most)
            clauses.append("“{}” runs from {} ({}) to {} ({})".format(without_underscores(name), *span))
    return filter(None, clauses)


def _unchanged_clause(sides: Sequence[GameSummary], what: str) -> str:
    figures = [side.turns if what == "length" else side.edge for side in sides]
    if not any(estimate and estimate.change for estimate in figures):
        return ""
    if what == "length":
        bound = _largest_bound(figures)
        return f"no change was found in length{bound_clause(bound, 'turn')}" if bound else "the length is unchanged"
    return describe_unchanged("the first seat's edge", _largest_bound(figures))


def _share_clause(sides: Sequence[GameSummary], happens: str, pick: Selector) -> str:
    if not (ends := _extremes(sides, pick)):
        return ""
    (low, least), (high, most) = ends
    return "{} {} of games ({}) to {} ({})".format(happens, *_interleave(format_share_pair(low, high), least, most))


def _extremes(sides: Sequence[GameSummary], pick: Selector) -> tuple[tuple[float, str], tuple[float, str]] | None:
    """The least and the most of a measure, each with its setting; None unless some setting changes it significantly."""
    values = [(estimate.value, side.name) for side in sides if (estimate := pick(side))]
    if len(values) < 2 or not any(significant_change(pick(side)) for side in sides):
        return None
    return min(values, key=lambda pair: round(pair[0], 9)), max(values, key=lambda pair: round(pair[0], 9))


def _win_share_selector(seat: int) -> Selector:
    return lambda side: side.seats[seat].win_share


def _payoff_selector(seat: int) -> Selector:
    return lambda side: side.seats[seat].payoff


def _interleave(numbers: tuple[str, str], least: str, most: str) -> tuple[str, str, str, str]:
    return numbers[0], least, numbers[1], most


def _largest_bound(figures: Sequence[Estimate | None]) -> float:
    return max((estimate.change.bound for estimate in figures if estimate and estimate.change), default=0)
