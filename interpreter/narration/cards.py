"""Puts into words what is done with cards."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ..runtime.labels import Words, counted, listed, spoken
from .deeds import MANY, Deed, Seen


def named(words: Words, steps: Iterable[Seen]) -> str:
    """The cards of some events, by their faces as far as those were seen."""
    by_kind: dict[str, list[int | None]] = defaultdict(list)
    for step in steps:
        kind = step.event.types[1].of
        by_kind[kind].append(words.layout.card(kind, step.details[0]).face)
    return listed(words.cards(kind, faces) for kind, faces in by_kind.items())


def lying(words: Words, place: int, speaker: int | None) -> str:
    return f"{'on' if place < words.layout.spare else 'in'} {words.place(place, speaker)}"


def placed(words: Words, deed: Deed, speaker: int | None, here: int | None = None) -> str:
    """The cards of a deed, and where they lie. `here` is the space last moved to."""
    if deed.again:
        return deed.again
    places = _by_place(words, deed.steps, 0)
    if len(places) > MANY and max(places) < words.layout.spare:
        return f"{named(words, deed.steps)} on the board"
    return listed(
        f"{named(words, some)} {'there' if place == here else lying(words, place, speaker)}"
        for place, some in places.items()
    )


def passes(words: Words, deed: Deed) -> str:
    """Cards that go from place to place."""
    steps, layout = deed.steps, words.layout
    kind, actor = steps[0].event.types[1].of, steps[0].actor
    targets, origins = _by_place(words, steps, 1), _by_place(words, steps, 0)

    def some(here: list[Seen]) -> str:
        return named(words, here) if len(here) <= 2 * MANY else counted(len(here), spoken(kind))

    def is_own(place: int) -> bool:
        return (at := layout.pile_at(place)) is not None and at.owner == actor

    if len(targets) > MANY and max(targets) < layout.spare:
        return f"lays {counted(len(steps), spoken(kind))} on the board"
    if len(targets) > 1:
        dealt = (f"{some(targets[place])} to {words.place(place, actor)}" for place in sorted(targets))
        return "deals " + "; ".join(dealt)
    (target,), origin, cards = targets, min(origins), deed.again or some(steps)
    if target in (layout.gone, layout.spare):
        return f"takes {cards} out of play" if target == layout.gone else f"sets {cards} aside"
    if len(origins) > 1 or origin == layout.spare or is_own(origin) or deed.again:
        return f"puts {cards} {lying(words, target, actor)}"
    if is_own(target) and sum(at.owner == actor and at.pile.cards == kind for at in layout.piles) == 1:
        return f"takes {cards} from {words.place(origin, actor)}"
    return f"moves {cards} from {words.place(origin, actor)} to {words.place(target, actor)}"


def _by_place(words: Words, steps: list[Seen], detail: int) -> dict[int, list[Seen]]:
    places: dict[int, list[Seen]] = defaultdict(list)
    for step in steps:
        places[words.layout.card(step.event.types[1].of, step.details[detail]).place].append(step)
    return places
