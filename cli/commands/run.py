"""`rulesrun run`: one game between bots, told in plain sentences."""

from __future__ import annotations

import math
import time

import click

from ..output.json_output import echo_json
from ..output.messages import print_diagnostics, sanitize
from .loading import check_seat, load_game
from .shared_options import bots_option, file_argument, json_option, players_option, seed_option, set_option

MAX_GAME_NUMBER = 2**62
_SLOW_NOTICE_SECONDS = 8  # Seconds of computing after which silence would look like a hang.


@click.command("run")
@file_argument
@players_option
@set_option
@bots_option
@seed_option
@click.option(
    "--game",
    "number",
    type=click.IntRange(1, MAX_GAME_NUMBER),
    metavar="K",
    help="Retell game K of a simulation with this seed. As there, play is then random unless --bots is given.",
)
@click.option("--rotate", is_flag=True, help="Seat the bots as `simulate --rotate` does in game K.")
@click.option("--seat", type=int, metavar="N", help="Tell only what this seat saw.")
@click.option("--trace", is_flag=True, help="Show which line did what, and why a choice had no option.")
@click.option("--save", metavar="PATH", help="Save the game, for `rulesrun replay`.")
@json_option
def command(
    file: str,
    players: int | None,
    options: dict[str, str],
    bots: tuple[str, ...],
    seed: int,
    number: int | None,
    rotate: bool,
    seat: int | None,
    trace: bool,
    save: str | None,
    as_json: bool,
) -> None:
    """Play one game between bots, and tell it.

    The bots follow the file's first strategy, or else search. A game that cannot end is told until its loop has
    been shown once.

    \b
    Example:
      rulesrun run snow_white --players 3 --seed 7 --seat 2
    """
    from rulesrun.dsl.diagnostics import RulesError
    from rulesrun.interpreter.bots.seating import default_bot
    from rulesrun.interpreter.runtime.command_line import command_line
    from rulesrun.interpreter.simulation.watched_game import WatchedGame

    from ..output.live_story import LiveStory
    from ..output.story import outcome_json, print_heading

    if trace and (seat or as_json):
        raise click.UsageError("--trace tells everything, as text: leave out --seat and --json")
    if number and not bots:
        bots = ("random",)
    number = number or 1
    game = load_game(file, players, options, trace)
    check_seat(game, seat)
    if rotate:
        from rulesrun.interpreter.runtime.tallies import bot_in_seat

        bots = tuple(bots[bot_in_seat(place, number, len(bots), rotate)] for place in range(len(bots)))
    watched = WatchedGame(game, bots or [default_bot(game)], seed, number, to_the_end=as_json or save is not None)
    repeat_command = command_line("run", game, bots, "--seed", seed, *(["--game", str(number)] if number > 1 else []))
    if save is not None:
        from ..output.saving import check_can_save_to

        check_can_save_to(save)
    story = LiveStory(watched, seat, trace)
    if not (as_json or trace):
        print_heading(game, seat)
    slow_from = time.process_time() + _SLOW_NOTICE_SECONDS
    try:
        for settled in watched.play():
            if not as_json:
                story.tell_through(settled)
            if time.process_time() > slow_from and bots != ("random",) and watched.state:
                slow_from = math.inf
                advice = "`--bots random` or `--bots search:200` is quicker"
                click.echo(f"The bots are still playing, at turn {watched.state.turns}; {advice}.", err=True)
    except RulesError as fault:
        if as_json:
            raise
        story.tell_the_rest()  # What led up to a fault is the best clue to it.
        click.echo(sanitize(f"To see this game again: {repeat_command}"))
        print_diagnostics(fault.diagnostics, fault.sources)
        raise SystemExit(1) from None
    if save is not None and watched.state:
        from ..output.saving import save_played

        save_played(watched.state, bots or [default_bot(game)], seed, number, save)
    if as_json and watched.state:
        echo_json({"seed": seed, "game": number, **outcome_json(watched.state, seat)})
    else:
        story.finish()
        click.echo(sanitize(f"To see this game again: {repeat_command}"))
