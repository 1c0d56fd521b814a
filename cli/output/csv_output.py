"""Writes CSV in which no cell can be run as a spreadsheet formula."""

import csv
import io
import sys
from collections.abc import Iterable

import click

from .messages import sanitize

CsvValue = str | float | None


def to_csv(rows: Iterable[Iterable[CsvValue]]) -> str:
    """Numbers stay numbers. Text that would be taken for a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_escape_formula(entry) for entry in row] for row in rows)
    return text.getvalue()


def echo_csv(rows: Iterable[Iterable[CsvValue]]) -> None:
    """Print the rows. A file or a pipe gets UTF-8, whatever the console's own encoding."""
    text = to_csv(rows)
    click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)


def _escape_formula(entry: CsvValue) -> CsvValue:
    if not isinstance(entry, str):
        return entry
    text = sanitize(entry)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
