"""Loads the game that a command names."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rulesrun.interpreter.runtime.game import Game


def load_game(file: str, players: int | None, options: Mapping[str, str], trace: bool = False) -> Game:
    from rulesrun.dsl.rulefile import RuleFile
    from rulesrun.interpreter.runtime.game import Game

    return Game(RuleFile.open(file), players, options, trace=trace)


def check_seat(game: Game, seat: int | None) -> None:
    if seat is not None and not 1 <= seat <= game.players:
        raise click.BadParameter(f"with {game.players} playing, seats are 1 to {game.players}", param_hint="'--seat'")
