"""Fits the parts of a flow chart together. Scripts nest, so charts do too, and no two lines ever cross."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..layout.placement import Point
from ..output.figure import LEADING, Figure, Shape, Stroke, Text, paragraph, straight
from ..output.palette import CHANGED, EDGE, FAINT, INK, PAPER
from ..output.text import width_of, wrapped

Role = Literal["start", "decision", "chance", "test", "action", "rule", "end"]

FILLS: dict[Role, str] = {
    "start": "#3a3f4b",
    "decision": "#cfe2fb",
    "chance": "#fde7a9",
    "test": "#e9e7e0",
    "action": PAPER,
    "rule": "#e6d9f5",
    "end": "#f8d3cd",
}
_SIZE = 11.5
_ROOM = 190
_GAP = 17
_APART = 14
_HEAD = 5.5


@dataclass(frozen=True)
class Chart:
    """Play enters at the top, at `spine`, and leaves at the bottom there if it `goes_on`."""

    figure: Figure
    spine: float
    goes_on: bool = True


def box(role: Role, sentences: Sequence[str], changed: bool = False) -> Chart:
    bold = role in ("start", "decision", "end")
    lines = [wrapped(sentence, _SIZE, _ROOM, most=12, bold=bold) for sentence in sentences]
    width = max((width_of(line, _SIZE, bold) for each in lines for line in each), default=0) + 20
    texts, y = [], 6.0
    for sentence in lines:
        for line in sentence:
            texts.append(Text(line, width / 2, y + _SIZE * LEADING / 2, _SIZE, PAPER if role == "start" else INK, bold))
            y += _SIZE * LEADING
        y += 5
    height = y + 1
    line, pen = (CHANGED, 2.5) if changed else (EDGE, 0.8)
    form: Literal["square", "rounded"] = "square" if role in ("action", "test", "rule") else "rounded"
    outline = Shape(form, width / 2, height / 2, width, height, (FILLS[role],), line, pen)
    return Chart(Figure(width, height, [outline, *texts]), width / 2, role != "end")


def in_turn(charts: Sequence[Chart]) -> Chart:
    """One after another."""
    spine = max((chart.spine for chart in charts), default=0)
    whole = Figure()
    goes_on = True
    for chart in (each for each in charts if each.figure.items):
        if whole.items and goes_on:
            whole.add(_arrow([(spine, whole.height), (spine, whole.height + _GAP)]))
        whole.append(chart.figure, _GAP, spine - chart.spine)
        goes_on = chart.goes_on
    return Chart(whole, spine, goes_on)


def branching(head: Chart, branches: Sequence[tuple[str, Chart]]) -> Chart:
    """Labelled branches side by side under a head, the first straight below it. Those that go on meet again."""
    spine = max(head.spine, branches[0][1].spine)
    whole = Figure()
    whole.put(head.figure, spine - head.spine, 0)
    fork = head.figure.height + 9
    labels = [paragraph(label, 10.5, 130, FAINT, bold=True, most=6) for label, _ in branches]
    top = fork + max(label.height for label in labels) + 9
    edge = spine - branches[0][1].spine
    ends: list[Point] = []
    for label, (_, chart) in zip(labels, branches, strict=True):
        x = edge + chart.spine
        way = [(spine, head.figure.height), (spine, fork), (x, fork), (x, top)]
        whole.add(_arrow(way) if chart.figure.items else _line(way))
        whole.put(label, x + 6, fork + 3)
        whole.put(chart.figure, edge, top)
        if chart.goes_on:
            ends.append((x, top + chart.figure.height))
        edge = max(edge + chart.figure.width, x + 6 + label.width) + _APART
    if ends:
        whole.height += 10 if ends[-1][0] > spine + 1 else 0
        whole.add(*(_line([end, (end[0], whole.height), (spine, whole.height)]) for end in ends))
    return Chart(whole, spine, bool(ends))


def framed(head: Chart, body: Chart, loops: bool, goes_on: bool) -> Chart:
    """A block inside a frame. In a loop, an arrow leads from its end back to its head."""
    inside = in_turn([head, body])
    margin = 20 if loops and inside.goes_on else 9
    whole = Figure()
    whole.put(inside.figure, margin, 0)
    spine, bottom, middle = margin + inside.spine, inside.figure.height, head.figure.height / 2
    whole.width, whole.height = whole.width + 9, bottom + margin
    if loops and inside.goes_on:
        whole.add(
            _arrow([(spine, bottom), (spine, bottom + 10), (8, bottom + 10), (8, middle), (spine - head.spine, middle)])
        )
    elif inside.goes_on:
        whole.add(_line([(spine, bottom), (spine, whole.height)]))
    rim = [(spine, 5), (whole.width, 5), (whole.width, whole.height), (0, whole.height), (0, 5), (spine, 5)]
    whole.items.insert(0, Stroke(straight(rim), FAINT, 0.8, dashed=True))
    return Chart(whole, spine, goes_on)


def _line(corners: Sequence[Point]) -> Stroke:
    return Stroke(straight(corners), INK, 1)


def _arrow(corners: Sequence[Point]) -> Stroke:
    """A line whose last leg runs down or to the right."""
    x, y = corners[-1]
    base = (x, y - _HEAD - 1) if corners[-2][0] == x else (x - _HEAD - 1, y)
    return Stroke(straight([*corners[:-1], base]), INK, 1, (x, y))
