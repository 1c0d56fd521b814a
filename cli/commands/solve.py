"""`rulesrun solve`: exact chances, from every position of a game."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import click

from ..output.json_output import echo_json
from ..output.progress import progress
from .exit_status import INTERRUPTED
from .loading import load_game
from .parameter_types import GameCount
from .shared_options import bots_option, file_argument, json_option, players_option, set_option

STAGE_UNITS = {"finding": "positions that the limit allows", "solving": "positions solved in this pass"}


@click.command("solve")
@file_argument
@click.option(
    "--play", metavar="HOW", help="How all seats play: random, best or a strategy of the file. [default: random]"
)
@players_option
@set_option
@bots_option
@click.option("--limit", type=GameCount(), metavar="N", help="Refuse a game of more positions. [default: 3,000,000]")
@json_option
def command(
    file: str,
    play: str | None,
    players: int | None,
    options: dict[str, str],
    bots: tuple[str, ...],
    limit: int | None,
    as_json: bool,
) -> None:
    """Work out exactly who wins and how long it takes.

    Best play is for solo, cooperative and two-sided games without secrets. The `search` bot cannot be solved for.

    \b
    Example:
      rulesrun solve pig --set goal=50 --play best
    """
    if play is not None and bots:
        raise click.UsageError("choose one of --play and --bots")
    from rulesrun.interpreter.runtime.command_line import command_line
    from rulesrun.interpreter.solver import LIMIT, Unsolvable, solve

    game, play = load_game(file, players, options), "random" if play is None else play

    def estimate(named: Sequence[str]) -> str:
        seated = ["search" if bot.casefold() == "perfect" else bot for bot in named]
        return command_line("simulate", game, [] if set(seated) == {"random"} else seated)

    try:
        with _stage_progress() as on_progress:
            solution = solve(game, play, bots=bots, limit=limit or LIMIT, progress=on_progress)
    except Unsolvable as refusal:
        instead = estimate(bots or ["search" if play.casefold() == "best" else play])
        raise refusal.with_remedies("--limit", f"estimate with: {instead}") from None
    except KeyboardInterrupt:
        click.echo("Stopped before there was an answer.", err=True)
        raise SystemExit(INTERRUPTED) from None
    if as_json:
        echo_json(solution.to_dict())
    else:
        from ..output.solve_table import sections
        from ..output.tables import print_sections

        print_sections(sections(solution, game.rules.turn_limit, estimate([seat.bot for seat in solution.seats])))


@contextmanager
def _stage_progress() -> Iterator[Callable[[str, int, int], None]]:
    """Shows each stage's progress in place of the last one's."""
    with ExitStack() as stack:
        bars: dict[str, Callable[[int, int], None]] = {}

        def update(stage: str, done: int, most: int) -> None:
            if stage not in bars:
                stack.close()
                bars.clear()
                bars[stage] = stack.enter_context(progress(STAGE_UNITS[stage]))
            bars[stage](done, most)

        yield update
