"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
from collections.abc import Iterable

from .messages import harmless

Entry = str | float | None


def to_csv(rows: Iterable[Iterable[Entry]]) -> str:
    """Numbers stay numbers. Text that would be taken for a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(entry) for entry in row] for row in rows)
    return text.getvalue()


def _inert(entry: Entry) -> Entry:
    if not isinstance(entry, str):
        return entry
    text = harmless(entry)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
