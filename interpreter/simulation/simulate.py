"""`simulate`: plays many games and summarises them."""

from __future__ import annotations

from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Bots
from ..runtime.game import Game
from ..runtime.random_streams import seed_or_new
from .batches import Interrupted, Progress, Workers
from .jobs import EngineName, Job
from .results import Simulation, summarise

DEFAULT_GAMES, DEFAULT_PYTHON_BOT_GAMES = 100_000, 100
MAX_GAMES = 10**15


class SimulationInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped `simulate`. `result` has the games played until then."""

    def __init__(self, result: Simulation) -> None:
        super().__init__()
        self.result = result


def simulate(
    game: Game,
    games: int | None = None,
    *,
    seed: int | None = None,
    bots: Bots = None,
    rotate: bool = False,
    jobs: int | None = None,
    engine: EngineName = "native",
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play games 1 to `games` of a seed: 100,000 unless said, or 100 with bots that think.

    Without a seed one is drawn, and given in the result. `jobs`, `engine` and `cluster` change only how long it
    takes. `progress(played, wanted)` is called several times a second.
    """
    check_games(game)
    job = Job(game, seed_or_new(seed), bots, rotate, engine)
    if games is None:
        games = DEFAULT_PYTHON_BOT_GAMES if job.has_slow_bots else DEFAULT_GAMES
    if not hasattr(games, "__float__") or not 1 <= games <= MAX_GAMES or games % 1:
        raise ValueError(f"games must be a whole number from 1 to {MAX_GAMES:,}, not {games!r}")
    with Workers(jobs, cluster) as workers:
        try:
            return summarise(job, workers.play(job, int(games), progress=progress))
        except Interrupted as interrupted:
            raise SimulationInterrupted(summarise(job, interrupted.run)) from None
