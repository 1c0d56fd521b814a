"""How names are compared: without regard to case, and in the singular or the plural."""

import unicodedata
from collections.abc import Container
from functools import lru_cache

from ..syntax.tree import Syntax

_PLURAL_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("dice", "die"),
    ("mice", "mouse"), ("geese", "goose"), ("children", "child"), ("people", "person"), ("feet", "foot"),
    ("teeth", "tooth"), ("oxen", "ox"),
)  # fmt: skip


@lru_cache(maxsize=4096)
def fold_case(text: str) -> str:
    """Unicode case folding and NFC normalization: the form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).casefold())


def name_key(name: Syntax) -> str:
    return fold_case(name.text)


def singular(word: str, known: Container[str]) -> str | None:
    """The known name that a folded word is, or is the plural of."""
    if word in known:
        return word
    stems = (word.removesuffix(plural) + ending for plural, ending in _PLURAL_ENDINGS if word.endswith(plural))
    return next((stem for stem in stems if stem in known), None)
