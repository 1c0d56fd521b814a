"""How far solving has got, and the errors for running out of memory or digits on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from ..runtime.game import Game
from .errors import TooLarge, Unsolvable
from .kernels import Tick

Stage = Literal["finding", "solving"]
Progress = Callable[[Stage, int, int], None]


@dataclass(frozen=True)
class Stages:
    progress: Progress | None = None

    def finding(self, limit: int) -> Tick:
        return self._teller("finding", limit)

    def solving(self, states: int) -> Tick:
        return self._teller("solving", states)

    def _teller(self, stage: Stage, most: int) -> Tick:
        return lambda done: self.progress(stage, min(done, most), most) if self.progress else None


@contextmanager
def within_means(game: Game) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise TooLarge.of(game, "this game is too large to solve: memory ran out") from None
    except FloatingPointError:
        message = "this game goes round too many positions for too long to be solved accurately"
        raise Unsolvable.of(game, message) from None
