"""The author's own text behind the IR, for quoting it in a warning and for correcting it."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..diagnostics import Edit, Span
from ..resolve.names import name_key
from ..syntax.table_rows import words_in
from ..syntax.tree import Rulebook, Syntax


class SourceText:
    """The lines and the syntax tree of a game and its bases."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self._lines = {file: text.split("\n") for file, text in rulebook.sources.items()}
        self._order = {file: index for index, file in enumerate(rulebook.sources)}

    def line(self, at: Span) -> str:
        """The line on which a span starts."""
        lines = self._lines.get(at.file, [])
        return lines[at.line - 1].rstrip() if 0 < at.line <= len(lines) else ""

    def heading(self, at: Span) -> str:
        """The line that opens a block, without its indent and colon, as `extend … before` quotes it."""
        return self.line(at).strip().rstrip(":")

    def text(self, at: Span) -> str:
        """What a span says, as far as the end of its first line."""
        return self.line(at)[at.column - 1 : at.end_column - 1 if at.end_line == at.line else None]

    def is_own(self, at: Span) -> bool:
        """Whether a span is in the file being checked, and not in a base."""
        return at.file == self.rulebook.file

    def is_later_file(self, at: Span, other: Span) -> bool:
        """Whether the first span is in a variant of the second's file."""
        return self._order.get(at.file, 0) > self._order.get(other.file, 0)

    def edit(self, at: Span, pattern: str, replacement: str) -> Edit | None:
        """A substitution at the start of a span, or None if the line does not read so there."""
        found = re.compile(pattern, re.IGNORECASE).match(self.line(at), at.column - 1)
        if found is None:
            return None
        return Edit(Span(at.file, at.line, at.column, at.line, found.end() + 1), found.expand(replacement))

    def line_after(self, at: Span, text: str) -> Edit:
        """An edit that adds a line below a simple statement, indented like it."""
        end = len(self.line(at._replace(line=at.end_line))) + 1
        return Edit(Span(at.file, at.end_line, end, at.end_line, end), f"\n{self.line(at)[: at.column - 1]}{text}")

    def own_lines(self, pattern: str) -> Iterator[Span]:
        """Where a pattern matches the start of a line of the file being checked."""
        file, compiled = self.rulebook.file, re.compile(pattern, re.IGNORECASE)
        for number, line in enumerate(self._lines.get(file, []), 1):
            if found := compiled.match(line):
                yield Span(file, number, 1, number, found.end() + 1)

    @cached_property
    def scripts(self) -> list[Syntax]:
        """The declarations that hold statements."""
        return [each for each in self.rulebook.declarations if each.kind in ("setup", "turn", "rule", "procedure")]

    @cached_property
    def adjustable(self) -> set[str]:
        """The components whose declarations may depend on an option. `board` stands for the board."""
        declarations = self.rulebook.declarations
        settings = {name_key(each.child("name")) for each in declarations if each.kind in ("option", "noun")}
        return {
            "board" if each.kind == "board" else each.child("name").text
            for each in declarations
            if each.kind in ("board", "die", "spinner", "wheel", "cards", "counter")
            and settings & {*words_in(each), *(name_key(name) for name in each.walk() if name.kind == "NAME")}
        }


def line_reference(at: Span, seen_from: Span) -> str:
    """`line 7`, with the name of its file if that is another."""
    return f"line {at.line}" + (" of " + re.split(r"[/\\]", at.file)[-1] if at.file != seen_from.file else "")
