"""Reads the events that no seat observes: the question of a decision, and what goes with an ending."""

from __future__ import annotations

from ..core.program import SayRole
from ..runtime.events import Said, decode_event
from ..runtime.observations import sees
from ..runtime.state import State


def latest_aside(state: State, role: SayRole, seat: int | None = None) -> Said | None:
    """The last of its role on the way to a state from the one before. It names cards as the seat knows them."""
    game = state.game
    for index, _, details in reversed(state.last_transition.log):
        site = game.program.events[index]
        if site.kind == "say" and site.name == role:
            seen = [value if sees(seats, seat, game.players) else blind for value, seats, blind in details]
            said = decode_event(site, seen)
            assert isinstance(said, Said)
            return said
    return None
