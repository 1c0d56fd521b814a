"""How names are compared: without regard to capitals, and in the singular or the plural."""

import unicodedata
from collections.abc import Container, Iterable
from functools import lru_cache

from ..syntax import Syntax

_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("dice", "die"),
    ("mice", "mouse"), ("geese", "goose"), ("children", "child"), ("people", "person"), ("feet", "foot"),
    ("teeth", "tooth"), ("oxen", "ox"),
)  # fmt: skip


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).casefold())


def key(name: Syntax) -> str:
    return fold(name.text)


def singular(word: str, known: Container[str]) -> str | None:
    """The known name that a folded word is, or is the plural of."""
    if word in known:
        return word
    stems = (word.removesuffix(plural) + ending for plural, ending in _ENDINGS if word.endswith(plural))
    return next((stem for stem in stems if stem in known), None)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that a mistyped one most likely meant."""
    from difflib import get_close_matches

    spelt = {fold(name): name for name in known if fold(name) != fold(word)}
    matches = get_close_matches(fold(word), spelt, n=1, cutoff=0.7)
    return spelt[matches[0]] if matches else None


def listing(names: Iterable[object], joiner: str = "or") -> str:
    """Names as a sentence lists them, cut short if there are many."""
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > 12:
        return ", ".join(quoted[:12]) + ", …"
    return f" {joiner} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]])) or "none"
