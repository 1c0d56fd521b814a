"""Batches for learning, and adapters to PettingZoo and OpenSpiel. Each is imported only on use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..extras import require_extra
from ..runtime.argument_checks import check_games

if TYPE_CHECKING:
    from ..runtime.game import Game
    from .batch import Batch


def to_batch(game: Game, size: int, seed: int | None = None, *, planes: bool = False, compact: bool = False) -> Batch:
    """Many games that are stepped at once, in machine code.

    With `planes`, observations lie over the game's grid. With `compact`, actions have fewer numbers.
    """
    check_games(game)
    from .batch import Batch

    return Batch(game, size, seed, planes, compact)


def to_pettingzoo(game: Game, render_mode: str | None = None, *, planes: bool = False, compact: bool = False) -> Any:
    """A PettingZoo AEC environment. `render_mode` is None, "ansi" or "human". See `to_batch` for the rest."""
    check_games(game)
    require_extra("pettingzoo", "pettingzoo")
    from .pettingzoo import Environment

    return Environment(game, render_mode, planes, compact)


def to_openspiel(
    game: Game, *, planes: bool = False, compact: bool = False, zero_sum: bool | None = None,
    payoffs: tuple[float, float] | None = None, max_length: int | None = None,
) -> Any:  # fmt: skip
    """An OpenSpiel game, registered under its own short name. See `to_batch` for `planes` and `compact`.

    The rest state what the rules may not show: whether payoffs add up to 0, the least and the most of one, and the
    most decisions in a game.
    """
    check_games(game)
    require_extra("pyspiel", "openspiel")
    from .openspiel import registered

    stated = {"zero_sum": zero_sum, "payoffs": payoffs, "max_length": max_length}
    chosen = {name: True for name, is_on in (("planes", planes), ("compact", compact)) if is_on}
    return registered(game, {**chosen, **{name: value for name, value in stated.items() if value is not None}})
