"""Text helpers for messages: spelling suggestions, lists and column widths."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice


def closest_match(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    spellings = {each.casefold(): each for each in islice(known, 1000)}
    close = difflib.get_close_matches(word[:200].casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def format_list(items: Sequence[str], joint: str = "or", most: int = 6) -> str:
    """`a`, `a or b`, `a, b or c`; a long list is cut short."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def backquote_all(words: Iterable[str]) -> list[str]:
    """Each word in backquotes, as a message shows the author's own text."""
    return [f"`{word}`" for word in words]


def display_width(text: str) -> int:
    """How many columns of a terminal or an editor the text takes."""
    seen = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in seen)


def states_a_number(text: str) -> bool:
    """Whether a sentence holds a figure or a number in words. `one` does not count, as it is mostly a pronoun."""
    words = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twice|dozen|hundred|[a-z]+teen"
    return re.search(rf"(?i)\d|\b({words}|(twen|thir|for|fif|six|seven|eigh|nine)ty)\b", text) is not None
