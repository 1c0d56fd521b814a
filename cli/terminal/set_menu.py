"""The menu for a choice among sets: it lists the things on offer, and a person types those that they want."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from string import ascii_lowercase

from rulesrun.interpreter.session.questions import Choice, Question

from .menu import Menu, MenuEntry

_SEPARATORS = re.compile(r"[,+]|\band\b")
_LETTERS = [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))]
_MOST_SHOWN = 8  # Up to so many sets are listed after a wrong one.


class SetMenu(Menu):
    """The things go by letters, since their names are often numbers. Actions that take no set go by their words."""

    def __init__(self, question: Question) -> None:
        self.choices, self.has_stable_numbers, self._pool = question.choices, True, question.pool
        self._sets = {self._keys(each.picks): each for each in self.choices if each.picks is not None}
        others = [each for each in self.choices if each.picks is None]
        entries = [MenuEntry(thing.label, thing.space, ()) for thing in self._pool]
        entries += [MenuEntry(each.label, each.spaces[-1] if each.spaces else None, (each,)) for each in others]
        self.entries = dict(zip(_LETTERS, entries, strict=False))

    @property
    def instructions(self) -> str:
        sample = max(self._sets.values(), key=lambda each: -abs(len(each.picks or ()) - 2))
        letters = " ".join(_LETTERS[slot] for slot in sample.picks or ())
        words = [
            f"`{word}`"
            for word, slots in (("none", ()), ("all", range(len(self._pool))))
            if self._keys(slots) in self._sets
        ]
        text = f"List their letters or names, as in `{letters}` or `{sample.label}`" if letters else "Take nothing"
        return f"{text}{'; or type ' if words else ''}{' or '.join(words)}."

    def match(self, typed: str) -> Sequence[Choice]:
        typed = typed.casefold().strip()
        if typed in self.entries and self.entries[typed].choices:
            return self.entries[typed].choices
        if exact := self.match_exactly(typed):
            return exact[:1]
        if not typed:
            return self.choices if len(self.choices) == 1 else []
        slots = self._read(typed)
        return [self._sets[keys]] if slots is not None and (keys := self._keys(slots)) in self._sets else []

    def refusal(self, typed: str) -> str:
        """Why some input is no choice."""
        if not typed.strip() or self._read(typed.casefold().strip()) is None:
            return f"`{typed[:40]}` does not name things on offer. " * bool(typed) + self.instructions
        some = "; ".join(each.label for each in list(self._sets.values())[:_MOST_SHOWN])
        return f"The rules do not allow that set. They allow: {some}{'; …' * (len(self._sets) > _MOST_SHOWN)}"

    def _keys(self, slots: Sequence[int]) -> frozenset[tuple[str, int]]:
        return frozenset(Counter(self._pool[slot].key for slot in slots).items())

    def _read(self, typed: str) -> list[int] | None:
        """The slots that some input names. At each point it takes the longest name that fits, or else a letter."""
        if typed in ("none", "nothing", "all"):
            return list(range(len(self._pool))) if typed == "all" else []
        names = [thing.label.casefold().split() for thing in self._pool]
        words = _SEPARATORS.sub(" ", typed).split()
        if len(words) == 1 and words not in names and len(self._pool) <= len(ascii_lowercase):
            words = list(words[0])  # `abd`, or `556` for dice.
        slots: list[int] = []
        while words:
            free = [slot for slot in range(len(names)) if slot not in slots]
            named = [slot for slot in free if names[slot] and words[: len(names[slot])] == names[slot]]
            lettered = [slot for slot in free if _LETTERS[slot] == words[0]]
            if not named and not lettered:
                return None
            slots.append(lettered[0] if lettered else max(named, key=lambda slot: len(names[slot])))
            words = words[1 if lettered else len(names[slots[-1]]) :]
        return slots
