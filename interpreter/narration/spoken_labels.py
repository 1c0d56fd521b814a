"""The names that players are told: those of the file's `label` hints, where it has any."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.layout import PieceIdentity
from ..english import join_with_and, quantify, without_underscores
from ..runtime.labels import Labels
from ..table_values import ShownValue, card_values

_MOST_VALUES = 3  # Of a card's numbers, a story tells only the first few.


class SpokenLabels(Labels):
    """Programs and examples know things by their `plain` names, so `State.label` and views never use these."""

    def __init__(self, plain: Labels) -> None:
        super().__init__(plain.layout, plain.program)
        self.plain = plain
        hints = {hint.target: hint.value for hint in self.rules.drawing.hints if hint.aspect == "label"}
        # A sign or an initial is made to fit on the board, and a label that several spaces share names none of them.
        shared = Counter(label for target, label in hints.items() if isinstance(target, int))
        self._labels = {
            target: label
            for target, label in hints.items()
            if sum(map(str.isalpha, label)) > 1 and not (isinstance(target, int) and shared[label] > 1)
        }

    def name(self, declared: str) -> str:
        """A kind, word, counter, pile, die or wheel."""
        return self._labels.get(declared) or without_underscores(declared)

    def player(self, seat: int) -> str:
        return self.plain.player(seat)

    def word(self, index: int) -> str:
        if index >= len(self.rules.words):
            return "nothing"
        declared = self.rules.words[index]
        return self.name(declared if declared in self._labels else self._court_cards.get(index, declared))

    @cached_property
    def _court_cards(self) -> dict[int, str]:
        """In a pack of `2 to 10, jack+11`, a name stands in place of a number, so the number is not said."""
        found = {}
        for kind in self.rules.cards:
            numbered = [face for face in kind.faces if face.number is not None]
            numbers: dict[frozenset[int], set[int | None]] = {}
            for face in numbered:
                numbers.setdefault(frozenset(face.marks), set()).add(face.number)
            for face in numbered:
                marks, name = frozenset(face.marks), self.rules.words[face.word]
                pips = (numbers.get(marks - {mark}, set()) for mark in marks)
                if len(numbers[marks]) == 1 and any(len(each) > 1 and face.number not in each for each in pips):
                    found[face.word] = " ".join(part for part in name.split() if part != str(face.number))
        return found

    @cached_property
    def optional_steps(self) -> dict[Span, str]:
        """What each `you may` offers, by its line: both of its actions were written there."""
        scripts = (*self.rules.setup, *self.rules.turn, *self.rules.rules, *self.rules.procedures)
        return {
            node.at: re.sub(r"\byour\b", "their", label)
            for script in scripts
            for node in script.walk()
            if isinstance(node, ir.Choose) and node.is_menu and [each.label for each in node.offers[1:]] == ["pass"]
            if not node.offers[0].operands
            and {each.at.line for each in node.offers} == {node.at.line}
            and (label := node.offers[0].label) != "yes"
        }

    def space(self, index: int) -> str:
        return self._labels.get(index) or self._in_labelled_areas.get(index) or self.plain.space(index)

    def marked_space(self, index: int) -> str:
        """A space that has every word of a kind, such as every colour, is known by its other marks."""
        marks = set(self.rules.board.spaces[index].marks) if index < self.layout.spare else set()
        wild = {
            word for kind in self.rules.kinds if len(kind.words) > 1 and marks > set(kind.words) for word in kind.words
        }
        if wild and index not in self._labels and self.rules.board.spaces[index].word is None:
            others = " ".join(self.word(mark) for mark in sorted(marks - wild))
            return f"{self.space(index)} ({others})" if others else self.space(index)
        return self._labels.get(index) or super().marked_space(index)

    def place(self, place: int, speaker: int | None = None) -> str:
        at = self.layout.pile_at(place)
        is_own = at is not None and at.owner is not None and at.owner == speaker
        return f"their {self.name(at.pile.name)}" if at and is_own else super().place(place, speaker)

    def pile(self, index: int) -> str:
        pile, owner = self.layout.piles[index]
        if pile.number and owner is None:
            return self.name(pile.name)
        return f"{'the' if owner is None else self.possessive(owner)} {self.name(pile.name)}"

    def piece_noun(self, kind: str, identity: PieceIdentity) -> str:
        name = self.name(kind) if identity.name is None else self._of_kind(identity.name, kind)
        name = name or self.word(identity.name or 0)
        return name if identity.copy is None else f"{name} {identity.copy + 1}"

    def face(self, kind: str, face: int | None) -> str:
        if face is None:
            return self.name(kind)
        shown = self.layout.cards[kind].kind.faces[face]
        is_bare_number = not shown.marks and self.rules.words[shown.word] not in self._labels
        usual = f"{'number ' * is_bare_number}{self.word(shown.word)} {self.name(kind)}"
        return self._of_kind(shown.word, kind) or usual

    def cards(self, kind: str, faces: Iterable[int | None]) -> str:
        """Cards of one face come with the numbers that a table gives them. Among several, they would bury names."""
        tally = Counter(faces)
        (face, *others), declared = tally or [None], self.layout.cards[kind].kind.faces
        name = "" if others or face is None else self.rules.words[declared[face].word]
        numbers = [each.text for each in self._card_values.get((kind, name), ()) if each.sort == "number"]
        return self._card_names(kind, tally) + f" ({', '.join(numbers[:_MOST_VALUES])})" * bool(numbers)

    @cached_property
    def _card_values(self) -> dict[tuple[str, str], list[ShownValue]]:
        return card_values(self.rules)

    def _card_names(self, kind: str, tally: Counter[int | None]) -> str:
        declared = self.layout.cards[kind].kind.faces
        if kind not in self._labels and not any(self._of_kind(face.word, kind) for face in declared):
            return super().cards(kind, tally.elements())
        return join_with_and(
            f"the {self.face(kind, face)}" if face is not None and declared[face].copies == count == 1
            else quantify(count, self.face(kind, face))
            for face, count in tally.items()
        )  # fmt: skip

    def value(self, type: ir.Type, value: int) -> str:
        return self.name(self.rules.wheels[value].name) if type.sort == "wheel" else super().value(type, value)

    def _of_kind(self, word: int, kind: str) -> str:
        """The label of a subject such as `purple tile`, if there is one."""
        return self._labels.get(f"{self.rules.words[word]} {kind}", "")

    @cached_property
    def _in_labelled_areas(self) -> dict[int, str]:
        """The spaces of a labelled path go by its label: `High Street 3` for `lane 3`."""
        return {
            cell: self._labels[area.name] + self.plain.space(cell).removeprefix(without_underscores(area.name))
            for area in self.rules.board.areas
            if area.name in self._labels and not area.columns
            for cell in area.cells
            if cell is not None and self.rules.board.spaces[cell].word is None
        }


def spoken(labels: Labels) -> SpokenLabels:
    """A game's labels as players are told them. They are made once, and kept with the plain ones."""
    if isinstance(labels, SpokenLabels):
        return labels
    kept = vars(labels)
    if "spoken" not in kept:
        kept["spoken"] = SpokenLabels(labels)
    found: SpokenLabels = kept["spoken"]
    return found
