"""Resolves a `drawing` block.

A hint that is badly written is an error. One about something that the game does not have is a warning at most: a
variant or an option may have removed it, and the merged rules in a saved game no longer tell that from a typo.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise

from .. import ir
from ..diagnostics import Diagnostic, RulesError, error
from ..ir.drawing import COLOURS, SHAPES, SYMBOLS, Aspect, Hint, Position, Unused
from ..syntax.tree import Syntax
from ..wording import closest, listed, quoted

Point = tuple[float, float]

_EXAMPLES = {
    "colour": "colour apple: red",
    "label": 'label track.0: "Start"',
    "note": 'note goose: "Go as far again."',
    "symbol": "symbol apple: heart",
    "shape": "shape track: square",
    "width": "width: 10",
    "position": "position track: (1, 1), (1, 8), (5, 8)",
}
_SUMS: dict[str, Callable[[int, int], int]] = {
    "plus": operator.add,
    "less": operator.sub,
    "times": operator.mul,
    "over": operator.floordiv,
    "mod": operator.mod,
}
_FURTHEST = 1000
_DRAWING_BLOCKS_AND_COMMENTS = re.compile(r"^(\w+ +)?drawing\b.*(\n([ \t#].*)?$)*|#.*", re.MULTILINE | re.IGNORECASE)


def resolve_drawing(block: Syntax | None, rules: ir.Rules) -> ir.Drawing:
    """The hints of a `drawing` block, for rules that are otherwise resolved."""
    if block is None:
        return ir.Drawing()
    reader = _Reader(rules)
    faults: list[Diagnostic] = []
    for line in _parts(block):
        try:
            reader.read(line)
        except RulesError as fault:
            faults += fault.diagnostics
    if faults:
        raise RulesError(faults, {source.file: source.text for source in rules.sources})
    positions = tuple(Position(space=space, row=at[0], column=at[1]) for space, at in sorted(reader.placed.items()))
    return ir.Drawing(hints=tuple(reader.hints), positions=positions, width=reader.width, unused=tuple(reader.unused))


class _Reader:
    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.hints: list[Hint] = []
        self.placed: dict[int, Point] = {}
        self.unused: list[Unused] = []
        self.width = 0
        self.areas = {area.name.casefold(): area for area in rules.board.areas}
        routes = [route.name for route in rules.routes if not route.built_in]
        kinds = [kind.name for kind in rules.pieces] + [kind.name for kind in rules.cards]
        self.names = {name.casefold(): name for name in (*routes, *kinds, *rules.words)}
        self.may_vary = bool(rules.options) or len(rules.sources) > 1 or len(rules.player_counts) > 1

    def read(self, line: Syntax) -> None:
        word, subjects, given = line.parts
        assert word and given
        what = word.text.casefold().replace("color", "colour")
        if what not in _EXAMPLES:
            raise _unknown(word, f"no hint is called `{word.text}`", _EXAMPLES)
        example = f"write, for example, `{_EXAMPLES[what]}`"
        if subjects is None and what != "width":
            raise error(word.at, f"`{what}` does not say what it is for", example)
        values = _parts(given)
        fitting = {"position": ("point",), "width": ("NUMBER",)}.get(what, ("NAME", "STRING"))
        for place, value in enumerate(values):
            if value.kind not in fitting or (place and what != "position"):
                raise error(value.at, f"`{what}` cannot use this", example)
        targets = _parts(subjects) if subjects else []
        if what == "position":
            spaces = self.spaces_of(targets)
            self.place(line, spaces, _spread([_point(value) for value in values], len(spaces)))
        elif what == "width":
            self.wind(line, targets, values[0])
        else:
            aspect, setting = _look(what, values[0])
            for target in targets:
                name = self.name(target) if aspect != "shape" else None
                if aspect == "label" and (area := self.areas.get(target.text.casefold())):
                    name = name or area.name
                found: list[int | str] = [name] if name else [*self.spaces_of([target])]
                self.hints += (Hint(at=target.at, aspect=aspect, target=each, value=setting) for each in found)

    def wind(self, line: Syntax, targets: list[Syntax], value: Syntax) -> None:
        width = _integer(value)
        if width < 2:
            raise error(value.at, "a row needs at least 2 spaces", "write, for example, `width: 10`")
        if not targets:
            self.width = width
        spaces = self.spaces_of(targets)
        rows = math.ceil(len(spaces) / width)
        steps = (divmod(place, width) for place in range(len(spaces)))
        self.place(line, spaces, [(rows - row, width - along if row % 2 else along + 1) for row, along in steps])

    def place(self, line: Syntax, spaces: list[int], points: list[Point]) -> None:
        self.placed.update(zip(spaces, points, strict=True))
        first: dict[Point, int] = {}
        for space, point in list(self.placed.items()):
            if first.setdefault(point, space) != space:
                del self.placed[space]
                one, other = (self.rules.board.spaces[each].name for each in (first[point], space))
                if not any(each.at == line.at for each in self.unused):
                    message = f"`{one}` and `{other}` would both stand at ({point[0]:g}, {point[1]:g})"
                    self.unused.append(Unused(at=line.at, message=message, hint="give each space its own position"))

    def name(self, target: Syntax) -> str | None:
        text = target.text.casefold() if target.kind == "NAME" else ""
        if text in self.names or text in self.areas:
            return self.names.get(text)
        return self.names.get(text.removesuffix("s")) or self.names.get(text.removesuffix("es"))

    def spaces_of(self, targets: list[Syntax]) -> list[int]:
        return list(dict.fromkeys(space for target in targets for space in self.spaces(target)))

    def spaces(self, target: Syntax) -> list[int]:
        board = self.rules.board
        head, *indices = _parts(target) or [target]
        area = self.areas.get(head.text.casefold())
        if target.kind == "NUMBER":
            found = [index for index, space in enumerate(board.spaces) if space.number == int(target.text)]
        elif area:
            found = [cell for cell in self.cells(area, target, indices) if cell is not None]
        elif not indices and (name := self.name(target)):
            found = [n for n, space in enumerate(board.spaces) if name in (self.rules.words[m] for m in space.marks)]
        else:
            self.lacks(head, [*self.areas] if indices else [*self.names.values(), *self.areas])
            return []
        if not found and not self.may_vary:
            self.unused.append(Unused(at=target.at, message="this hint matches no space", hint="mend or remove it"))
        return found

    def cells(self, area: ir.Area, target: Syntax, indices: list[Syntax]) -> Iterable[int | None]:
        numbers = [self.number(index) for index in indices]
        if not numbers:
            return area.cells
        is_grid = area.shape in ("grid", "hex")
        if is_grid and target.kind == "spot" and len(numbers) == 2:
            row, column = numbers
            inside = row >= 1 and 1 <= column <= area.columns
            return area.cells[(row - 1) * area.columns + column - 1 :][:1] if inside else ()
        if is_grid or (target.kind == "spot" and len(numbers) > 1):
            example = f"{area.name}.(1, 2)" if is_grid else f"{area.name}.{area.first}"
            raise error(target.at, f"this does not name a space of `{area.name}`", f"write, for example, `{example}`")
        low, high = (max(0, end - area.first) for end in (min(numbers), max(numbers) + 1))
        return area.cells[low:high][:: 1 if numbers[0] <= numbers[-1] else -1]

    def number(self, node: Syntax) -> int:
        parts = [part for part in _parts(node) if part.kind != "relations" or part.parts]
        options = {option.name.casefold(): option.value for option in self.rules.options}
        if node.kind == "NUMBER":
            return int(node.text)
        if node.kind == "NAME" and type(value := options.get(node.text.casefold())) is int:
            return value
        if node.kind in ("chain", "bare", "words", "bracket", "negative") and len(parts) == 1:
            return self.number(parts[0]) * (-1 if node.kind == "negative" else 1)
        if node.kind in _SUMS:
            left, right = map(self.number, parts)
            if right or node.kind not in ("over", "mod"):
                return _SUMS[node.kind](left, right)
        raise error(node.at, "a hint cannot work this out", "use whole numbers, options that are numbers, and + - * /")

    def lacks(self, word: Syntax, known: list[str]) -> None:
        if len(self.rules.sources) > 1:
            elsewhere = " ".join(_DRAWING_BLOCKS_AND_COMMENTS.sub("", source.text) for source in self.rules.sources)
            if word.text.casefold() in re.findall(r"\w+", elsewhere.casefold()):
                return  # The base has it, and the variant removed it.
        meant = closest(word.text, known)
        hint = f"did you mean `{meant}`?" if meant else "name a mark, a space, a path, a route, a piece or a card"
        self.unused.append(Unused(at=word.at, message=f"nothing that can be drawn is called `{word.text}`", hint=hint))


def _look(what: str, value: Syntax) -> tuple[Aspect, str]:
    word = value.text.casefold()
    if what == "label":
        return "label", value.text
    if what == "note":
        return "note", value.text
    if what == "colour":
        if re.fullmatch(r"#([0-9a-f]{3}){1,2}", word):
            return "colour", word if len(word) == 7 else "#" + "".join(digit * 2 for digit in word[1:])
        if word not in COLOURS:
            raise _unknown(value, f"`{value.text}` is not a colour", COLOURS, ', or write one as "#3f7fd0"')
        return "colour", COLOURS[word]
    if what == "shape":
        if word not in SHAPES:
            raise _unknown(value, f"a space cannot be a `{value.text}`", SHAPES)
        return "shape", word
    if word not in SYMBOLS and (value.kind == "NAME" or len(value.text) > 8):
        raise _unknown(value, f"no symbol is called `{value.text}`", SYMBOLS, ", or put a character in quotes")
    return "symbol", word if word in SYMBOLS else value.text


def _spread(corners: list[Point], count: int) -> list[Point]:
    """A point for each space: those given if they tally, else evenly spaced along the line through them."""
    if len(corners) == count or count < 2:
        return corners[:count]
    legs = [(a, b) for a, b in pairwise(corners) if a != b]
    if not legs:
        return [(corners[0][0], corners[0][1] + step) for step in range(count)]
    ends = [0.0, *accumulate(math.dist(a, b) for a, b in legs)]
    points, leg = [], 0
    for step in range(count):
        along = ends[-1] * step / (count - 1)
        while leg < len(legs) - 1 and along > ends[leg + 1]:
            leg += 1
        (a, b), share = legs[leg], (along - ends[leg]) / (ends[leg + 1] - ends[leg])
        points.append((round(a[0] + (b[0] - a[0]) * share, 3), round(a[1] + (b[1] - a[1]) * share, 3)))
    return points


def _point(node: Syntax) -> Point:
    row, column = _parts(node)
    return _integer(row), _integer(column)


def _integer(node: Syntax) -> int:
    size = int((_parts(node) or [node])[0].text)
    if size > _FURTHEST:
        raise error(node.at, "this is off the page", f"keep it within {_FURTHEST}")
    return -size if node.kind == "minus" else size


def _unknown(word: Syntax, message: str, known: Iterable[str], besides: str = "") -> RulesError:
    meant = closest(word.text, known)
    choices = listed(quoted(known), most=12)
    return error(word.at, message, f"did you mean `{meant}`?" if meant else f"use {choices}{besides}")


def _parts(node: Syntax) -> list[Syntax]:
    return [part for part in node.parts if part]
