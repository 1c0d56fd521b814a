"""Paints the spaces and cards that a table names, each with its name and its first values."""

from collections.abc import Iterator, Sequence

from ...table_values import ShownValue
from ..layout.board_layout import PlacedSpace
from ..output.canvas import CanvasItem, Text
from ..output.text_metrics import fit_font_size, truncate, wrap

_SMALLEST = 6.5


def paint_name(name: str, x: float, top: float, width: float, size: float, ink: str, lines: int = 2) -> list[Text]:
    """A name from `top` downwards, as large as its longest word allows."""
    size = max(_SMALLEST, min(fit_font_size(word, size, width, True) for word in name.split() or [""]))
    rows = wrap(name, size, width + 0.1, max_lines=lines, bold=True)
    return [Text(row, x, top + (index + 0.5) * 1.1 * size, size, ink, True) for index, row in enumerate(rows)]


def paint_value(text: str, x: float, y: float, width: float, size: float, ink: str) -> Text:
    size = max(_SMALLEST, fit_font_size(text, size, width))
    return Text(truncate(text, size, width + 0.1), x, y, size, ink)


def paint_space_name(
    spot: PlacedSpace, name: str, values: Sequence[ShownValue], ink: str, has_room_below: bool
) -> Iterator[CanvasItem]:
    """The name at the top, which leaves the middle to pieces, and the first number at the foot."""
    x, y, r = spot.x, spot.y, spot.radius
    is_square = spot.outline == "square"
    width, size = r * (1.84 if is_square else 1.45), min(12, 0.31 * r)
    yield from paint_name(name, x, y - r * (0.92 if is_square else 0.7), width, size, ink)
    if has_room_below and (number := next((each.text for each in values if each.sort == "number"), "")):
        yield paint_value(number, x, y + r * (0.76 if is_square else 0.62), 0.9 * width, 0.9 * size, ink)


def paint_card_text(
    name: str, values: Sequence[ShownValue], x: float, top: float, bottom: float, width: float, ink: str
) -> list[CanvasItem]:
    """The name, and under it as many values as there is room for."""
    items = paint_name(name, x, top, width, 11, ink, lines=3)
    y = (items[-1].y if items else top) + 12
    for value in sorted(values, key=lambda each: each.sort == "prose"):
        for line in wrap(value.text, 8, width, max_lines=max(1, int((bottom - y + 5) / 9.5))) if y < bottom - 3 else ():
            items.append(paint_value(line, x, y, width, 8, ink))
            y += 9.5
    return [*items]
