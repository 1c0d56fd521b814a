"""How long each thing done at the table takes, from which a game's length in minutes is estimated."""

from __future__ import annotations

from typing import NamedTuple

from ..core.program import EventKind, Program

MILLISECONDS_A_MINUTE = 60_000

_ACTIVITIES: dict[EventKind, str] = {
    "turn": "turn",
    "choose": "decision",
    **dict.fromkeys(("roll", "dial", "pick"), "throw"),
    **dict.fromkeys(("land", "place", "swap"), "move"),
    **dict.fromkeys(("pass", "flip", "give", "become"), "card"),
}


class Pace(NamedTuple):
    """Seconds for handing on a turn, and for each decision, throw or spin, move of a piece, and card or flip."""

    turn: float = 2
    decision: float = 5
    throw: float = 3
    move: float = 3
    card: float = 1


def minute_range(mean: float) -> tuple[float, float]:
    """From a brisk table to a slow one, given the minutes at the stated pace."""
    return mean * 2 / 3, mean * 3 / 2


def event_milliseconds(program: Program, pace: Pace | None) -> list[int]:
    """How long each of `Program.events` takes. Whole numbers add up alike in any order."""
    seconds = pace._asdict() if pace else {}
    return [round(1000 * seconds.get(_ACTIVITIES.get(event.kind, ""), 0)) for event in program.events]
