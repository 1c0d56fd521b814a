"""`solve`: parses how the seats play, enumerates the positions, finds best play if asked, and summarises."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from rulesrun.dsl.diagnostics import whole_file_span

from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Bots, BotSpec, bot_name, check_bot_count, list_bots, parse_bot
from ..runtime.game import Game
from ..runtime.pace import Pace
from .enumeration import enumerate_states
from .errors import Unsolvable, resource_errors_as_unsolvable
from .graph import StateGraph
from .objectives import ObjectiveName
from .policy import solve_best_play
from .progress import ProgressReporter, StageProgress
from .results import DetailedSolution, Solution, longest_expected_length, summarise

LIMIT = 3_000_000
# If no position has more than m turns left on average, a game outlasts k * m turns with a chance of at most
# k * exp(1 - k), by Kac's moment inequality. For k = 30 that is under 1e-11.
_HEADROOM = 30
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
    with _state_graph(game, specs, int(limit), reporter := ProgressReporter(progress)) as (graph, aim):
        return summarise(game, graph, tuple(bot.name for bot in specs), aim, reporter.solving(graph.nodes - 1)).solution


def solve_within_turn_limit(game: Game, bots: Bots, limit: int, pace: Pace | None) -> DetailedSolution | None:
    """As `solve`, which ignores the limit of turns; but None unless the chance of reaching that limit is negligible."""
    specs = _parse_bots(game, bots)
    with _state_graph(game, specs, limit, reporter := ProgressReporter(None), pace) as (graph, aim):
        on_progress = reporter.solving(graph.nodes - 1)
        found = summarise(game, graph, tuple(bot.name for bot in specs), aim, on_progress)
        if found.solution.endless or longest_expected_length(graph, on_progress) * _HEADROOM > game.program.turn_limit:
            return None
        return found


@contextmanager
def _state_graph(
    game: Game, specs: list[BotSpec], limit: int, reporter: ProgressReporter, pace: Pace | None = None
) -> Iterator[tuple[StateGraph, ObjectiveName | None]]:
    """The positions that these bots can reach, with only the moves that they take, and what `perfect` plays for."""
    perfect = [seat for seat, bot in enumerate(specs) if bot == PERFECT]
    with resource_errors_as_unsolvable(game):
        policy, graph = solve_best_play(game, limit, reporter) if perfect else (None, None)
        if graph is None or len(perfect) < game.players or pace:
            del graph
            graph = enumerate_states(game, [bot.strategy for bot in specs], limit, reporter.finding(limit), pace=pace)
            if policy:
                theirs, choices = np.isin(graph.movers, perfect), np.full(graph.nodes, -1, np.int32)
                choices[theirs] = policy.choices(graph.table.keys[graph.table_rows[theirs]])
                graph = graph.filter_moves(graph.chosen_moves(choices))
        yield graph, policy.aim if policy else None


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
