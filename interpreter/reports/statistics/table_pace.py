"""Checks the pace of play that the user asks for."""

from __future__ import annotations

from collections.abc import Mapping

from ...runtime.pace import Pace
from ..errors import ReportArgumentError

MAX_SECONDS = 3600


def resolve_pace(asked: Mapping[str, float] | None) -> Pace:
    """The usual pace, with the seconds of some activities replaced."""
    if asked is not None and not isinstance(asked, Mapping):
        raise TypeError(f'`pace` takes names with their seconds, as in {{"decision": 10}}, not {asked!r}')
    for name, seconds in (asked or {}).items():
        if name not in Pace._fields:
            raise ReportArgumentError(f"`pace` can set {', '.join(Pace._fields)}, not {name!r}")
        if not (isinstance(seconds, int | float) and 0 <= seconds <= MAX_SECONDS):
            raise ReportArgumentError(f"`pace` needs from 0 to {MAX_SECONDS:,} seconds for a {name}, not {seconds!r}")
    return Pace(**(asked or {}))
