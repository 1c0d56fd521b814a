"""Writes the command line that reproduces a result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from rulesrun.dsl import bundled
from rulesrun.dsl.shell_quoting import join_command

from .game import Game


def file_for_command(game: Game) -> str:
    """What to call a game's file in a command: a bundled one goes by its name, wherever it is installed."""
    path = Path(game.source.file)
    return path.stem if path.is_relative_to(bundled.FOLDER) and not bundled.is_shadowed(path.stem) else game.source.file


def format_option_value(value: bool | int | str) -> str:
    """An option's value as a rule file has it."""
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def game_flags(players: int | None, options: Mapping[str, bool | int | str], bots: Sequence[str]) -> list[str]:
    words = ["--players", str(players)] if players else []
    words += [word for name, value in options.items() for word in ("--set", f"{name}={format_option_value(value)}")]
    return words + (["--bots", ",".join(bots if len(set(bots)) > 1 else bots[:1])] if bots else [])


def command_line(command: str, game: Game, bots: Sequence[str], *more: str | int) -> str:
    """A command that plays the same game with the same bots."""
    players = None if game.players == min(game.rules.player_counts) else game.players
    return join_command(
        [
            "rulesrun",
            command,
            file_for_command(game),
            *game_flags(players, game.explicit_options, bots),
            *map(str, more),
        ]
    )
