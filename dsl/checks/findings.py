"""The record that each check returns."""

from collections.abc import Sequence
from typing import NamedTuple

from ..diagnostics import Fix, Span
from ..wording import format_list


class Finding(NamedTuple):
    """A warning, before those for different numbers of players are merged.

    One that `is_dead_code` says that something has no effect. It is reported only if that is so at every number of
    players: a two-player game may well leave half of the board alone.
    """

    at: Span
    message: str
    hint: str
    is_dead_code: bool = False
    fixes: tuple[Fix, ...] = ()


def player_count_suffix(counts: Sequence[int]) -> str:
    """What to add to a message that holds only for some numbers of players."""
    return f" (with {format_list([str(count) for count in counts], most=16)} player{'s' * (list(counts) != [1])})"
