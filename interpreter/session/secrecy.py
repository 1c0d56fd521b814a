"""Judges what hidden information could leak through skipping a forced move, an undo or a shared screen."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import assert_never

from ..core.program import Stop
from ..runtime import events as ev
from ..runtime.game import Game
from ..runtime.state import State


def public_stops(game: Game) -> set[int]:
    """The stops whose legal actions anybody could work out from what is public."""
    layout = game.layout
    public = {layout.seat, layout.out, layout.backwards, *layout.wheels}
    public |= {field for store in layout.pieces.values() for field in (store.places, store.counts, store.spaces)}
    public |= {layout.counters[counter.name] for counter in game.rules.counters if counter.seen_by == "all"}
    all_public = not layout.has_secrets

    def is_public(stop: Stop) -> bool:
        known = public.union(stop.seat.reads, *(value.reads for _, value in stop.names))
        tests = (test for group in stop.groups for test in (group.when, *(among for _, among in group.levels)))
        return all(test.reads <= known for test in tests)

    return {number for number, stop in game.machine.stops.items() if all_public or is_public(stop)}


def could_learn(states: Sequence[State], seat: int) -> bool:
    """Whether a seat may have seen a chance outcome, or a sign of a secret, between the first state and the last."""
    if any(state.is_chance for state in states[:-1]):
        return True
    view, whole = states[0].view(seat), states[0].omniscient_view()
    faces, all_faces = ([card.face for card in each.cards] for each in (view, whole))
    sites = view.game.program.events
    happened = tuple(each for each in whole.observations if not sites[each.event].is_aside)
    if (faces, view.counters, view.observations) == (all_faces, whole.counters, happened):
        # Nothing was hidden then, but a rival may since have chosen in secret what has now come out.
        since = (each for state in states[1:] for each in state.last_transition.log)
        return any(each.seen_by != -1 and not sites[each.event].is_aside for each in since)
    return states[-1].is_over or any(
        before.seat != seat or any(map(_could_inform, ev.decode_log(after.game.program, after.last_transition.log)))
        for before, after in pairwise(states)
    )


def _could_inform(event: ev.Event) -> bool:
    """Whether an event that follows a seat's own action could tell it more than that the action was carried out."""
    match event:
        case ev.Said() if event.site.is_aside:
            return False
        case ev.Chose() | ev.PieceLanded() | ev.PiecePlaced() | ev.PieceGiven() | ev.PieceRenamed() | ev.TurnStarted():
            return False
        case (
            ev.TurnMissed() | ev.Rolled() | ev.Dialled() | ev.PickedAtRandom() | ev.Swapped() | ev.CardMoved()
            | ev.Shuffled() | ev.CardShown() | ev.CardShuffledIntoSight() | ev.CardFlipped() | ev.CounterChanged()
            | ev.NextPlayerSet() | ev.MissedTurnOwed() | ev.PlayerEliminated() | ev.OrderReversed() | ev.Scored()
            | ev.Said() | ev.RuleFired() | ev.ChoiceSkipped() | ev.StatementStarted() | ev.SkipExplained()
        ):  # fmt: skip
            return True
        case _:
            assert_never(event)


def has_secrets(state: State, seat: int) -> bool:
    """Whether a seat knows something that not everybody does."""
    own, public = state.view(seat), state.view()
    return (own.observations, own.cards, own.counters) != (public.observations, public.cards, public.counters)
