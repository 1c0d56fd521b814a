"""Runs the ISMCTS playouts of one decision in machine code. They share one tree, kept as a transposition table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..codegen.builder import Module
from ..codegen.jit import CompiledModule
from ..codegen.kernels.ismcts import SearchKernel
from ..codegen.kernels.search_tree import ENTRY_WORDS, REWARD_SCALE, TOTAL, TreeLayout
from ..codegen.limits import limits_of
from ..codegen.memory import PackedLayout, int_type_of
from ..core.expressions import Field
from ..core.program import Stop
from ..runtime.game import Game
from ..runtime.view import View, counter_viewers
from .belief.particles import Numbers, Particles
from .belief.update import compile_update_kernel
from .rng import Rng

EXPLORATION = 0.5  # UCB1's constant, for rewards that span 1.
PLAYOUTS_PER_CALL = 1000  # Ctrl-C is handled between calls.
PILOT_PLAYOUTS = 32
HALF_REWARD_PLAYOUTS, MAX_HALF_REWARD_STOPS = (
    4,
    REWARD_SCALE // 2,
)  # Rewards are discounted by time: to half after this many mean playout lengths, or at most this many stops.


class PlayoutRunner:
    """The tree of one decision, with room for `max_playouts` and three more for each action.

    `mean_length` is the mean count of stops and turns in a playout, measured by a few pilot playouts.
    """

    def __init__(self, view: View, particles: Particles, actions: Sequence[int], max_playouts: int, rng: Rng) -> None:
        game = view.game
        self._compiled, size = compile_search_kernel(game)
        self._actions, self._turns, self._seed = actions, view.turns, int(rng.random() * 2**53)
        self._particles = np.ascontiguousarray(particles.rows[:, :size])
        self._workspace, self._limits = self._compiled.new_workspace(), limits_of(game.program)
        # A playout adds one entry at most, so the table is never more than half full.
        entries = 1 << (2 * (max_playouts + 3 * len(actions) + PILOT_PLAYOUTS)).bit_length()
        self._table, self._root = (
            np.zeros((entries, ENTRY_WORDS), np.int64),
            np.zeros((len(actions), ENTRY_WORDS), np.int64),
        )
        self._ucb_factors, tree = _ucb_factors(1 << max_playouts.bit_length()), np.zeros(TreeLayout.SIZE, np.int64)
        tree[: TreeLayout.ROOT] = [each.ctypes.data for each in (self._table, *self._ucb_factors)]
        tree[[TreeLayout.MASK, TreeLayout.MAX_VISITS, TreeLayout.RNG_STATE]] = entries - 1, max_playouts, ~self._seed
        tree[TreeLayout.HALF_LIFE], self._tree = 1, tree
        self.mean_length = sum(self.play(n % len(actions), n, 1) for n in range(PILOT_PLAYOUTS)) / PILOT_PLAYOUTS
        self._table[:], self._root[:], tree[[TreeLayout.LOW, TreeLayout.HIGH]] = 0, 0, (1 << 60, -1 << 60)
        # In a game with scores, ending sooner should count for little beside points.
        half_reward_stops = (
            MAX_HALF_REWARD_STOPS if game.program.payoffs else int(self.mean_length * HALF_REWARD_PLAYOUTS)
        )
        tree[TreeLayout.HALF_LIFE] = min(half_reward_stops, MAX_HALF_REWARD_STOPS)

    def play(self, nth: int, first: int, count: int) -> int:
        """Run `count` playouts of the `nth` action, numbered from `first`, and return their total length.

        Playouts with the same number use the same determinization and dice for every action (common random numbers).
        """
        self._tree[TreeLayout.ROOT], self._tree[TreeLayout.ACTION] = self._root[nth].ctypes.data, self._actions[nth]
        shared = self._workspace, self._limits, self._tree, self._particles, len(self._particles)
        return sum(
            self._compiled.call(
                "search", *shared, start, min(PLAYOUTS_PER_CALL, first + count - start), self._seed, self._turns
            )
            for start in range(first, first + count, PLAYOUTS_PER_CALL)
        )

    def total_reward(self, nth: int) -> int:
        """The sum of an action's rewards."""
        return int(self._root[nth, TOTAL])


def playout_strategy(game: Game) -> int | None:
    """The strategy that playouts follow, or None for random play.

    In a game without chance, a strategy would play much the same game every time.
    """
    return 0 if game.strategies and game.program.sources else None


@lru_cache(maxsize=8)
def compile_search_kernel(game: Game) -> tuple[CompiledModule, int]:
    """The search kernel for a game, and the size of its packed positions."""
    schema, module, layout = compile_update_kernel(game)[0], Module(), game.layout
    size = PackedLayout(game.program).size
    masks = np.tile(schema.mask(schema.card_fields)[:size], (game.players, 1))
    for counter in game.rules.counters:
        field = layout.counters[counter.name]
        start, width = schema.packing.offsets[field], int_type_of(field).size
        for cell in range(len(field.initial)):
            blind = [not counter_viewers(game, counter, cell) >> seat & 1 for seat in range(game.players)]
            masks[blind, start + cell * width : start + (cell + 1) * width] = 0
    has_secrets = not masks.all() or layout.acts_in_secret

    def public_locals(stop: Stop) -> frozenset[Field]:
        return stop.live & {field for _, value in stop.names for field in value.reads} if has_secrets else stop.live

    stores = [deck.store for deck in schema.decks]
    SearchKernel(module, game.program, masks.tobytes(), stores, public_locals, playout_strategy(game))
    return module.compile(), size


@lru_cache(maxsize=4)
def _ucb_factors(max_playouts: int) -> tuple[Numbers, Numbers]:
    """The two factors of UCB1's exploration term, in fixed point, by count of visits."""
    visits = np.arange(max_playouts + 1).clip(1)
    return (REWARD_SCALE / np.sqrt(visits)).astype(np.int64), (
        REWARD_SCALE * EXPLORATION * np.sqrt(np.log(visits))
    ).astype(np.int64)
