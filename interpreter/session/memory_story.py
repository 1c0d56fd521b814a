"""Tells a turn without saying which card lay where, so that the story does not do a memory game's remembering."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..narration.story import Turn, tell
from ..runtime.labels import Words, counted, listed, spoken
from ..runtime.view import Sight

# Where a piece stopped, or which rule fired, would give a face away as surely as its name.
_HARMLESS = ("turn", "miss", "roll", "dial", "count", "next", "owe", "out", "reverse", "score", "shuffle")


def faded(words: Words, turn: Sequence[Sight]) -> list[Turn]:
    """Like `tell`, for the sights of one turn."""
    events = words.program.events
    cards = {card for sight in turn for card in _faces_on_the_board(words, sight)}
    if not cards:
        return tell(words, turn)
    what = listed(counted(count, spoken(kind)) for kind, count in Counter(kind for kind, _ in sorted(cards)).items())
    if events[turn[0].event].kind != "turn":
        return [Turn(0, None, f"Seen for a moment: {what}.")]
    kept = [sight for sight in turn if events[sight.event].kind in _HARMLESS]
    seat = turn[0].details[0] or 0
    rest = [each.text for each in tell(words, kept)] if len(kept) > 1 else []
    return [Turn(1, seat + 1, " ".join([f"{words.player(seat)} uncovers {what}.", *rest]))]


def _faces_on_the_board(words: Words, sight: Sight) -> Iterator[tuple[str, int]]:
    """The kind and the space of each card whose face an event gives. Of a card that moves, its new place counts."""
    event = words.program.events[sight.event]
    details = list(zip(event.types, sight.details, strict=True))
    for type, code in details[-1:] if event.kind == "pass" else details:
        if type.sort == "card" and code is not None:
            card = words.layout.card(type.of, code)
            if card.face is not None and card.place < words.layout.spare:
                yield type.of, card.place
