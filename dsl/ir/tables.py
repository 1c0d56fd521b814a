"""The columns of the tables that declare cards, spaces, pieces and words."""

from __future__ import annotations

from .base import Model, Node, Type


class Entry(Model):
    """A cell that is not empty. `key` is a space's index, or else the word that names the row.

    `text` is the cell as players are shown it. `values` has its numbers, its truth or its words.
    """

    key: int
    text: str
    values: tuple[int, ...] = ()


class Column(Node):
    """An attribute that tables give to the things of one type. `type` is None for prose, which is only shown.

    `name` is as rules say it, and `heading` as the table does. A thing with no entry has 0, no, or no word at all.
    """

    name: str
    heading: str
    of: Type
    type: Type | None
    entries: tuple[Entry, ...]

    @property
    def holds_lists(self) -> bool:
        return any(len(entry.values) > 1 for entry in self.entries)
