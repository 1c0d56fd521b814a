"""A source for games that stop between two turns. An ordinary state is always some way into the next one."""

from __future__ import annotations

from rulesrun.dsl import ir

from .game import Options, Source


class CutShort:
    """Rules that are resolved already, to be played for so many turns, or else up to their own limit."""

    def __init__(self, source: Source, rules: ir.Rules, turns: int | None) -> None:
        self._source, self.file, self.base = source, source.file, source.base
        self._rules = rules if turns is None else rules.model_copy(update={"turn_limit": turns})

    @property
    def text(self) -> str:
        """A variant's takes work to write out, and is seldom wanted."""
        return self._source.text

    def rules(self, players: int | None = None, options: Options | None = None) -> ir.Rules:
        return self._rules
