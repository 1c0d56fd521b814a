"""Formats numbers with few digits, without rounding them into something untrue."""

from __future__ import annotations

import math

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def describe_seat(seat: int) -> str:
    return f"the {_ORDINALS[seat]} seat" if seat < len(_ORDINALS) else f"seat {seat + 1}"


def decimal_places(size: float, digits: int = 2) -> int:
    """The decimal places that show a number to `digits` significant digits."""
    return min(max(digits - 1 - math.floor(math.log10(abs(size))), 0), 9) if size else 0


def format_number(value: float, digits: int = 2) -> str:
    """`336`, `9.4`, `0.37`, `3`."""
    text = f"{value:,.{decimal_places(value, digits)}f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def format_amount(value: float, noun: str, digits: int = 2) -> str:
    text = format_number(value, digits)
    return f"{text} {noun}{'s' * (text != '1')}"


def format_upper_bound(bound: float, noun: str) -> str:
    """An upper bound with its unit, rounded up so that it stays true."""
    unit = 10.0 ** -min(decimal_places(bound), 2)
    return format_amount(math.ceil(bound / unit - 1e-9) * unit, noun)


def format_share_bound(bound: float) -> str:
    """A bound on a difference in shares, as games in 100."""
    return f"under {format_upper_bound(100 * bound, 'game')} in 100"


def format_percent(share: float, places: int = 0) -> str:
    """What sometimes happens never shows as 0%, nor what sometimes fails as 100%."""
    if 1e-9 < (nearest := min(share, 1 - share)) < 0.01:
        places = max(places, decimal_places(100 * nearest, 1))
    return f"{abs(share):.{places if nearest > 1e-9 else 0}%}"


def format_pair(before: float, after: float) -> tuple[str, str]:
    """Two numbers with enough places to show how they differ."""
    places = max(decimal_places(after - before, 1), decimal_places(max(abs(before), abs(after))))
    return f"{before:z,.{places}f}", f"{after:z,.{places}f}"


def format_share_pair(before: float, after: float) -> tuple[str, str]:
    places = decimal_places(100 * (after - before) / 3, 1)
    return format_percent(before, places), format_percent(after, places)


def format_rate(rate: float) -> str:
    """`3.2 times a game`, `once in 40 games`, `never`."""
    if rate < 1e-12:
        return "never"
    if rate < 0.5:
        return f"once in {format_number(1 / rate)} games"
    return "once a game" if format_number(rate) == "1" else f"{format_number(rate)} times a game"
