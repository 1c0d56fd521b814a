"""Sorts what a seat saw into turns, and folds each turn into the few deeds that are worth telling."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.program import Event
from ..runtime.labels import Words, plural, spoken
from ..runtime.view import Sight

MOVES = ("land", "place")
UNTOLD = ("line", "why", "turn")
WITH_CARDS = ("pass", "show", "flip")
MANY = 3  # More like deeds than this are summed up.


class Seen(NamedTuple):
    """An event with who was acting, and its other details."""

    event: Event
    actor: int
    details: tuple[int, ...]


@dataclass
class Deed:
    """Events of one kind that make one clause. A walk's are its steps, and `passed` the cards shown along the way.

    `again` stands for cards that have just been named, such as `them`.
    """

    steps: list[Seen]
    walk: bool = False
    passed: list[Seen] = field(default_factory=list)
    again: str = ""


def turns(words: Words, sights: Iterable[Sight]) -> Iterator[list[Seen]]:
    """Setup, then each turn."""
    turn: list[Seen] = []
    for number, told in sights:
        actor, *details = (each or 0 for each in told)
        seen = Seen(words.program.events[number], actor, tuple(details))
        if seen.event.kind == "turn":
            yield turn
            turn = []
        turn.append(seen)
    yield turn


def deeds(words: Words, turn: list[Seen]) -> list[Deed]:
    events = [seen for seen in turn if seen.event.kind not in UNTOLD and not _changes_nothing(words, seen)]
    folded: list[Deed] = []
    for index, seen in enumerate(events):
        if _goes_without_saying(seen, events[index + 1 : index + 5]):
            continue
        if seen.event.kind in MOVES and _walks_on(words, folded, seen):
            continue
        if folded and not folded[-1].walk and _alike(words, folded[-1].steps[-1], seen):
            folded[-1].steps.append(seen)
        else:
            folded.append(Deed([seen]))
    _refer_back(words, folded)
    return folded


def _refer_back(words: Words, folded: list[Deed]) -> None:
    """Mark the deeds that are about just the cards that the last one was about, or the last few."""
    latest: list[list[tuple[str, int]]] = []
    for index, deed in enumerate(folded):
        event = deed.steps[0].event
        if event.kind not in WITH_CARDS:
            continue
        kind, count = event.types[1].of, len(deed.steps)
        cards = sorted((kind, step.details[0]) for step in deed.steps)
        if all(words.layout.card(*card).face is not None for card in cards):
            if latest and cards == latest[-1] and folded[index - 1].steps[0].event.kind in WITH_CARDS:
                deed.again = "them" if count > 1 else "it"
            elif count > 1 and cards == sorted(card for each in latest[-count:] for card in each):
                deed.again = f"{'both' if count == 2 else f'all {count}'} {plural(spoken(kind))}"
        latest.append(sorted((kind, step.details[event.kind == "pass"]) for step in deed.steps))


def _changes_nothing(words: Words, seen: Seen) -> bool:
    """Whether a spare card is only made spare."""
    if seen.event.kind != "pass":
        return False
    return {words.layout.card(seen.event.types[1].of, code).place for code in seen.details} == {words.layout.spare}


def _goes_without_saying(seen: Seen, following: list[Seen]) -> bool:
    """Whether a choice is plain from what is done next."""
    if seen.event.kind not in ("choose", "pick"):
        return False
    deed = next((each.event for each in following if each.event.kind not in ("choose", "pick")), None)
    if deed is None:
        return False
    if seen.event.name:
        return deed.kind == "roll" and seen.event.name.casefold() in ("roll", "spin")
    sorts = {type.sort for type in seen.event.types[1:]}
    if deed.kind in (*MOVES, "give"):
        return sorts <= {"piece", "space"}
    if deed.kind in ("show", "flip", "pass"):
        return sorts <= {"card", "space", "pile"}
    return deed.kind == "swap" and sorts <= {"card", "piece", "player"}


def _walks_on(words: Words, folded: list[Deed], step: Seen) -> bool:
    """Add a step to the walk before it, if the same line moved the same piece and only cards were shown between."""
    for index in range(len(folded) - 1, -1, -1):
        last = folded[index].steps[-1]
        if last.event.kind not in ("rule", "show"):
            break
    else:
        return False
    stride = words.layout.stride
    if last.event != step.event or (len(folded[index].steps) > 1 and not folded[index].walk):
        return False
    if divmod(step.details[0], stride) != (last.details[0] // stride, last.details[1]):
        return False
    if step.details[0] % stride >= words.layout.spare:
        return False
    walk = folded[index]
    walk.walk = True
    walk.steps.append(step)
    walk.passed += [each for deed in folded[index + 1 :] for each in deed.steps if each.event.kind == "show"]
    del folded[index + 1 :]
    return True


def _alike(words: Words, one: Seen, other: Seen) -> bool:
    a, b = one.event, other.event
    if one.actor != other.actor or (a.kind, a.name, a.types) != (b.kind, b.name, b.types):
        return False
    if a.kind in ("show", "flip"):
        return one.details[1] == other.details[1]
    if a.kind in MOVES:  # Setting pieces out is not the same as moving them on.
        return len({each.details[0] % words.layout.stride == words.layout.spare for each in (one, other)}) == 1
    return (a.kind == "pass" and a.at == b.at) or a.kind in ("roll", "give", "count", "score", "see")
