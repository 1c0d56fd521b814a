"""x"""

from __future__ import annotations

from itertools import takewhile

from ...runtime.view import Sight, View


def is_own_choice(view: View, sight: Sight) -> bool:
    """Each of a seat's actions shows as one such sight, before all that comes of it."""
    return view.game.program.events[sight.event].kind == "choose" and sight.details[0] == (view.seat or 0) - 1


def actions_this_turn(view: View) -> tuple[int, ...]:
    """The actions that the seat has taken since the turn began."""
    events = view.game.program.events
    sights = takewhile(lambda sight: events[sight.event].kind != "turn", reversed(view.sights))
    return view.taken[len(view.taken) - sum(is_own_choice(view, sight) for sight in sights) :]
