"""Reads a rule file as rows of text, which works even where it does not parse."""

import re
from collections.abc import Sequence

from ..diagnostics import Edit, Fix, Span


def indent_of(row: str) -> str:
    return row[: len(row) - len(row.lstrip(" \t"))]


def is_code(row: str) -> bool:
    """Whether the row holds more than a comment."""
    return bool(row.strip()) and not row.lstrip().startswith("#")


def code_of(row: str) -> str:
    """The row without its comment."""
    match = re.match(r'(?:[^"#]|"[^"]*"|")*', row)
    return (match[0] if match else row).rstrip()


def heading_above(rows: Sequence[str], index: int) -> int:
    """The index of the row that starts the declaration which a row is in."""
    for above in range(index - 1, -1, -1):
        if is_code(rows[above]) and len(indent_of(rows[above])) < len(indent_of(rows[index])):
            index = above
    return index


def end_of_block(rows: Sequence[str], index: int) -> int:
    """One past the last row that is indented under a row."""
    end = index + 1
    for below in range(index + 1, len(rows)):
        if is_code(rows[below]):
            if len(indent_of(rows[below])) <= len(indent_of(rows[index])):
                break
            end = below + 1
    return end


def fix_between(file: str, old: str, new: str, title: str) -> Fix:
    """The fix with one edit that turns one text into another."""
    start = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    kept = 0
    while kept < min(len(old), len(new)) - start and old[-1 - kept] == new[-1 - kept]:
        kept += 1

    def position(offset: int) -> tuple[int, int]:
        return old.count("\n", 0, offset) + 1, offset - old.rfind("\n", 0, offset)

    at = Span(file, *position(start), *position(len(old) - kept))
    return Fix(title, (Edit(at, new[start : len(new) - kept]),))


def changed_lines(old: str, new: str) -> range:
    """The line numbers of the new text from the first that differs to the last."""
    edit = fix_between("", old, new, "").edits[0]
    return range(edit.at.line, edit.at.line + edit.text.rstrip("\n").count("\n") + 1)
