"""Finds best play in a graph: value iteration guesses it, and policy iteration with exact values puts that right.

Value iteration alone will not do. It crawls where chance is slow, and where play can go round for ever it can settle on
values that no way of playing gets.
"""

from __future__ import annotations

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from ..codegen.kernels.value_iteration import GAIN, HASTE
from .chain_contraction import chain_of
from .graph import Graph
from .kernels import Floats, Indices, Ordered, Tick, call, matrix_of
from .objectives import Aim

PATIENCE = 200  # Rounds in which no worth moves, after which only rounding can be at work.


def best_choices(graph: Graph, aim: Aim, tick: Tick) -> Indices:
    """For each node, the place among its options of the one that its seat takes; -1 where no seat decides."""
    deciding = graph.movers >= 0
    wants = np.where(deciding, aim.wants[np.maximum(graph.movers, 0)], 0).astype(np.int8)
    choices, worths = _optimised(graph, wants, aim.worths, tick)
    # Where play is level any move that keeps it so is as good, and all sides look for an end together.
    level = deciding & (np.abs(worths) <= GAIN)
    kept = graph.taken(choices) | graph.by_move(level) & (np.abs(worths) <= GAIN)[graph.targets]
    rest = graph.keeping(kept)
    if rest.choosing.any():
        closing, _ = _optimised(rest, deciding.astype(np.int8), aim.consolations, tick)
        moves = np.flatnonzero(kept)[(rest.starts[:-1] + closing)[deciding]]
        choices[deciding] = moves - graph.starts[:-1][deciding]
    return choices


def _optimised(graph: Graph, wants: NDArray[np.int8], ends: Floats, tick: Tick) -> tuple[Indices, Floats]:
    """Hoffman and Karp's way: one side improves its play only when the other has a best reply to it."""
    prizes = np.zeros(graph.nodes)
    prizes[graph.ends] = ends
    choices = _guessed(graph, wants, prizes, tick)
    worths, tried, idle = prizes, set[bytes](), 0
    while True:
        played = graph.keeping(graph.taken(choices))
        chain = chain_of(played.chances(), tick)
        if not tried and chain.trapped.any() and _finish_turns(graph, played, choices):
            continue
        before, worths = worths, chain.totals(prizes)
        idle = idle + 1 if np.abs(worths - before).max() < 100 * GAIN else 0
        if (mark := blake2b(choices.data).digest()) in tried or idle > PATIENCE:
            return choices, worths
        tried.add(mark)
        del chain
        delays, moves = _delays(played, wants, worths, tick), graph.starts[:-1] + choices
        arrays = graph.starts, graph.targets, graph.labels, graph.label_chances, graph.label_turns, wants
        if not any(call("improve", graph.nodes, want, *arrays, worths, delays, moves) for want in (-1, 1)):
            return choices, worths
        choices = moves - graph.starts[:-1]


def _guessed(graph: Graph, wants: NDArray[np.int8], prizes: Floats, tick: Tick) -> Indices:
    ordered = Ordered.of(matrix_of(graph.labels, graph.targets, graph.starts))
    firsts, order = ordered.matrix.indptr[:-1], ordered.order
    moves = firsts.copy()
    arrays = [ordered.matrix.data, graph.label_chances, graph.label_turns, wants[order], prizes[order]]
    for _ in ordered.sweep("guess", [*arrays, np.zeros(graph.nodes), moves], tick):
        pass  # A rough guess is good enough.
    return np.where(wants != 0, ordered.restored(moves - firsts), -1).astype(np.int32)


def _delays(played: Graph, wants: NDArray[np.int8], worths: Floats, tick: Tick) -> Floats:
    """As `native.kernels.valuing` defines them. They are 0 where play is level, so nothing past such a node counts."""
    uneven = np.abs(worths) > GAIN
    going = played.keeping(played.by_move(uneven))
    chances = going.chances()
    lengths = matrix_of(chances.data * going.label_turns[going.labels], going.targets, going.starts)
    return chain_of(chances, tick).totals(lengths @ worths + HASTE * worths * (uneven & (wants * worths > 0)))


def _finish_turns(graph: Graph, played: Graph, choices: Indices) -> bool:
    """Change any choices that would keep a turn from ending, and say if there were some. No improvement makes more."""
    ways = _ways_out(graph)
    stuck = (choices >= 0) & (ways >= 0) & (_ways_out(played) < 0)
    choices[stuck] = ways[stuck]
    return bool(stuck.any())


def _ways_out(graph: Graph) -> Indices:
    """For each node, the place of an option on a shortest way to the end of the turn; -1 if there is no way."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    out, sources = graph.nodes, graph.by_move(np.arange(graph.nodes, dtype=np.int32))
    leaves = (graph.label_turns > 0)[graph.labels] | (graph.degrees == 0)[graph.targets]
    targets = np.where(leaves, np.int32(out), graph.targets)
    backwards = csr_array((np.ones(len(targets), bool), (targets, sources)), shape=(out + 1,) * 2)
    moves = np.flatnonzero(targets == breadth_first_order(backwards, out)[1][sources])
    ways = np.full(graph.nodes, -1, np.int32)
    ways[sources[moves]] = moves - graph.starts[sources[moves]]
    return ways
