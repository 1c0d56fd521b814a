"""What a rewrite is given beside its match, and the two ways in which it can refuse."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

from .line_text import indent
from .vocabulary import ROLL, Vocabulary

Place = Literal["top", "board", "script", "other"]
Match = re.Match[str]


@dataclass
class Additions:
    """What the rewrites of one line need elsewhere in the game."""

    remembered: set[str] = field(default_factory=set)  # The turn's outcomes that must be kept in counters.
    after_roll: str = ""  # The test under which this rule's block runs, straight after the turn's roll.


@dataclass(frozen=True)
class Context:
    """A line's surroundings. The texts are plain as far as they have been rewritten, and in lower case."""

    game: Vocabulary
    place: Place
    headings: tuple[str, ...] = ()  # Of the blocks that it is in, the declaration first.
    before: tuple[str, ...] = ()  # The lines whose names it can use, headings too.
    later: tuple[str, ...] = ()  # The rest of the declaration.
    first_in_block: str = ""  # As the author wrote it.
    additions: Additions = field(default_factory=Additions)

    @property
    def declaration(self) -> str:
        """The first line of the declaration."""
        return self.headings[0] if self.headings else ""

    @property
    def latest_roll(self) -> Match | None:
        """The roll or spin whose names were made last."""
        return next(filter(None, map(ROLL.match, reversed(self.before))), None)

    def is_local(self, name: str) -> bool:
        """Whether `let` or `as` has made a name."""
        return any(re.search(rf"\b(?:let|as(?: \w+,)*) {re.escape(name.lower())}\b", text) for text in self.before)

    def introduces(self, noun: str) -> bool:
        """Whether `the NOUN` has something to refer back to."""
        start = r"(?:(?:choose|pick|find|for each|if there is|to \w+\(|rule .*? (?:when|lands on)) ?|(?=a ))"
        filler = r"(?:(?!(?:of|in|on|from|where|lands) )\w+ )*"
        return any(re.match(rf"{start}{filler}(?:{noun})\b", text) for text in self.before)


class UnclearError(Exception):
    """The wording could mean several things: each of `readings` is what it means, and a text to put for the match."""

    def __init__(self, message: str, readings: dict[str, str], hint: str = "") -> None:
        super().__init__(message)
        self.message, self.readings, self.hint = message, readings, hint


def unclear(match: Match, readings: dict[str, str]) -> UnclearError:
    """The error that offers each reading of what was matched."""
    return UnclearError(f"`{match[0].strip(' :')}` could mean more than one thing", readings)


def owned(player: str, thing: str) -> str:
    """`your hand`, `its hand` or `red's hand`."""
    if player.lower() in ("you", "it"):
        return f"{'your' if player.lower() == 'you' else 'its'} {thing}"
    return f"{bracketed(player)}'s {thing}"


def bracketed(phrase: str) -> str:
    """A phrase that can stand after any small word."""
    simple = not re.search(r" (?:of|in|on|from|where|with|but|mod|[-+*/]) ", _masked(phrase))
    return phrase if simple else f"({phrase})"


def _masked(text: str) -> str:
    """A text with `_` for each character inside brackets."""
    depths = accumulate((letter == "(") - (letter == ")") for letter in text)
    return "".join("_" if depth - (letter == "(") > 0 else letter for letter, depth in zip(text, depths, strict=True))


def _split(text: str, separator: str) -> tuple[str, str]:
    """The text before and after a separator that is outside all brackets."""
    index = _masked(text).find(separator)
    return (text, "") if index < 0 else (text[:index], text[index + len(separator) :])


def for_one(thing: str, name: str, lines: Callable[[str], str]) -> str:
    """Lines about one thing at a time: `every …` is each in turn, and `a …` is your choice."""
    phrase, best = _split(thing[1:-1] if re.fullmatch(r"\(_*\)", _masked(thing)) else thing, " with the ")
    phrase, rest = _split(phrase, " where ")
    filters = f" where {rest}" * bool(rest) + f" with the {best}" * bool(best)
    article, _, noun = phrase.partition(" ")
    if article.lower() == "every" or (best and name == "each_one"):
        return f"for each {noun} as {name}{filters}:\n{indent(lines(name))}"
    if article.lower() in ("a", "another") or best:
        noun = "other " * (article.lower() == "another") + noun
        # Under the `if`, having no option ends nothing, and the rest of the block is no part of the choice.
        test = f"if there is a {noun}{f' where {rest}' * bool(rest)}:"
        return f"{test}\n    choose a {noun} as {name}{filters}\n{indent(lines(name))}"
    return lines(thing)


def repeated(count: str, lines: str) -> str:
    """Lines that run a number of times."""
    return lines if count in ("1", "a", "another") else f"repeat {count} times:\n{indent(lines)}"
