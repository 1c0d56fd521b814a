"""Stickers that turn the spaces of a base's board into those of a variant."""

from collections import defaultdict

from rulesrun.dsl import ir

from ...diagrams.layout.board_layout import PlacedSpace
from ...diagrams.layout.links import classify_links
from ...diagrams.output.canvas import Primitive
from ...diagrams.output.palette import INK, PAPER
from ...diagrams.paint.board import space_numbers, space_outline
from ...diagrams.paint.spaces import paint_contents
from ...diagrams.paint.visible_position import VisiblePosition
from ..output.figure import Figure, Placed, fit_text
from .board import PrintedBoard, paint_space_badges
from .part import Part, PartGroup
from .styles import KitStyles

_RADIUS = 35  # In points, for which diagrams choose their type.
_CAPTION = 9


def has_same_spaces(rules: ir.Rules, base: ir.Rules) -> bool:
    """Whether the base's board can be played on: it has the same spaces, along the same roads."""

    def skeleton(game: ir.Rules) -> object:
        roads = {frozenset((link.start, link.end)) for link in classify_links(game) if not link.is_jump}
        return [(space.name, space.row, space.column) for space in game.board.spaces], roads

    return skeleton(rules) == skeleton(base)


def sticker_group(styles: KitStyles, board: PrintedBoard, base: KitStyles) -> PartGroup:
    notes, old_notes = _link_notes(styles), _link_notes(base)
    numbers, parts = space_numbers(styles), []
    for space, spot in enumerate(board.spots):
        is_same = (_meaning(styles, space), notes[space]) == (_meaning(base, space), old_notes[space])
        if is_same and _signs(styles, space) <= _signs(base, space):
            continue
        place, style = PlacedSpace(0, 0, _RADIUS, spot.outline), styles.of_space(space)
        art = Figure(items=[space_outline(place, style)])
        art.add(*paint_contents(styles, VisiblePosition(), space, place, style, numbers[space]))
        letters = [each for each in map(styles.letters, styles.marks_of(space)) if each]
        art.add(*paint_space_badges(place, letters, styles.rules.board.spaces[space].word is not None))
        gone = dict.fromkeys(f"no {name}" for name, _ in old_notes[space] if name not in dict(notes[space]))
        if note := ", ".join([*(f"{name} to {end}" for name, end in notes[space]), *gone]):
            art.add(Primitive("rounded", 0, 0.64 * _RADIUS, 1.5 * _RADIUS, 0.46 * _RADIUS, (PAPER,), INK, 0.6))
            art.add(*fit_text(note, (0, 0.64 * _RADIUS), 1.4 * _RADIUS, 0.42 * _RADIUS, 9))
        width, tall = max(30, 2 * spot.radius), 2.32 * spot.radius
        sticker = Figure(width, tall + _CAPTION, [Placed(art, width / 2, tall / 2, spot.radius / _RADIUS)])
        name = styles.vocabulary.space(space)
        sticker.add(*fit_text(name, (width / 2, tall + _CAPTION / 2), width, _CAPTION, 2.8, bold=False))
        parts.append(Part(name, 1, sticker))
    how = "Cut out each, and fix it with removable tape on the space that is named below it."
    return PartGroup("sticker", how, tuple(parts))


def _meaning(styles: KitStyles, space: int) -> object:
    own = styles.rules.board.spaces[space]
    marks = sorted(styles.rules.words[mark] for mark in own.marks)
    return marks, own.number, styles.of_space(space).label, styles.space_values.get(space)


def _signs(styles: KitStyles, space: int) -> set[str]:
    """Its pictures, and whether it has a symbol. Which symbol it is may shift when other marks come and go."""
    style = styles.of_space(space)
    return {styles.images.get(each, each) for each in style.pictures if each} | ({""} if style.symbols else set())


def _link_notes(styles: KitStyles) -> dict[int, list[tuple[str, str]]]:
    """For each space, the jumps and the marked links that leave it: what each is called, and where it leads."""
    rules = styles.rules
    notes: dict[int, list[tuple[str, str]]] = defaultdict(list)

    def short(space: int) -> str:
        return styles.vocabulary.space(space).removeprefix("space ").removeprefix("the space in ")

    for jump in (link for link in classify_links(rules) if link.is_jump):
        notes[jump.start] += [(styles.vocabulary.label(route), short(jump.end)) for route in jump.routes]
    for link in rules.board.links:
        words = [*map(styles.vocabulary.word, link.marks), *[str(link.number)] * (link.number is not None)]
        if words:
            notes[link.first].append((" ".join(words), link.side if link.second is None else short(link.second)))
    return notes
