"""Writes the command line that reproduces a result."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from rulesrun.dsl import bundled

from .game import Game


def file_of(game: Game) -> str:
    """What to call a game's file in a command: a bundled one goes by its name, wherever it is installed."""
    path = Path(game.source.file)
    return path.stem if path.is_relative_to(bundled.FOLDER) else game.source.file


def spelt(value: bool | int | str) -> str:
    """An option's value as a rule file has it."""
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def flags(players: int | None, options: Mapping[str, bool | int | str], bots: Sequence[str]) -> list[str]:
    words = ["--players", str(players)] if players else []
    words += [word for name, value in options.items() for word in ("--set", f"{name}={spelt(value)}")]
    return words + (["--bots", ",".join(bots if len(set(bots)) > 1 else bots[:1])] if bots else [])


def command_line(command: str, game: Game, bots: Sequence[str], *more: str | int) -> str:
    """A command that plays the same game with the same bots."""
    players = None if game.players == min(game.rules.player_counts) else game.players
    return shlex.join(["rulesrun", command, file_of(game), *flags(players, game.asked, bots), *map(str, more)])
