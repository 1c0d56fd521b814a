"""Tells a turn without saying which card lay where, so that the story does not do a memory game's remembering."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from ..english import join_with_and, quantify
from ..narration.spoken_labels import spoken
from ..narration.story import NarratedTurn, narrate_events
from ..runtime import events as ev
from ..runtime.labels import Labels


def narrate_redacted(labels: Labels, turn: Sequence[ev.Event]) -> list[NarratedTurn]:
    """Like `narrate_events`, for the events of one turn or of setup."""
    cards = {card for event in turn if event.site.told != "quietly" for card in _faces_on_the_board(labels, event)}
    if not cards:
        return narrate_events(labels, turn)
    what = join_with_and(
        quantify(count, spoken(labels).name(kind)) for kind, count in Counter(kind for kind, _ in sorted(cards)).items()
    )
    if not isinstance(turn[0], ev.TurnStarted):
        return [NarratedTurn(0, None, f"Seen for a moment: {what}.")]
    kept, seat = [event for event in turn if not _could_betray_a_face(event)], turn[0].actor
    is_told = any(event.site.told == "fully" for event in kept[1:])
    rest = [each.text for each in narrate_events(labels, kept)] if is_told else []
    return [NarratedTurn(1, seat + 1, " ".join([f"{labels.player(seat)} uncovers {what}.", *rest]))]


def _could_betray_a_face(event: ev.Event) -> bool:
    """Where a piece stopped, or which rule fired, would give a face away as surely as its name."""
    match event:
        case (
            ev.TurnStarted() | ev.TurnMissed() | ev.Rolled() | ev.Dialled() | ev.CounterChanged() | ev.NextPlayerSet()
            | ev.MissedTurnOwed() | ev.PlayerEliminated() | ev.OrderReversed() | ev.Scored() | ev.Shuffled()
        ):  # fmt: skip
            return False
        case (
            ev.Chose() | ev.PickedAtRandom() | ev.PieceLanded() | ev.PiecePlaced() | ev.PieceGiven() | ev.PieceRenamed()
            | ev.Swapped() | ev.CardMoved() | ev.CardShown() | ev.CardShuffledIntoSight() | ev.CardFlipped() | ev.Said()
            | ev.RuleFired() | ev.ChoiceSkipped() | ev.StatementStarted() | ev.SkipExplained()
        ):  # fmt: skip
            return True
        case _:
            assert_never(event)


def _faces_on_the_board(labels: Labels, event: ev.Event) -> Iterator[tuple[str, int]]:
    """The kind and the space of each card whose face an event gives."""
    for kind, code in _cards_in(event):
        card = labels.layout.decode_card(kind, code)
        if card.face is not None and card.place < labels.layout.spare:
            yield kind, card.place


def _cards_in(event: ev.Event) -> list[tuple[str, int]]:
    """The kind and the code of each card that an event names. Of a card that moves, its new place counts."""
    match event:
        case ev.CardShown() | ev.CardFlipped() | ev.CardShuffledIntoSight():
            return [(event.kind, event.card)]
        case ev.CardMoved():
            return [(event.kind, event.card_after)]
        case ev.Chose() | ev.PickedAtRandom():
            return _cards_among(event.operands)
        case ev.Swapped():
            return _cards_among((event.one, event.other))
        case ev.Said():
            return _cards_among(event.values)
        case (
            ev.TurnStarted() | ev.TurnMissed() | ev.Rolled() | ev.Dialled() | ev.PieceLanded() | ev.PiecePlaced()
            | ev.PieceGiven() | ev.PieceRenamed() | ev.Shuffled() | ev.CounterChanged() | ev.NextPlayerSet()
            | ev.MissedTurnOwed() | ev.PlayerEliminated() | ev.OrderReversed() | ev.Scored() | ev.RuleFired()
            | ev.ChoiceSkipped() | ev.StatementStarted() | ev.SkipExplained()
        ):  # fmt: skip
            return []
        case _:
            assert_never(event)


def _cards_among(values: Iterable[ev.TypedValue]) -> list[tuple[str, int]]:
    return [(value.type.of, value.code) for value in values if value.type.sort == "card"]
