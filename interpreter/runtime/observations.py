"""Filters the machine's log of events down to what one seat observed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .machine import Happening

ALL_SEEING = -1  # In place of a seat: a spectator from whom nothing is hidden.


class Sight(NamedTuple):
    """An event as one seat saw it: the index of its site, and its details. `decode_event` gives them meaning."""

    event: int
    details: tuple[int | None, ...]


def sees(seats: int, seat: int | None, players: int) -> bool:
    """Whether a seat, counted from 1, is in a bit set of seats; for no seat, whether all are."""
    if seat is None:
        return ~seats & (1 << players) - 1 == 0
    return seat == ALL_SEEING or bool(seats >> seat - 1 & 1)


def sights(happenings: Iterable[Happening], seat: int | None, players: int) -> Iterator[Sight]:
    """What a seat saw of some events."""
    for event, audience, details in happenings:
        if sees(audience, seat, players):
            yield Sight(event, tuple(value if sees(seats, seat, players) else blind for value, seats, blind in details))
