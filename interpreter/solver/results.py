"""What a solved game shows, read from how often play comes to each position."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..codegen.kernels.enumeration import STALLED
from ..json_data import as_printed
from ..runtime.game import Game
from .chain_contraction import chain_of
from .graph import Graph
from .kernels import Tick
from .objectives import AimName

LEAK = 1e-9  # How far from 1 the chances of all that can happen may add up.


@dataclass(frozen=True)
class Prospect:
    """A seat's chance of winning, and its mean payoff in games that end."""

    name: str
    bot: str
    win_share: float
    payoff: float | None


@dataclass(frozen=True)
class Length:
    """The turns of games that end."""

    mean: float | None


@dataclass(frozen=True)
class Rate:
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
    aim: AimName | None
    seats: tuple[Prospect, ...]
    draws: float
    losses: float
    endless: float
    turns: Length
    rules: tuple[Rate, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return as_printed(asdict(self))


def summarise(game: Game, graph: Graph, bots: tuple[str, ...], aim: AimName | None, tick: Tick) -> Solution:
    """The results of leaving all the moves of a graph to chance."""
    chain = chain_of(graph.chances(), tick)
    visits = chain.visits()
    ends, lost = visits[graph.ends], float(visits[chain.trapped | (graph.movers == STALLED)].sum())
    finished = float(ends.sum())
    if abs(finished + lost - 1) > LEAK:
        raise FloatingPointError
    prospects = chain.totals(np.isin(np.arange(graph.nodes), graph.ends).astype(float)) if lost else None
    del chain
    flows = graph.chances().data
    flows *= graph.by_move(visits)
    if prospects is not None:
        flows *= prospects[graph.targets]
    by_label = np.bincount(graph.labels, flows, len(graph.legend)) / (finished or 1)

    def chance(flags: np.ndarray) -> float:
        return min(float(ends[flags].sum()) / (finished + lost), 1.0)

    rules, wins, drawn = game.rules, graph.wins() > 0, graph.at_ends(game.program.drawn)[:, 0] > 0
    names = game.words.seat_names
    payoffs = [float((ends * column).sum()) / finished if finished else None for column in graph.payoffs().T]
    fired = dict(zip(graph.rules, (by_label @ graph.label_firings).tolist(), strict=True))
    return Solution(
        game.title,
        graph.nodes - 1,
        aim,
        tuple(Prospect(names[seat], bot, chance(wins[:, seat]), payoffs[seat]) for seat, bot in enumerate(bots)),
        chance(drawn),
        chance(~drawn & ~wins.any(axis=1)),
        lost / (finished + lost),
        Length(float(by_label @ graph.label_turns) if finished else None),
        tuple(Rate(rule.name, rule.at.file, rule.at.line, fired[rule.name]) for rule in rules.rules),
    )
