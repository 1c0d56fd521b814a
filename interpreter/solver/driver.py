"""`solve`: parses how the seats play, enumerates the positions, finds best play if asked, and summarises."""

from __future__ import annotations

import numpy as np

from rulesrun.dsl.diagnostics import whole_file_span

from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Bots, BotSpec, bot_name, check_bot_count, list_bots, parse_bot
from ..runtime.game import Game
from .enumeration import enumerate_states
from .errors import Unsolvable, resource_errors_as_unsolvable
from .policy import solve_best_play
from .progress import ProgressReporter, StageProgress
from .results import Solution, summarise

LIMIT = 3_000_000
RANDOM, PERFECT = BotSpec("random", None), BotSpec("perfect", None)


def solve(
    game: Game,
    play: str = "random",
    *,
    bots: Bots = None,
    limit: int = LIMIT,
    progress: StageProgress | None = None,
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
    specs = _parse_bots(game, bots) if bots else [_parse_play(game, play)] * game.players
    perfect = [seat for seat, bot in enumerate(specs) if bot == PERFECT]
    reporter, limit = ProgressReporter(progress), int(limit)
    with resource_errors_as_unsolvable(game):
        policy, graph = solve_best_play(game, limit, reporter) if perfect else (None, None)
        if graph is None or len(perfect) < game.players:
            del graph
            graph = enumerate_states(game, [bot.strategy for bot in specs], limit, reporter.finding(limit))
            if policy:
                theirs, choices = np.isin(graph.movers, perfect), np.full(graph.nodes, -1, np.int32)
                choices[theirs] = policy.choices(graph.table.keys[graph.table_rows[theirs]])
                graph = graph.filter_moves(graph.chosen_moves(choices))
        named = tuple(bot.name for bot in specs)
        return summarise(game, graph, named, policy.aim if policy else None, reporter.solving(graph.nodes - 1))


def _parse_play(game: Game, play: str) -> BotSpec:
    own = {name.casefold(): BotSpec(name, number) for number, name in enumerate(game.strategies)}
    if way := {**own, "random": RANDOM, "best": PERFECT}.get(play.casefold()):
        return way
    hint = f"choose from {', '.join(['random', 'best', *game.strategies])}"
    raise game.error(whole_file_span(game.source.file), f"no way to play is called `{play}`", hint)


def _parse_bots(game: Game, bots: Bots) -> list[BotSpec]:
    listed = list_bots(bots)
    check_bot_count(game, len(listed))
    known = [RANDOM, PERFECT, *(BotSpec(name, number) for number, name in enumerate(game.strategies))]
    specs = []
    for bot in listed:
        if not isinstance(bot, str) or (found := parse_bot(game, bot)) not in known:
            way = f"choose from {', '.join(map(str, known))}"
            raise Unsolvable.of(game, f"play by `{bot_name(bot).strip()}` cannot be solved", way)
        specs.append(found)
    return specs * (game.players // len(specs))
