"""Puts whole pictures together: a heading, the board or the charts, and what explains them."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rulesrun.dsl import ir

from .layout.geometry import lay_out
from .output.figure import Figure, flowed, paragraph, stacked
from .output.palette import CHANGED, FAINT
from .output.picture import DrawnSpace, Picture
from .paint.arrows import space_id
from .paint.board import Overlay, board_figure, pitch_of
from .paint.captions import MARGIN
from .paint.changes import Changes, changes_of
from .paint.legend import heat_scale, legend
from .paint.off_board import cards_figure, table_figure
from .paint.position import Scene
from .paint.styles import Looks
from .paint.turn_chart import turn_figure
from .paint.wheels import wheel_figures

_ROOM = 720
_TALL = 900
_EDGE = 22
_GAP = 16


def board_page(
    rules: ir.Rules,
    scene: Scene,
    note: str = "",
    *,
    landings: Sequence[float] = (),
    base: ir.Rules | None = None,
    titled: bool = True,
    explained: bool = True,
) -> Picture:
    """The board with what lies on it, or with the mean landings on each space. A game with no board shows the rest."""
    looks = Looks(rules)
    changes = changes_of(rules, base) if base else None
    head = _heading(rules, note) if titled else Figure()
    below = [_listed(changes, base), table_figure(looks, scene.holdings, _ROOM)]
    if not rules.board.spaces:
        wheels = flowed(wheel_figures(looks, _ROOM, scene.wheels, changes.parts if changes else ()), _ROOM, 36, 20)
        turn = turn_figure(rules, _ROOM, base) if explained and not note else Figure()
        cards = cards_figure(looks, scene.holdings, _ROOM)
        return _page(rules, stacked([head, *below, cards, flowed([wheels, turn], _ROOM + 60, 36, 22)], 22))

    layout = lay_out(rules)
    pitch = pitch_of(layout, _ROOM)
    overlay = replace(changes.overlay if changes else Overlay(), heat=landings)
    board = board_figure(looks, layout, pitch, scene, overlay)
    scale = heat_scale(max(landings), _ROOM) if landings else Figure()
    foot = stacked(
        [scale, *below, legend(looks, layout, scene, _ROOM, plain=bool(landings))] if explained else [scale], _GAP
    )

    # A large board is shrunk to fit a page, so the words around it grow to stay legible.
    zoom = max(1, board.width / _ROOM, board.height / _TALL)
    width = _ROOM * zoom if head.items or foot.items else board.width
    left, top = (width - board.width) / 2, head.height * zoom
    whole = Figure(width)
    whole.put(head, 0, 0, zoom)
    whole.put(board, left, top)
    whole.put(foot, 0, whole.height, zoom)
    edge = _EDGE * zoom if head.items or foot.items else 0
    x, y = edge + left + MARGIN, edge + top + MARGIN
    spaces = (
        DrawnSpace(
            space.name,
            space_id(n),
            *(round(each, 2) for each in (x + spot.x * pitch, y + spot.y * pitch, spot.radius * pitch)),
        )
        for n, (space, spot) in enumerate(zip(rules.board.spaces, layout.spots, strict=True))
    )
    return Picture(rules.title, _framed(whole, edge), tuple(spaces))


def wheels_page(
    rules: ir.Rules, scene: Scene, note: str = "", *, base: ir.Rules | None = None, titled: bool = True
) -> Picture:
    changes = changes_of(rules, base) if base else None
    wheels = flowed(wheel_figures(Looks(rules), _ROOM, scene.wheels, changes.parts if changes else ()), _ROOM, 30, 24)
    body = wheels if wheels.items else paragraph("This game has no dice, spinners or wheels.", 13, _ROOM)
    return _page(rules, stacked([_heading(rules, note) if titled else Figure(), body, _listed(changes, base)], 22))


def turn_page(rules: ir.Rules, note: str = "", *, base: ir.Rules | None = None, titled: bool = True) -> Picture:
    changes = changes_of(rules, base) if base else None
    head = _heading(rules, note) if titled else Figure()
    return _page(rules, stacked([head, turn_figure(rules, _ROOM, base), _listed(changes, base)], 22))


def _heading(rules: ir.Rules, note: str) -> Figure:
    title = paragraph(rules.title, 24, _ROOM, bold=True, most=3)
    return stacked([title, paragraph(note or rules.about, 13, _ROOM, FAINT, most=4)], 2)


def _listed(changes: Changes | None, base: ir.Rules | None) -> Figure:
    if not changes or not base:
        return Figure()
    heading = paragraph(f"Changes from {base.title}", 13, _ROOM, CHANGED, bold=True, most=2)
    sentences = changes.sentences or ("None that affect play.",)
    lines = [paragraph(sentence, 11.5, _ROOM, most=5) for sentence in sentences]
    return stacked([heading, *lines], 4)


def _page(rules: ir.Rules, body: Figure) -> Picture:
    return Picture(rules.title, _framed(body, _EDGE))


def _framed(body: Figure, edge: float) -> Figure:
    # Older Graphviz rounds half of each side to whole points, which would shift the picture.
    page = Figure(2 * math.ceil(body.width / 2 + edge), 2 * math.ceil(body.height / 2 + edge))
    page.put(body, edge, edge)
    return page
