"""Joins a turn's deeds into sentences, and says how a game ended."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..core.program import CHAIN_LIMIT, STEP_LIMIT, Stall
from ..runtime.labels import Words, capitalised, listed, spoken
from ..runtime.view import Sight
from .clauses import clause
from .deeds import MOVES, Seen, deeds, turns

if TYPE_CHECKING:
    from ..runtime.state import State

CHORES = ("place", "give", "swap", "pass", "shuffle", "show", "flip", "count", "dial")
CHORE_VERBS = re.compile(r"(^|, | and )(put|move|take|give|swap|deal|lay|shuffle|show|turn|set|raise|lower|dial)s\b")


class Turn(NamedTuple):
    """One turn in words. Setup is turn 0, and has no seat."""

    number: int
    seat: int | None
    text: str

    def __str__(self) -> str:
        return f"{self.number}. {self.text}" if self.number else f"Setup: {self.text}"


def tell(words: Words, sights: Iterable[Sight], is_over: bool = False) -> list[Turn]:
    """What a seat saw, turn by turn. A setup in which nothing happens is left out."""
    setup, *played = turns(words, sights)
    told = [Turn(0, None, text)] if (text := _setup(words, setup)) else []
    for number, turn in enumerate(played, 1):
        told.append(Turn(number, turn[0].actor + 1, _sentences(words, turn, number == len(played) and not is_over)))
    return told


def _setup(words: Words, events: list[Seen]) -> str:
    """Nobody in particular sets up, so what is done to the components is told as instructions."""
    sentences = []
    for deed in deeds(words, [seen._replace(actor=-1) if seen.event.kind in CHORES else seen for seen in events]):
        who, text = clause(words, deed)
        if who == -1:
            sentences.append(capitalised(CHORE_VERBS.sub(r"\1\2", text)))
        elif text:
            sentences.append(text if who is None else f"{words.player(who)} {text}")
    return " ".join(map(_stopped, sentences))


def _sentences(words: Words, events: list[Seen], goes_on: bool) -> str:
    sentences: list[tuple[str, int | None, list[str]]] = []
    heading, here = "", None
    for deed in deeds(words, events):
        last = deed.steps[-1]
        if last.event.kind == "rule":
            heading = f"{capitalised(spoken(last.event.name))}: "
            continue
        who, text = clause(words, deed, here)
        here = last.details[1] if last.event.kind in MOVES else here
        if not text:
            continue
        if heading or who is None or not sentences or sentences[-1][1] != who:
            sentences.append((heading, who, []))
        sentences[-1][2].append(text)
        heading = ""
    if not sentences:
        seat = events[0].actor
        return f"It is {words.whose(seat)} turn." if goes_on else f"{heading}{words.player(seat)} does nothing."
    return " ".join(
        _stopped(f"{heading}{'' if who is None else words.player(who) + ' '}{_joined(clauses)}")
        for heading, who, clauses in sentences
    )


def _joined(clauses: list[str]) -> str:
    crowded = len(clauses) > 1 and any(" and " in each or "," in each for each in clauses)
    return f"{', '.join(clauses[:-1])}, then {clauses[-1]}" if crowded else listed(clauses)


def _stopped(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def why_unfinished(stall: Stall, turn_limit: int) -> str:
    """The limit that a game ran into, and where."""
    limit = {
        "turns": f"it reached the limit of {turn_limit:,} turns",
        "steps": f"one turn repeated more than {STEP_LIMIT:,} times",
        "chain": f"landings set each other off more than {CHAIN_LIMIT} deep",
    }[stall.limit]
    return f"{limit}, at {stall.at.file}:{stall.at.line}"


def ending(state: State) -> str:
    """How a game that is over came out."""
    game, words = state.game, state.game.words
    after = f"after {state.turns:,} turn{'' if state.turns == 1 else 's'}"
    if state.unfinished:
        return f"The game is unfinished {after}: {why_unfinished(state.unfinished, game.rules.turn_limit)}."
    names = [words.player(seat - 1) + (f" (seat {seat})" if game.rules.colours else "") for seat in state.winners]
    if state.is_drawn:
        result = "The game is drawn"
    else:
        result = f"{listed(names or ['Nobody'])} {'win' if len(names) > 1 else 'wins'}"
    payoffs = ", ".join(f"{payoff} for {words.player(seat)}" for seat, payoff in enumerate(state.payoffs))
    return f"{result} {after}." + (f" Payoffs: {payoffs}." if game.program.payoffs else "")
