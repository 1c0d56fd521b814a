"""The targets of `balance`, each with the scale on which a miss is measured."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ..statistics.estimates import Estimate, GameSummary
from ..statistics.sample_matrix import FloatArray
from ..statistics.targets import SHARES, target_figure

Number = TypeVar("Number", float, FloatArray)
_MARGIN = 0.02  # Keeps the logit of a share finite at 0 and 1.


@dataclass(frozen=True)
class Goal:
    measure: str
    value: float

    @property
    def is_share(self) -> bool:
        return self.measure in SHARES

    def figure(self, side: GameSummary) -> Estimate | None:
        return target_figure(side, self.measure)

    def miss(self, value: Number) -> Number:
        """As in a sweep: a miss of 1% in a length counts like one of a point in a share."""
        return (value - self.value) / self._scale

    def warp(self, values: FloatArray) -> FloatArray:
        """To a scale without bounds, on which the effects of options tend to add up: a logit, or much like a log."""
        if self.is_share:
            return np.arctanh(np.clip((values - self._middle) / (1 - self._middle), -1, 1) / (1 + _MARGIN))
        return np.arcsinh(values * 10 / self._scale)

    def unwarp(self, warped: FloatArray) -> FloatArray:
        if self.is_share:
            return np.tanh(warped) * (1 + _MARGIN) * (1 - self._middle) + self._middle
        return np.sinh(np.clip(warped, -100, 100)) * self._scale / 10

    @property
    def _scale(self) -> float:
        return 1 if self.is_share else max(abs(self.value), 1)

    @property
    def _middle(self) -> float:
        return 0 if self.measure == "edge" else 0.5


def goals_for(targets: Mapping[str, float]) -> list[Goal]:
    """The targets, and that games end. Otherwise a game that nobody ever wins would count as perfectly fair."""
    return [Goal(measure, value) for measure, value in {**targets, "unfinished": targets.get("unfinished", 0)}.items()]
