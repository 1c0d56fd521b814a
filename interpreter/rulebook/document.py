"""A rulebook as data. All of its text is plain, and may hold the author's: whoever shows it must escape it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

SectionKey = Literal["changes", "aim", "box", "setup", "turn", "spaces", "cards", "actions", "ending", "words"]


@dataclass(frozen=True)
class Passage:
    """A sentence or a few. If it ends in a colon, `details` go on from it, as a list.

    An entry for a special space has a `title`, and `targets` holds its marks or the indices of its spaces. `picture` is
    the author's: emoji, or the key of one of the drawing's images.
    """

    text: str
    details: tuple[Passage, ...] = ()
    title: str = ""
    targets: tuple[int | str, ...] = ()
    picture: str = ""
    is_table: bool = False  # Each of its details is a row, which begins with its name.

    def walk(self) -> Iterator[Passage]:
        yield self
        for detail in self.details:
            yield from detail.walk()


@dataclass(frozen=True)
class Section:
    """`ordered` says that its passages are steps, to be taken one after another."""

    key: SectionKey
    heading: str
    passages: tuple[Passage, ...]
    ordered: bool = False


@dataclass(frozen=True)
class Rulebook:
    """The rules for one number of players and one value of each option. It has no empty section."""

    title: str
    subtitle: str
    sections: tuple[Section, ...]

    def section(self, key: SectionKey) -> Section | None:
        return next((each for each in self.sections if each.key == key), None)


def as_paragraph(passages: Iterable[Passage]) -> str:
    """Passages run together, for where there is no room for lists. Brackets show where an inner list ends."""
    listed = list(passages)
    parts = []
    for passage in listed:
        details = as_paragraph(passage.details)
        needs_brackets = len(passage.details) > 1 and passage is not listed[-1]
        parts += [passage.text, f"({details})" if needs_brackets else details]
    return " ".join(filter(None, parts))
