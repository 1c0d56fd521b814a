"""Turns what a seat saw into beats: the single things that a table acts out, one after another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..narration.clauses import clause
from ..narration.deeds import Deed, Seen
from ..runtime.labels import capitalised, spoken
from ..runtime.view import Sight
from .component_styles import Badge, Chip, Props
from .scene import side_of


@dataclass(frozen=True)
class Beat:
    """`text` says what happens. The rest, by kind:

    roll, dial: `dial` comes to `side` (a wheel just goes on by one).
    move: `chip` goes from `origin` to `space`; None is off the board.
    show: `face` is seen for a moment, on `space` if it lies on one.   count: the counter on `space` becomes `value`.
    """

    kind: Literal["turn", "roll", "dial", "move", "show", "count", "note"]
    text: str
    dial: str | None = None
    side: int | None = None
    chip: Chip | None = None
    origin: int | None = None
    space: int | None = None
    face: Badge | None = None
    value: str | None = None


def beats_of(props: Props, sights: Iterable[Sight]) -> Iterator[Beat]:
    words, heading = props.game.words, ""
    for number, told in sights:
        actor, *details = (each or 0 for each in told)
        seen = Seen(words.program.events[number], actor, tuple(details))
        if seen.event.kind == "rule":
            heading = f"{capitalised(spoken(seen.event.name))}: "
        elif seen.event.kind == "turn":
            heading = ""
            yield Beat("turn", f"{words.player(actor)}'s turn")
        elif _is_worth_a_beat(seen):
            who, text = clause(words, Deed([seen]))
            if text:
                sentence = f"{heading}{'' if who is None else words.player(who) + ' '}{text}"
                yield _acted(props, seen, Beat("note", sentence))


def _is_worth_a_beat(seen: Seen) -> bool:
    event = seen.event
    if event.kind in ("choose", "pick"):
        # What is chosen among things on the table shows in what is done with it.
        return bool(event.name) or any(type.sort in ("number", "word", "truth") for type in event.types[1:])
    return event.kind not in ("line", "why") and not (event.kind == "flip" and not seen.details[1])


def _acted(props: Props, seen: Seen, note: Beat) -> Beat:
    event, _, details = seen
    match event.kind:
        case "roll":
            return replace(note, kind="roll", dial=event.name, side=side_of(props, event.name, details))
        case "dial":
            return replace(note, kind="dial", dial=event.name)
        case "land" | "place":
            chip, origin = props.piece(event.types[1].of, details[0])
            return replace(note, kind="move", chip=chip, origin=origin, space=props.space(details[1]))
        case "give":
            return replace(note, kind="count")
        case "show" | "flip":
            card = props.game.layout.card(event.types[1].of, details[0])
            if (face := props.face_of(event.types[1].of, card)) is not None:
                return replace(note, kind="show", face=props.face(face), space=props.space(card.place))
        case "count" if event.types[1].sort == "space" and len(details) == 3:
            return replace(
                note, kind="count", space=details[0], value=props.game.words.value(event.types[-1], details[2])
            )
        case "count" | "pass":
            return replace(note, kind="count")
    return note
