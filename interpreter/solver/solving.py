"""Solves a game for one way of playing it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...dsl.diagnostics import whole
from ..game import Game
from .policy import best_play
from .results import Solution, summarise
from .stages import Progress, Stages, within_means
from .survey import survey

LIMIT = 5_000_000
RANDOM, PERFECT = "random", "perfect"


def solve(
    game: Game,
    play: str = RANDOM,
    *,
    bots: str | Sequence[str] | None = None,
    limit: int = LIMIT,
    progress: Progress | None = None,
) -> Solution:
    """Exact chances, payoffs and length when every seat plays `random`, `best` or one of the file's strategies.

    `bots` seats `random`, `perfect` or a strategy in each place instead. Raises `TooLarge` past `limit` positions, and
    `Unsolvable` if best play is not defined. `progress(stage, done, most)` is called several times a second, with
    counts of positions: first `finding` them, then `solving` them, which may take several passes.
    """
    if limit != int(limit) or limit < 1:
        raise ValueError(f"limit must be a whole number from 1 up, not {limit}")
    if bots and play != RANDOM:
        raise ValueError("give play or bots, not both")
    named = _seated(game, bots or [PERFECT if play.casefold() == "best" else play])
    strategies = [game.strategies.index(bot) if bot in game.strategies else None for bot in named]
    perfect = [seat for seat, bot in enumerate(named) if bot == PERFECT and strategies[seat] is None]
    stages, limit = Stages(progress), int(limit)
    with within_means(game):
        policy, graph = best_play(game, limit, stages) if perfect else (None, None)
        if graph is None or len(perfect) < game.players:
            del graph
            graph = survey(game, strategies, limit, stages.finding(limit))
            if policy:
                theirs, choices = np.isin(graph.movers, perfect), np.full(graph.nodes, -1, np.int32)
                choices[theirs] = policy.choices(graph.table.keys[graph.numbers[theirs]])
                graph = graph.keeping(graph.taken(choices))
        return summarise(game, graph, named, policy.aim if policy else None, stages.solving(graph.nodes - 1))


def _seated(game: Game, bots: str | Sequence[str]) -> tuple[str, ...]:
    listed = [name.strip() for name in bots.split(",")] if isinstance(bots, str) else bots
    known = {name.casefold(): name for name in (RANDOM, PERFECT, *game.strategies)}
    if len(listed) not in (1, game.players):
        message = f"{len(listed)} bots were named for {game.players} players"
        raise game.error(whole(game.source.file), message, "name one for all seats, or one for each")
    for bot in listed:
        if not isinstance(bot, str) or bot.casefold() not in known:
            name = bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)
            hint = f"choose from {', '.join(known.values())}; `simulate` plays any other bot"
            raise game.error(whole(game.source.file), f"play by `{name}` cannot be solved", hint)
    return tuple(known[listed[seat % len(listed)].casefold()] for seat in range(game.players))
