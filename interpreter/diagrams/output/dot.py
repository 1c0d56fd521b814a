"""Writes a canvas as DOT with every position pinned, so that every version of Graphviz draws it alike."""

import math
from collections.abc import Callable, Iterable, Iterator

import graphviz

from .canvas import Canvas, CanvasItem, Illustration, Point, Primitive, Stroke, Text
from .palette import PAPER
from .text_metrics import count_glyphs, printable

# Typefaces with the same widths. Graphviz reads a weight from the end of the list.
FONT = "Arial,Liberation Sans,Helvetica,sans-serif"
BOLD_FONT = f"{FONT} Bold"

_POINTS_PER_INCH = 72
_ARROWHEAD_LENGTH = 10  # The length of Graphviz's arrowhead.
_GRAPHVIZ_SHAPES = {"circle": "ellipse", "square": "box", "rounded": "box"}

# The attributes of the node that shows an illustration, or None if the format cannot show it.
IllustrationNode = Callable[[Illustration], dict[str, str] | None]


def to_dot(canvas: Canvas, illustrate: IllustrationNode | None = None) -> str:
    """Without `illustrate` the DOT needs no other file: emoji are text, and images give way to their fallbacks."""
    return _DotWriter(canvas, illustrate).source()


class _DotWriter:
    """Graphviz paints each node in turn, followed by the edges that leave it and any nodes that they lead to."""

    def __init__(self, canvas: Canvas, illustrate: IllustrationNode | None) -> None:
        self.canvas, self.illustrate = canvas, illustrate
        self.graph = graphviz.Digraph("picture")
        self.graph.attr(layout="nop2", pad="0", bgcolor=PAPER, splines="line")
        self.graph.attr("node", shape="plaintext", label="", fixedsize="true", margin="0", fontname=FONT)
        self.graph.attr("edge", arrowhead="none")
        self.count = 0

    def source(self) -> str:
        canvas = self.canvas
        self.node((canvas.width / 2, canvas.height / 2), canvas.width, canvas.height)  # The page.
        linked = {end for item in canvas.items if isinstance(item, Stroke) for end in item.ends or ()}
        anchor = ""
        for item in self.shown(canvas.items):
            if isinstance(item, Stroke):
                anchor = anchor or self.node((5, 5), 1, 1)
                self.stroke(item, item.ends or (anchor, anchor))
                continue
            anchor = ""
            if isinstance(item, Text):
                self.text(item)
                continue
            if isinstance(item, tuple):
                picture, attributes = item
                self.node((picture.x, picture.y), picture.size, picture.size, **attributes)
                continue
            if item.id in linked:
                self.paint_first([each.id for each in canvas.items if isinstance(each, Primitive) and each.id])
                linked.clear()
            self.shape(item)
        return str(self.graph.source)

    def shown(
        self, items: Iterable[CanvasItem]
    ) -> Iterator[Primitive | Text | Stroke | tuple[Illustration, dict[str, str]]]:
        for item in items:
            if not isinstance(item, Illustration):
                yield item
            elif self.illustrate and (attributes := self.illustrate(item)):
                yield item, attributes
            elif self.illustrate or item.png:
                yield from self.shown(item.fallback)
            else:
                yield Text(item.text, item.x, item.y, 0.84 * item.size / count_glyphs(item.text))

    def paint_first(self, ids: list[str]) -> None:
        """Have all these nodes painted before any link between them."""
        anchor = self.node((5, 5), 1, 1)
        for each in ids:
            self.graph.edge(anchor, each, style="invis", pos="5,5 5,5 6,6 6,6")

    def node(self, at: Point, width: float, height: float, name: str = "", **more: str) -> str:
        self.count += 1
        name = name or f"n{self.count}"
        self.graph.node(
            name,
            pos=self.point(at),
            width=f"{width / _POINTS_PER_INCH:.4f}",
            height=f"{height / _POINTS_PER_INCH:.4f}",
            **more,
        )
        return name

    def shape(self, shape: Primitive) -> None:
        more = {
            "shape": _GRAPHVIZ_SHAPES.get(shape.form, shape.form),
            "color": shape.line or "none",
            "penwidth": f"{shape.pen:.2f}",
        }
        styles = ["rounded"] if shape.form == "rounded" else []
        if len(shape.fills) > 1 and shape.form in ("circle", "square"):
            styles.append("wedged" if shape.form == "circle" else "striped")
            shares = shape.shares or (1 / len(shape.fills),) * len(shape.fills)
            # The last takes what is left, since shares that add up to a little over 1 bring a warning.
            parts = [
                f"{fill};{math.floor(share * 1e6) / 1e6:.6f}" for fill, share in zip(shape.fills, shares, strict=True)
            ]
            more["fillcolor"] = ":".join([*parts[:-1], shape.fills[-1]])
        elif shape.fills:
            styles.append("filled")
            more["fillcolor"] = (
                ":".join([f"{shape.fills[0]};0.5", *shape.fills[1:2]]) if shape.fills[1:] else shape.fills[0]
            )
        if shape.form == "hexagon":
            more["orientation"] = "30"
        if shape.id:
            more |= {"id": shape.id, "tooltip": _escape(shape.tooltip)}
        self.node((shape.x, shape.y), shape.width, shape.height, shape.id, style=",".join(styles), **more)

    def text(self, text: Text) -> None:
        # Text that is set left starts at the side of its node. Nodes are as wide as the page allows, so text fits.
        room = self.canvas.width - text.x - 1
        x, width = (text.x + room / 2, room) if text.align == "left" else (text.x, 2 * min(text.x - 1, room))
        label = graphviz.nohtml(_escape(text.text) + ("\\l" if text.align == "left" else ""))
        bold = {"fontname": BOLD_FONT} if text.bold else {}
        at, size = (x, text.y + 0.04 * text.size), f"{text.size:.1f}"
        self.node(at, width, 1.6 * text.size, label=label, fontsize=size, fontcolor=text.colour, **bold)

    def stroke(self, stroke: Stroke, ends: tuple[str, str]) -> None:
        way = " ".join(map(self.point, stroke.points))
        more = {"id": stroke.id} if stroke.id else {}
        if stroke.tip:
            way = f"e,{self.point(stroke.tip)} {way}"
            more |= {
                "arrowhead": "normal",
                "arrowsize": f"{math.dist(stroke.points[-1], stroke.tip) / _ARROWHEAD_LENGTH:.2f}",
            }
        if stroke.dashed:
            more["style"] = "dashed"
        self.graph.edge(*ends, pos=way, color=stroke.colour, penwidth=f"{stroke.pen:.2f}", **more)

    def point(self, at: Point) -> str:
        return f"{at[0]:.2f},{self.canvas.height - at[1]:.2f}"


def _escape(text: str) -> str:
    """Text that Graphviz will not read as an escape, an entity or HTML."""
    plain: str = graphviz.escape(printable(text).replace("&", "&amp;"))
    return plain
