"""A rulebook as plain text, for a terminal or a text file."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator

from .document import Passage, Rulebook


def as_text(book: Rulebook, width: int | None = 80, symbol: Callable[[Passage], str] = lambda _: "") -> str:
    """`symbol` gives the characters that picture a passage. With no width, lines are left for the reader to wrap."""

    def wrap(text: str, first: str) -> list[str]:
        if width is None:
            return [first + text]
        indent = " " * len(first)
        return textwrap.wrap(
            text, max(width, len(first) + 20), initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
        )

    def lines_of(passage: Passage, bullet: str) -> Iterator[str]:
        title = f"{passage.title}." if passage.title else ""
        yield from wrap(" ".join(filter(None, [symbol(passage), title, passage.text])), bullet)
        for detail in passage.details:
            yield from lines_of(detail, " " * len(bullet) + "- ")

    lines = [*wrap(book.title, ""), *wrap(book.subtitle, "")]
    for section in book.sections:
        lines += ["", *wrap(section.heading, ""), "-" * min(len(section.heading), width or 40)]
        for number, passage in enumerate(section.passages, 1):
            bullet = "" if len(section.passages) == 1 else f"{number}. " if section.ordered else "- "
            lines += lines_of(passage, bullet)
    return "\n".join(lines) + "\n"
