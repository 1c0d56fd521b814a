"""Checks the names that players give themselves."""

from __future__ import annotations

from collections.abc import Sequence

MAX_NAME_LENGTH = 20

_JOINERS = "\u200c\u200d"  # Not printable by themselves, but part of some scripts and of many emoji.


def tidy_names(names: Sequence[str], defaults: Sequence[str]) -> list[str]:
    """A name for each seat, where an empty one stands for its default. Raises ValueError with a message for people."""
    tidy = [" ".join(name.split()) for name in names]
    for name in tidy:
        if len(name) > MAX_NAME_LENGTH:
            raise ValueError(f"a name may have {MAX_NAME_LENGTH} characters at most")
        letters = "".join(letter for letter in name if letter not in _JOINERS)
        if not letters.isprintable() or (name and not letters.strip()):
            raise ValueError("a name may have only characters that can be seen")
    shown = [(name or default).casefold() for name, default in zip(tidy, defaults, strict=True)]
    if twice := next((name for name in tidy if name and shown.count(name.casefold()) > 1), None):
        raise ValueError(f"two players cannot both be called {twice}")
    return tidy
