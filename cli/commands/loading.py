"""Loads the game that a command names, and shows its warnings."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

from rulesrun.dsl.diagnostics import Diagnostic

from ..output.messages import print_diagnostics
from .brief_warnings import warn_briefly

if TYPE_CHECKING:
    from rulesrun.interpreter.runtime.game import Game


def load_game(file: str, players: int | None, options: Mapping[str, str], trace: bool = False) -> Game:
    from rulesrun.dsl.rulefile import RuleFile
    from rulesrun.interpreter.runtime.game import Game

    source = RuleFile.open(file)
    game = Game(source, players, options, trace=trace)
    warn_briefly(file, source, game.rules, options)
    return game


def check_seat(game: Game, seat: int | None) -> None:
    if seat is not None and not 1 <= seat <= game.players:
        raise click.BadParameter(f"with {game.players} playing, seats are 1 to {game.players}", param_hint="'--seat'")


def warn_of_hints(game: Game) -> None:
    """Prints a warning for each drawing hint that does nothing, such as one whose image is missing."""
    if unused := game.rules.drawing.unused:
        sources = {source.file: source.text for source in game.rules.sources}
        print_diagnostics([Diagnostic("warning", each.at, each.message, each.hint) for each in unused], sources)
