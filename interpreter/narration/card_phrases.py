"""Phrases for cards: which they are, where they lie and how they move."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..english import join_with_and, quantify
from ..runtime import events as ev
from ..runtime.labels import Labels
from .grouping import MAX_LISTED, CardHandling
from .spoken_labels import spoken

CardEvent = CardHandling | ev.CardShuffledIntoSight


def name_cards(labels: Labels, events: Iterable[CardEvent]) -> str:
    """The cards of some events, by their faces as far as those were seen."""
    by_kind: dict[str, list[int | None]] = defaultdict(list)
    for event in events:
        by_kind[event.kind].append(labels.layout.decode_card(event.kind, event.card).face)
    return join_with_and(labels.cards(kind, faces) for kind, faces in by_kind.items())


def name_location(labels: Labels, place: int, speaker: int | None) -> str:
    """`on row 1 column 2`, `in their hand`."""
    return f"{'on' if place < labels.layout.spare else 'in'} {labels.place(place, speaker)}"


def locate_cards(labels: Labels, events: Sequence[CardEvent], speaker: int | None, here: int | None = None) -> str:
    """The cards of some events, and where they lie. `here` is the space last moved to."""
    places = _by_place(labels, ((event, event.card) for event in events))
    if len(places) > MAX_LISTED and max(places) < labels.layout.spare:
        return f"{name_cards(labels, events)} on the board"
    return join_with_and(
        f"{name_cards(labels, some)} {'there' if place == here else name_location(labels, place, speaker)}"
        for place, some in places.items()
    )


def describe_card_moves(labels: Labels, moves: Sequence[ev.CardMoved], back_reference: str) -> str:
    """A verb phrase for cards that go from place to place."""
    layout, kind, actor = labels.layout, moves[0].kind, moves[0].actor
    origins = _by_place(labels, ((move, move.card) for move in moves))
    targets = _by_place(labels, ((move, move.card_after) for move in moves))

    def name_or_count(some: Sequence[CardEvent]) -> str:
        return (
            name_cards(labels, some) if len(some) <= 2 * MAX_LISTED else quantify(len(some), spoken(labels).name(kind))
        )

    def is_own(place: int) -> bool:
        return (at := layout.pile_at(place)) is not None and at.owner == actor

    if len(targets) > MAX_LISTED and max(targets) < layout.spare:
        return f"lays {quantify(len(moves), spoken(labels).name(kind))} on the board"
    if len(targets) > 1:
        dealt = (f"{name_or_count(targets[place])} to {labels.place(place, actor)}" for place in sorted(targets))
        return "deals " + "; ".join(dealt)
    (target,), origin, cards = targets, min(origins), back_reference or name_or_count(moves)
    if target in (layout.gone, layout.spare):
        return f"takes {cards} out of play" if target == layout.gone else f"sets {cards} aside"
    if len(origins) > 1 or origin == layout.spare or is_own(origin) or back_reference:
        return f"puts {cards} {name_location(labels, target, actor)}"
    if is_own(target) and sum(at.owner == actor and at.pile.cards == kind for at in layout.piles) == 1:
        return f"takes {cards} from {labels.place(origin, actor)}"
    source, hand = layout.pile_at(origin), layout.pile_at(target)
    if source and hand and source.owner is None and source.pile.ordered and hand.pile.seen_by == "owner":
        if is_own(target):
            return f"draws {cards} from {labels.place(origin, actor)}"
        return f"deals {cards} to {labels.place(target, actor)}"
    return f"moves {cards} from {labels.place(origin, actor)} to {labels.place(target, actor)}"


def _by_place(labels: Labels, cards: Iterable[tuple[CardEvent, int]]) -> dict[int, list[CardEvent]]:
    """Events, by the place in the card code that comes with each."""
    places: dict[int, list[CardEvent]] = defaultdict(list)
    for event, card in cards:
        places[labels.layout.decode_card(event.kind, card).place].append(event)
    return places
