"""The errors for games whose rules are sound, but which cannot be solved."""

from __future__ import annotations

from dataclasses import replace
from typing import Self

from rulesrun.dsl.diagnostics import RulesError, Span, whole

from ..runtime.game import Game


class Unsolvable(RulesError):
    """There is no exact answer to be had. `simulate` can still give an estimate."""

    ways: tuple[str, ...] = ()  # What else might be done. `{limit}` stands for the caller's name for the limit.

    @classmethod
    def of(cls, game: Game, message: str, *ways: str, at: Span | None = None, bot: str = "") -> Self:
        estimate = f"estimate with `simulate` and the `{bot}` bot" if bot else "estimate with `simulate`"
        located = game.error(at or whole(game.source.file), message, "")
        refusal = cls(located.diagnostics, located.sources)
        refusal.ways = ways
        return refusal.advising("`limit`", estimate)

    def advising(self, limit: str, last: str) -> Self:
        """The same refusal, with a hint that lists its ways in the caller's name for the limit, and then one more."""
        return self.hinting(", or ".join([*(way.format(limit=limit) for way in self.ways), last]))

    def hinting(self, hint: str) -> Self:
        refusal = type(self)([replace(each, hint=hint) for each in self.diagnostics], self.sources)
        refusal.ways = self.ways
        return refusal


class TooLarge(Unsolvable):
    """The game has more positions than the limit, or than memory can hold."""
