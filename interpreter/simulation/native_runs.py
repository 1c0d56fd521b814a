"""Compiles a game for a lineup of bots. Importing this loads llvmlite."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from rulesrun.dsl import ir

from ..codegen.engine import NativeEngine
from ..codegen.jit import Target
from ..codegen.kernels.forgetting import Forgetting
from ..lowering.passes import list_members
from ..lowering.playout_program import lower_for_playouts
from ..runtime.bot_specs import Bot
from ..runtime.game import Game
from ..runtime.tallies import TallySpec
from .engine_cache import cached_engine
from .lineup import chooser_factory, forgets_of, slips_of, strategies_of
from .reference_runs import ReferenceEngine


@lru_cache(maxsize=8)
def native_engine(
    game: Game, bots: tuple[Bot, ...], rotate: bool, watch: TallySpec, target: Target | None = None
) -> NativeEngine | ReferenceEngine:
    """The engine for a bot in each seat, none of which needs Python.

    Machine code can forget only cards with fixed faces. For the few rules that rule those out, this is the reference.
    """
    settings = bots, rotate, replace(watch, events=frozenset()), sorted(watch.events), target
    return cached_engine(game, settings, lambda: _compile(game, bots, rotate, watch, target))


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
