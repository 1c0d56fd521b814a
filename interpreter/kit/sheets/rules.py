"""The pages that are read: how to make the game, its rules, and a variant's card of house rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat

from ...diagrams.output.palette import INK, MUTED_INK, OUTLINE, PAPER
from ...diagrams.paint.symbols import paint_picture, paint_symbol
from ...english import capitalise
from ...rulebook.board import describe_board
from ...rulebook.document import Passage, Rulebook, Section
from ...rulebook.grammar import counted, join, number_runs
from ..output.emoji import CREDIT
from ..output.figure import CUT, Box, Figure, Item, Path, Placed, rectangle
from ..parts.board import PrintedBoard
from ..parts.inventory import Inventory
from ..parts.part import Part, PartGroup
from ..parts.styles import KitStyles, paint_badge
from .board import paint_map
from .packing import heading_of
from .prose import Row, fill_columns, heading_rows, passage_rows, section_rows, stack_rows, text_rows, title_rows
from .sheet import Sheet

_GUTTER = 8
_SMALLER = 0.88
_THUMBNAIL = 13
_HOUSE_CARD = (94, 126)


def column_width(room: tuple[float, float]) -> float:
    return (room[0] - _GUTTER) / 2


def in_two_columns(caption: str, head: Sequence[Row], rows: Sequence[Row], room: tuple[float, float]) -> list[Sheet]:
    title, width = stack_rows(head, room[0]), column_width(room)
    top = title.height + 5
    full, half = room[1] - top - 2, 0.58 * stack_rows(rows, width).height
    columns = [*fill_columns(rows, width, chain([full] * 2, repeat(room[1] - 2)))]
    if 60 < half < full and len(balanced := [*fill_columns(rows, width, chain([half], repeat(full)))]) == 2:
        columns = balanced
    bodies = [Figure(*room) for _ in columns[::2]]
    bodies[0].put(title, 0, 0)
    for place, column in enumerate(columns):
        bodies[place // 2].put(column, place % 2 * (width + _GUTTER), top * (place < 2))
    return [Sheet(caption, body) for body in bodies]


def rule_sheets(
    styles: KitStyles, book: Rulebook, board: PrintedBoard | None, room: tuple[float, float]
) -> list[Sheet]:
    """The type is made a little smaller if that saves a page."""
    sections = [_without_layout(styles, each) if each.key == "box" else each for each in book.sections]

    def at_scale(scale: float) -> list[Sheet]:
        larger = room[0] / scale, room[1] / scale
        width = column_width(larger)
        rows = [row for section in sections if section.passages for row in section_rows(styles, section, width)]
        if board and (key := [*_key_rows(styles, board, width)]):
            rows += [*heading_rows("Key to the board", width), *key]
        sheets = in_two_columns("Rules", title_rows(book.title, book.subtitle, larger[0]), rows, larger)
        return [Sheet(each.caption, Figure(*room, [Placed(each.body, 0, 0, scale)])) for each in sheets]

    usual = at_scale(1)
    return min(usual, at_scale(_SMALLER), key=len) if len(usual) > 1 else usual


def _without_layout(styles: KitStyles, box: Section) -> Section:
    """The printed board shows its paths and grids better than words can. Tables of values and routes stay."""
    areas = len(styles.rules.board.areas)
    shown = {passage for _, passage in islice(describe_board(styles.vocabulary), areas) if not passage.is_table}
    kept = []
    for passage in (each for each in box.passages if each not in shown):
        details = tuple(each for each in passage.details if each not in shown)
        kept += [replace(passage, details=details)] * bool(details or not passage.details)
    return replace(box, passages=tuple(kept))


def _key_rows(styles: KitStyles, board: PrintedBoard, width: float) -> Iterator[Row]:
    entries: list[tuple[Sequence[Item], str]] = []
    for letters, word in board.key.items():
        swatch = rectangle(Box(0, 0, 7, 7), styles.fill(styles.colour(word)))
        entries.append(([swatch, *paint_badge(letters, (3.5, 3.5), 2.4)], word))
    for mark in styles.marks:
        style = styles.of_marks([mark])
        symbol = paint_symbol("".join(style.symbols[:1]), 3.5, 3.5, 2.2, INK)
        if sign := paint_picture(styles, "".join(style.pictures[:1]), 3.5, 3.5, 6.5, symbol):
            entries.append((sign, mark))
    for start in range(0, len(entries), 3):
        row = Figure(width, 7)
        for place, (sign_items, word) in enumerate(entries[start : start + 3]):
            name = stack_rows(text_rows(styles.vocabulary.label(word), width / 3 - 9.5, 2.9)[:2], width / 3)
            row.put(Figure(items=[*sign_items]), place * width / 3, 0)
            row.put(name, place * width / 3 + 8.5, 3.5 - name.height / 2)
        yield Row(row, 1.3)


def house_rule_cards(styles: KitStyles, title: str, changes: Sequence[Passage]) -> PartGroup:
    width, height = _HOUSE_CARD
    rows = [*text_rows("House rules", width - 12, 5.5, bold=True), *text_rows(title, width - 12, colour=MUTED_INK)[:3]]
    rows += (row for passage in changes for row in passage_rows(styles, passage, "•", width - 12))
    parts = []
    for number, column in enumerate(fill_columns(rows, width - 12, repeat(height - 12)), 1):
        tall = max(63, column.height + 12)
        card = Figure(width, tall, [rectangle(Box(0, 0, width, tall), PAPER, CUT), Placed(column, 6, 6)])
        card.add(rectangle(Box(3, 3, width - 6, tall - 6), "", OUTLINE, 0.7))
        parts.append(Part(f"house rules {number}", 1, card))
    return PartGroup("house rules card", "Cut it out, and keep it with the rules in the box.", tuple(parts))


def making_rows(
    styles: KitStyles,
    inventory: Inventory,
    panels: Sequence[Box],
    pages: Sequence[Sheet],
    two_sided: range,
    has_emoji: bool,
    width: float,
) -> Iterator[Row]:
    """How to print, and the list of parts. `pages` is the whole kit, and `two_sided` holds page numbers."""
    printing = ["Print at actual size (100%), not “fit to page”, and check the ruler at the foot of a page."]
    if two_sided:
        rest = [n for n in range(1, len(pages) + 1) if n > two_sided[-1]]
        printing.append(
            f"Print {_pages(range(1, two_sided.stop))} on both sides, turning on the long edge. Cut from the fronts."
        )
        printing += [f"Print {_pages(rest)} on one side only."] * bool(rest)
    else:
        printing.append("Print on one side only.")
    printing.append("Thin card is better than paper. Cut on solid lines, and fold on dashed ones.")
    yield from section_rows(styles, Section("box", "Printing", tuple(map(Passage, printing)), ordered=True), width)

    yield from heading_rows("The parts", width)
    if board := inventory.board:
        where = _pages([n for n, page in enumerate(pages, 1) if page.is_board])
        how = f"Its spaces are {styles.space:g} mm across."
        if len(panels) > 1:
            how += " Join the sheets in order, as on this map. Each is glued over the grey strips of those before it."
        yield _part_row(board.figure, f"The board, {where}", how, width)._replace(keeps_with_next=len(panels) > 1)
        if len(panels) > 1:
            small = paint_map(board, panels, width - _THUMBNAIL - 3, 70, with_picture=True)
            yield Row(Figure(width, small.height, [Placed(small, _THUMBNAIL + 3, 0)]), 1.5)
    for index, group in enumerate(inventory.groups):
        where = _pages([n for n, page in enumerate(pages, 1) if index in page.groups])
        name = heading_of(group) if group.is_one_thing or group.count == 1 else counted(group.count, group.noun)
        is_repeated = index and group.is_one_thing and group.instructions == inventory.groups[index - 1].instructions
        how = "Make it in the same way." if is_repeated else group.instructions
        yield _part_row(group.parts[-1 if group.is_one_thing else 0].front, f"{name}, {where}", how, width)

    yield from heading_rows("You also need", width)
    yield from text_rows(
        capitalise(join([*inventory.from_home, *_tools(inventory, len(panels))])) + ".", width, above=1.3
    )
    if has_emoji:
        yield from text_rows(
            CREDIT + " They are redrawn here without colour." * styles.low_ink, width, 2.6, colour=MUTED_INK, above=5
        )


def _tools(inventory: Inventory, panels: int) -> list[str]:
    """Those that the instructions speak of."""
    said = " ".join(group.instructions for group in inventory.groups) + " glue" * (panels > 1)
    tools = {"glue": "glue", "tape": "tape", "paper clip": "a paper clip", "split pin": "a split pin for each wheel"}
    tools |= {"pencil": "a pencil", "write": "a pencil", "a bag": "a bag"}
    return ["scissors", *dict.fromkeys(tool for word, tool in tools.items() if word in said)]


def _pages(numbers: Sequence[int]) -> str:
    return f"page{'s' * (len(numbers) > 1)} {join(number_runs(numbers))}"


def _part_row(picture: Figure, name: str, how: str, width: float) -> Row:
    left = _THUMBNAIL + 3
    row = stack_rows([*text_rows(name, width, bold=True, left=left)[:3], *text_rows(how, width, left=left)[:12]], width)
    scale = _THUMBNAIL / max(picture.width, picture.height)
    row.put(picture, (_THUMBNAIL - picture.width * scale) / 2, 0.5, scale)
    row.height = max(row.height, picture.height * scale + 0.5)
    return Row(row, 2.5)


def notes_sheet(room: tuple[float, float]) -> Sheet:
    """Fills the back of the last page of rules, so that every front falls on an odd page."""
    body = stack_rows(heading_rows("Notes and house rules", room[0]), room[0])
    body.add(*(Path(((0, y), (room[0], y)), CUT) for y in range(18, int(room[1]) - 4, 10)))
    return Sheet("Notes", body)
