"""Structured flowchart layout: charts are composed by sequence, branch and loop, so no two lines ever cross."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..output.canvas import LINE_HEIGHT, Canvas, Point, Primitive, Stroke, Text, paragraph, polyline
from ..output.palette import CHANGED, INK, MUTED_INK, OUTLINE, PAPER
from ..output.text_metrics import text_width, wrap

BoxRole = Literal["start", "decision", "chance", "test", "action", "rule", "end"]

ROLE_FILLS: dict[BoxRole, str] = {
    "start": "#3a3f4b",
    "decision": "#cfe2fb",
    "chance": "#fde7a9",
    "test": "#e9e7e0",
    "action": PAPER,
    "rule": "#e6d9f5",
    "end": "#f8d3cd",
}
_FONT_SIZE = 11.5
_MAX_TEXT_WIDTH = 190
_STEP_GAP = 17
_BRANCH_GAP = 14
_ARROWHEAD_LENGTH = 5.5


@dataclass(frozen=True)
class Flowchart:
    """Control enters at the top at x = `spine`, and leaves at the bottom at the same x if it `falls_through`."""

    canvas: Canvas
    spine: float
    falls_through: bool = True


def text_box(role: BoxRole, sentences: Sequence[str], changed: bool = False) -> Flowchart:
    bold = role in ("start", "decision", "end")
    lines = [wrap(sentence, _FONT_SIZE, _MAX_TEXT_WIDTH, max_lines=12, bold=bold) for sentence in sentences]
    width = max((text_width(line, _FONT_SIZE, bold) for each in lines for line in each), default=0) + 20
    texts, y = [], 6.0
    for sentence in lines:
        for line in sentence:
            texts.append(
                Text(
                    line,
                    width / 2,
                    y + _FONT_SIZE * LINE_HEIGHT / 2,
                    _FONT_SIZE,
                    PAPER if role == "start" else INK,
                    bold,
                )
            )
            y += _FONT_SIZE * LINE_HEIGHT
        y += 5
    height = y + 1
    line, pen = (CHANGED, 2.5) if changed else (OUTLINE, 0.8)
    form: Literal["square", "rounded"] = "square" if role in ("action", "test", "rule") else "rounded"
    outline = Primitive(form, width / 2, height / 2, width, height, (ROLE_FILLS[role],), line, pen)
    return Flowchart(Canvas(width, height, [outline, *texts]), width / 2, role != "end")


def sequence(charts: Sequence[Flowchart]) -> Flowchart:
    """Charts one below another, joined by arrows."""
    spine = max((chart.spine for chart in charts), default=0)
    whole = Canvas()
    falls_through = True
    for chart in (each for each in charts if each.canvas.items):
        if whole.items and falls_through:
            whole.add(_arrow([(spine, whole.height), (spine, whole.height + _STEP_GAP)]))
        whole.append(chart.canvas, _STEP_GAP, spine - chart.spine)
        falls_through = chart.falls_through
    return Flowchart(whole, spine, falls_through)


def branch(head: Flowchart, branches: Sequence[tuple[str, Flowchart]]) -> Flowchart:
    """Labelled branches side by side under a head, the first straight below it. Those that fall through rejoin."""
    spine = max(head.spine, branches[0][1].spine)
    whole = Canvas()
    whole.put(head.canvas, spine - head.spine, 0)
    fork = head.canvas.height + 9
    labels = [paragraph(label, 10.5, 130, MUTED_INK, bold=True, max_lines=6) for label, _ in branches]
    top = fork + max(label.height for label in labels) + 9
    edge = spine - branches[0][1].spine
    ends: list[Point] = []
    for label, (_, chart) in zip(labels, branches, strict=True):
        x = edge + chart.spine
        way = [(spine, head.canvas.height), (spine, fork), (x, fork), (x, top)]
        whole.add(_arrow(way) if chart.canvas.items else _line(way))
        whole.put(label, x + 6, fork + 3)
        whole.put(chart.canvas, edge, top)
        if chart.falls_through:
            ends.append((x, top + chart.canvas.height))
        edge = max(edge + chart.canvas.width, x + 6 + label.width) + _BRANCH_GAP
    if ends:
        whole.height += 10 if ends[-1][0] > spine + 1 else 0
        whole.add(*(_line([end, (end[0], whole.height), (spine, whole.height)]) for end in ends))
    return Flowchart(whole, spine, bool(ends))


def enclose(head: Flowchart, body: Flowchart, loops: bool, falls_through: bool) -> Flowchart:
    """A head and its body inside a dashed frame. In a loop, an arrow leads from the end back to the head."""
    inside = sequence([head, body])
    margin = 20 if loops and inside.falls_through else 9
    whole = Canvas()
    whole.put(inside.canvas, margin, 0)
    spine, bottom, middle = margin + inside.spine, inside.canvas.height, head.canvas.height / 2
    whole.width, whole.height = whole.width + 9, bottom + margin
    if loops and inside.falls_through:
        whole.add(
            _arrow([(spine, bottom), (spine, bottom + 10), (8, bottom + 10), (8, middle), (spine - head.spine, middle)])
        )
    elif inside.falls_through:
        whole.add(_line([(spine, bottom), (spine, whole.height)]))
    rim = [(spine, 5), (whole.width, 5), (whole.width, whole.height), (0, whole.height), (0, 5), (spine, 5)]
    whole.items.insert(0, Stroke(polyline(rim), MUTED_INK, 0.8, dashed=True))
    return Flowchart(whole, spine, falls_through)


def _line(corners: Sequence[Point]) -> Stroke:
    return Stroke(polyline(corners), INK, 1)


def _arrow(corners: Sequence[Point]) -> Stroke:
    """A line whose last leg runs down or to the right."""
    x, y = corners[-1]
    base = (x, y - _ARROWHEAD_LENGTH - 1) if corners[-2][0] == x else (x - _ARROWHEAD_LENGTH - 1, y)
    return Stroke(polyline([*corners[:-1], base]), INK, 1, (x, y))
