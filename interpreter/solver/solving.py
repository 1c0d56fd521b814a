"""Solves a game for one way of playing it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..bots.recipes import recipe
from ..bots.seating import Bot, name_of, seat_bots
from ..game import Game
from .policy import best_play
from .refusals import Unsolvable
from .results import Solution, summarise
from .stages import Progress, Stages, within_means
from .survey import survey

LIMIT = 3_000_000
RANDOM, PERFECT = "random", "perfect"


def solve(
    game: Game,
    play: str = RANDOM,
    *,
    bots: Bot | Sequence[Bot] | None = None,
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


def _seated(game: Game, bots: Bot | Sequence[Bot]) -> tuple[str, ...]:
    listed = bots.split(",") if isinstance(bots, str) else [bots] if callable(bots) else bots
    seat_bots(game, [RANDOM] * len(listed))  # It refuses a wrong count.
    names = [str(recipe(game, bot)) if isinstance(bot, str) else name_of(bot) for bot in listed]
    known = dict.fromkeys((RANDOM, PERFECT, *game.strategies))
    for bot, name in zip(listed, names, strict=True):
        if callable(bot) or name not in known:
            raise Unsolvable.of(game, f"play by `{name}` cannot be solved", f"choose from {', '.join(known)}")
    return tuple(names[seat % len(names)] for seat in range(game.players))
