"""Sets the rulebook, and any other passages, in columns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...diagrams.output.canvas import Text
from ...diagrams.output.palette import BORDER, INK, MUTED_INK
from ...diagrams.output.text_metrics import count_glyphs, wrap
from ...diagrams.paint.symbols import paint_symbol
from ...rulebook.document import Passage, Section
from ..output.figure import Figure, Item, Path
from ..parts.styles import KitStyles

SIZE = 3.3  # About 9.5 points.
_LINE = 4.35
_INDENT = 5
_DEEPEST = 6


class Row(NamedTuple):
    """A line, or whatever else cannot be divided. `above` is the gap before it, which the top of a column drops."""

    figure: Figure
    above: float = 0
    keeps_with_next: bool = False


def text_rows(
    text: str,
    width: float,
    size: float = SIZE,
    bold: bool = False,
    colour: str = INK,
    left: float = 0,
    above: float = 0,
) -> list[Row]:
    """A paragraph, with no widows or orphans. A bold one stays with what follows it."""
    lines, height = wrap(text, size, width - left, 100_000, bold), size * _LINE / SIZE
    return [
        Row(
            Figure(width, height, [Text(line, left, height / 2, size, colour, bold, "left")]),
            above * (place == 0),
            bold or (place in (0, len(lines) - 2) and len(lines) > 1),
        )
        for place, line in enumerate(lines)
    ]


def heading_rows(text: str, width: float) -> list[Row]:
    rule = Figure(width, 1, [Path(((0, 0.3), (width, 0.3)), BORDER, 0.3)])
    return [*text_rows(text, width, 4.4, bold=True, above=4), Row(rule, keeps_with_next=True)]


def title_rows(title: str, subtitle: str, width: float) -> list[Row]:
    size = 7.5 if len(title) < 45 else 5
    lines = wrap(title, size, width, 3, bold=True)
    return [*text_rows(" ".join(lines), width, size, bold=True), *text_rows(subtitle, width, colour=MUTED_INK)[:6]]


def section_rows(styles: KitStyles, section: Section, width: float) -> Iterator[Row]:
    yield from heading_rows(section.heading, width)
    for number, passage in enumerate(section.passages, 1):
        bullet = "" if len(section.passages) == 1 else f"{number}." if section.ordered else "•"
        yield from passage_rows(styles, passage, bullet, width)


def passage_rows(styles: KitStyles, passage: Passage, bullet: str, width: float, left: float = 0) -> Iterator[Row]:
    wide = 1 if passage.picture in styles.images else min(3, count_glyphs(passage.picture))
    sign = _paint_sign(styles, passage, left + 3.2 * wide, 2.9, 6 * wide)
    inner = left + (1.6 + 6.4 * wide if sign else _INDENT + 1.5 * (len(bullet) > 2) if bullet else 0)
    rows = text_rows(passage.title, width, bold=True, left=inner) + text_rows(passage.text, width, left=inner)
    if rows:
        rows[0].figure.add(*(sign or [Text(bullet, left + 0.5, _LINE / 2, SIZE, INK, False, "left")] * bool(bullet)))
        rows[0] = rows[0]._replace(above=0.6 if left else 1.3)
    if rows and passage.details:
        rows[-1] = rows[-1]._replace(keeps_with_next=True)
    if sign and len(rows) == 1:
        rows[0].figure.height += 1.5
    yield from rows
    for detail in passage.details:
        yield from passage_rows(styles, detail, "–", width, min(inner, _DEEPEST * _INDENT))


def _paint_sign(styles: KitStyles, passage: Passage, x: float, y: float, size: float) -> list[Item]:
    """The author's picture, or else the symbol that the space has on the board."""
    looks = (styles.of_space(each) if isinstance(each, int) else styles.of_marks([each]) for each in passage.targets)
    symbol = next((symbol for look in looks for symbol in look.symbols), "")
    return [*(styles.paint(passage.picture, (x, y), size) or paint_symbol(symbol, x, y, 2, INK))]


def stack_rows(rows: Iterable[Row], width: float) -> Figure:
    column = Figure(width)
    for row in rows:
        column.height += row.above * bool(column.items)
        column.put(row.figure, 0, column.height)
        column.height += row.figure.height
    return column


def fill_columns(rows: Sequence[Row], width: float, heights: Iterator[float]) -> Iterator[Figure]:
    """Greedy: each column takes as many rows as fit its height, and gives back those that belong with the next."""
    start = 0
    while start < len(rows):
        room, end = next(heights) - rows[start].figure.height, start + 1
        while end < len(rows) and (room := room - rows[end].above - rows[end].figure.height) >= 0:
            end += 1
        if end < len(rows):
            end = next((n for n in range(end, start, -1) if not rows[n - 1].keeps_with_next), end)
        yield stack_rows(rows[start:end], width)
        start = end
