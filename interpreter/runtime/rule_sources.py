"""Where a game's rules come from. The interpreter reads rule files only through this protocol."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from rulesrun.dsl import ir
    from rulesrun.dsl.diagnostics import Diagnostic

Options = Mapping[str, bool | int | str]
Sheets = Mapping[str, Sequence[tuple[str, str]]]


class RuleSource(Protocol):
    """A rule file, from which the same game can be had for other players or options."""

    @property
    def file(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def base(self) -> RuleSource | None: ...
    @property
    def images(self) -> Mapping[str, str]: ...
    @property
    def sheets(self) -> Sheets: ...
    def with_images(self, images: Mapping[str, str]) -> RuleSource: ...
    @property
    def measure_lines(self) -> Mapping[str, str]: ...
    def with_measures(self, lines: Iterable[str]) -> RuleSource: ...
    def rules(self, players: int | None = None, options: Options | None = None) -> ir.Rules: ...
    def locate_fault(self, fault: Diagnostic) -> Diagnostic: ...


class TurnLimitedSource:
    """Rules that are resolved already, to be played for so many turns, or else up to their own limit.

    Such a game stops between two turns, whereas an ordinary state is always some way into the next one.
    """

    def __init__(self, source: RuleSource, rules: ir.Rules, turns: int | None) -> None:
        self._source, self.file, self.base = source, source.file, source.base
        self._rules = rules if turns is None else rules.model_copy(update={"turn_limit": turns})

    @property
    def text(self) -> str:
        """A variant's takes work to write out, and is seldom wanted."""
        return self._source.text

    @property
    def images(self) -> Mapping[str, str]:
        return self._source.images

    @property
    def sheets(self) -> Sheets:
        return self._source.sheets

    def with_images(self, images: Mapping[str, str]) -> RuleSource:
        """Resolved rules hold their images already."""
        return self

    @property
    def measure_lines(self) -> Mapping[str, str]:
        return self._source.measure_lines

    def with_measures(self, lines: Iterable[str]) -> RuleSource:
        return self._source.with_measures(lines)

    def rules(self, players: int | None = None, options: Options | None = None) -> ir.Rules:
        return self._rules

    def locate_fault(self, fault: Diagnostic) -> Diagnostic:
        return self._source.locate_fault(fault)
