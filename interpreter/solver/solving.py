"""Solves a game for one way of playing it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rulesrun.dsl.diagnostics import whole

from ..bots.seating import Bot, listed_bots, name_of, seat_bots
from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Recipe, recipe
from ..runtime.game import Game
from .enumeration import survey
from .errors import Unsolvable
from .policy import best_play
from .progress import Progress, Stages, within_means
from .results import Solution, summarise

LIMIT = 3_000_000
RANDOM, PERFECT = Recipe("random", None), Recipe("perfect", None)


def solve(
    game: Game,
    play: str = "random",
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
    check_games(game)
    if limit < 1 or limit % 1:
        raise ValueError(f"limit must be a whole number from 1 up, not {limit}")
    if bots and play != "random":
        raise ValueError("give play or bots, not both")
    seated = _seated(game, bots) if bots else [_way(game, play)] * game.players
    perfect = [seat for seat, bot in enumerate(seated) if bot == PERFECT]
    stages, limit = Stages(progress), int(limit)
    with within_means(game):
        policy, graph = best_play(game, limit, stages) if perfect else (None, None)
        if graph is None or len(perfect) < game.players:
            del graph
            graph = survey(game, [bot.strategy for bot in seated], limit, stages.finding(limit))
            if policy:
                theirs, choices = np.isin(graph.movers, perfect), np.full(graph.nodes, -1, np.int32)
                choices[theirs] = policy.choices(graph.table.keys[graph.numbers[theirs]])
                graph = graph.keeping(graph.taken(choices))
        named = tuple(bot.name for bot in seated)
        return summarise(game, graph, named, policy.aim if policy else None, stages.solving(graph.nodes - 1))


def _way(game: Game, play: str) -> Recipe:
    own = {name.casefold(): Recipe(name, number) for number, name in enumerate(game.strategies)}
    if way := {**own, "random": RANDOM, "best": PERFECT}.get(play.casefold()):
        return way
    hint = f"choose from {', '.join(['random', 'best', *game.strategies])}"
    raise game.error(whole(game.source.file), f"no way to play is called `{play}`", hint)


def _seated(game: Game, bots: Bot | Sequence[Bot]) -> list[Recipe]:
    listed = listed_bots(bots)
    seat_bots(game, [RANDOM.name] * len(listed))  # It refuses a wrong count.
    known = [RANDOM, PERFECT, *(Recipe(name, number) for number, name in enumerate(game.strategies))]
    seated = []
    for bot in listed:
        if not isinstance(bot, str) or (found := recipe(game, bot)) not in known:
            way = f"choose from {', '.join(map(str, known))}"
            raise Unsolvable.of(game, f"play by `{name_of(bot).strip()}` cannot be solved", way)
        seated.append(found)
    return seated * (game.players // len(seated))
