"""Policy iteration for two-sided stochastic games (Hoffman and Karp, 1966), started from value iteration.

In: a state graph and an objective. Out: an optimal action for each decision node. Among actions of equal value, the
side that is ahead ends the game soonest and the other delays it.

Each policy is evaluated exactly, as a Markov chain. Value iteration alone converges slowly where chance is slow, and in
a game with cycles it can settle on values that no policy achieves.
"""

from __future__ import annotations

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..codegen.kernels.value_iteration import DECISION_DELAY, MIN_GAIN
from .chain_contraction import build_chain
from .graph import StateGraph
from .kernels import Floats, Indices, OnProgress, call_kernel, edge_matrix
from .objectives import Objective
from .strong_components import SccOrder

MAX_IDLE_ROUNDS = 200  # After this many rounds without a change in value, only rounding changes the policy.


def optimal_choices(graph: StateGraph, objective: Objective, on_progress: OnProgress) -> Indices:
    """For each node, the index of the best of its moves; -1 where no seat decides."""
    deciding = graph.movers >= 0
    signs = np.where(deciding, objective.signs[np.maximum(graph.movers, 0)], 0).astype(np.int8)
    choices, values = _iterate_policy(graph, signs, objective.values, on_progress)
    # Where the value is 0, every move that keeps it so is optimal. Among those, all sides aim to end the game.
    is_even = deciding & (np.abs(values) <= MIN_GAIN)
    kept = graph.chosen_moves(choices) | graph.by_move(is_even) & (np.abs(values) <= MIN_GAIN)[graph.targets]
    rest = graph.filter_moves(kept)
    if rest.has_choice.any():
        closing, _ = _iterate_policy(rest, deciding.astype(np.int8), objective.tiebreak_values, on_progress)
        moves = np.flatnonzero(kept)[(rest.starts[:-1] + closing)[deciding]]
        choices[deciding] = moves - graph.starts[:-1][deciding]
    return choices


def _iterate_policy(
    graph: StateGraph, signs: NDArray[np.int8], ends: Floats, on_progress: OnProgress
) -> tuple[Indices, Floats]:
    """The choices and the values. One side improves its policy only once the other plays a best response to it."""
    end_values = np.zeros(graph.nodes)
    end_values[graph.ends] = ends
    choices = _initial_policy(graph, signs, end_values, on_progress)
    values, tried, idle = end_values, set[bytes](), 0
    while True:
        played = graph.filter_moves(graph.chosen_moves(choices))
        chain = build_chain(played.chances(), on_progress)
        if not tried and chain.in_closed_class.any() and _break_endless_turns(graph, played, choices):
            continue
        before, values = values, chain.expected_totals(end_values)
        idle = idle + 1 if np.abs(values - before).max() < 100 * MIN_GAIN else 0
        if (digest := blake2b(choices.data).digest()) in tried or idle > MAX_IDLE_ROUNDS:
            return choices, values
        tried.add(digest)
        del chain
        delays, moves = _delays(played, signs, values, on_progress), graph.starts[:-1] + choices
        arrays = graph.starts, graph.targets, graph.labels, graph.label_chances, graph.label_turns, signs
        if not any(call_kernel("improve", graph.nodes, sign, *arrays, values, delays, moves) for sign in (-1, 1)):
            return choices, values
        choices = moves - graph.starts[:-1]


def _initial_policy(graph: StateGraph, signs: NDArray[np.int8], end_values: Floats, on_progress: OnProgress) -> Indices:
    """A starting policy from a few sweeps of value iteration."""
    ordered = SccOrder.of(edge_matrix(graph.labels, graph.targets, graph.starts))
    firsts, order = ordered.matrix.indptr[:-1], ordered.order
    moves = firsts.copy()
    arrays = [ordered.matrix.data, graph.label_chances, graph.label_turns, signs[order], end_values[order]]
    for _ in ordered.sweep("guess", [*arrays, np.zeros(graph.nodes), moves], on_progress):
        pass  # A component that has not converged still gives a usable start.
    return np.where(signs != 0, ordered.to_original_order(moves - firsts), -1).astype(np.int32)


def _delays(played: StateGraph, signs: NDArray[np.int8], values: Floats, on_progress: OnProgress) -> Floats:
    """Each node's expected final value times the turns left, which breaks ties between moves of equal value.

    A delay is 0 where the value is, so nothing past such a node counts. See `codegen.kernels.value_iteration`.
    """
    uneven = np.abs(values) > MIN_GAIN
    going = played.filter_moves(played.by_move(uneven))
    chances = going.chances()
    lengths = edge_matrix(chances.data * going.label_turns[going.labels], going.targets, going.starts)
    return build_chain(chances, on_progress).expected_totals(
        lengths @ values + DECISION_DELAY * values * (uneven & (signs * values > 0))
    )


def _break_endless_turns(graph: StateGraph, played: StateGraph, choices: Indices) -> bool:
    """Change the choices that would keep a turn from ending. Returns whether there were any.

    Policy improvement never introduces new ones.
    """
    exits = _turn_exits(graph)
    stuck = (choices >= 0) & (exits >= 0) & (_turn_exits(played) < 0)
    choices[stuck] = exits[stuck]
    return bool(stuck.any())


def _turn_exits(graph: StateGraph) -> Indices:
    """For each node, the index of a move on a shortest path to the end of the turn; -1 if there is none."""
    from scipy.sparse.csgraph import breadth_first_order  # Seldom needed, and slow to import.

    out, sources = graph.nodes, graph.by_move(np.arange(graph.nodes, dtype=np.int32))
    leaves = (graph.label_turns > 0)[graph.labels] | (graph.degrees == 0)[graph.targets]
    targets = np.where(leaves, np.int32(out), graph.targets)
    backwards = csr_array((np.ones(len(targets), bool), (targets, sources)), shape=(out + 1,) * 2)
    moves = np.flatnonzero(targets == breadth_first_order(backwards, out)[1][sources])
    exits = np.full(graph.nodes, -1, np.int32)
    exits[sources[moves]] = moves - graph.starts[sources[moves]]
    return exits
