"""Checks what callers hand to the public functions."""

from reprlib import repr as brief

from .game import Game


def check_games(*things: object) -> None:
    """Raise TypeError unless each is a game. The commands take names, so it is natural to try one here."""
    for thing in things:
        if not isinstance(thing, Game):
            raise TypeError(f"this takes a game from `rulesrun.load`, not {brief(thing)}")
