"""Lays out one screenful: the board, the mats, the latest turns and the prompt, as large as the window allows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from rulesrun.interpreter.diagrams.layout.board_layout import lay_out_board
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.session import Session

from .board import BoardCanvas, canvases_by_scale
from .mats import Row, legend_rows, mat_rows, space_contents
from .menu import Menu
from .spaces import AnnotatedScene, SpaceRenderer
from .styled_text import MARKER_STYLE, plain

_MIN_SIDE_COLUMNS = 30  # The fewest columns in which the mats stand beside the board.


class FrameRenderer:
    def __init__(self, console: Console, session: Session, styles: ComponentStyles) -> None:
        self.console, self.session, self.styles = console, session, styles
        layout = lay_out_board(styles.game.rules)
        renderer = SpaceRenderer(
            styles, layout, has_colour=console.color_system in ("256", "truecolor") and not console.no_color
        )
        self.canvases, self.legend = canvases_by_scale(renderer, layout), list(legend_rows(renderer, layout))

    def lines(
        self, annotated: AnnotatedScene, seat: int | None, news: Sequence[Text], foot: Sequence[Text], rows: int
    ) -> list[Text]:
        """If `rows` are too few, the gaps close, the board shrinks, and finally the legend is left out."""
        width, scene = self.console.width, annotated.scene
        title = Text.assemble(
            plain(self.styles.game.title, "bold"), (f"  turn {scene.turns}" * bool(scene.turns), "dim")
        )
        canvases = [canvas for canvas in self.canvases if canvas.width <= width]
        side = [
            *mat_rows(self.session, self.styles, scene, seat),
            *space_contents(self.styles, annotated, bool(canvases)),
        ]
        head, told, asked = self.wrap_lines([title]), self.wrap_lines(news, hang=6), self.wrap_lines(foot)
        scales: Sequence[BoardCanvas | None] = canvases or (None,)
        layouts = [(canvas, gap, self.legend) for canvas in scales for gap in (1, 0)]
        layouts += [(min(canvases, key=lambda canvas: canvas.height, default=None), 0, [])]

        def compose(canvas: BoardCanvas | None, gap: int, signs: list[Row]) -> list[Text]:
            parts = [head, self._board_and_mats(canvas, annotated, [*side, *signs], gap), told, asked]
            return [line for part in parts if part for line in (*[Text()] * gap, *part)][gap:]

        room = rows - len(head) - len(told) - len(asked)
        frames = (compose(*choice) for choice in layouts if not choice[0] or choice[0].height <= room)
        return next((lines for lines in frames if len(lines) <= rows), None) or compose(layouts[-1][0], 0, self.legend)

    def _board_and_mats(
        self, canvas: BoardCanvas | None, annotated: AnnotatedScene, side: list[Row], gap: int
    ) -> list[Text]:
        if canvas is None:
            return self._flow_rows(side, self.console.width)
        board, room = canvas.lines(annotated), self.console.width - canvas.width - 2
        beside, below = self._flow_rows(side, max(room, _MIN_SIDE_COLUMNS)), self._flow_rows(side, self.console.width)
        if room < _MIN_SIDE_COLUMNS or len(beside) > len(board) + len(below):
            return [*board, *[Text()] * gap, *below]
        pairs = zip_longest(board, beside)
        return [Text.assemble(left or " " * canvas.width, "  ", right or "") for left, right in pairs]

    def _flow_rows(self, rows: list[Row], width: int) -> list[Text]:
        lines: list[Text] = []
        for row in filter(None, rows):
            lines.append(row[0])
            for thing in row[1:]:
                is_full = lines[-1].cell_len + 2 + thing.cell_len > width
                lines.append(Text.assemble("  " if is_full else lines.pop(), "  ", thing))
        return self.wrap_lines(lines, 4, width)

    def wrap_lines(self, texts: Iterable[Text], hang: int = 0, width: int | None = None) -> list[Text]:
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

    def menu_lines(self, menu: Menu) -> list[Text]:
        """The entries in as many columns as fit."""
        digits = max(map(len, menu.entries))
        entries = [
            Text.assemble(" " * (digits - len(number) + 1), (f"[{number}]", MARKER_STYLE), " ", plain(entry.label), " ")
            for number, entry in menu.entries.items()
        ]
        widest = max(entry.cell_len for entry in entries)
        rows = -(-len(entries) // max(1, self.console.width // widest))
        for entry in entries[: len(entries) - rows]:
            entry.align("left", widest)
        return [Text.assemble(*entries[row::rows]) for row in range(rows)]
