"""What a thinking bot reads off its view at a decision, and the luck that it has for it."""

from __future__ import annotations

from itertools import takewhile

import numpy as np

from ..runtime.random_streams import Streams, seat_source
from ..runtime.view import Sight, View
from .belief.particles import Luck


def luck_of(view: View, streams: Streams) -> Luck:
    """All the luck of one decision, from one draw of the seat's stream."""
    return np.random.default_rng(streams.below(seat_source((view.seat or 0) - 1), 1 << 63))


def at_random(view: View, luck: Luck) -> int:
    return view.actions[int(luck.random() * len(view.actions))]


def is_own_choice(view: View, sight: Sight) -> bool:
    """Each of a seat's actions shows as one such sight, before all that comes of it."""
    return view.game.program.events[sight.event].kind == "choose" and sight.details[0] == (view.seat or 0) - 1


def this_turn(view: View) -> tuple[int, ...]:
    """The actions that the seat has taken since the turn began."""
    events = view.game.program.events
    sights = takewhile(lambda sight: events[sight.event].kind != "turn", reversed(view.sights))
    return view.taken[len(view.taken) - sum(is_own_choice(view, sight) for sight in sights) :]
