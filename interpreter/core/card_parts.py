"""The parts of cards that a game shows by themselves, such as a colour or a number."""

from __future__ import annotations

from dataclasses import dataclass

from rulesrun.dsl import ir

from .expressions import Field


@dataclass(frozen=True)
class CardPart:
    """`values` are the part's different values in words, and `of_face` has an index into them for each face.

    `shown` has, for each card, a bit for each seat that was shown this part of it. Everybody knows those bits.
    """

    name: str
    words: frozenset[int]  # Those of the kind; none for the number.
    values: tuple[str, ...]
    of_face: tuple[int, ...]
    shown: Field

    @classmethod
    def of(cls, rules: ir.Rules, cards: ir.Cards, name: str, shown: Field) -> CardPart:
        words = frozenset(word for kind in rules.kinds if kind.name == name for word in kind.words)

        def value(face: ir.Face) -> str:
            if words:
                return " and ".join(rules.words[mark] for mark in sorted(words.intersection(face.marks))) or "none"
            return "none" if face.number is None else str(face.number)

        texts = [value(face) for face in cards.faces]
        values = tuple(dict.fromkeys(texts))
        return cls(name, words, values, tuple(map(values.index, texts)), shown)
