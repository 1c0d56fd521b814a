"""Counts how often each space is landed on over many games."""

from collections.abc import Callable, Sequence

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import whole_file_span

from ..english import format_count
from ..runtime.bot_specs import Bot, bot_name
from ..runtime.game import Game
from ..runtime.tallies import TallySpec
from ..simulation.batches import Workers
from ..simulation.jobs import Job

DEFAULT_GAMES, DEFAULT_GAMES_WITH_SLOW_BOTS = 10_000, 100


def count_landings(
    game: Game, games: int | None, seed: int, bots: Sequence[Bot], progress: Callable[[int, int], None] | None
) -> tuple[list[float], str]:
    """The mean landings in a game on each space, and a sentence on how they were counted."""
    rules = game.rules
    nodes = (node for part in (*rules.turn, *rules.rules, *rules.procedures) for node in part.walk())
    if not any(isinstance(node, ir.Move) and node.landing and node.to.type == ir.SPACE for node in nodes):
        message = "nothing lands on a space in this game, so it has no heat map"
        raise game.error(whole_file_span(game.source.file), message, "draw it without the heat")
    job = Job(game, seed, bots, watch=TallySpec(events=frozenset(), landings=True))
    with Workers() as workers:
        tally = workers.play(
            job, games or (DEFAULT_GAMES_WITH_SLOW_BOTS if job.has_slow_bots else DEFAULT_GAMES), progress=progress
        ).tally
    unfinished = f" ({tally.unfinished:,} unfinished)" * bool(tally.unfinished)
    played = f"{format_count(tally.games, 'game')}{unfinished} for {format_count(game.players, 'player')}"
    how = f"Mean landings on each space in {played}. Bots: {', '.join(map(bot_name, bots)) or 'random'}. Seed {seed}."
    return [tally.landings[space] / tally.games for space in range(len(rules.board.spaces))], how
