"""Renders diagnostics beside their source lines, and sanitizes users' text for the terminal."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import TextIO

import click

from rulesrun.dsl.diagnostics import Diagnostic, Fix, Note, Span
from rulesrun.dsl.wording import display_width

_MAX_WIDTH = 120
_COLOURS = {"error": "red", "warning": "yellow"}

Paint = Callable[[str, str], str]


def render_diagnostics(diagnostics: Iterable[Diagnostic], sources: Mapping[str, str], *, colour: bool = False) -> str:
    """The messages with a blank line between them. `sources` holds the text of each file."""

    def paint(text: str, shade: str) -> str:
        return click.style(text, fg=shade, bold=shade != "cyan") if colour else text

    return "\n".join(_render_diagnostic(each, sources, paint) for each in diagnostics)


def print_diagnostics(diagnostics: Iterable[Diagnostic], sources: Mapping[str, str]) -> None:
    """Print the messages to standard error, in colour if that is a terminal that wants it."""
    click.echo(render_diagnostics(diagnostics, sources, colour=wants_colour(sys.stderr)), err=True, nl=False)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def sanitize(text: str) -> str:
    """Replaces each control or text-direction character with a visible stand-in."""
    return text if text.isprintable() else "".join(map(_sanitize_character, text))


def _sanitize_character(letter: str) -> str:
    if letter == "\t":
        return " "
    if letter < " ":
        return chr(0x2400 + ord(letter))
    return letter if letter.isprintable() or letter in "\u200c\u200d" else "\ufffd"


def _render_diagnostic(diagnostic: Diagnostic, sources: Mapping[str, str], paint: Paint) -> str:
    at, shade = diagnostic.at, _COLOURS[diagnostic.severity]
    source, hint = sources.get(at.file, ""), sanitize(diagnostic.hint)
    margin = " " * len(str(at.line))
    rows = [
        f"{paint(diagnostic.severity + ':', shade)} {sanitize(diagnostic.message)}",
        f"{margin} {paint('┌─', 'cyan')} {_format_place(at)}",
    ]
    lines = _lines(source)
    if source and 0 < at.line <= len(lines):
        line = lines[at.line - 1].rstrip()
        end = at.end_column - 1 if at.end_line == at.line else len(line)
        before, marked, after = _excerpt(line, max(at.column - 1, 0), end)
        pointer = " " * display_width(before) + paint("^" * max(display_width(marked), 1), shade)
        rows.append(f"{paint(f'{at.line} │', 'cyan')} {before}{marked}{after}".rstrip())
        if display_width(before + marked + hint) < _MAX_WIDTH or not hint:
            pointer, hint = f"{pointer} {hint}".rstrip(), ""
        rows.append(f"{margin} {paint('│', 'cyan')} {pointer}")
    if hint:
        rows.append(f"{margin} {paint('└─', 'cyan')} {hint}")
    for note in diagnostic.notes:
        rows += _render_note(note, sources.get(note.at.file, ""), paint)
    for index, fix in enumerate(diagnostic.fixes):
        rows += _render_fix(fix, "or:" if index else "fix:", sources.get(fix.edits[0].at.file, ""), paint)
    return "\n".join(rows) + "\n"


def _format_place(at: Span) -> str:
    return sanitize(f"{at.file}:{at.line}:{at.column}" if at.line else at.file)


def _render_note(note: Note, source: str, paint: Paint) -> list[str]:
    rows = [f"{paint('note:', 'cyan')} {sanitize(note.message)}, at {_format_place(note.at)}"]
    lines = _lines(source)
    if source and 0 < note.at.line <= len(lines):
        line = lines[note.at.line - 1].rstrip()
        rows.append("    " + "".join(_excerpt(line, max(note.at.column - 1, 0), len(line))).lstrip())
    return rows


def _render_fix(fix: Fix, label: str, source: str, paint: Paint) -> list[str]:
    """The title, then the corrected lines with their own indentation and no margin, so that they can be pasted."""
    old, new = _lines(source), fix.apply(source).split("\n")
    changed = [
        line
        for change, _, _, start, stop in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        for line in (new[start:stop] if change != "equal" else ())
        if source
    ]
    rows = [sanitize(line.replace("\t", "    ")).rstrip() for line in changed]
    if any(len(row) > 2 * _MAX_WIDTH for row in rows):
        rows = []
    return [f"{paint(label, 'green')} {sanitize(fix.title)}{':' * bool(rows)}", *rows]


@lru_cache(maxsize=8)
def _lines(source: str) -> list[str]:
    return source.split("\n")


def _excerpt(line: str, start: int, end: int) -> tuple[str, str, str]:
    """The text before, at and after a fault, cut down where the line is very long."""
    before, marked, after = line[:start].ljust(start), line[start:end], line[max(start, end) :]
    if len(line) > _MAX_WIDTH:
        before = before if len(before) <= 50 else "…" + before[-49:]
        marked, after = (marked, after) if len(marked) <= 50 else (marked[:49] + "…", "")
        after = after if len(after) <= 20 else after[:19] + "…"
    return sanitize(before.replace("\t", "    ")), sanitize(marked), sanitize(after)
