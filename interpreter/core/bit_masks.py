"""Smart constructors for bit masks held in numbers, such as the seats that have seen a card."""

from __future__ import annotations

from .algebra import ONE, is_zero, op
from .expressions import Expr


def flags_or(a: Expr, b: Expr) -> Expr:
    if is_zero(a) or is_zero(b):
        return b if is_zero(a) else a
    return op("or", a, b, high=(1 << max(a.high, b.high).bit_length()) - 1)


def flags_and(a: Expr, b: Expr) -> Expr:
    return op("and", a, b, high=min(a.high, b.high))


def flags_minus(a: Expr, b: Expr) -> Expr:
    return op("minus", a, b, high=a.high)


def shift_left(a: Expr, by: Expr) -> Expr:
    return op("shl", a, by, low=a.low << by.low, high=a.high << by.high)


def shift_right(a: Expr, by: Expr) -> Expr:
    return a if is_zero(by) else op("shr", a, by, low=a.low >> by.high, high=a.high >> by.low)


def has_flag(flags: Expr, place: Expr) -> Expr:
    """Whether one bit of a number is set."""
    return flags_and(shift_right(flags, place), ONE)
