"""The grammar that a rulebook needs beyond `english.py`: agreement, possessives, ordinals and whole sentences."""

import re
from collections.abc import Iterable

from ..english import capitalise, pluralise

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_POSSESSIVES = {"you": "your", "it": "its", "them": "their"}
_THIRD_PERSON = {"are": "is", "have": "has", "do": "does", "miss": "misses", "match": "matches"}


def ordinal(position: int) -> str:
    """Positions count from 1."""
    if position <= len(_ORDINALS):
        return _ORDINALS[position - 1]
    return (
        f"{position}{'th' if position % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(position % 10, 'th')}"
    )


def with_article(phrase: str) -> str:
    if phrase.startswith("other "):
        return f"an{phrase}"
    needs_an = re.match(r"(?i)(?!one\b|uni|use)[aeiou8]|1[18]\b", phrase)
    return f"an {phrase}" if needs_an else f"a {phrase}"


def is_plural(name: str) -> bool:
    """Whether a name such as `coins` or `clues found` is of things to count."""
    return any(re.search(r"[^su]s$", word) for word in name.split())


def plural(noun: str) -> str:
    return {"die": "dice"}.get(noun) or (noun if is_plural(noun.rpartition(" ")[2]) else pluralise(noun))


def singular(name: str) -> str:
    """Of a name for things to count: `gold coin`, `clue found`."""
    return re.sub(
        r"ies\b|(?<=[sx])es\b|(?<=[cs]h)es\b|(?<=[^su])s\b", lambda end: "y" * (end[0] == "ies"), name, count=1
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def join(items: Iterable[str], joint: str = "and") -> str:
    """A list. Where an item has a comma or a conjunction of its own, a comma before the last keeps them apart."""
    *most, last = list(items) or ["nothing"]
    if not most:
        return last
    comma = "," if any(re.search(r",| and | or ", item) for item in (*most, last)) else ""
    return f"{', '.join(most)}{comma} {joint} {last}"


def shortened(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"]


def owned(owner: str, noun: str) -> str:
    """`your hand`, `that player's hand`, or `the hand of` an owner that takes many words."""
    if owner in _POSSESSIVES:
        return f"{_POSSESSIVES[owner]} {noun}"
    return f"{owner}'s {noun}" if len(owner.split()) <= 3 else f"the {noun} of {owner}"


def does(subject: str, verb: str, rest: str = "") -> str:
    """A clause whose verb agrees with its subject. The verb is given as it goes with `you`."""
    subject = "they" if subject == "them" else subject
    verb = verb if subject in ("you", "they") else _THIRD_PERSON.get(verb, f"{verb}s")
    return f"{subject} {verb} {rest}".rstrip()


def is_so(subject: str, complement: str, holds: bool = True) -> str:
    return does(subject, "are", complement if holds else f"not {complement}")


def sentence(clause: str, stop: str = ".") -> str:
    return capitalise(clause.rstrip(",")) + stop


def number_runs(numbers: Iterable[int]) -> list[str]:
    """`1 to 5`, `9`: three or more numbers in a row make a run."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return [text for run in runs for text in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
