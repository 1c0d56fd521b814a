"""The errors for valid games that cannot be solved exactly."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from rulesrun.dsl.diagnostics import RulesError, Span, whole_file_span

from ..runtime.game import Game


class Unsolvable(RulesError):
    """There is no exact answer. `simulate` can still give an estimate."""

    remedies: tuple[str, ...] = ()  # Suggestions for the hint. `{limit}` stands for the caller's name for the limit.

    @classmethod
    def of(cls, game: Game, message: str, *remedies: str, at: Span | None = None, bot: str = "") -> Self:
        estimate = f"estimate with `simulate` and the `{bot}` bot" if bot else "estimate with `simulate`"
        located = game.error(at or whole_file_span(game.source.file), message, "")
        error = cls(located.diagnostics, located.sources)
        error.remedies = remedies
        return error.with_remedies("`limit`", estimate)

    def with_remedies(self, limit: str, last: str) -> Self:
        """A copy whose hint lists the remedies and then `last`. `limit` is the caller's name for the position limit."""
        return self.with_hint(", or ".join([*(remedy.format(limit=limit) for remedy in self.remedies), last]))

    def with_hint(self, hint: str) -> Self:
        error = type(self)([replace(each, hint=hint) for each in self.diagnostics], self.sources)
        error.remedies = self.remedies
        return error


class TooLarge(Unsolvable):
    """The game has more positions than the limit, or than memory can hold."""


@contextmanager
def resource_errors_as_unsolvable(game: Game) -> Iterator[None]:
    """Turns running out of memory, or of floating-point precision, into an error that the user can act on."""
    try:
        yield
    except MemoryError:
        raise TooLarge.of(game, "this game is too large to solve: memory ran out") from None
    except FloatingPointError:
        message = "this game goes round too many positions for too long to be solved accurately"
        raise Unsolvable.of(game, message) from None
