"""Filters the machine's log of events down to what one seat observed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .machine import LoggedEvent

OMNISCIENT = -1  # In place of a seat: a spectator from whom nothing is hidden.


class Observation(NamedTuple):
    """An event as one seat saw it: the index of its site, and its details. `decode_event` gives them meaning."""

    event: int
    details: tuple[int | None, ...]


def sees(seats: int, seat: int | None, players: int) -> bool:
    """Whether a seat, counted from 1, is in a bit set of seats; for no seat, whether all are."""
    if seat is None:
        return ~seats & (1 << players) - 1 == 0
    return seat == OMNISCIENT or bool(seats >> seat - 1 & 1)


def observe_log(happenings: Iterable[LoggedEvent], seat: int | None, players: int) -> Iterator[Observation]:
    """What a seat saw of some events."""
    for event, audience, details in happenings:
        if sees(audience, seat, players):
            yield Observation(
                event, tuple(value if sees(seats, seat, players) else blind for value, seats, blind in details)
            )
