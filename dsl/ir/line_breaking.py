"""Line breaking for the printers of the IR and the core, in the manner of Wadler's "A prettier printer".

A document is a string, or a bracketed list of documents. A list goes on one line if it fits, and else is indented.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

LINE_WIDTH = 110
INDENT = "  "


class Bracketed:
    """Documents between an opening and a closing, with `separator` and a space or a new line between them."""

    def __init__(self, opening: str, items: Iterable[Doc], closing: str, separator: str = ",") -> None:
        self.opening, self.items, self.closing, self.separator = opening, list(items), closing, separator
        gaps = (len(separator) + 1) * max(len(self.items) - 1, 0)
        self._length: int = len(opening) + sum(map(len, self.items)) + gaps + len(closing)

    def __len__(self) -> int:
        return self._length

    def __str__(self) -> str:
        return self.opening + f"{self.separator} ".join(map(str, self.items)) + self.closing


Doc = str | Bracketed


def call(name: str, *arguments: Doc) -> Doc:
    return Bracketed(f"{name}(", arguments, ")")


def affixed(prefix: str, doc: Doc, suffix: str = "") -> Doc:
    if isinstance(doc, str):
        return prefix + doc + suffix
    return Bracketed(prefix + doc.opening, doc.items, doc.closing + suffix, doc.separator)


def phrase(*clauses: tuple[str, Doc]) -> Doc:
    """Clauses in parentheses, each after its keyword or operator: `(a + b)`, `(if a then b else c)`."""
    return Bracketed("(", (affixed(f"{word} " if word else "", doc) for word, doc in clauses), ")", "")


def unparenthesised(doc: Doc) -> Doc:
    """A phrase without its parentheses, for where it stands alone."""
    return Bracketed("", doc.items, "", "") if isinstance(doc, Bracketed) and doc.opening == "(" else doc


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def lines_of(doc: Doc, indent: str = "") -> Iterator[str]:
    """A document laid out in lines of at most `LINE_WIDTH` characters, as far as its strings allow."""
    if isinstance(doc, str) or not doc.items or len(indent) + len(doc) <= LINE_WIDTH:
        yield indent + str(doc)
        return
    items = [*(affixed("", item, doc.separator) for item in doc.items[:-1]), affixed("", doc.items[-1], doc.closing)]
    inner = indent + INDENT
    if doc.separator and all(isinstance(item, str) for item in items):
        items = list(_filled(map(str, items), LINE_WIDTH - len(inner)))
    if doc.opening in ("", "("):
        yield from lines_of(affixed(doc.opening, items.pop(0)), indent)
    else:
        yield indent + doc.opening.rstrip()
    for item in items:
        yield from lines_of(item, inner)


def _filled(words: Iterable[str], width: int) -> Iterator[str]:
    line = ""
    for word in words:
        if line and len(line) + 1 + len(word) > width:
            yield line
            line = ""
        line = f"{line} {word}" if line else word
    if line:
        yield line
