"""Resolves a `drawing` block.

A hint that is badly written is an error. One about something that the game does not have is a warning at most: a
variant or an option may have removed it, and the merged rules in a saved game no longer tell that from a typo.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, product

from ... import ir
from ...diagnostics import Diagnostic, RulesError, error
from ...ir.drawing import (
    COLOURS,
    PATTERNS,
    SHAPES,
    SYMBOLS,
    Aspect,
    Ending,
    Highlight,
    Hint,
    Position,
    Puzzle,
    Unused,
    is_image_path,
)
from ...syntax.table_rows import identifier
from ...syntax.tree import Syntax
from ...wording import backquote_all, closest_match, format_list
from ..areas import lettered_space
from ..errors import ResolveError
from ..scope import Context
from ..symbols import SymbolTable
from ..syntax_queries import children_of, indices_of, lone_name, unwrap_chain
from .highlights import resolve_highlights

Point = tuple[float, float]

_EXAMPLES = {
    "colour": "colour apple: red",
    "label": 'label track.0: "Start"',
    "note": 'note goose: "Go as far again."',
    "symbol": "symbol apple: heart",
    "picture": 'picture apple: "🍎"',
    "puzzle": "puzzle clues_found: 5",
    "ending": 'ending: "🏰", "Everybody is home."',
    "shape": "shape track: square",
    "pattern": "pattern grid: chequered",
    "width": "width: 10",
    "position": "position track: (1, 1), (1, 8), (5, 8)",
}
_FITTING_VALUES = {"position": ("point",), "width": ("NUMBER",), "picture": ("STRING",), "puzzle": ("NUMBER", "NAME")}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "plus": operator.add,
    "less": operator.sub,
    "times": operator.mul,
    "over": operator.floordiv,
    "mod": operator.mod,
}
_MAX_COORDINATE = 1000
_MAX_PUZZLE_PIECES = 24
_MAX_EMOJI_CHARACTERS = 16
_DRAWING_BLOCKS_AND_COMMENTS = re.compile(r"^(\w+ +)?drawing\b.*(\n([ \t#].*)?$)*|#.*", re.MULTILINE | re.IGNORECASE)


def resolve_drawing(block: Syntax | None, rules: ir.Rules, context: Context) -> ir.Drawing:
    """The hints of a `drawing` block, for rules that are otherwise resolved."""
    if block is None:
        return ir.Drawing()
    reader = _HintReader(rules, context.symbols)
    errors: list[Diagnostic] = []
    for line in block.children("hints"):
        try:
            if line.kind == "hint":
                reader.read(line)
        except _Inapplicable as lapsed:
            reader.warn_if_own(lapsed.warning)
        except RulesError as failure:
            errors += failure.diagnostics
    if errors:
        raise RulesError(errors, {source.file: source.text for source in rules.sources})
    highlights: dict[str, Highlight] = {}
    for each in resolve_highlights(block, context):
        if isinstance(each, Highlight):
            highlights[each.caption] = each
        else:
            reader.warn_if_own(each)
    positions = tuple(Position(space=space, row=at[0], column=at[1]) for space, at in sorted(reader.placed.items()))
    return ir.Drawing(
        hints=tuple(reader.hints),
        positions=positions,
        width=reader.width,
        unused=tuple(reader.unused),
        puzzles=tuple(reader.puzzles.values()),
        highlights=tuple(highlights.values()),
        ending=reader.ending,
    )


class _Inapplicable(Exception):
    """A hint that does not fit this game, though it may have fitted before a variant changed the game."""

    def __init__(self, node: Syntax, message: str, hint: str) -> None:
        self.warning = Unused(at=node.at, message=message, hint=hint)


class _HintReader:
    def __init__(self, rules: ir.Rules, symbols: SymbolTable) -> None:
        self.rules, self.symbols = rules, symbols
        self.hints: list[Hint] = []
        self.placed: dict[int, Point] = {}
        self.unused: list[Unused] = []
        self.width = 0
        self.areas = {area.name.casefold(): area for area in rules.board.areas}
        routes = [route.name for route in rules.routes if not route.built_in]
        kinds = [kind.name for kind in rules.pieces] + [kind.name for kind in rules.cards]
        self.names = {name.casefold(): name for name in (*routes, *kinds, *rules.words)}
        self.names = {identifier(word): word for word in rules.words if " " not in word} | self.names
        if rules.board.links:
            self.names.setdefault("link", "link")
        self.puzzles: dict[str, Puzzle] = {}
        self.ending: Ending | None = None
        self.counters = {counter.name.casefold(): counter for counter in rules.counters}
        others = [each.name for group in (rules.counters, rules.spinners, rules.wheels, rules.piles) for each in group]
        self.other_names = {name.casefold(): name for name in others}
        self.words_by_kind = _words_by_kind(rules)
        self.may_vary = bool(rules.options) or len(rules.sources) > 1 or len(rules.player_counts) > 1

    def read(self, line: Syntax) -> None:
        word, subjects, given = line.child("name"), line.optional("spots"), line.child("values")
        what = word.text.casefold().replace("color", "colour")
        if what not in _EXAMPLES:
            raise _unknown_word_error(word, f"no hint is called `{word.text}`", _EXAMPLES)
        example = f"write, for example, `{_EXAMPLES[what]}`"
        if what == "ending":
            self.read_ending(line, example)
            return
        if subjects is None and what != "width":
            raise error(word.at, f"`{what}` does not say what it is for", example)
        values = given.children("values")
        fitting = _FITTING_VALUES.get(what, ("NAME", "STRING"))
        for place, value in enumerate(values):
            if value.kind not in fitting or (place and what not in ("position", "pattern")):
                raise error(value.at, f"`{what}` cannot use this", example)
        targets = [copy for each in children_of(subjects, "spots") for copy in self.for_every_seat(each)]
        if what == "position":
            spaces = self.spaces_of(targets)
            self.place(line, spaces, _interpolate([_parse_point(value) for value in values], len(spaces)))
        elif what == "width":
            self.read_width(line, targets, values[0])
        elif what == "puzzle":
            for target in targets:
                self.read_puzzle(target, values[0])
        else:
            for (aspect, setting), target in product([_parse_appearance(what, each) for each in values], targets):
                found = self.subjects(aspect, target)
                self.hints += (Hint(at=target.at, aspect=aspect, target=each, value=setting) for each in found)

    def for_every_seat(self, target: Syntax) -> list[Syntax]:
        """An area that is `per player` stands for each seat's copy of it."""
        text = target.text.casefold() if target.kind == "NAME" and not self.lookup_name(target) else ""
        copies = [area.name for area in self.areas.values() if text and area.family.casefold() == text]
        return [replace(target, text=name) for name in copies] or [target]

    def subjects(self, aspect: Aspect, target: Syntax) -> Sequence[int | str]:
        """The names, or else the spaces, that a hint is about."""
        if aspect == "shape":
            return self.spaces_of([target])
        if aspect == "pattern":
            grid = self.areas.get(target.text.casefold())
            if not (grid and grid.columns):
                raise _Inapplicable(target, "only a whole grid can have a pattern", "name a grid, or remove the hint")
            return [grid.name]
        if target.kind == "of_kind":
            return self.word_of_kind(target)
        text = target.text.casefold() if target.kind == "NAME" else ""
        name, other = self.lookup_name(target), self.other_names.get(text)
        if aspect == "label" and (area := self.areas.get(text)):
            name = name or area.name
        # Where there are a counter `apples` and a mark `apple`, older files mean the mark by `label apples`.
        if other and (aspect == "picture" or (aspect == "label" and not name)):
            name = other
        return [name] if name else self.spaces_of([target])

    def word_of_kind(self, target: Syntax) -> list[str]:
        """What a subject such as `purple tile` or `6 d6` names, spelt as declared."""
        *first, last = target.children("words")
        kind = last.text.casefold()
        kinds = {name.casefold(): name for name in self.words_by_kind}
        name = kinds.get(kind) or kinds.get(kind.removesuffix("s")) or kinds.get(kind.removesuffix("es"))
        if name is None:
            self.warn_unknown(last, [*self.words_by_kind])
            return []
        word = " ".join(each.text for each in first)
        words = self.words_by_kind[name]
        spelt = {key: each for each in words for key in (each.casefold(), identifier(each) * (" " not in each))}.get(
            word.casefold()
        )
        if spelt is not None:
            return [spelt if name == "space" else f"{spelt} {name}"]
        # Seats' colours and cards come and go with the players and the options.
        if (word.casefold() not in self.names and not word.isdigit()) or not self.may_vary:
            self.warn_unknown(Syntax("NAME", first[0].at, text=word), self.words_by_kind[name])
        return []

    def read_puzzle(self, target: Syntax, value: Syntax) -> None:
        counter = self.counters.get(target.text.casefold())
        if counter is None:
            self.warn_unknown(target, [each.name for each in self.rules.counters])
            return
        pieces = self.evaluate(value)
        if counter.type != ir.NUMBER or counter.per not in (None, ir.PLAYER):
            message, hint = f"`{counter.name}` cannot be a puzzle", "use a number that is shared, or per player"
            self.unused.append(Unused(at=target.at, message=message, hint=hint))
        elif pieces > _MAX_PUZZLE_PIECES:
            message, hint = f"a puzzle cannot have {pieces} pieces", f"give it at most {_MAX_PUZZLE_PIECES}"
            self.unused.append(Unused(at=value.at, message=message, hint=hint))
        else:
            self.puzzles[counter.name] = Puzzle(at=target.at, counter=counter.name, pieces=max(0, pieces))

    def read_ending(self, line: Syntax, example: str) -> None:
        values = line.child("values").children("values")
        if line.optional("spots") or len(values) > 2 or any(value.kind != "STRING" for value in values):
            raise error(line.at, "`ending` takes a picture, and then a sentence", example)
        picture, words = _parse_picture(values[0]), "".join(value.text for value in values[1:])
        self.ending = Ending(at=values[0].at, picture=picture, words=words) if picture or words else None

    def read_width(self, line: Syntax, targets: list[Syntax], value: Syntax) -> None:
        width = _parse_coordinate(value)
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

    def lookup_name(self, target: Syntax) -> str | None:
        text = target.text.casefold() if target.kind == "NAME" else ""
        if text in self.names or text in self.areas:
            return self.names.get(text)
        return self.names.get(text.removesuffix("s")) or self.names.get(text.removesuffix("es"))

    def spaces_of(self, targets: list[Syntax]) -> list[int]:
        return list(dict.fromkeys(space for target in targets for space in self.spaces(target)))

    def spaces(self, target: Syntax) -> list[int]:
        board = self.rules.board
        if target.kind == "of_kind":
            raise error(target.at, "this hint is only for spaces", "put a comma between two names")
        head = target.child("name") if target.kind in ("spot", "slice") else target
        indices = indices_of(target)
        area = self.areas.get(head.text.casefold())
        if target.kind == "NUMBER":
            found = [index for index, space in enumerate(board.spaces) if space.number == int(target.text)]
        elif area:
            found = [cell for cell in self.cells(area, target, indices) if cell is not None]
        elif not indices and (name := self.lookup_name(target)):
            found = [n for n, space in enumerate(board.spaces) if name in (self.rules.words[m] for m in space.marks)]
        elif (lettered := self.lettered_space(target)) is not None:
            found = [lettered]
        else:
            self.warn_unknown(head, [*self.areas] if indices else [*self.names.values(), *self.areas])
            return []
        if not found and not self.may_vary:
            self.unused.append(Unused(at=target.at, message="this hint matches no space", hint="mend or remove it"))
        return found

    def lettered_space(self, target: Syntax) -> int | None:
        try:
            return lettered_space(target, self.symbols)
        except ResolveError as failure:
            assert failure.diagnostic
            raise _Inapplicable(target, failure.diagnostic.message, failure.diagnostic.hint) from None

    def cells(self, area: ir.Area, target: Syntax, indices: list[Syntax]) -> Iterable[int | None]:
        numbers = [self.evaluate(index) for index in indices]
        if not numbers:
            return area.cells
        is_grid = area.shape in ("grid", "hex")
        if is_grid and target.kind == "spot" and len(numbers) == 2:
            row, column = numbers
            inside = row >= 1 and 1 <= column <= area.columns
            return area.cells[(row - 1) * area.columns + column - 1 :][:1] if inside else ()
        if is_grid or (target.kind == "spot" and len(numbers) > 1):
            example = f"{area.name}.(1, 2)" if is_grid else f"{area.name}.{area.first}"
            raise _Inapplicable(
                target, f"this does not name a space of `{area.name}`", f"write, for example, `{example}`"
            )
        low, high = (max(0, end - area.first) for end in (min(numbers), max(numbers) + 1))
        return area.cells[low:high][:: 1 if numbers[0] <= numbers[-1] else -1]

    def evaluate(self, node: Syntax) -> int:
        node = lone_name(node) or unwrap_chain(node)
        options = {option.name.casefold(): option.value for option in self.rules.options}
        if node.kind == "NUMBER":
            return int(node.text)
        if node.kind == "NAME" and type(value := options.get(node.text.casefold())) is int:
            return value
        if node.kind == "bracket":
            return self.evaluate(node.child("value"))
        if node.kind == "negative":
            return -self.evaluate(node.child("operand"))
        if node.kind in _ARITHMETIC:
            left, right = self.evaluate(node.child("left")), self.evaluate(node.child("right"))
            if right or node.kind not in ("over", "mod"):
                return _ARITHMETIC[node.kind](left, right)
        hint = "use whole numbers, options that are numbers, and + - * /"
        raise _Inapplicable(node, "a hint cannot work this out", hint)

    def warn_if_own(self, warning: Unused) -> None:
        """The author of a variant is not told of a base's hint that no longer fits."""
        files = [source.file for source in self.rules.sources if source.file != "--set"]
        if warning.at.file == files[-1]:
            self.unused.append(warning)

    def warn_unknown(self, word: Syntax, known: list[str]) -> None:
        if len(self.rules.sources) > 1:
            elsewhere = " ".join(_DRAWING_BLOCKS_AND_COMMENTS.sub("", source.text) for source in self.rules.sources)
            if word.text.casefold() in re.findall(r"\w+", elsewhere.casefold()):
                return  # The base has it, and the variant removed it.
        meant = closest_match(word.text, known)
        hint = f"did you mean `{meant}`?" if meant else "name a mark, a space, a path, a route, a piece or a card"
        self.unused.append(Unused(at=word.at, message=f"nothing that can be drawn is called `{word.text}`", hint=hint))


def _words_by_kind(rules: ir.Rules) -> dict[str, list[str]]:
    """For each kind of thing, the words that tell one of them from another."""
    words, seats = rules.words, [rules.words[colour] for colour in rules.colours]
    found = {"space": [words[mark] for mark in rules.board.marks] + seats}
    found["space"] += {words[mark]: None for space in rules.board.spaces for mark in space.marks}
    for pieces in rules.pieces:
        found[pieces.name] = [words[name] for name in pieces.names] + seats * pieces.per_player
    for cards in rules.cards:
        found[cards.name] = [words[word] for face in cards.faces for word in (face.word, *face.marks)]
    for counter in rules.counters:
        found[counter.name] = seats * (counter.per == ir.PLAYER)
    dials = [(each.name, each.columns, each.outcomes) for each in rules.spinners]
    for name, columns, outcomes in dials + [(each.name, each.columns, each.pictures) for each in rules.wheels]:
        values = (pair for outcome in outcomes for pair in zip(columns, outcome.values, strict=True))
        found[name] = [str(value) if column == ir.NUMBER else words[value] for column, value in values]
    return found


def _parse_picture(value: Syntax) -> str:
    text = value.text.strip()
    if not is_image_path(text) and len(text) > _MAX_EMOJI_CHARACTERS:
        raise error(value.at, "this is too long for a picture", 'give an emoji, or a file such as "art/apple.png"')
    return text


def _parse_appearance(what: str, value: Syntax) -> tuple[Aspect, str]:
    word = value.text.casefold()
    if what == "label":
        return "label", value.text
    if what == "picture":
        return "picture", _parse_picture(value)
    if what == "note":
        return "note", value.text
    if what == "colour":
        if re.fullmatch(r"#([0-9a-f]{3}){1,2}", word):
            return "colour", word if len(word) == 7 else "#" + "".join(digit * 2 for digit in word[1:])
        if word not in COLOURS:
            raise _unknown_word_error(value, f"`{value.text}` is not a colour", COLOURS, ', or write one as "#3f7fd0"')
        return "colour", COLOURS[word]
    if what == "pattern":
        if (word := word.replace("checkered", "chequered")) not in PATTERNS:
            raise _unknown_word_error(value, f"no pattern is called `{value.text}`", PATTERNS)
        return "pattern", word
    if what == "shape":
        if word not in SHAPES:
            raise _unknown_word_error(value, f"a space cannot be a `{value.text}`", SHAPES)
        return "shape", word
    if word not in SYMBOLS and (value.kind == "NAME" or len(value.text) > 8):
        raise _unknown_word_error(
            value, f"no symbol is called `{value.text}`", SYMBOLS, ", or put a character in quotes"
        )
    return "symbol", word if word in SYMBOLS else value.text


def _interpolate(corners: list[Point], count: int) -> list[Point]:
    """A point for each space: those given if there is one each, else evenly spaced along the line through them."""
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


def _parse_point(node: Syntax) -> Point:
    return _parse_coordinate(node.child("row")), _parse_coordinate(node.child("column"))


def _parse_coordinate(node: Syntax) -> int:
    size = int((node.child("number") if node.kind == "minus" else node).text)
    if size > _MAX_COORDINATE:
        raise error(node.at, "this is off the page", f"keep it within {_MAX_COORDINATE}")
    return -size if node.kind == "minus" else size


def _unknown_word_error(word: Syntax, message: str, known: Iterable[str], besides: str = "") -> RulesError:
    meant = closest_match(word.text, known)
    choices = format_list(backquote_all(known), most=12)
    return error(word.at, message, f"did you mean `{meant}`?" if meant else f"use {choices}{besides}")
