"""Numbers the choices of a question, and matches what a person types against them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rulesrun.interpreter.session.questions import Choice

_MAX_FLAT_CHOICES = 12  # A longer list of two-part choices is asked in two steps.


@dataclass(frozen=True)
class MenuEntry:
    """A line of the menu: one choice, or all that begin with the same thing."""

    label: str
    space: int | None
    choices: tuple[Choice, ...]


class Menu:
    """With `stable_numbers`, a choice such as `pit 4` keeps its own number while the others come and go.

    With `by_parts`, a long list of choices such as bids is asked one part at a time.
    """

    def __init__(self, choices: Sequence[Choice], stable_numbers: bool, by_parts: bool = False) -> None:
        self.choices = choices
        entries = (by_parts and _entries_by_part(choices)) or _entries(choices)
        numbers = _numbers_in_labels(entries) if stable_numbers else None
        self.has_stable_numbers = bool(numbers)
        pairs = zip(numbers or range(1, len(entries) + 1), entries, strict=True)
        self.entries = {str(number): entry for number, entry in sorted(pairs, key=lambda pair: pair[0])}

    def markers(self) -> dict[int, str]:
        """What to write on the spaces that the entries lead to."""
        tally = Counter(entry.space for entry in self.entries.values())
        placed = ((number, entry.space) for number, entry in self.entries.items())
        return {space: number if tally[space] == 1 else "*" for number, space in placed if space is not None}

    def match_exactly(self, typed: str) -> list[Choice]:
        """The choices whose labels consist of exactly the typed words."""
        return [choice for choice in self.choices if _words(choice.label) == _words(typed) != []]

    def match(self, typed: str) -> Sequence[Choice]:
        """The choices that the input may mean: by number, by label, or by prefixes of a label's words in order."""
        if typed in self.entries:
            return self.entries[typed].choices
        if not (words := _words(typed)):
            return self.choices if len(self.choices) == 1 and not typed else []
        if typed.isdecimal():
            return []  # A mistyped number must not match some other move's label.
        labels = [(choice, _words(choice.label)) for choice in self.choices]
        return (
            self.match_exactly(typed)
            or [choice for choice, label in labels if f" {' '.join(words)} " in f" {' '.join(label)} "]
            or [choice for choice, label in labels if _has_in_order(label, words)]
        )


def _entries(choices: Sequence[Choice]) -> list[MenuEntry]:
    if len(choices) > _MAX_FLAT_CHOICES and all(len(choice.keys) > 1 for choice in choices):
        groups = defaultdict(list)
        for choice in choices:
            groups[choice.keys[0]].append(choice)
        if 1 < len(groups) < len(choices):
            return [
                MenuEntry(re.split(" to |, ", some[0].label)[0] + " …", some[0].spaces[0], tuple(some))
                if len(some) > 1
                else MenuEntry(some[0].label, some[0].spaces[0], tuple(some))
                for some in groups.values()
            ]
    return [MenuEntry(choice.label, choice.spaces[-1] if choice.spaces else None, (choice,)) for choice in choices]


def _entries_by_part(choices: Sequence[Choice]) -> list[MenuEntry]:
    """An entry for each value of the first part in which the choices differ; none if they are better listed whole."""
    if len(choices) <= _MAX_FLAT_CHOICES or not all(choice.parts and not choice.keys for choice in choices):
        return []
    part = next((n for n, first in enumerate(choices[0].parts) if any(c.parts[n] != first for c in choices)), 0)
    groups = defaultdict(list)
    for choice in choices:
        groups[choice.parts[part]].append(choice)
    if choices[0].placing and part == len(choices[0].parts) - 1:
        return []  # Listed whole, they are numbered on the board.
    return [MenuEntry(f"{name} {value} …", None, tuple(some)) for (name, value), some in groups.items()]


def _numbers_in_labels(entries: list[MenuEntry]) -> list[int] | None:
    """The last number in each label, if the labels differ in nothing but numbers and those are all different."""
    labels = [entry.label.partition(" (")[0] for entry in entries]
    found = [re.findall(r"-?[0-9]+", label) for label in labels]
    is_simple = all(len(entry.choices[0].keys) < 2 for entry in entries)
    if not is_simple or not all(found) or len({re.sub(r"-?[0-9]+", "", label) for label in labels}) > 1:
        return None
    numbers = [int(each[-1]) for each in found]
    return numbers if len(set(numbers)) == len(numbers) else None


def _words(text: str) -> list[str]:
    return re.findall(r"-?\d+|[^\W\d]+", text.casefold())


def _has_in_order(label: list[str], words: list[str]) -> bool:
    rest = iter(label)
    return all(any(each == word or (word.isalpha() and each.startswith(word)) for each in rest) for word in words)
