"""Tells what a seat saw as sentences, a paragraph for each turn, and says how a game ended."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple, assert_never

from rulesrun.dsl import ir

from ..core.program import ASIDES, CHAIN_LIMIT, STEP_LIMIT, Stall
from ..english import capitalise, join_with_and
from ..runtime import events as ev
from ..runtime.labels import Labels
from ..runtime.observations import Observation
from ..runtime.state import State
from .clauses import describe_group, is_deed
from .ending import describe_final_score, describe_reason
from .grouping import PieceMove, group_events, split_turns

_NO_ACTOR = -1
_SETUP_VERBS = re.compile(r"(^|, | and )(put|move|take|give|swap|deal|lay|shuffle|show|turn|set|raise|lower|dial)s\b")


class NarratedTurn(NamedTuple):
    """One turn in words. Setup is turn 0, and has no seat."""

    number: int
    seat: int | None
    text: str

    def __str__(self) -> str:
        return f"{self.number}. {self.text}" if self.number else f"Setup: {self.text}"


def narrate(labels: Labels, observations: Iterable[Observation], is_over: bool = False) -> list[NarratedTurn]:
    """What a seat saw, turn by turn. A setup in which nothing happens is left out."""
    return narrate_events(labels, ev.decode_events(labels.program, observations), is_over)


def narrate_events(labels: Labels, events: Iterable[ev.Event], is_over: bool = False) -> list[NarratedTurn]:
    """Like `narrate`, for events that are decoded already."""
    setup, *played = split_turns(events)
    turns = [NarratedTurn(0, None, text)] if (text := _narrate_setup(labels, setup)) else []
    for number, turn in enumerate(played, 1):
        is_in_progress = number == len(played) and not is_over
        turns.append(NarratedTurn(number, turn[0].actor + 1, _narrate_turn(labels, turn, is_in_progress)))
    return turns


def _narrate_setup(labels: Labels, events: list[ev.Event]) -> str:
    """Nobody in particular sets up, so what is done to the components is told in the imperative.

    What directly follows a player's choice is that player's doing, and is told in the same sentence.
    """
    told = [event for event in events if event.site.told == "fully"]
    events = []
    for before, event in zip([None, *told], told, strict=False):
        is_repeat = bool(before and before.site == event.site and events[-1].actor == event.actor)
        is_nobodys = _arranges_components(event) and not (_follows_choice(before, event) or is_repeat)
        events.append(event._replace(actor=_NO_ACTOR) if is_nobodys else event)
    sentences: list[str] = []
    previous = None
    for group in group_events(labels, events):
        subject, text = describe_group(labels, group)
        if subject == _NO_ACTOR:
            sentences.append(capitalise(_SETUP_VERBS.sub(r"\1\2", text)))
        elif text and subject is not None and _follows_choice(previous, group.events[0]):
            sentences[-1] += f" and {text}"
        elif text:
            sentences.append(text if subject is None else f"{labels.player(subject)} {text}")
        previous = group.events[-1]
    return " ".join(map(_end_sentence, sentences))


def _follows_choice(before: ev.Event | None, event: ev.Event) -> bool:
    return isinstance(before, ev.Chose) and before.actor == event.actor and _arranges_components(event)


def _arranges_components(event: ev.Event) -> bool:
    match event:
        case (
            ev.PiecePlaced() | ev.PieceGiven() | ev.PieceRenamed() | ev.Swapped() | ev.CardMoved() | ev.Shuffled()
            | ev.CardShown() | ev.CardFlipped() | ev.CounterChanged() | ev.Dialled()
        ):  # fmt: skip
            return True
        case (
            ev.TurnStarted() | ev.TurnMissed() | ev.Rolled() | ev.Chose() | ev.PickedAtRandom() | ev.PieceLanded()
            | ev.CardShuffledIntoSight() | ev.NextPlayerSet() | ev.MissedTurnOwed() | ev.PlayerEliminated()
            | ev.OrderReversed() | ev.Scored() | ev.Said() | ev.RuleFired() | ev.ChoiceSkipped()
            | ev.StatementStarted() | ev.SkipExplained()
        ):  # fmt: skip
            return False
        case _:
            assert_never(event)


def _narrate_turn(labels: Labels, events: list[ev.Event], is_in_progress: bool) -> str:
    """Clauses with one subject share a sentence. What a rule did stands apart under its name, but for a deed."""
    sentences: list[tuple[str, int | None, list[str]]] = []
    firing, is_headed, here = None, False, None
    for group in group_events(labels, events):
        last = group.events[-1]
        if isinstance(last, ev.RuleFired):
            continue
        subject, text = describe_group(labels, group, here)
        here = last.to if isinstance(last, PieceMove) else here
        if not text:
            continue
        heading = group.firing.heading if group.firing and group.firing != firing and not is_deed(last) else ""
        ends_rule = is_headed and group.firing != firing
        if heading or ends_rule or subject is None or not sentences or sentences[-1][1] != subject:
            sentences.append((heading, subject, []))
        sentences[-1][2].append(text)
        firing, is_headed = group.firing, bool(heading) or (is_headed and not ends_rule)
    if not sentences:
        seat = events[0].actor
        if is_in_progress:
            return f"It is {labels.possessive(seat)} turn."
        return f"{labels.player(seat)} {_describe_idleness(labels.rules, events)}."
    return " ".join(
        _end_sentence(f"{heading}{'' if subject is None else labels.player(subject) + ' '}{_join_clauses(clauses)}")
        for heading, subject, clauses in sentences
    )


def _describe_idleness(rules: ir.Rules, events: list[ev.Event]) -> str:
    """A turn that opens with a choice, and holds no event, found nothing to choose."""
    choice = next(iter(rules.turn), None)
    happened = [each for each in events if not (isinstance(each, ev.Said) and each.site.name in ASIDES)]
    if len(happened) > 1 or not isinstance(choice, ir.Choose) or choice.is_menu or choice.at_random:
        return "does nothing"
    is_move = all(each.local.type.sort in ("piece", "space") for each in choice.offers[0].operands)
    return "cannot move" if is_move else "has nothing to choose"


def _join_clauses(clauses: list[str]) -> str:
    crowded = len(clauses) > 1 and any(" and " in each or "," in each for each in clauses)
    return f"{', '.join(clauses[:-1])}, then {clauses[-1]}" if crowded else join_with_and(clauses)


def _end_sentence(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def why_unfinished(stall: Stall, turn_limit: int) -> str:
    """The limit that a game ran into, and where."""
    limit = {
        "turns": f"it reached the limit of {turn_limit:,} turns",
        "steps": f"one turn repeated more than {STEP_LIMIT:,} times",
        "chain": f"rules set each other off more than {CHAIN_LIMIT} deep",
    }[stall.limit]
    return f"{limit}, at {stall.at.file}:{stall.at.line}"


def describe_ending(state: State) -> str:
    """How a game that is over came out."""
    game, labels = state.game, state.game.labels
    after = f"after {state.turns:,} turn{'' if state.turns == 1 else 's'}"
    if state.unfinished:
        return f"The game is unfinished {after}: {why_unfinished(state.unfinished, game.rules.turn_limit)}."
    names = [labels.player(seat - 1) + (f" (seat {seat})" if game.rules.colours else "") for seat in state.winners]
    if state.is_drawn:
        result = "The game is drawn"
    else:
        result = f"{join_with_and(names or ['Nobody'])} {'win' if len(names) > 1 else 'wins'}"
    payoffs = ", ".join(f"{payoff} for {labels.player(seat)}" for seat, payoff in enumerate(state.payoffs))
    reason = f", {why}" if (why := describe_reason(state)) else ""
    sentences = [_end_sentence(f"{result} {after}{reason}"), describe_final_score(state)]
    return " ".join(filter(None, [*sentences, f"Payoffs: {payoffs}." if game.program.payoffs else ""]))
