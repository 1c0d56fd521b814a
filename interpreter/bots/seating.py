"""Puts bots in seats, and has them play a game."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...dsl.diagnostics import whole
from ..core.streams import Streams
from ..game import Game
from ..state import State

Player = Callable[[State, Streams], int]


def default_bot(game: Game) -> str:
    """The bot that makes a game worth watching."""
    return game.strategies[0] if game.strategies else "random"


def seat_bots(game: Game, bots: Sequence[str]) -> list[Player]:
    """A player for each seat, from one name for all or a name for each."""
    if len(bots) not in (1, game.players):
        message = f"{len(bots)} bots were named for {game.players} players"
        raise game.error(whole(game.source.file), message, "name one for all seats, or one for each")
    return [_player(game, bots[seat % len(bots)]) for seat in range(game.players)]


def _player(game: Game, name: str) -> Player:
    names = [each.casefold() for each in game.strategies]
    if name.casefold() in names:
        return partial(State.drawn, strategy=names.index(name.casefold()))
    if name == "random":
        return State.drawn
    hint = f"choose from {', '.join(['random', *game.strategies])}"
    raise game.error(whole(game.source.file), f"no bot is called `{name}`", hint)


def play_states(game: Game, players: Sequence[Player], streams: Streams) -> Iterator[State]:
    """Every state of one whole game."""
    state = game.start()
    yield state
    while not state.is_over:
        seat = state.seat
        state = state.after(state.drawn(streams) if seat is None else players[seat - 1](state, streams))
        yield state
