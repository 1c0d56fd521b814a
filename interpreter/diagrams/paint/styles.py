"""Decides how each mark, seat, route and space looks, from the drawing hints or else from its name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

from rulesrun.dsl import ir
from rulesrun.dsl.ir.drawing import COLOURS, SYMBOLS, Aspect

from ...english import without_underscores
from ...rulebook.triggers import landing_triggers
from ...table_values import card_values, row_values
from ..output.palette import PAPER, PLAIN_SPACE, blend_colours, categorical_colour, tint
from .corridors import tile_marks
from .shapes import block_kinds, shapes_by_face

_DARK_SQUARE = "#96653f"


@dataclass(frozen=True)
class SpaceStyle:
    """The fills, symbols and label of a space, or of a mark by itself. Several fills divide the space.

    `pictures` has one entry for each symbol. Where that is not empty it is shown, and the symbol is its fallback.
    """

    fills: tuple[str, ...]
    symbols: tuple[str, ...] = ()
    label: str = ""
    pictures: tuple[str, ...] = ()


class Stylesheet:
    """The colours, symbols and labels of one game. `triggers` has the marks and spaces that trigger each rule."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self._hints = {(hint.aspect, hint.target): hint.value for hint in rules.drawing.hints}
        self.images = {image.key: image.png for image in rules.drawing.images}
        self.shapes, self.block_kinds = shapes_by_face(rules), block_kinds(rules)
        self.has_pictures = any(hint.aspect == "picture" and hint.value for hint in rules.drawing.hints)
        self.seats = [rules.words[word] for word in rules.colours]
        self._tile_marks = tile_marks(rules)
        self._side_marks = rules.sides.words if rules.sides else ()  # These are drawn as corridors.
        counts = Counter(mark for space in rules.board.spaces for mark in space.marks if mark not in self._side_marks)
        self.marks = [rules.words[mark] for mark in dict.fromkeys((*rules.board.marks, *counts)) if mark in counts]
        common = {rules.words[mark] for mark, times in counts.items() if times > max(6, len(rules.board.spaces) / 2)}
        self._has_seat_marks = any(mark in self.seats for mark in self.marks)
        self._background_marks = [mark for mark in self.marks if mark in common or mark.casefold() == "plain"]
        self.triggers = {rule.name: list(dict.fromkeys(landing_triggers(rules, rule))) for rule in rules.rules}
        self.card_values, self.space_values = card_values(rules), row_values(rules, ir.SPACE)
        self._card_marks = {
            rules.words[face.word]: [rules.words[mark] for mark in face.marks]
            for cards in rules.cards
            for face in cards.faces
            if face.named
        }
        # A name is written on its space, so it needs no symbol and no entry in the legend, unless a rule speaks of it.
        names = {rules.words[space.word] for space in rules.board.spaces if space.word is not None}
        names -= {target for each in self.triggers.values() for target in each}
        self.marks = [mark for mark in self.marks if mark not in names]

        # A space that a rule names is as special as one with a mark.
        named = dict.fromkeys(tuple(n for n in each if isinstance(n, int)) for each in self.triggers.values())
        special = [mark for mark in self.marks if not self.is_colour(mark) and mark not in self._background_marks]
        groups: list[tuple[int | str, ...]] = [*((mark,) for mark in special), *filter(None, named)]
        taken = {value for (aspect, _), value in self._hints.items() if aspect == "symbol"}
        free = iter(name for name in SYMBOLS if name not in taken)
        self._special: dict[int | str, tuple[str, str]] = {}
        for index, group in enumerate(groups):
            if not all(self._has_special_mark(each, special) for each in group):
                chosen = self.hint("symbol", group[0])
                name = group[0] if isinstance(group[0], str) else rules.board.spaces[group[0]].name
                glyph = next(free, None) or _new_initials(name, taken) if chosen is None else chosen
                taken.add(glyph)
                self._special |= {
                    each: (glyph, tint(categorical_colour(index))) for each in group if each not in self._special
                }

    def _has_special_mark(self, target: int | str, special: list[str]) -> bool:
        return isinstance(target, int) and any(mark in special for mark in self.marks_of(target))

    def hint(self, aspect: Aspect, target: int | str) -> str | None:
        return self._hints.get((aspect, target))

    def picture(self, word: str, kind: str = "") -> str:
        """Emoji, or the key of an image, or nothing. One for that word of this kind comes first."""
        specific = self.hint("picture", f"{word} {kind}")
        return (self.hint("picture", word) or "") if specific is None else specific

    def piece_picture(self, kind: str, name: str, seat: int) -> str:
        colour = self.seats[seat - 1] if seat and self.seats else ""
        return (
            self.picture(name, kind)
            or self.hint("picture", f"{colour} {kind}")
            or self.picture(kind)
            or self.picture(colour)
        )

    def face_words(self, face: str) -> list[str]:
        """The words of a face, or its name and the words in its row of a table."""
        return self._card_marks.get(face) or face.split()

    def face_picture(self, face: str, kind: str) -> str:
        """A face such as `hearts 5` has its own picture, or else that of one of its words."""
        return next(filter(None, (self.picture(word, kind) for word in (face, *face.split()))), "")

    def face_label(self, face: str, kind: str) -> str:
        specific = self.hint("label", f"{face} {kind}")
        return self.label(face) if specific is None else specific

    def face_note(self, face: str, kind: str) -> str:
        """The words of a face that its picture does not stand for: the `5` of `hearts 5`."""
        picture = self.face_picture(face, kind)
        rest = (word for word in face.split() if self.picture(word, kind) != picture)
        return "" if self.picture(face, kind) == picture else without_underscores(" ".join(rest))

    def counter_picture(self, counter: str, seat: int) -> str:
        colour = self.seats[seat - 1] if seat and self.seats else ""
        return self.hint("picture", f"{colour} {counter}") or self.picture(counter)

    def outcome_picture(self, dial: str, columns: Sequence[ir.Type], outcome: ir.Outcome) -> str:
        """The picture on one side of a die, a spinner or a wheel."""
        return next(filter(None, (self.picture(word, dial) for word in self._outcome_words(columns, outcome))), "")

    def outcome_label(self, dial: str, columns: Sequence[ir.Type], outcome: ir.Outcome) -> str:
        words = self._outcome_words(columns, outcome)
        return " ".join(self.face_label(word, dial) or without_underscores(word) for word in words)

    def _outcome_words(self, columns: Sequence[ir.Type], outcome: ir.Outcome) -> list[str]:
        values = zip(columns, outcome.values, strict=True)
        return [str(value) if column == ir.NUMBER else self.rules.words[value] for column, value in values]

    def label(self, name: str) -> str:
        hinted = self.hint("label", name)
        return without_underscores(name) if hinted is None else hinted

    def is_colour(self, word: str) -> bool:
        return word.casefold() in COLOURS or word in self.seats

    def colour(self, word: str) -> str | None:
        """The colour that a word has by a hint, by its own name, or as a seat's."""
        known = self.hint("colour", word) or COLOURS.get(word.casefold())
        return known or (categorical_colour(self.seats.index(word)) if word in self.seats else None)

    def seat_colour(self, seat: int) -> str:
        """Seats count from 1."""
        return (self.colour(self.seats[seat - 1]) if self.seats else None) or categorical_colour(seat - 1)

    def seat_name(self, seat: int) -> str:
        return without_underscores(self.seats[seat - 1]) if self.seats else f"player {seat}"

    def marks_of(self, space: int) -> list[str]:
        return [self.rules.words[mark] for mark in self.rules.board.spaces[space].marks if mark not in self._side_marks]

    def sides_of_space(self, space: int) -> int:
        return self.rules.sides.of(self.rules.board.spaces[space].marks) if self.rules.sides else 0

    def sides_of_tile(self, kind: str, face: str, facing: int) -> int | None:
        """None for a card of a kind that has no sides."""
        marks = self._tile_marks.get((kind, face))
        return None if marks is None or self.rules.sides is None else self.rules.sides.of(marks, facing)

    def tile_sign(self, kind: str, face: str) -> str:
        """The words for a tile's middle. One of several alike is known by its corridors, and needs none."""
        faces = (each for cards in self.rules.cards if cards.name == kind for each in cards.faces)
        declared = next(each for each in faces if self.rules.words[each.word] == face)
        if declared.named:
            return self.face_label(face, kind) if declared.copies == 1 else ""
        words = [self.label(self.rules.words[mark]) for mark in declared.marks if mark not in self._side_marks]
        return " ".join(words + [str(declared.number)] * (declared.number is not None))

    def of_marks(self, marks: list[str]) -> SpaceStyle:
        colours = [mark for mark in marks if self.is_colour(mark)]
        special = [mark for mark in marks if mark in self._special]
        # A seat's spaces are paler than its pieces, which must stand out on them.
        fills = [
            blend_colours(self.colour(mark) or PLAIN_SPACE, PAPER, 0.4 if self._has_seat_marks else 0)
            for mark in colours
        ]
        fills = fills or [self.colour(mark) or self._special[mark][1] for mark in special]
        fills = fills or [colour for mark in marks if (colour := self.colour(mark))]
        glyphs = (self._special[mark][0] if mark in special else self.hint("symbol", mark) for mark in marks)
        signs = [(glyph or "", self.picture(mark)) for glyph, mark in zip(glyphs, marks, strict=True)]
        signs = [sign for sign in signs if any(sign)]
        said = special or [
            mark for mark in marks if (self._has_seat_marks and mark in colours) or self.hint("label", mark)
        ]
        symbols, pictures = tuple(glyph for glyph, _ in signs), tuple(picture for _, picture in signs)
        return SpaceStyle(tuple(fills or [PLAIN_SPACE]), symbols, " ".join(map(self.label, said)).strip(), pictures)

    @cached_property
    def _dark_squares(self) -> set[int]:
        """On a chequered grid, the space at the bottom left is dark."""
        return {
            cell
            for area in self.rules.board.areas
            if self.rules.drawing.has_pattern(area.name, "chequered")
            for n, cell in enumerate(area.cells)
            if cell is not None and (len(area.cells) // area.columns - sum(divmod(n, area.columns))) % 2
        }

    @cached_property
    def _seats_own_squares(self) -> set[int]:
        """The spaces of grids `per player`, whose last mark is their owner's colour."""
        board = self.rules.board
        cells = (cell for area in board.areas if area.family and area.columns for cell in area.cells)
        return {n for n in cells if n is not None and set(board.spaces[n].marks[-1:]) & set(self.rules.colours)}

    def of_space(self, space: int) -> SpaceStyle:
        style = self.of_marks(self.marks_of(space))
        if space in self._seats_own_squares:  # The grid's caption says whose they are.
            *marks, owner = self.marks_of(space)
            style = self.of_marks(marks)
            if style.fills == (PLAIN_SPACE,):
                style = replace(style, fills=(blend_colours(self.colour(owner) or PLAIN_SPACE, PAPER, 0.82),))
        colour, glyph, label = (self.hint(aspect, space) for aspect in ("colour", "symbol", "label"))
        symbols = style.symbols if glyph is None else (glyph,) * bool(glyph)
        pictures = style.pictures if glyph is None else ("",) * len(symbols)
        if space in self._special:
            rules_glyph, rules_colour = self._special[space]
            if glyph is None and rules_glyph:  # Beside the symbols of its marks, whose rules hold there too.
                symbols, pictures = (*symbols, rules_glyph), (*pictures, "")
            colour = colour or (rules_colour if style.fills == (PLAIN_SPACE,) else None)
        if (picture := self.hint("picture", space)) is not None:
            symbols = (symbols[:1] or ("",)) if picture else symbols
            pictures = (picture,) * len(symbols)
        fills = (colour,) if colour else style.fills
        if space in self._dark_squares:
            fills = tuple(blend_colours(fill, _DARK_SQUARE, 0.6) for fill in fills)
        word = self.rules.board.spaces[space].word
        if word is not None:  # Several fills, or symbols, would crowd its name.
            fills, symbols, pictures = fills[-1:], symbols[-1:], pictures[-1:]
        usual = style.label if word is None else self.label(self.rules.words[word])
        return SpaceStyle(fills, symbols, usual if label is None else label, pictures)


def _new_initials(name: str, taken: set[str]) -> str:
    """Two or three characters for a name, which no other symbol has."""
    first, rest = name[0].upper(), [letter for letter in name[1:] if letter.isalnum()]
    candidates = chain((first + letter for letter in rest), (f"{first}{number}" for number in count(1)))
    return next(candidate for candidate in candidates if candidate not in taken)
