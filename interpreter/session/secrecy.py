"""Judges what a shortcut, an undo or a shared screen could give away."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ..core.program import Stop
from ..runtime.game import Game
from ..runtime.state import State

_OWN_DOING = ("choose", "land", "place", "give", "turn")


def open_stops(game: Game) -> set[int]:
    """The stops whose options anybody could work out from what is public."""
    layout = game.layout
    public = {layout.seat, layout.out, layout.backwards, *layout.wheels}
    public |= {field for store in layout.pieces.values() for field in (store.places, store.counts, store.spaces)}
    public |= {layout.counters[counter.name] for counter in game.rules.counters if counter.seen_by == "all"}
    all_open = not layout.has_secrets

    def is_open(stop: Stop) -> bool:
        known = public.union(stop.seat.reads, *(value.reads for _, value in stop.names))
        tests = (test for group in stop.groups for test in (group.when, *(among for _, among in group.levels)))
        return all(test.reads <= known for test in tests)

    return {number for number, stop in game.machine.stops.items() if all_open or is_open(stop)}


def could_learn(states: Sequence[State], seat: int) -> bool:
    """Whether a seat may have seen luck, or a sign of something hidden, between the first state and the last."""
    if any(state.is_chance for state in states[:-1]):
        return True
    view, whole = states[0].view(seat), states[0].unveiled()
    faces, all_faces = ([card.face for card in each.cards] for each in (view, whole))
    if (faces, view.counters, view.sights) == (all_faces, whole.counters, whole.sights):
        # Nothing was hidden then, but a rival may since have chosen in secret what has now come out.
        return any(each.seen_by != -1 for state in states[1:] for each in state.trail.happenings)
    events = states[0].game.program.events
    return states[-1].is_over or any(
        before.seat != seat or any(events[each.event].kind not in _OWN_DOING for each in after.trail.happenings)
        for before, after in pairwise(states)
    )


def has_secrets(state: State, seat: int) -> bool:
    """Whether a seat knows something that not everybody does."""
    own, public = state.view(seat), state.view()
    return (own.sights, own.cards, own.counters) != (public.sights, public.cards, public.counters)
