"""The result types of `balance`. Their field names are the keys of `--json`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ...json_data import to_json_data
from ..statistics.estimates import Estimate, GameSummary, Method, OptionValue

NEAR_ENOUGH = 0.03  # The distance within which targets count as met.


@dataclass(frozen=True)
class TriedSetting:
    """The options varied, and the figure for each target. `distance` is from all the targets at once."""

    options: Mapping[str, OptionValue]
    figures: Mapping[str, Estimate | None]
    distance: float | None
    games: int
    side: GameSummary


@dataclass(frozen=True)
class Balance:
    """The setting nearest to the targets: `options`, `figures`, `distance` and `side` are as in a `TriedSetting`.

    `reached` is None if the games were too few to tell. At 95%, no setting is nearer by more than `precision`.
    `confirmed` says that the figures are from games that had no part in the choice, as they are unless it was stopped.
    `before` is the game's own setting, and `nearest` are the others that come close, or do better on one target.
    Of all the `settings`, `tried` were tried, and `refused` of those had an error in the rules.
    """

    verdict: str
    method: Method
    targets: Mapping[str, float]
    options: Mapping[str, OptionValue]
    figures: Mapping[str, Estimate | None]
    distance: float | None
    side: GameSummary
    reached: bool | None
    confirmed: bool
    precision: float
    before: TriedSetting | None
    nearest: tuple[TriedSetting, ...]
    settings: int
    tried: int
    refused: int

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return to_json_data(asdict(self))
