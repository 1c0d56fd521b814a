"""Adapters to PettingZoo and OpenSpiel. Each library is an optional extra, so it is imported only on use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..extras import require_extra
from ..runtime.argument_checks import check_games

if TYPE_CHECKING:
    from ..runtime.game import Game


def to_pettingzoo(game: Game, render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment. `render_mode` is None or "ansi"."""
    check_games(game)
    require_extra("pettingzoo", "pettingzoo")
    from .pettingzoo import Environment

    return Environment(game, render_mode)


def to_openspiel(game: Game) -> Any:
    """An OpenSpiel game, registered under its own short name."""
    check_games(game)
    require_extra("pyspiel", "openspiel")
    from .openspiel import registered

    return registered(game)
