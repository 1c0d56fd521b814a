"""The `search` bot: Monte Carlo tree search over worlds drawn from its seat's belief."""

from __future__ import annotations

import os
from collections import Counter
from functools import lru_cache

import numpy as np

from ...dsl import ir
from ..core.expressions import Field
from ..core.program import Stop
from ..core.streams import Streams
from ..game import Game
from ..native.code import Module
from ..native.flow import limits_of
from ..native.jit import Compiled
from ..native.memory import cell_of
from ..native.searching import Searching
from ..native.tree import ENTRY, MEAN, SHARE, STAMP, VISITS, Tree
from ..view import View, counter_viewers
from .belief import Belief, sampled
from .forgetting import Memory, at_random, luck_of, this_turn
from .witness import follower
from .worlds import Luck, Numbers, Worlds

PLAYOUTS, TIME = int(os.environ.get("P", 5000)), int(os.environ.get("T", 4_000_000))
BATCH = 1000
PILOT = 32
CURIOSITY = float(os.environ.get("C", 0.5))
PATIENCE = float(os.environ.get("H", 4))
LONGEST_TURN = 200


class Search:
    """A function of a view and a draw from its seat's stream. With no count of `playouts`, it uses the default."""

    def __init__(self, playouts: int | None, forget: float) -> None:
        self._playouts, self._memory = playouts, Memory(forget)

    def __call__(self, view: View, streams: Streams) -> int:
        luck = luck_of(view, streams)
        if len(view.actions) == 1 or len(this_turn(view)) >= LONGEST_TURN:
            return at_random(view, luck)
        belief = self._memory.belief(view)
        worlds, actions = self._memory.recalled(belief, streams.game), _onward(view, belief)
        root = self._searched(view, worlds, actions, luck)
        if not root[:, VISITS].any():
            return at_random(view, luck)
        return actions[int(np.lexsort((luck.random(len(root)), root[:, MEAN], root[:, VISITS]))[-1])]

    def _searched(self, view: View, worlds: Worlds, actions: list[int], luck: Luck) -> Numbers:
        game, playouts = view.game, max(self._playouts or PLAYOUTS, len(actions))
        compiled, size = searcher(game)
        table = np.zeros((1 << (2 * playouts).bit_length(), ENTRY), np.int64)
        root, tree = np.zeros((game.action_count, ENTRY), np.int64), np.zeros(Tree.SIZE, np.int64)
        root[list(set(view.actions) - set(actions)), STAMP] = 1 << 62
        doubts, urges = _tables(playouts)
        tree[: Tree.MASK] = [each.ctypes.data for each in (table, doubts, urges, root)]
        tree[[Tree.MASK, Tree.MOST_VISITS, Tree.LUCK]] = len(table) - 1, playouts, int(luck.random() * 2**53)
        workspace, limits = compiled.workspace(), limits_of(game.program)
        rows = np.ascontiguousarray(sampled(view, worlds, min(playouts, 4096), luck).rows[:, :size])
        if not len(rows):
            return root[actions]
        tree[Tree.PATIENCE] = 1
        length = compiled.call(
            "search", workspace, limits, tree, rows, len(rows), min(PILOT, playouts), view.turns
        ) / min(PILOT, playouts)
        table[:], root[:, :STAMP], tree[[Tree.LOW, Tree.HIGH]] = 0, 0, (1 << 60, -1 << 60)
        tree[Tree.PATIENCE] = 1 + int(length * PATIENCE)
        if not self._playouts:
            playouts = max(min(playouts, int(TIME / length)), len(actions))
        compiled.call("search", workspace, limits, tree, rows, len(rows), playouts, view.turns)
        return root[actions]


def _onward(view: View, belief: Belief) -> list[int]:
    mark = belief.mark if belief.circle else None
    times = Counter(action for earlier, action in belief.circle if earlier == mark)
    fewest = min(times[action] for action in view.actions)
    return [action for action in view.actions if times[action] == fewest]


@lru_cache(maxsize=8)
def _tables(most: int) -> tuple[Numbers, Numbers]:
    visits = np.arange(most + 1).clip(1)
    return (SHARE / np.sqrt(visits)).astype(np.int64), (SHARE * CURIOSITY * np.sqrt(np.log(visits))).astype(np.int64)


@lru_cache(maxsize=8)
def searcher(game: Game) -> tuple[Compiled, int]:
    shape, module, layout = follower(game)[0], Module(), game.layout
    from ..native.memory import Packing

    size = Packing(game.program).size
    masks = np.tile(shape.mask(shape.card_fields)[:size], (game.players, 1))
    for counter in game.rules.counters:
        field = layout.counters[counter.name]
        start, width = shape.packing.offsets[field], cell_of(field).size
        for cell in range(len(field.initial)):
            blind = [not counter_viewers(game, counter, cell) >> seat & 1 for seat in range(game.players)]
            masks[blind, start + cell * width : start + (cell + 1) * width] = 0
    secrets = bool(layout.cards) or not masks.all() or any(isinstance(n, ir.Acting) and n.secret for n in layout.nodes)

    def in_sight(stop: Stop) -> frozenset[Field]:
        return stop.live & {field for _, value in stop.names for field in value.reads} if secrets else stop.live

    Searching(module, game.program, masks.tobytes(), [deck.store for deck in shape.decks], in_sight)
    return Compiled(str(module), module.target, module.workspace), size
