"""Declares the marks that a variant brings to its base's board."""

import re
from collections.abc import Iterator, Sequence

from ..syntax.lexer import Token
from ..syntax.lines import SourceLine
from ..syntax.tree import Syntax
from .declarations import Declaration, folded_name
from .lists import listed_words, with_items


def declare_new_marks(changes: Sequence[Declaration], merged: Sequence[Declaration], file: str) -> list[SourceLine]:
    """A `marks:` line for what `change board` puts on spaces and the variant's other lines speak of, if any is new.

    A mark that nothing else mentions may be a misspelling, so it is left for the resolver to report.
    """
    boards = [*changes, *(each for each in merged if each.kind == "board")]
    listed = {
        folded_name(name)
        for board in boards
        for line in board.node.children("lines")
        if line.kind == "marks"
        for name in line.child("names").children("names")
    }
    known = {"plain", *listed}
    for each in merged:
        if each.kind == "players" or (each.kind == "kind" and listed & {each.key[1], f"{each.key[1]}s"}):
            known |= listed_words(each)
    mentioned = {
        folded_name(node)
        for each in merged
        if each.kind != "board"
        for node in each.node.walk()
        if node.kind == "NAME" and node.at.file == file
    }
    new = {
        folded_name(mark): Token("WORD", mark.text, mark.at, "NAME")
        for change in changes
        for mark in _marks_used(change)
        if folded_name(mark) in mentioned - known
    }
    if not new:
        return []
    heading = SourceLine([Token("WORD", "marks", next(iter(new.values())).at, "MARKS")])
    return [with_items(heading, [[token] for token in new.values()])]


def _marks_used(change: Declaration) -> Iterator[Syntax]:
    for line in change.node.children("lines"):
        for node in line.walk() if line.kind != "unmark" else ():
            if node.kind == "joined":
                yield from (term for term in node.children("terms") if term.kind == "NAME")
            elif node.kind == "ROW" and line.kind == "legend":
                words = re.findall(r"[^\W\d]\w*", " ".join(node.text.split()[1:]))
                yield from (Syntax("NAME", node.at, text=word) for word in words)
