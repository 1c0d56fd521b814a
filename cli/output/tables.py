"""Builds and prints the Rich tables and lines of a result. Names from a rule file are never read as markup."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from .messages import sanitize


def print_sections(sections: Iterable[RenderableType]) -> None:
    """Print the sections with a blank line between them."""
    console = Console(highlight=False)
    for number, section in enumerate(sections):
        if number:
            console.line()
        # A command, which is indented on a line of its own, must stay in one piece to be copied.
        console.print(section, soft_wrap=isinstance(section, Text) and "\n  " in section.plain)


def make_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> Table:
    """The first `text_columns` columns hold words, and the rest figures."""
    table = Table(box=None, pad_edge=False)
    for column, head in enumerate(headings):
        table.add_column(head, justify="left" if column < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(plain_text, row))
    return table


def plain_text(words: str, style: str = "") -> Text:
    return Text("\n".join(map(sanitize, words.split("\n"))), style)


def file_and_line(file: str, line: int) -> str:
    return f"{PurePath(file).name}:{line}"
