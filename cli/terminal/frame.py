"""Lays out one screenful: the board, the mats, the news and the question, as large as the window allows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from rulesrun.interpreter.diagrams.layout.geometry import lay_out
from rulesrun.interpreter.session.component_styles import Props
from rulesrun.interpreter.session.session import Table

from .board import Sheet, sheets_of
from .cells import Cells, Showing
from .mats import Row, key, mats, whereabouts
from .menu import Menu
from .styled_text import MARKER, plain

_BESIDE = 30  # The fewest columns in which the mats stand beside the board.


class Frames:
    def __init__(self, console: Console, table: Table, props: Props) -> None:
        self.console, self.table, self.props = console, table, props
        layout = lay_out(props.game.rules)
        cells = Cells(props, layout, has_colour=console.color_system in ("256", "truecolor") and not console.no_color)
        self.sheets, self.key = sheets_of(cells, layout), list(key(cells, layout))

    def lines(
        self, showing: Showing, seat: int | None, news: Sequence[Text], foot: Sequence[Text], rows: int
    ) -> list[Text]:
        """Where `rows` are too few, the board shrinks, the gaps close, and at last the key goes."""
        width, scene = self.console.width, showing.scene
        title = Text.assemble(
            plain(self.props.game.title, "bold"), (f"  turn {scene.turns}" * bool(scene.turns), "dim")
        )
        sheets = [sheet for sheet in self.sheets if sheet.width <= width]
        side = [*mats(self.table, self.props, scene, seat), *whereabouts(self.props, showing, bool(sheets))]
        head, told, asked = self.wrapped([title]), self.wrapped(news, hang=6), self.wrapped(foot)
        scales: Sequence[Sheet | None] = sheets or (None,)
        ways = [(sheet, gap, self.key) for sheet in scales for gap in (1, 0)]
        ways += [(min(sheets, key=lambda sheet: sheet.height, default=None), 0, [])]

        def laid(sheet: Sheet | None, gap: int, signs: list[Row]) -> list[Text]:
            parts = [head, self._table(sheet, showing, [*side, *signs], gap), told, asked]
            return [line for part in parts if part for line in (*[Text()] * gap, *part)][gap:]

        room = rows - len(head) - len(told) - len(asked)
        frames = (laid(*way) for way in ways if not way[0] or way[0].height <= room)
        return next((lines for lines in frames if len(lines) <= rows), None) or laid(ways[-1][0], 0, self.key)

    def _table(self, sheet: Sheet | None, showing: Showing, side: list[Row], gap: int) -> list[Text]:
        if sheet is None:
            return self._flowed(side, self.console.width)
        board, room = sheet.lines(showing), self.console.width - sheet.width - 2
        beside, below = self._flowed(side, max(room, _BESIDE)), self._flowed(side, self.console.width)
        if room < _BESIDE or len(beside) > len(board) + len(below):
            return [*board, *[Text()] * gap, *below]
        pairs = zip_longest(board, beside)
        return [Text.assemble(left or " " * sheet.width, "  ", right or "") for left, right in pairs]

    def _flowed(self, rows: list[Row], width: int) -> list[Text]:
        lines: list[Text] = []
        for row in filter(None, rows):
            lines.append(row[0])
            for thing in row[1:]:
                is_full = lines[-1].cell_len + 2 + thing.cell_len > width
                lines.append(Text.assemble("  " if is_full else lines.pop(), "  ", thing))
        return self.wrapped(lines, 4, width)

    def wrapped(self, texts: Iterable[Text], hang: int = 0, width: int | None = None) -> list[Text]:
        """Each text as lines that fit, those after its first indented by `hang`."""
        width = width or self.console.width
        hang = min(hang, width // 4)
        lines = []
        for text in texts:
            first = text.copy() if text.cell_len <= width else text.wrap(self.console, width, overflow="fold")[0]
            rest = text[len(first) :]
            rest = rest[len(rest) - len(rest.plain.lstrip()) :]
            more = rest.wrap(self.console, width - hang, overflow="fold") if rest else ()
            lines += [first, *(Text.assemble(" " * hang, line) for line in more)]
        return lines

    def listed(self, menu: Menu) -> list[Text]:
        """The entries in as many columns as fit."""
        digits = max(map(len, menu.entries))
        entries = [
            Text.assemble(" " * (digits - len(number) + 1), (f"[{number}]", MARKER), " ", plain(entry.label), " ")
            for number, entry in menu.entries.items()
        ]
        widest = max(entry.cell_len for entry in entries)
        rows = -(-len(entries) // max(1, self.console.width // widest))
        for entry in entries[: len(entries) - rows]:
            entry.align("left", widest)
        return [Text.assemble(*entries[row::rows]) for row in range(rows)]
