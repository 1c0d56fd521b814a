"""Cards, tiles that fit the board's spaces, and shapes that cover several."""

from collections.abc import Iterator, Sequence

from rulesrun.dsl import ir
from rulesrun.dsl.ir.shapes import Cells

from ...diagrams.output.canvas import Primitive
from ...diagrams.output.palette import INK, OUTLINE, PAPER, categorical_colour
from ...diagrams.paint.corridors import TILE_WALL, paint_corridors
from ...diagrams.paint.shapes import SHAPE_COLOUR, paint_shape_within
from ...diagrams.paint.symbols import paint_symbol
from ...english import without_underscores
from ...table_values import ShownValue
from ..output.figure import Box, Figure, Item, Path, Placed, fit_text, rectangle, rotated
from .part import Part, PartGroup
from .styles import KitStyles, paint_badge

POKER = (63, 88)
MINI = (41, 63)
_BACKS = ("#8fae8b", "#9db2cf", "#cfae8f")


def card_groups(styles: KitStyles) -> Iterator[PartGroup]:
    rules = styles.rules
    for kind in rules.cards:
        noun, faces = styles.vocabulary.label(kind.name), [face for face in kind.faces if face.copies]
        if are_laid_as_shapes(styles, kind):
            shapes = tuple(_shape(styles, kind, face) for face in faces)
            yield PartGroup(noun, "Cut round the outline of each.", shapes)
            continue
        is_tile = lies_on_the_board(rules, kind)
        width, height = _tile_size(styles, kind) if is_tile else _card_size(styles, kind)
        back = _paint_back(styles, kind, width, height) if is_secret(rules, kind) else None
        parts = []
        for face in faces:
            name = rules.words[face.word]
            front = (_paint_tile if is_tile else _paint_card)(styles, kind.name, face, Figure.blank(width, height))
            marks = sorted(rules.words[mark] for mark in face.marks)
            meaning = (marks, face.number, styles.face_picture(name, kind.name), _values(styles, kind.name, face))
            parts.append(Part(_label(styles, kind.name, face), face.copies, front, back, meaning))
        how = "Cut along the marks." + " Use paper or card that is too thick to see through." * bool(back)
        yield PartGroup(noun, how, tuple(parts), is_grid=True, has_secrets=bool(back))


def are_laid_as_shapes(styles: KitStyles, kind: ir.Cards) -> bool:
    """Whether the cards only stand for shapes that are put on the board, so that the shapes themselves will do."""
    is_all_shapes = all(styles.rules.words[face.word] in styles.shapes for face in kind.faces)
    return bool(styles.block_kinds) and is_all_shapes and not is_secret(styles.rules, kind)


def is_secret(rules: ir.Rules, kind: ir.Cards) -> bool:
    """Whether a face may ever be hidden: in a pile, in a shuffle or a blind draw, or facedown on a space.

    Cards that setup turns faceup, and that nothing turns down again, are open.
    """
    if any(pile.cards == kind.name and pile.seen_by != "all" for pile in rules.piles):
        return True
    flips = [x for x in rules.walk() if isinstance(x, ir.Flip) and x.card.type.of == kind.name]
    if any(not flip.faceup for flip in flips):
        return True
    if any(node is flip for statement in rules.setup for node in statement.walk() for flip in flips):
        return False
    card = ir.Type(sort="card", of=kind.name)
    return lies_on_the_board(rules, kind) or any(
        (isinstance(node, ir.Shuffle | ir.Show) and node.cards.type == card)
        or (
            isinstance(node, ir.Choose)
            and node.at_random
            and any(x.things.type == card for offer in node.offers for x in offer.operands)
        )
        for node in rules.walk()
    )


def lies_on_the_board(rules: ir.Rules, kind: ir.Cards) -> bool:
    card = ir.Type(sort="card", of=kind.name)
    return any(
        (isinstance(node, ir.Move) and (node.thing.type, node.to.type) == (card, ir.SPACE))
        or (isinstance(node, ir.Deal) and (node.cards.type, node.places.type) == (card, ir.SPACE))
        for node in rules.walk()
    )


def _tile_size(styles: KitStyles, kind: ir.Cards) -> tuple[float, float]:
    """Corridors must meet, so such tiles fill their spaces. Others leave room for fingers."""
    has_sides = styles.rules.sides and styles.rules.sides.tiles == kind.name
    side = styles.space * (1 if has_sides else 0.92)
    return side, side


def _card_size(styles: KitStyles, kind: ir.Cards) -> tuple[float, float]:
    """A card with only a picture and a name needs little room."""
    is_simple = not any(_values(styles, kind.name, face) or face.number is not None for face in kind.faces)
    return MINI if is_simple else POKER


def _values(styles: KitStyles, kind: str, face: ir.Face) -> list[ShownValue]:
    return styles.card_values.get((kind, styles.rules.words[face.word]), [])


def _label(styles: KitStyles, kind: str, face: ir.Face) -> str:
    name = styles.rules.words[face.word]
    if styles.hint("label", f"{name} {kind}") or styles.hint("label", name) or face.named:
        return without_underscores(styles.face_label(name, kind) or name)
    return " ".join(styles.face_label(word, kind) or without_underscores(word) for word in name.split())


def _marks(styles: KitStyles, face: ir.Face) -> list[str]:
    return [styles.rules.words[word] for word in dict.fromkeys((face.word, *face.marks))]


def _colour_letters(styles: KitStyles, face: ir.Face) -> str:
    return "".join(map(styles.letters, _marks(styles, face)))


def _paint_sign(styles: KitStyles, kind: str, face: ir.Face, x: float, y: float, size: float) -> list[Item]:
    """Its picture, shape, corridors or symbol, if it has one."""
    name = styles.rules.words[face.word]
    picture = styles.face_picture(name, kind) or next(filter(None, map(styles.picture, _marks(styles, face))), "")
    if (sides := styles.sides_of_tile(kind, name, 0)) is not None:
        wall = TILE_WALL if styles.low_ink else styles.colour(kind) or TILE_WALL
        *floor, _ = paint_corridors(sides, x, y, size, wall)
        floor.append(Primitive("square", x, y, size, size, (), INK, 0.4))
        words = fit_text(styles.tile_sign(kind, name), (x, y), 0.48 * size, 0.48 * size, 0.2 * size)
        return [*floor, *(styles.paint(picture, (x, y), 0.46 * size) or words)]
    if cells := styles.shapes.get(name):
        outline = Figure(items=[*paint_shape_within(cells, SHAPE_COLOUR, 0, 0, 100)])
        return [Placed(outline, x, y, size / 100)]
    symbol = next(filter(None, (styles.hint("symbol", mark) for mark in _marks(styles, face))), "")
    return [*(styles.paint(picture, (x, y), size) or paint_symbol(symbol, x, y, 0.36 * size, INK))]


def _paint_tile(styles: KitStyles, kind: str, face: ir.Face, tile: Figure) -> Figure:
    side, label = tile.width, _label(styles, kind, face)
    middle, letters = side / 2, _colour_letters(styles, face)
    if styles.sides_of_tile(kind, styles.rules.words[face.word], 0) is not None:
        tile.add(*_paint_sign(styles, kind, face, middle, middle, side))
    else:
        # Colour that reached the edge would give a facedown tile away.
        tile.add(
            rectangle(
                Box(0.05 * side, 0.05 * side, 0.9 * side, 0.9 * side),
                styles.fill(styles.colour_of(_marks(styles, face)), 0.5),
            )
        )
        if sign := _paint_sign(styles, kind, face, middle, 0.42 * side, 0.62 * side):
            tile.add(*sign, *fit_text(label, (middle, 0.84 * side), 0.84 * side, 0.2 * side, 0.125 * side))
        else:
            tile.add(*fit_text(label, (middle, middle), 0.84 * side, 0.6 * side, 0.5 * side))
    tile.add(*paint_badge(letters, (0.17 * side, 0.17 * side), 0.1 * side))
    return tile


def _paint_card(styles: KitStyles, kind: str, face: ir.Face, card: Figure) -> Figure:
    width, height, middle = card.width, card.height, card.width / 2
    label, values = _label(styles, kind, face), _values(styles, kind, face)
    colour = styles.colour_of(_marks(styles, face)) or _colour_by_sort(styles, kind, values)
    card.add(rectangle(Box(3, 3, width - 6, height - 6), styles.fill(colour, 0.8), colour or OUTLINE, 0.7))
    if values:
        card.add(rectangle(Box(3, 3, width - 6, 13), styles.fill(colour or OUTLINE, 0.5), colour or OUTLINE, 0.7))
        card.add(*fit_text(label, (middle, 9.5), width - 10, 11, 6))
        card.add(*_paint_values(styles, kind, face, values, Box(6, 18, width - 12, height - 23)))
        return card
    if sign := _paint_sign(styles, kind, face, middle, 0.44 * height, 0.66 * width):
        card.add(*sign, *fit_text(label, (middle, 0.79 * height), width - 18 * (width > 50) - 9, 11, width / 8))
    else:
        card.add(*fit_text(label, (middle, height / 2), width - 12, 0.45 * height, width / 2.6))
    # In two corners, so that it shows in a fanned hand either way up.
    rows = label.split() if len(label.split()) == 2 or len(label) < 3 else []
    corner: list[Item] = []
    if not sign or face.number is not None:
        for place, row in enumerate(sorted(rows, key=lambda word: (not word.isdigit(), not word.isalnum()))):
            short = styles.letters(row) or (row if len(row) < 3 or row.isdigit() else row[0].upper())
            corner += fit_text(short, (8.5 - middle, 8.5 + 6.5 * place - height / 2), 8, 7, 6)
    corner = corner or [*paint_badge(_colour_letters(styles, face), (8.5 - middle, 8.5 - height / 2), 3.2)]
    card.add(*(rotated(corner, (middle, height / 2), degrees) for degrees in (0, 180)))
    return card


def _colour_by_sort(styles: KitStyles, kind: str, values: Sequence[ShownValue]) -> str | None:
    """Cards that share their first word, such as `money`, share a colour."""
    rows = (row for (of, _), row in styles.card_values.items() if of == kind)
    sorts = [*dict.fromkeys(next((x.text for x in row if x.sort == "word"), "") for row in rows)]
    own = next((each.text for each in values if each.sort == "word"), "")
    return categorical_colour(sorts.index(own)) if own else None


def _paint_values(
    styles: KitStyles, kind: str, face: ir.Face, values: Sequence[ShownValue], box: Box
) -> Iterator[Item]:
    """From the top: its words, its picture, its numbers and its prose. They share the box by weight."""
    words, prose = (
        sep.join(x.text for x in values if x.sort == sort) for sep, sort in ((" · ", "word"), (" ", "prose"))
    )
    numbers = [each.text for each in values if each.sort in ("number", "list")]
    has_sign = bool(_paint_sign(styles, kind, face, 0, 0, 1))
    across = 1 if max(map(len, numbers), default=0) >= 14 else 2 if len(numbers) == 4 else 3
    rows = [numbers[start : start + across] for start in range(0, len(numbers), across)]
    weights = [6 * bool(words), 28 * has_sign, 17 * len(rows), bool(prose) * max(20, min(60, len(prose) / 4))]
    unit = min(box.height / sum(weights), 1.25)
    middle, top = box.left + box.width / 2, box.top
    yield from fit_text(words, (middle, top + 3 * unit), box.width, 6 * unit, 3.8, bold=False)
    top += weights[0] * unit + (box.height - sum(weights) * unit) / 2
    if has_sign:
        yield from _paint_sign(styles, kind, face, middle, top + 14 * unit, 25 * unit)
    top += weights[1] * unit
    for row in rows:
        step = min(box.width / len(row), 22 if across > 1 else box.width)
        for place, text in enumerate(row):
            x, (heading, _, number) = middle + (place - (len(row) - 1) / 2) * step, text.rpartition(" ")
            yield Primitive("rounded", x, top + 8.5 * unit, step - 1.5, 15 * unit, (PAPER,), OUTLINE, 0.25)
            yield from fit_text(number, (x, top + 6.6 * unit), step - 4, 9 * unit, 8 * unit)
            yield from fit_text(heading, (x, top + 13.2 * unit), step - 3, 4 * unit, 3.2, bold=False)
        top += 17 * unit
    yield from fit_text(prose, (middle, top + weights[3] * unit / 2), box.width, weights[3] * unit, 4, bold=False)


def _paint_back(styles: KitStyles, kind: ir.Cards, width: float, height: float) -> Figure:
    """It has a white border and no outline, so that a cut that is a little off marks no card."""
    colour = styles.colour(kind.name) or _BACKS[styles.rules.cards.index(kind) % len(_BACKS)]
    edge, middle, side = min(4, 0.08 * width), (width / 2, height / 2), min(width, height)
    back = Figure.blank(width, height)
    back.add(rectangle(Box(edge, edge, width - 2 * edge, height - 2 * edge), styles.fill(colour, 0.35), colour, 0.4))
    if picture := styles.picture(kind.name):
        back.add(*styles.paint(picture, middle, 0.62 * side))
    else:
        back.add(Primitive("diamond", *middle, 0.74 * width, 0.74 * height, (PAPER,), colour, 0.4))
        noun = styles.vocabulary.label(kind.name)
        words = styles.rules.title if noun == "card" and width >= MINI[0] else noun
        back.add(*fit_text(words, middle, 0.5 * width, 0.2 * height, 0.11 * side))
    return back


def _shape(styles: KitStyles, kind: ir.Cards, face: ir.Face) -> Part:
    cells, marks = styles.shapes[styles.rules.words[face.word]], _marks(styles, face)
    last = max(column for _, column in cells)
    colour, letters = styles.colour_of(marks) or SHAPE_COLOUR, _colour_letters(styles, face)
    front, back = (
        _paint_shape(styles, side, colour, letters) for side in (cells, tuple((y, last - x) for y, x in cells))
    )
    return Part(_label(styles, kind.name, face), face.copies, front, back, cells)


def _paint_shape(styles: KitStyles, cells: Cells, colour: str, letters: str) -> Figure:
    side = styles.space
    rows, columns = (max(each) + 1 for each in zip(*cells, strict=True))
    shape = Figure(columns * side, rows * side)
    for row, column in cells:
        left, top = column * side, row * side
        shape.add(
            rectangle(Box(left + 0.08 * side, top + 0.08 * side, 0.84 * side, 0.84 * side), styles.fill(colour), colour)
        )
        shape.add(*paint_badge(letters, (left + side / 2, top + side / 2), 0.16 * side))
        corners = [(left, top), (left + side, top), (left + side, top + side), (left, top + side)]
        for place, (down, across) in enumerate(((-1, 0), (0, 1), (1, 0), (0, -1))):
            if (row + down, column + across) not in cells:
                shape.add(Path((corners[place], corners[(place + 1) % 4]), INK, 0.3))
    return shape
