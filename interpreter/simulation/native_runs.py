"""Compiles a game for a lineup of bots. Importing this loads llvmlite."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from rulesrun.dsl import ir

from ..codegen.engine import NativeEngine
from ..codegen.jit import Target
from ..codegen.kernels.forgetting import Forgetting
from ..core.expressions import Load
from ..core.program import Block, Branch, Jump, Program
from ..runtime.bot_specs import Bot
from ..runtime.game import Game
from ..runtime.tallies import TallySpec
from .lineup import forgets_of, slips_of, strategies_of


@lru_cache(maxsize=8)
def native_engine(
    game: Game, bots: tuple[Bot, ...], rotate: bool, watch: TallySpec, target: Target | None = None
) -> NativeEngine:
    """The engine for a bot in each seat, none of which needs Python."""
    strategies, forgets, forgetting = strategies_of(game, bots) or (), forgets_of(game, bots), None
    program, layout = game.program, game.layout
    if any(forgets):
        (cards,) = layout.cards.values()
        forgetting = Forgetting(forgets, layout, cards, any(isinstance(node, ir.Shuffle) for node in layout.nodes))
        program = _without_sorting(program)
    return NativeEngine(program, strategies, rotate, watch, target, slips_of(game, bots), forgetting)


def _without_sorting(program: Program) -> Program:
    """A belief never sorts its cards. With plain beliefs, nothing in the game depends on their order."""

    def of_block(block: Block) -> Block:
        exit = block.exit
        is_sort = isinstance(exit, Branch) and isinstance(exit.test, Load) and exit.test.field.name.endswith(" untidy")
        return Block(block.statements, Jump(exit.otherwise)) if is_sort and isinstance(exit, Branch) else block

    return replace(program, blocks=tuple(map(of_block, program.blocks)))
