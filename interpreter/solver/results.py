"""The result of `solve`, computed from the expected number of visits to each position."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ..codegen.kernels.enumeration import MILLISECONDS, STALLED
from ..json_data import to_json_data
from ..runtime.game import Game
from ..runtime.measure_sites import measure_names, measure_sites, measured_field
from ..runtime.pace import MILLISECONDS_A_MINUTE
from .chain_contraction import build_chain
from .graph import StateGraph
from .kernels import OnProgress
from .objectives import ObjectiveName

PROBABILITY_TOLERANCE = 1e-9  # How far from 1 the probabilities of all outcomes may add up.


@dataclass(frozen=True)
class SeatOutcome:
    """A seat's chance of winning, and its mean payoff in games that end."""

    name: str
    bot: str
    win_share: float
    payoff: float | None


@dataclass(frozen=True)
class MeanLength:
    """The mean number of turns, in games that end."""

    mean: float | None


@dataclass(frozen=True)
class ExpectedFirings:
    """How often a rule fires, on average, in games that end."""

    name: str
    file: str
    line: int
    per_game: float


@dataclass(frozen=True)
class Solution:
    """Exact figures for one way to play a game, with no limit on its turns.

    `states` counts the positions that play can reach; with best play, those that any play can. `draws`, `losses`
    (everybody loses) and `endless` are chances. `aim` is what `perfect` seats play for, if there are any.
    """

    title: str
    states: int
    aim: ObjectiveName | None
    seats: tuple[SeatOutcome, ...]
    draws: float
    losses: float
    endless: float
    turns: MeanLength
    rules: tuple[ExpectedFirings, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return to_json_data(asdict(self))


class DetailedSolution(NamedTuple):
    """What `compare`, `sweep` and `report` need besides a `Solution`. `minutes` is 0 unless moves were timed."""

    solution: Solution
    minutes: float
    measured: dict[
        str, dict[int, float]
    ]  # For each measure of the end, the chance of each value, summed over its sites.


def longest_expected_length(graph: StateGraph, on_progress: OnProgress) -> float:
    """A bound on the mean number of turns left from any point of a game that always ends, even in mid-move."""
    turns = graph.chances()
    turns.data *= graph.label_turns[graph.labels]
    left = build_chain(graph.chances(), on_progress).expected_totals(np.asarray(turns.sum(axis=1), float))
    return float(left.max() + graph.label_turns.max())


def summarise(
    game: Game, graph: StateGraph, bots: tuple[str, ...], aim: ObjectiveName | None, on_progress: OnProgress
) -> DetailedSolution:
    """The solution of the Markov chain in which every move of the graph is taken by chance."""
    chain = build_chain(graph.chances(), on_progress)
    visits = chain.expected_visits()
    ends, endless = visits[graph.ends], float(visits[chain.in_closed_class | (graph.movers == STALLED)].sum())
    finished = float(ends.sum())
    if abs(finished + endless - 1) > PROBABILITY_TOLERANCE:
        raise FloatingPointError
    finish_chances = (
        chain.expected_totals(np.isin(np.arange(graph.nodes), graph.ends).astype(float)) if endless else None
    )
    del chain
    flows = graph.chances().data
    flows *= graph.by_move(visits)
    if finish_chances is not None:
        flows *= finish_chances[graph.targets]
    by_label = np.bincount(graph.labels, flows, len(graph.label_table)) / (finished or 1)

    def chance(flags: np.ndarray) -> float:
        return min(float(ends[flags].sum()) / (finished + endless), 1.0)

    rules, wins, drawn = game.rules, graph.wins() > 0, graph.field_at_ends(game.program.drawn)[:, 0] > 0
    names = game.labels.seat_names
    payoffs = [float((ends * column).sum()) / finished if finished else None for column in graph.payoffs().T]
    fired = dict(zip(graph.rules, (by_label @ graph.label_firings).tolist(), strict=True))
    solution = Solution(
        game.title,
        graph.nodes - 1,
        aim,
        tuple(SeatOutcome(names[seat], bot, chance(wins[:, seat]), payoffs[seat]) for seat, bot in enumerate(bots)),
        chance(drawn),
        chance(~drawn & ~wins.any(axis=1)),
        endless / (finished + endless),
        MeanLength(float(by_label @ graph.label_turns) if finished else None),
        tuple(ExpectedFirings(rule.name, rule.at.file, rule.at.line, fired[rule.name]) for rule in rules.rules),
    )
    minutes = float(by_label @ graph.label_table[:, MILLISECONDS]) / MILLISECONDS_A_MINUTE
    return DetailedSolution(solution, minutes, _measured(graph, ends))


def _measured(graph: StateGraph, chances: np.ndarray) -> dict[str, dict[int, float]]:
    sites, found = measure_sites(graph.program).values(), {}
    for measure, name in enumerate(measure_names(graph.program)):
        cells = graph.field_at_ends(measured_field(graph.program))[:, [x.cell for x in sites if x.measure == measure]]
        values, places = np.unique(cells.ravel(), return_inverse=True)
        weights = np.bincount(places, np.repeat(chances, cells.shape[1]), len(values))
        found[name] = dict(zip(values.tolist(), weights.tolist(), strict=True))
    return found
