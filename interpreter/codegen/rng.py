"""The random numbers of `core.streams`, draw for draw."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..core.program import Program
from ..runtime.random_streams import DRAW_STRIDE, DRAW_TWIST, GAME_STRIDE, MIXERS, seat_source, source_key
from .builder import Code
from .values import Operand, Value


def source_keys(program: Program, seed: int) -> NDArray[np.uint64]:
    """What `Luck.start` needs of a seed: a key for each seat, then for each source of chance."""
    names = [*map(seat_source, range(program.players)), *program.sources]
    return np.array([source_key(seed, name) for name in names], np.uint64)


class Luck:
    """The streams of one game."""

    def __init__(self, code: Code, program: Program) -> None:
        self._code, self._players = code, program.players
        self._seats = code.room(8 * program.players)
        self._sources = [code.room(8) for _ in program.sources]

    def start(self, keys: Value, game: Value) -> None:
        """Begin the streams of a game, given the address of `source_keys`."""
        code = self._code
        places = [code.address(self._seats, seat) for seat in range(self._players)] + self._sources
        for number, place in enumerate(places):
            point = code.load(keys, number) + game * GAME_STRIDE
            point = (point ^ point >> 30) * MIXERS[0]
            point = (point ^ point >> 27) * MIXERS[1]
            code.store(place, 0, point ^ point >> 31)

    def for_seat(self, seat: Value, bound: Operand) -> Value:
        """The next draw of a seat's bot, from 0 to `bound` - 1."""
        return below(self._code, self._code.address(self._seats, seat), bound)

    def for_source(self, source: int, bound: Operand) -> Value:
        """The next draw of one of `Program.sources`."""
        return below(self._code, self._sources[source], bound)


def below(code: Code, stream: Value, bound: Operand) -> Value:
    """The next draw, from 0 to `bound` - 1, of the stream whose one word lies at an address."""
    point = code.load(stream) + DRAW_STRIDE
    code.store(stream, 0, point)
    product = point.to(128) * (point ^ DRAW_TWIST).to(128)
    drawn = (product >> 64).to(64) ^ product.to(64)
    return (drawn.to(128) * code.value(bound).to(128) >> 64).to(64)
