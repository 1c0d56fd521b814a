"""Says in a sentence what the settings of a sweep change."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ...runtime.labels import capitalised, spoken
from ..statistics.figures import Figure, Side
from .numbers import apart, at_most, seat_called, shares_apart
from .sentences import SLIGHT_GAP, SLIGHT_LENGTH, found, unchanged, within

Pick = Callable[[Side], Figure | None]


def trends(sides: Sequence[Side]) -> str:
    """The range of each figure that is found to change, from its least to its most."""
    length, seats, others = _length(sides), _seats(sides), list(_others(sides))
    # Between tables of different sizes only the edge is compared, so no more than that can be said to be alike.
    if length or seats or others or len({side.players for side in sides}) > 1:
        clauses = [length or _unchanged(sides, "length"), seats or _unchanged(sides, "seats"), *others]
        return capitalised("; ".join(filter(None, clauses)) or "too few games finish to tell the settings apart") + "."
    shares = [each for side in sides for each in (side.draws, side.unfinished, *(s.win_share for s in side.seats))]
    bound, turns = _bound(shares), _bound([side.turns for side in sides])
    rules = " Some rules do fire more or less often." * any(found(r.per_game) for side in sides for r in side.rules)
    if not bound:
        return f"There is no difference in length or in the players' chances.{rules}"
    limits = f"{at_most(turns, 'turn')} and " * bool(turns) + f"{at_most(100 * bound, 'point')} of any share"
    return f"No difference found in length or in the players' chances, to within {limits}.{rules}"


def _length(sides: Sequence[Side]) -> str:
    if not (ends := _ends(sides, lambda side: side.turns)):
        return ""
    (low, least), (high, most) = ends
    games = "finished games" if any(side.unfinished.value for side in sides) else "games"
    slight = ", too little to notice" * (high - low < SLIGHT_LENGTH * high)
    return "{} last from {} turns ({}) to {} ({}){}".format(games, *_woven(apart(low, high), least, most), slight)


def _seats(sides: Sequence[Side]) -> str:
    if not any(side.edge for side in sides):
        return _shares(sides, "the game is won in", lambda side: side.seats[0].win_share)
    if ends := _ends(sides, lambda side: side.edge):
        (low, least), (high, most) = ends
        span = "from {} points ({}) to {} ({})".format(*_woven(apart(100 * low, 100 * high), least, most))
        return f"the first seat's edge runs {span}" + ", too little to notice" * (high - low < SLIGHT_GAP)
    if len({side.players for side in sides}) == 1 and sides[0].players > 2:
        for seat in range(1, sides[0].players):
            if said := _shares(sides, f"{seat_called(seat)} wins", _share_of(seat)):
                return said
    return ""


def _others(sides: Sequence[Side]) -> Iterator[str]:
    clauses = [
        _shares(sides, "draws are", lambda side: side.draws),
        _shares(sides, "everybody loses", lambda side: side.losses) * any(side.edge for side in sides),
        _shares(sides, "play never ends in", lambda side: side.unfinished),
    ]
    if len({bot.name for bot in sides[0].bots}) > 1:
        clauses.append(_shares(sides, f"{spoken(sides[0].bots[0].name)} wins", lambda side: side.bots[0].win_share))
    if ends := _ends(sides, lambda side: side.seats[0].payoff):
        (low, least), (high, most) = ends
        span = _woven(apart(low, high), least, most)
        clauses.append("the first seat's mean payoff runs from {} ({}) to {} ({})".format(*span))
    return filter(None, clauses)


def _unchanged(sides: Sequence[Side], what: str) -> str:
    figures = [side.turns if what == "length" else side.edge for side in sides]
    if not any(figure and figure.change for figure in figures):
        return ""
    if what == "length":
        bound = _bound(figures)
        return f"no change was found in length{within(bound, 'turn')}" if bound else "the length is unchanged"
    return unchanged("the first seat's edge", _bound(figures))


def _shares(sides: Sequence[Side], happens: str, pick: Pick) -> str:
    if not (ends := _ends(sides, pick)):
        return ""
    (low, least), (high, most) = ends
    return "{} {} of games ({}) to {} ({})".format(happens, *_woven(shares_apart(low, high), least, most))


def _ends(sides: Sequence[Side], pick: Pick) -> tuple[tuple[float, str], tuple[float, str]] | None:
    """The least and the most of a figure, each with its setting, unless no setting is found to change it."""
    values = [(figure.value, side.name) for side in sides if (figure := pick(side))]
    if len(values) < 2 or not any(found(pick(side)) for side in sides):
        return None
    return min(values, key=lambda pair: round(pair[0], 9)), max(values, key=lambda pair: round(pair[0], 9))


def _share_of(seat: int) -> Pick:
    return lambda side: side.seats[seat].win_share


def _woven(numbers: tuple[str, str], least: str, most: str) -> tuple[str, str, str, str]:
    return numbers[0], least, numbers[1], most


def _bound(figures: Sequence[Figure | None]) -> float:
    return max((figure.change.bound for figure in figures if figure and figure.change), default=0)
