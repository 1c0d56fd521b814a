"""Pictures of a game: its board, a position, its dice and wheels, and its turn.

`layout` computes where the spaces of a board stand. `output` defines the canvas, and turns one into DOT, SVG, PNG or
PDF. `paint` uses both to draw each part of a game. `pages` composes the parts, and `drawing` is the entry point.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..runtime.game import Game
    from ..runtime.view import View
    from .drawing import draw

__all__ = ["board_svg", "draw"]


def board_svg(game: Game, view: View | None = None) -> str:
    """What a notebook shows for a game, or for a view of it."""
    from .drawing import draw

    return draw(view or game).svg


if not TYPE_CHECKING:
    # Loaded late, so that the geometry can be imported without Graphviz.
    def __getattr__(name):
        if name != "draw":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .drawing import draw

        return draw
