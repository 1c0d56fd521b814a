"""Batches for learning, and adapters to PettingZoo and OpenSpiel. Each is imported only on use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..extras import require_extra
from ..runtime.argument_checks import check_games

if TYPE_CHECKING:
    from ..runtime.game import Game
    from .batch import Batch


def to_batch(game: Game, size: int, seed: int | None = None, *, planes: bool = False) -> Batch:
    """Many games that are stepped at once, in machine code. With `planes`, observations lie over the game's grid."""
    check_games(game)
    from .batch import Batch

    return Batch(game, size, seed, planes)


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
