"""What each seat plays for, judged from the payoffs at a game's ends."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..runtime.game import Game
from .errors import Unsolvable
from .kernels import Floats

AimName = Literal["payoff", "lead"]


@dataclass(frozen=True)
class Aim:
    """`wants` is 1 for each seat that wants the worth high, and -1 for each that wants it low.

    `worths` has a number from -1 to 1 for each end; a game that never ends is worth 0. `consolations`, all above 0, are
    what the ends are worth to everybody where play is level.
    """

    name: AimName
    wants: NDArray[np.int8]
    worths: Floats
    consolations: Floats


def aim_of(game: Game, payoffs: NDArray[np.int64], deciders: Collection[int]) -> Aim:
    """Seats that get the same payoff at every end (a row each) are one side. `deciders` ever have a real choice."""
    seats = range(game.players)
    sides = [next(other for other in seats if (payoffs[:, other] == payoffs[:, seat]).all()) for seat in seats]
    deciding = sorted({sides[seat] for seat in deciders}) or [0]
    if len(deciding) == 1:
        # With nobody to hold it to a draw, a side must not prefer an endless game to any end.
        own = payoffs[:, deciding[0]]
        return Aim("payoff", np.ones(game.players, np.int8), _scaled(own - own.min(initial=0)), np.ones(len(own)))
    if len(set(sides)) > 2:
        message = "best play is not defined for three or more rivals, since one who cannot win may decide who does"
        raise Unsolvable.of(game, message, bot="search")
    ours, theirs = payoffs[:, deciding].T
    together = _scaled(ours + theirs - (ours + theirs).min())
    wants = np.array([1 if side == deciding[0] else -1 for side in sides], np.int8)
    return Aim("lead" if together.any() else "payoff", wants, _scaled(ours - theirs), (1 + together) / 2)


def _scaled(values: NDArray[np.int64]) -> Floats:
    return values / max(int(np.abs(values).max(initial=0)), 1)
