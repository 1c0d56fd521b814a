"""Numbers as a reader wants them: few digits, yet never rounded into something untrue."""

from __future__ import annotations

import math

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def seat_called(seat: int) -> str:
    return f"the {_ORDINALS[seat]} seat" if seat < len(_ORDINALS) else f"seat {seat + 1}"


def places_for(size: float, figures: int = 2) -> int:
    """The decimal places that show so many figures of a number."""
    return min(max(figures - 1 - math.floor(math.log10(abs(size))), 0), 9) if size else 0


def short(value: float, figures: int = 2) -> str:
    """`336`, `9.4`, `0.37`, `3`."""
    text = f"{value:,.{places_for(value, figures)}f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def amount(value: float, noun: str, figures: int = 2) -> str:
    text = short(value, figures)
    return f"{text} {noun}{'s' * (text != '1')}"


def at_most(bound: float, noun: str) -> str:
    """A bound, which may only be rounded up."""
    unit = 10.0 ** -min(places_for(bound), 2)
    return amount(math.ceil(bound / unit - 1e-9) * unit, noun)


def under(bound: float) -> str:
    """A bound on a difference in shares, for a reader who does not think in points."""
    return f"under {at_most(100 * bound, 'game')} in 100"


def percent(share: float, places: int = 0) -> str:
    """What sometimes happens never shows as 0%, nor what sometimes fails as 100%."""
    if 1e-9 < (nearest := min(share, 1 - share)) < 0.01:
        places = max(places, places_for(100 * nearest, 1))
    return f"{abs(share):.{places if nearest > 1e-9 else 0}%}"


def apart(before: float, after: float) -> tuple[str, str]:
    """Two numbers with enough places to show how they differ."""
    places = max(places_for(after - before, 1), places_for(max(abs(before), abs(after))))
    return f"{before:z,.{places}f}", f"{after:z,.{places}f}"


def shares_apart(before: float, after: float) -> tuple[str, str]:
    places = places_for(100 * (after - before) / 3, 1)
    return percent(before, places), percent(after, places)


def how_often(rate: float) -> str:
    """`3.2 times a game`, `once in 40 games`, `never`."""
    if rate < 1e-12:
        return "never"
    if rate < 0.5:
        return f"once in {short(1 / rate)} games"
    return "once a game" if short(rate) == "1" else f"{short(rate)} times a game"
