"""Puts the sheets in order: what is read, then what has two sides, then the rest. So a kit prints in two runs."""

from ...diagrams.output.paper import Paper
from ...rulebook.document import Rulebook
from ..output.figure import Figure
from ..parts.inventory import Inventory
from ..parts.styles import KitStyles
from .board import BoardSheets, board_sheets
from .packing import pack
from .prose import title_rows
from .rules import column_width, in_two_columns, making_rows, notes_sheet, rule_sheets
from .sheet import Sheet, paint_page


def lay_out_pages(
    styles: KitStyles, inventory: Inventory, book: Rulebook, paper: Paper, with_rules: bool, has_emoji: bool
) -> list[Figure]:
    room = paper.room
    rules = rule_sheets(styles, book, inventory.board, room) if with_rules else []
    two_sided, one_sided = pack(inventory.groups, room)
    board = board_sheets(inventory.board, room) if inventory.board else BoardSheets([], [])

    head = title_rows(
        book.title, f"{'How to make the game' if with_rules else 'What to add to the box'}. {book.subtitle}", room[0]
    )

    # The opening pages cite page numbers, which depend on how many opening pages there are.
    opening = [Sheet("", Figure())]
    while True:
        read = [*opening, *rules]
        read += [notes_sheet(room)] * (bool(two_sided) and len(read) % 2)
        sheets = [*read, *two_sided, *board.sheets, *one_sided]
        both = range(len(read) + 1, len(read) + len(two_sided) + 1)
        rows = [*making_rows(styles, inventory, board.panels, sheets, both, has_emoji, column_width(room))]
        written = in_two_columns("Parts", head, rows, room)
        if len(written) <= len(opening):
            sheets[: len(opening)] = written + [notes_sheet(room)] * (len(opening) - len(written))
            return [paint_page(sheet, paper, book.title, n, len(sheets)) for n, sheet in enumerate(sheets, 1)]
        opening = written
