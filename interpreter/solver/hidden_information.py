"""The perfect-information test: does a seat ever choose without knowing the whole position?

In: a state graph whose moves are labelled with each seat's observations. Nodes that a seat cannot distinguish are
merged by congruence closure, which over-approximates its information sets. The test fails if two nodes at which the
seat has a choice end up in one class.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array

from rulesrun.dsl.diagnostics import Span

from ..codegen.memory import PackedLayout
from ..core.program import Emit
from ..runtime.game import Game
from .errors import Unsolvable
from .graph import StateGraph
from .kernels import Indices


def may_have_secrets(game: Game) -> bool:
    emits = [each for block in game.program.blocks for each in block.statements if isinstance(each, Emit)]
    return bool(game.rules.cards) or any(e.seen_by or any(detail.seen_by for detail in e.details) for e in emits)


def hidden_information_error(game: Game, at: Span) -> Unsolvable:
    message = "best play is not defined with secrets, and a player chooses here without knowing the whole position"
    return Unsolvable.of(game, message, at=at, bot="search")


def check_perfect_information(game: Game, graph: StateGraph, on_progress: Callable[[], None]) -> None:
    """Raise unless each seat can tell every position where it has a choice from all others, by what it has seen."""
    for seat in range(graph.label_sights.shape[1]):
        deciding = (graph.movers == seat) & graph.has_choice
        if (
            deciding.any()
            and (node := _find_ambiguous_node(graph, seat, np.flatnonzero(deciding), on_progress)) is not None
        ):
            block = PackedLayout(game.program).unpack(graph.table.keys[graph.table_rows[node]].tobytes())[0]
            raise hidden_information_error(game, game.machine.stops[block].at)


def _find_ambiguous_node(
    graph: StateGraph, seat: int, deciding: np.ndarray, on_progress: Callable[[], None]
) -> int | None:
    """One of the `deciding` nodes that the seat may confuse with another of them, if there is any.

    Two rules merge classes of nodes until nothing changes: the two ends of a move that the seat does not see, and the
    targets of moves that leave one class with the same observation.
    """
    from scipy.sparse.csgraph import connected_components  # Seldom needed, and slow to import.

    hashes, kinds = np.unique(graph.label_sights[:, seat], return_inverse=True)
    sights, classes = kinds.astype(np.int32)[graph.labels], np.arange(graph.nodes, dtype=np.int32)
    sources, unseen = graph.by_move(classes), (hashes == 0)[sights]
    one, other = sources[unseen], graph.targets[unseen]
    changed = graph.degrees > 1
    while True:
        on_progress()
        links = coo_array((np.ones(len(one), bool), (one, other)), shape=(graph.nodes,) * 2)
        merged = connected_components(links, directed=False)[1]
        changed |= (np.bincount(merged)[merged] > 1)[classes]
        classes = merged[classes]
        ambiguous = deciding[np.bincount(classes[deciding])[classes[deciding]] > 1]
        if len(ambiguous):
            return int(ambiguous[0])
        moves = graph.by_move(changed) & ~unseen
        observations = classes[sources[moves]].astype(np.int64) * len(hashes) + sights[moves]
        one, other = _pairs_to_merge(observations, classes[graph.targets[moves]])
        if not len(one):
            return None
        changed[:] = False


def _pairs_to_merge(observations: np.ndarray, targets: Indices) -> tuple[Indices, Indices]:
    """Enough pairs of distinct targets to connect all those that share an observation."""
    order = np.argsort(observations, kind="stable")
    observations, targets = observations[order], targets[order]
    pairs = (observations[1:] == observations[:-1]) & (targets[1:] != targets[:-1])
    return targets[1:][pairs], targets[:-1][pairs]
