"""Whether a seat ever has to choose without knowing the whole position."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array

from rulesrun.dsl.diagnostics import Span

from ..codegen.memory import Packing
from ..core.program import Emit
from ..runtime.game import Game
from .errors import Unsolvable
from .graph import Graph
from .kernels import Indices


def may_have_secrets(game: Game) -> bool:
    emits = [each for block in game.program.blocks for each in block.statements if isinstance(each, Emit)]
    return bool(game.rules.cards) or any(e.seen_by or any(detail.seen_by for detail in e.details) for e in emits)


def secrecy(game: Game, at: Span) -> Unsolvable:
    message = "best play is not defined with secrets, and a player chooses here without knowing the whole position"
    return Unsolvable.of(game, message, at=at, bot="search")


def refuse_secrets(game: Game, graph: Graph, tick: Callable[[], None]) -> None:
    """Raise unless each seat can tell every position where it has a choice from all others, by what it has seen."""
    for seat in range(graph.label_sights.shape[1]):
        deciding = (graph.movers == seat) & graph.choosing
        if deciding.any() and (node := _in_the_dark(graph, seat, np.flatnonzero(deciding), tick)) is not None:
            block = Packing(game.program).unpack(graph.table.keys[graph.numbers[node]].tobytes())[0]
            raise secrecy(game, game.machine.stops[block].at)


def _in_the_dark(graph: Graph, seat: int, deciding: np.ndarray, tick: Callable[[], None]) -> int | None:
    """One of some nodes that the seat may take for another of them.

    Nodes are merged into classes that it may confuse: the two ends of a move that it does not see, and the targets of
    moves out of one class that look alike.
    """
    from scipy.sparse.csgraph import connected_components

    hashes, kinds = np.unique(graph.label_sights[:, seat], return_inverse=True)
    sights, classes = kinds.astype(np.int32)[graph.labels], np.arange(graph.nodes, dtype=np.int32)
    sources, unseen = graph.by_move(classes), (hashes == 0)[sights]
    one, other = sources[unseen], graph.targets[unseen]
    changed = graph.degrees > 1
    while True:
        tick()
        links = coo_array((np.ones(len(one), bool), (one, other)), shape=(graph.nodes,) * 2)
        merged = connected_components(links, directed=False)[1]
        changed |= (np.bincount(merged)[merged] > 1)[classes]
        classes = merged[classes]
        confused = deciding[np.bincount(classes[deciding])[classes[deciding]] > 1]
        if len(confused):
            return int(confused[0])
        moves = graph.by_move(changed) & ~unseen
        looks = classes[sources[moves]].astype(np.int64) * len(hashes) + sights[moves]
        one, other = _alike(looks, classes[graph.targets[moves]])
        if not len(one):
            return None
        changed[:] = False


def _alike(looks: np.ndarray, targets: Indices) -> tuple[Indices, Indices]:
    """Enough pairs of different targets to link all that have one look."""
    order = np.argsort(looks, kind="stable")
    looks, targets = looks[order], targets[order]
    pairs = (looks[1:] == looks[:-1]) & (targets[1:] != targets[:-1])
    return targets[1:][pairs], targets[:-1][pairs]
