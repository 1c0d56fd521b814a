"""The tables and lines that results are printed as. Whatever a rule file named stays plain text in them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from .messages import harmless


def print_sections(sections: Iterable[RenderableType]) -> None:
    """With a blank line between them."""
    console = Console(highlight=False)
    for number, section in enumerate(sections):
        if number:
            console.line()
        # A command, which is indented on a line of its own, must stay in one piece to be copied.
        console.print(section, soft_wrap=isinstance(section, Text) and "\n  " in section.plain)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], texts: int = 1) -> Table:
    """The first `texts` columns hold words, and the rest figures."""
    made = Table(box=None, pad_edge=False)
    for column, head in enumerate(heads):
        made.add_column(head, justify="left" if column < texts else "right", overflow="fold")
    for row in rows:
        made.add_row(*map(text, row))
    return made


def text(words: str, style: str = "") -> Text:
    return Text("\n".join(map(harmless, words.split("\n"))), style)


def place(file: str, line: int) -> str:
    return f"{PurePath(file).name}:{line}"
