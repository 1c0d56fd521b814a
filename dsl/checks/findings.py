"""The record that each check returns."""

from typing import NamedTuple

from ..diagnostics import Span


class Finding(NamedTuple):
    """A warning, before those for different numbers of players are merged.

    One that `is_dead_code` says that something has no effect. It is reported only if that is so at every number of
    players: a two-player game may well leave half of the board alone.
    """

    at: Span
    message: str
    hint: str
    is_dead_code: bool = False
