"""The errors for games whose rules are sound, but which cannot be solved."""

from __future__ import annotations

from typing import Self

from ...dsl.diagnostics import RulesError, Span, whole
from ..game import Game


class Unsolvable(RulesError):
    """There is no exact answer to be had. `simulate` can still give an estimate."""

    ways: tuple[str, ...] = ()  # What else might be done. `{limit}` stands for the caller's name for the limit.

    @classmethod
    def of(cls, game: Game, message: str, *ways: str, at: Span | None = None, bot: str = "") -> Self:
        estimate = f"estimate with `simulate` and the `{bot}` bot" if bot else "estimate with `simulate`"
        hint = ", or ".join([*(way.format(limit="`limit`") for way in ways), estimate])
        located = game.error(at or whole(game.source.file), message, hint)
        refusal = cls(located.diagnostics, located.sources)
        refusal.ways = ways
        return refusal


class TooLarge(Unsolvable):
    """The game has more positions than the limit, or than memory can hold."""
