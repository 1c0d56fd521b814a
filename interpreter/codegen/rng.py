"""The random streams of `runtime.random_streams` in machine code. The two must agree draw for draw."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..core.program import Program
from ..runtime.random_streams import (
    GAME_STRIDE,
    SPLITMIX_MULTIPLIERS,
    WYRAND_INCREMENT,
    WYRAND_XOR,
    seat_source,
    source_key,
)
from .builder import FunctionBuilder
from .values import Operand, Value


def source_keys(program: Program, seed: int) -> NDArray[np.uint64]:
    """What `GameRNG.start` needs of a seed: a key for each seat, then for each source of chance."""
    names = [*map(seat_source, range(program.players)), *program.sources]
    return np.array([source_key(seed, name) for name in names], np.uint64)


class GameRNG:
    """The random streams of one game: one for each seat, and one for each source of chance."""

    def __init__(self, builder: FunctionBuilder, program: Program) -> None:
        self._builder, self._players = builder, program.players
        self._seats = builder.alloc(8 * program.players)
        self._sources = [builder.alloc(8) for _ in program.sources]

    def start(self, keys: Value, game: Value) -> None:
        """Seed the streams for a game's number, given the address of `source_keys`."""
        builder = self._builder
        addresses = [builder.address(self._seats, seat) for seat in range(self._players)] + self._sources
        for number, address in enumerate(addresses):
            builder.store(address, 0, first_state(builder.load(keys, number), game))

    def for_seat(self, seat: Value, bound: Operand) -> Value:
        """The next draw of a seat's bot, from 0 to `bound` - 1."""
        return draw_below(self._builder, self._builder.address(self._seats, seat), bound)

    def for_source(self, source: int, bound: Operand) -> Value:
        """The next draw of one of `Program.sources`."""
        return draw_below(self._builder, self._sources[source], bound)


def first_state(key: Value, game: Value) -> Value:
    """The state that a stream starts a game with, given its entry in `source_keys` and the game's number."""
    state = key + game * GAME_STRIDE
    state = (state ^ state >> 30) * SPLITMIX_MULTIPLIERS[0]
    state = (state ^ state >> 27) * SPLITMIX_MULTIPLIERS[1]
    return state ^ state >> 31


def draw_below(builder: FunctionBuilder, stream: Value, bound: Operand) -> Value:
    """The next draw, from 0 to `bound` - 1, of the stream whose 64-bit state is at an address."""
    state = builder.load(stream) + WYRAND_INCREMENT
    builder.store(stream, 0, state)
    product = state.cast(128) * (state ^ WYRAND_XOR).cast(128)
    drawn = (product >> 64).cast(64) ^ product.cast(64)
    return (drawn.cast(128) * builder.value(bound).cast(128) >> 64).cast(64)
