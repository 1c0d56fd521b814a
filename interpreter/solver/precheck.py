"""Checks on a few random games, which can show that best play is undefined without enumerating a large game."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams
from ..runtime.state import State
from ..runtime.view import View
from .hidden_information import hidden_information_error
from .objectives import infer_objective

SAMPLE_GAMES, MAX_STATES, MAX_VIEWS = 30, 10_000, 100


def check_at_most_two_sides(game: Game) -> None:
    """Raises `Unsolvable` if the sampled games already show three rival sides."""
    states = list(_sample_states(game)) if game.players > 2 else []
    ends = [state.payoffs for state in states if state.is_over and not state.unfinished]
    deciders = {state.seat - 1 for state in states if state.seat and len(state.actions()) > 1}
    infer_objective(game, np.array(ends, np.int64).reshape(-1, game.players), deciders)


def check_nothing_hidden(game: Game) -> None:
    """Raises `Unsolvable` if a seat chooses while something is hidden from it.

    The seat might be able to deduce what is hidden, so this is used only when the game is too large for the exact test.
    """
    choosing = (state for state in _sample_states(game) if state.seat and len(state.actions()) > 1)
    for state in islice(choosing, MAX_VIEWS):
        if state.stop and _hides_something(state.view(state.seat)):
            raise hidden_information_error(game, state.stop.at)


def _hides_something(view: View) -> bool:
    """The contents of one unordered pile do not count as hidden if every other card of the kind is visible."""
    unordered = {pile.name for pile in view.game.rules.piles if not pile.ordered}
    hidden = {(card.kind, card.pile, card.owner) for card in view.cards if card.face is None}
    placed = len(hidden) > len({kind for kind, _, _ in hidden}) or any(pile not in unordered for _, pile, _ in hidden)
    return placed or any(counter.value is None for counter in view.counters)


def _sample_states(game: Game) -> Iterator[State]:
    def play_games() -> Iterator[State]:
        for number in range(1, SAMPLE_GAMES + 1):
            state, streams = game.start(), RandomStreams(0, number)
            while not state.is_over:
                yield state
                state = state.step(state.sample_action(streams), None)
            yield state

    return islice(play_games(), MAX_STATES)
