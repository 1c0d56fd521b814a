"""Joins a turn's deeds into sentences, and says how a game ended."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..core.program import CHAIN_LIMIT, STEP_LIMIT, Stall
from ..view import Sight
from .clauses import clause
from .deeds import Seen, deeds, turns
from .words import Words, capitalised, listed, spoken

if TYPE_CHECKING:
    from ..state import State


class Turn(NamedTuple):
    """One turn in words. Setup is turn 0, and has no seat."""

    number: int
    seat: int | None
    text: str

    def __str__(self) -> str:
        return f"{self.number}. {self.text}" if self.number else f"Setup: {self.text}"


def tell(words: Words, sights: Iterable[Sight]) -> list[Turn]:
    """What a seat saw, turn by turn. A setup in which nothing happens is left out."""
    setup, *played = turns(words, sights)
    told = [Turn(0, None, text)] if (text := _setup(words, setup)) else []
    for number, turn in enumerate(played, 1):
        seat = turn[0].actor
        told.append(Turn(number, seat + 1, _sentences(words, turn) or f"{words.player(seat)}'s turn."))
    return told


def _setup(words: Words, events: list[Seen]) -> str:
    """Nobody in particular sets up, so it is told as instructions."""
    plain = {"puts": "put", "moves": "move", "takes": "take", "deals": "deal", "shuffles": "shuffle", "lays": "lay"}
    plain |= {"shows": "show", "turns": "turn", "sets": "set", "leaves": "leave", "gives": "give"}
    # With no seat acting, every piece is named with its owner.
    unowned = [seen._replace(actor=-1) if seen.event.kind in ("place", "give") else seen for seen in events]
    sentences = []
    for deed in deeds(words, unowned):
        who, text = clause(words, deed)
        verb, _, rest = text.partition(" ")
        if text:
            subject = "" if who is None else f"{words.player(who)} "
            sentences.append(_stopped(capitalised(f"{plain[verb]} {rest}" if verb in plain else subject + text)))
    return " ".join(sentences)


def _sentences(words: Words, events: list[Seen]) -> str:
    sentences: list[tuple[str, int | None, list[str]]] = []
    heading = ""
    for deed in deeds(words, events):
        if deed.steps[0].event.kind == "rule":
            heading = f"{capitalised(spoken(deed.steps[0].event.name))}: "
            continue
        who, text = clause(words, deed)
        if not text:
            continue
        if heading or who is None or not sentences or sentences[-1][1] != who:
            sentences.append((heading, who, []))
        sentences[-1][2].append(text)
        heading = ""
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
    payoffs = ", ".join(f"{words.player(seat)} {payoff}" for seat, payoff in enumerate(state.payoffs))
    return f"{result} {after}." + (f" Payoffs: {payoffs}." if game.program.payoffs else "")
