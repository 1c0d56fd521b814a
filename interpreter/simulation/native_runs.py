"""Compiles a game for a lineup of bots. Importing this loads llvmlite."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl import ir

from ..codegen.engine import NativeEngine
from ..codegen.jit import Target
from ..codegen.kernels.forgetting import NEEDS_BELIEF, Forgetting
from ..lowering.passes import list_members
from ..lowering.playout_program import lower_for_playouts
from ..runtime.bot_specs import Bot
from ..runtime.game import Game
from ..runtime.tallies import GameFaulted, Tally, TallySpec
from .engine_cache import cached_engine
from .lineup import chooser_factory, forgets_of, may_need_beliefs, slips_of, strategies_of
from .reference_runs import ReferenceEngine


class FallbackEngine:
    """Plays in machine code, but gives the reference engine each game that turns out to need a bot's belief."""

    def __init__(self, native: NativeEngine, reference: ReferenceEngine) -> None:
        self.native, self.reference = native, reference

    def play(self, seed: int, first: int, count: int, limits: NDArray[np.int64] | None = None) -> Tally:
        tally, end = Tally(), first + count
        while first < end:
            try:
                return tally + self.native.play(seed, first, end - first, limits)
            except GameFaulted as faulted:
                if faulted.fault.message != NEEDS_BELIEF:
                    raise
                game = faulted.game
            if game > first:  # Their counts were lost with the fault.
                tally += self.native.play(seed, first, game - first, limits)
            tally += self.reference.play(seed, game, 1, limits)
            first = game + 1
        return tally


@lru_cache(maxsize=8)
def native_engine(
    game: Game, bots: tuple[Bot, ...], rotate: bool, watch: TallySpec, target: Target | None = None
) -> NativeEngine | FallbackEngine | ReferenceEngine:
    """The engine for a bot in each seat, each of which plays at random or by a strategy.

    Machine code can forget only cards with fixed faces. For the few rules that rule those out, this is the reference.
    """
    settings = bots, rotate, replace(watch, events=frozenset()), sorted(watch.events), target
    engine = cached_engine(game, settings, lambda: _compile(game, bots, rotate, watch, target))
    if isinstance(engine, NativeEngine) and may_need_beliefs(game, bots):
        return FallbackEngine(engine, ReferenceEngine(game.machine, chooser_factory(game, bots), rotate, watch))
    return engine


def _compile(
    game: Game, bots: tuple[Bot, ...], rotate: bool, watch: TallySpec, target: Target | None
) -> NativeEngine | ReferenceEngine:
    strategies, forgets, forgetting = strategies_of(game, bots) or (), forgets_of(game, bots), None
    program, layout = lower_for_playouts(game.lowered, game.given, set(strategies), keeps_memory=any(forgets))
    if any(forgets):
        (cards,) = layout.cards.values()
        if not cards.fixed:
            return ReferenceEngine(game.machine, chooser_factory(game, bots), rotate, watch)
        forgetting = Forgetting(forgets, layout, cards, any(isinstance(node, ir.Shuffle) for node in layout.nodes))
    pieces = {each.spaces: each.counts.high for each in layout.pieces.values() if each.spaces and each.counts}
    program = list_members(program, pieces)
    return NativeEngine(program, strategies, rotate, watch, target, slips_of(game, bots), forgetting)
