"""Infers what best play optimises from the payoffs at a game's ends: one side's payoff, or its lead over another."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..runtime.game import Game
from .errors import Unsolvable
from .kernels import Floats

ObjectiveName = Literal["payoff", "lead"]


@dataclass(frozen=True)
class Objective:
    """A zero-sum objective. `signs` is 1 for each seat that maximises the value, and -1 for each that minimises it.

    `values` has a number from -1 to 1 for each end, and a game that never ends has value 0. `tiebreak_values`, all
    above 0, are what every seat maximises in positions whose value is 0.
    """

    name: ObjectiveName
    signs: NDArray[np.int8]
    values: Floats
    tiebreak_values: Floats


def infer_objective(game: Game, payoffs: NDArray[np.int64], deciders: Collection[int]) -> Objective:
    """`payoffs` has a row for each end, and `deciders` are the seats that ever have a choice.

    Seats with the same payoff at every end form one side. Raises `Unsolvable` for three or more rival sides.
    """
    seats = range(game.players)
    sides = [next(other for other in seats if (payoffs[:, other] == payoffs[:, seat]).all()) for seat in seats]
    deciding = sorted({sides[seat] for seat in deciders}) or [0]
    if len(deciding) == 1:
        # With nobody to hold it to a draw, a side must not prefer an endless game to any end.
        own = payoffs[:, deciding[0]]
        return Objective(
            "payoff", np.ones(game.players, np.int8), _normalise(own - own.min(initial=0)), np.ones(len(own))
        )
    if len(set(sides)) > 2:
        message = "best play is not defined for three or more rivals, since one who cannot win may decide who does"
        raise Unsolvable.of(game, message, bot="search")
    ours, theirs = payoffs[:, deciding].T
    together = _normalise(ours + theirs - (ours + theirs).min())
    signs = np.array([1 if side == deciding[0] else -1 for side in sides], np.int8)
    return Objective("lead" if together.any() else "payoff", signs, _normalise(ours - theirs), (1 + together) / 2)


def _normalise(values: NDArray[np.int64]) -> Floats:
    return values / max(int(np.abs(values).max(initial=0)), 1)
