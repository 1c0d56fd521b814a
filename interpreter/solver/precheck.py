"""A few random games, which can show that best play is not defined for a game too large to go through."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..runtime.game import Game
from ..runtime.random_streams import Streams
from ..runtime.state import State
from ..runtime.view import View
from .hidden_information import secrecy
from .objectives import aim_of

GAMES, STATES, VIEWS = 30, 10_000, 100


def refuse_rivals(game: Game) -> None:
    """Raise if these games alone show three sides."""
    states = list(_states(game)) if game.players > 2 else []
    ends = [state.payoffs for state in states if state.is_over and not state.unfinished]
    deciders = {state.seat - 1 for state in states if state.seat and len(state.actions()) > 1}
    aim_of(game, np.array(ends, np.int64).reshape(-1, game.players), deciders)


def refuse_hidden(game: Game) -> None:
    """Raise if a seat chooses with something hidden from it. A last resort, as it might have worked that out."""
    choosing = (state for state in _states(game) if state.seat and len(state.actions()) > 1)
    for state in islice(choosing, VIEWS):
        if state.stop and _has_blanks(state.view(state.seat)):
            raise secrecy(game, state.stop.at)


def _has_blanks(view: View) -> bool:
    """What lies in one unordered pile is no secret, if every other card can be seen."""
    loose = {pile.name for pile in view.game.rules.piles if not pile.ordered}
    hidden = {(card.kind, card.pile, card.owner) for card in view.cards if card.face is None}
    placed = len(hidden) > len({kind for kind, _, _ in hidden}) or any(pile not in loose for _, pile, _ in hidden)
    return placed or any(counter.value is None for counter in view.counters)


def _states(game: Game) -> Iterator[State]:
    def endlessly() -> Iterator[State]:
        for number in range(1, GAMES + 1):
            state, streams = game.start(), Streams(0, number)
            while not state.is_over:
                yield state
                state = state.stepped(state.drawn(streams), None)
            yield state

    return islice(endlessly(), STATES)
