"""The symbols that tell marks apart without colour, which are shapes and need no font; and the author's pictures."""

import math
from collections.abc import Iterable

from ..output.canvas import CanvasItem, Illustration, Primitive, Stroke, Text, disc, polyline
from ..output.text_metrics import fit_font_size
from .styles import Stylesheet


def paint_picture(
    styles: Stylesheet, picture: str, x: float, y: float, size: float, fallback: Iterable[CanvasItem]
) -> list[CanvasItem]:
    """An author's picture in a square, or with none, the fallback."""
    if not picture:
        return list(fallback)
    png = styles.images.get(picture, "")
    return [Illustration("" if png else picture, png, x, y, size, tuple(fallback))]


def paint_symbol(name: str, x: float, y: float, r: float, colour: str) -> list[CanvasItem]:
    """A named symbol, or else the text itself, about `r` in radius."""
    fills = (colour,)
    match name:
        case "":
            return []
        case "star":
            return [Primitive("star", x, y, 2.3 * r, 2.19 * r, fills)]
        case "diamond":
            return [Primitive("diamond", x, y, 1.7 * r, 2.2 * r, fills)]
        case "triangle":
            return [Primitive("triangle", x, y + 0.35 * r, 2.1 * r, 2.4 * r, fills)]
        case "house":
            roof = Primitive("triangle", x, y - 0.35 * r, 2.3 * r, 1.4 * r, fills)
            return [roof, Primitive("square", x, y + 0.4 * r, 1.5 * r, r, fills)]
        case "square":
            return [Primitive("square", x, y, 1.6 * r, 1.6 * r, fills)]
        case "hexagon":
            return [Primitive("hexagon", x, y, 1.73 * r, 2 * r, fills)]
        case "dot":
            return [disc(x, y, 0.7 * r, colour)]
        case "ring":
            return [disc(x, y, 0.75 * r, "", colour, 0.4 * r)]
        case "cross":
            arms = [[(x - 0.75 * r, y - lean * r), (x + 0.75 * r, y + lean * r)] for lean in (0.75, -0.75)]
            return [Stroke(polyline(arm), colour, 0.5 * r) for arm in arms]
        case "heart":
            lobes = [disc(x + side * 0.46 * r, y - 0.32 * r, 0.56 * r, colour) for side in (-1, 1)]
            return [*lobes, Primitive("diamond", x, y + 0.07 * r, 1.72 * r, 1.8 * r, fills)]
        case "flower":
            angles = [math.tau * petal / 6 for petal in range(6)]
            return [disc(x + 0.7 * r * math.sin(a), y + 0.7 * r * math.cos(a), 0.37 * r, colour) for a in angles]
        case _:
            return [Text(name, x, y, fit_font_size(name, 2.2 * r, 3.2 * r), colour)]
