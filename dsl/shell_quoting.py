"""Quotes the commands that rulesrun prints, so that they can be pasted into the shell of this platform."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:,./\\-]+")


def join_command(words: Iterable[str]) -> str:
    """A line that the shell splits into these words: cmd.exe and PowerShell on Windows, and a POSIX shell elsewhere."""
    return " ".join(map(_quote_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _quote_for_windows(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes count double before a quotation mark, and a quotation mark is written twice.
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
