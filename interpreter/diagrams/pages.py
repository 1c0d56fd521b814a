"""Composes whole pictures: a heading, the board or the charts, and the legend."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rulesrun.dsl import ir

from .layout.board_layout import lay_out_board
from .output.canvas import Canvas, flow, paragraph, stack
from .output.palette import CHANGED, MUTED_INK
from .output.picture import DrawnSpace, Picture
from .paint.board import Overlay, choose_pitch, paint_board
from .paint.captions import MARGIN
from .paint.legend import paint_heat_scale, paint_legend
from .paint.link_routing import space_id
from .paint.off_board import paint_card_inventory, paint_ending, paint_holdings
from .paint.styles import Stylesheet
from .paint.turn_chart import paint_turn
from .paint.visible_position import VisiblePosition
from .paint.wheels import paint_wheels
from .variant_changes import VariantChanges, diff_variant

_PAGE_WIDTH = 720
_PAGE_HEIGHT = 900
_PAGE_MARGIN = 22
_GAP = 16
_MOST_SHRINKING = 1.5  # Past this, a chart would make a page too small to read.


def board_page(
    rules: ir.Rules,
    position: VisiblePosition,
    note: str = "",
    *,
    landings: Sequence[float] = (),
    base: ir.Rules | None = None,
    show_title: bool = True,
    show_legend: bool = True,
) -> Picture:
    """The board with what lies on it, or with the mean landings on each space. A game with no board shows the rest."""
    styles = Stylesheet(rules)
    changes = diff_variant(rules, base) if base else None
    head = _heading(rules, note) if show_title else Canvas()
    ending = paint_ending(styles, _PAGE_WIDTH) if position.is_won else Canvas()
    below = [ending, _change_list(changes, base), paint_holdings(styles, position.holdings, _PAGE_WIDTH)]
    if not rules.board.spaces:
        wheels = flow(
            paint_wheels(styles, _PAGE_WIDTH, position.wheels, changes.declarations if changes else ()),
            _PAGE_WIDTH,
            36,
            20,
        )
        turn = paint_turn(rules, _PAGE_WIDTH, base) if show_legend and not note else Canvas()
        cards = paint_card_inventory(styles, position.holdings, _PAGE_WIDTH)
        whole = stack([head, *below, cards, flow([wheels, turn], _PAGE_WIDTH + 60, 36, 22)], 22)
        if max(whole.width / _PAGE_WIDTH, whole.height / _PAGE_HEIGHT) > _MOST_SHRINKING:
            whole = stack([head, *below, cards, wheels], 22)
        return _page(rules, whole)

    layout = lay_out_board(rules)
    pitch = choose_pitch(layout, _PAGE_WIDTH)
    overlay = replace(changes.overlay if changes else Overlay(), heat=landings)
    board = paint_board(styles, layout, pitch, position, overlay)
    scale = paint_heat_scale(max(landings), _PAGE_WIDTH) if landings else Canvas()
    foot = stack(
        [scale, *below, paint_legend(styles, layout, position, _PAGE_WIDTH, plain=bool(landings))]
        if show_legend
        else [scale],
        _GAP,
    )

    # A large board is shrunk to fit a page, so the words around it grow to stay legible.
    zoom = max(1, board.width / _PAGE_WIDTH, board.height / _PAGE_HEIGHT)
    width = _PAGE_WIDTH * zoom if head.items or foot.items else board.width
    left, top = (width - board.width) / 2, head.height * zoom
    whole = Canvas(width)
    whole.put(head, 0, 0, zoom)
    whole.put(board, left, top)
    whole.put(foot, 0, whole.height, zoom)
    edge = _PAGE_MARGIN * zoom if head.items or foot.items else 0
    x, y = edge + left + MARGIN, edge + top + MARGIN
    spaces = (
        DrawnSpace(
            space.name,
            space_id(n),
            *(round(each, 2) for each in (x + spot.x * pitch, y + spot.y * pitch, spot.radius * pitch)),
        )
        for n, (space, spot) in enumerate(zip(rules.board.spaces, layout.spots, strict=True))
    )
    return Picture(rules.title, _add_margin(whole, edge), tuple(spaces))


def wheels_page(
    rules: ir.Rules, position: VisiblePosition, note: str = "", *, base: ir.Rules | None = None, show_title: bool = True
) -> Picture:
    changes = diff_variant(rules, base) if base else None
    wheels = flow(
        paint_wheels(Stylesheet(rules), _PAGE_WIDTH, position.wheels, changes.declarations if changes else ()),
        _PAGE_WIDTH,
        30,
        24,
    )
    body = wheels if wheels.items else paragraph("This game has no dice, spinners or wheels.", 13, _PAGE_WIDTH)
    return _page(
        rules, stack([_heading(rules, note) if show_title else Canvas(), body, _change_list(changes, base)], 22)
    )


def turn_page(rules: ir.Rules, note: str = "", *, base: ir.Rules | None = None, show_title: bool = True) -> Picture:
    changes = diff_variant(rules, base) if base else None
    head = _heading(rules, note) if show_title else Canvas()
    return _page(rules, stack([head, paint_turn(rules, _PAGE_WIDTH, base), _change_list(changes, base)], 22))


def _heading(rules: ir.Rules, note: str) -> Canvas:
    title = paragraph(rules.title, 24, _PAGE_WIDTH, bold=True, max_lines=3)
    return stack([title, paragraph(note or rules.about, 13, _PAGE_WIDTH, MUTED_INK, max_lines=4)], 2)


def _change_list(changes: VariantChanges | None, base: ir.Rules | None) -> Canvas:
    if not changes or not base:
        return Canvas()
    heading = paragraph(f"Changes from {base.title}", 13, _PAGE_WIDTH, CHANGED, bold=True, max_lines=2)
    sentences = changes.sentences or ("None that affect play.",)
    lines = [paragraph(sentence, 11.5, _PAGE_WIDTH, max_lines=5) for sentence in sentences]
    return stack([heading, *lines], 4)


def _page(rules: ir.Rules, body: Canvas) -> Picture:
    return Picture(rules.title, _add_margin(body, _PAGE_MARGIN))


def _add_margin(body: Canvas, edge: float) -> Canvas:
    # Older Graphviz rounds half of each side to whole points, which would shift the picture.
    page = Canvas(2 * math.ceil(body.width / 2 + edge), 2 * math.ceil(body.height / 2 + edge))
    page.put(body, edge, edge)
    return page
