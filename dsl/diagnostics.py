"""What is wrong with a rule file, and where, as plain records."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple


class Span(NamedTuple):
    """A range of text in a rule file. Lines and columns count from 1, and `end_column` is one past the end."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class Edit(NamedTuple):
    """New text in place of a span. An empty span inserts, and empty text deletes."""

    at: Span
    text: str


class Fix(NamedTuple):
    """A suggested correction: edits to one file, which do not overlap."""

    title: str
    edits: tuple[Edit, ...]

    @classmethod
    def replacing(cls, at: Span, text: str, title: str = "") -> "Fix":
        """The fix that makes a single edit."""
        return cls(title or f"write `{text}`", (Edit(at, text),))

    def apply(self, source: str) -> str:
        """The text of the file once it is corrected."""
        starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]

        def offset(line: int, column: int) -> int:
            return len(source) if line >= len(starts) else min(starts[line - 1] + column - 1, starts[line] - 1)

        for at, text in sorted(self.edits, reverse=True):
            source = source[: offset(at.line, at.column)] + text + source[offset(at.end_line, at.end_column) :]
        return source


class Note(NamedTuple):
    """Another place that bears on a diagnostic, such as the line of a base that a variant breaks."""

    at: Span
    message: str


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning: where, what, and the way out. Line 0 stands for the file as a whole."""

    severity: Literal["error", "warning"]
    at: Span
    message: str
    hint: str
    fixes: tuple[Fix, ...] = ()  # Alternatives, the likeliest first.
    notes: tuple[Note, ...] = ()


class RulesError(Exception):
    """The rules, or what was asked of them, are at fault."""

    def __init__(self, diagnostics: Iterable[Diagnostic], sources: Mapping[str, str] | None = None) -> None:
        self.diagnostics = tuple(diagnostics)
        self.sources = dict(sources or {})
        super().__init__(self.diagnostics, self.sources)

    def __str__(self) -> str:
        return "\n".join(f"{_format_location(each.at)}: {each.message} ({each.hint})" for each in self.diagnostics)


def whole_file_span(file: str) -> Span:
    """The span of an error that belongs to no one line of a file."""
    return Span(file, 0, 0, 0, 0)


def error(at: Span, message: str, hint: str, sources: Mapping[str, str] | None = None) -> RulesError:
    """An exception that holds a single error."""
    return RulesError([Diagnostic("error", at, message, hint)], sources)


@contextmanager
def refusing_deep_recursion(file: str, sources: Mapping[str, str]) -> Iterator[None]:
    """Report a RecursionError as an error in the rules.

    The nesting of each line is limited, but definitions, procedures and choices can build on each other without end.
    """
    try:
        yield
    except RecursionError:
        message = "words, procedures or choices build on each other too deeply"
        raise error(whole_file_span(file), message, "define fewer of them in terms of the next", sources) from None


def _format_location(at: Span) -> str:
    return f"{at.file}:{at.line}:{at.column}" if at.line else at.file
