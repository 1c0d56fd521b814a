"""The errors for games whose rules are sound, but which cannot be solved."""

from __future__ import annotations

from typing import Self

from ...dsl.diagnostics import RulesError, Span, whole
from ..game import Game


class Unsolvable(RulesError):
    """There is no exact answer to be had. `simulate` can still give an estimate."""

    @classmethod
    def of(cls, game: Game, message: str, hint: str, at: Span | None = None) -> Self:
        located = game.error(at or whole(game.source.file), message, hint)
        return cls(located.diagnostics, located.sources)


class TooLarge(Unsolvable):
    """The game has more positions than the limit, or than memory can hold."""
