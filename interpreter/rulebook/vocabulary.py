"""What players call the things of one game: its words, seats, spaces, wheels and directions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from rulesrun.dsl import ir

from ..english import without_underscores
from ..link_names import name_links
from ..runtime.coordinates import lettered_spaces
from ..table_values import space_names
from .grammar import join, plural

COMPASS = {
    "north": "up", "south": "down", "east": "to the right", "west": "to the left",
    "northeast": "diagonally up and right", "northwest": "diagonally up and left",
    "southeast": "diagonally down and right", "southwest": "diagonally down and left",
}  # fmt: skip
_DIRECTIONS = COMPASS | {
    "orthogonally": "up, down, left or right", "diagonally": "diagonally", "around": "in any direction",
    "clockwise": "clockwise", "anticlockwise": "anticlockwise",
}  # fmt: skip
_OPPOSITES = [
    ("north", "south"), ("east", "west"), ("northeast", "southwest"), ("northwest", "southeast"),
    ("clockwise", "anticlockwise"),
]  # fmt: skip
_ADVERBS = re.compile(r"(?i).*wards?|ahead|aslant|across|along|up|down|back|left|right|sideways")


class Vocabulary:
    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules

    def label(self, name: str, kind: str = "") -> str:
        """The author's label for a name, if it is made of words, or else the name as English."""
        hinted = self.rules.drawing.hint_for("label", name, kind)
        return hinted if hinted and re.search(r"[^\W\d]{3}", hinted) else without_underscores(name)

    def word(self, index: int, kind: str = "") -> str:
        return self.label(self.rules.words[index], kind) if index < len(self.rules.words) else "nothing"

    def picture(self, target: int | str) -> str:
        hints = reversed(self.rules.drawing.hints)
        return next((each.value for each in hints if each.aspect == "picture" and each.target == target), "")

    def noun(self, type: ir.Type) -> str:
        if type.sort == "set":
            return f"set of {plural(self.noun(type.member))}"
        if type.sort in ("piece", "card", "die"):
            return self.label(type.of)
        return {"truth": "answer", "word": "result"}.get(type.sort, type.sort)

    def noun_for_words(self, words: Iterable[int], default: str) -> str:
        """`colour` or `dwarf`, if all the words are of that kind or name such pieces."""
        wanted = set(words)
        groups = [(each.name, each.words) for each in self.rules.kinds]
        groups += [(each.name, each.names) for each in self.rules.pieces]
        return next((self.label(name) for name, members in groups if wanted and wanted <= set(members)), default)

    def constant(self, type: ir.Type, value: int) -> str:
        match type.sort:
            case "truth":
                return "yes" if value else "no"
            case "word":
                return self.word(value)
            case "player":
                return self.player(value)
            case "space":
                return self.space(value)
            case "link":
                return f"the {self.link_names[value]}"
            case "wheel":
                return f"the {self.apparatus(self.rules.wheels[value].name, 'wheel')}"
            case "piece":
                names = next(kind.names for kind in self.rules.pieces if kind.name == type.of)
                return self.word(names[value], type.of) if value < len(names) else f"the {self.noun(type)}"
        return f"{value:,}"

    def player(self, seat: int) -> str:
        if seat >= self.rules.players:
            return "nobody"
        return self.word(self.rules.colours[seat]) if self.rules.colours else f"player {seat + 1}"

    def apparatus(self, name: str, shape: str) -> str:
        """A die, spinner or wheel, with no article. The only die or spinner needs no name."""
        label = self.label(name)
        if re.search(r"(?i)\b(die|dice|spinner|wheel)\b", label):
            return label
        alike = [each for each in self.rules.spinners if each.shape == shape]
        if len(alike) == 1:
            return shape
        sides = re.fullmatch(r"(?i)d(\d+)", label)
        return f"{sides[1]}-sided {shape}" if sides else f"{label} {shape}"

    def area(self, name: str) -> str:
        """With its article."""
        grids = [each.name for each in self.rules.board.areas if each.shape in ("grid", "hex")]
        return "the board" if grids == [name] and len(self.rules.board.areas) == 1 else f"the {self.label(name)}"

    @cached_property
    def _number_counts(self) -> Counter[int | None]:
        return Counter(space.number for space in self.rules.board.spaces)

    @cached_property
    def area_of(self) -> dict[int, tuple[ir.Area, int]]:
        """The area of each space, and how far into it the space lies, from 0."""
        areas = self.rules.board.areas
        return {cell: (area, place) for area in areas for place, cell in enumerate(area.cells) if cell is not None}

    @cached_property
    def _space_names(self) -> dict[int, str]:
        return space_names(self.rules)

    @cached_property
    def _lettered(self) -> dict[int, str]:
        named = (each for area in self.rules.board.areas for each in lettered_spaces(self.rules, area).items())
        return {space: "".join(name) for space, name in named}

    def army_count(self, type: ir.Type, word: int) -> int | None:
        """How many pieces of a mixed army have some name, which is then a noun. None for any other word."""
        armies = (each for each in self.rules.pieces if type == ir.Type(sort="piece", of=each.name))
        return next((x.counts[x.names.index(word)] for x in armies if x.copies_by_name and word in x.names), None)

    def space(self, index: int) -> str:
        if index in self._space_names:
            return self._space_names[index]
        if index not in self.area_of:
            return "nowhere"
        space, (area, place) = self.rules.board.spaces[index], self.area_of[index]
        if space.number is not None and self._number_counts[space.number] == 1:
            return f"space {space.number}"
        if space.row:
            of = "" if len(self.rules.board.areas) == 1 else f" of {self.area(area.name)}"
            if index in self._lettered:
                return self._lettered[index] + of
            return f"the space in row {space.row}, column {space.column}{of}"
        if len(area.cells) == 1:
            return self.area(area.name)
        return f"space {area.first + place} of {self.area(area.name)}"

    @cached_property
    def link_names(self) -> list[str]:
        return name_links(self.rules, self.space, self.word)

    def directions(self, heading: ir.Heading) -> str:
        """Which way to go, as an adverb."""
        routes = {each.route for each in heading.directions}
        if not routes or (len(heading.directions) == 2 * len(routes) and len(routes) > 1):
            return "in any direction"
        return join(dict.fromkeys(map(self.direction, heading.directions)), "or")

    def direction(self, direction: ir.Direction) -> str:
        name = direction.route
        if any(each.name == name and each.built_in for each in self.rules.routes):
            opposites = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}
            return _DIRECTIONS[opposites.get(name, name) if direction.against else name]
        label = self.label(name)
        if direction.against:
            return "backward" if name.casefold() == "forward" else f"backward along {self.route(name)}"
        return label if _ADVERBS.fullmatch(label) else f"along {self.route(name)}"

    def route(self, name: str) -> str:
        label = self.label(name)
        return f"the way {label}" if _ADVERBS.fullmatch(label) else f"the {label} route"

    @cached_property
    def players_drop_out(self) -> bool:
        rules = self.rules
        nodes = (node for top in (*rules.setup, *rules.turn, *rules.rules, *rules.procedures) for node in top.walk())
        return any(isinstance(node, ir.Order) and node.what == "out" for node in nodes)
