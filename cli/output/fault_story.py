"""Prints the last turns before a fault in play, which are the best clue to it."""

from collections.abc import Sequence

import click

from .messages import sanitize

_TURNS = 4


def print_last_turns(story: Sequence[str]) -> None:
    """To standard error, where the message follows."""
    for line in ["…"] * (len(story) > _TURNS) + list(story[-_TURNS:]):
        click.echo(sanitize(f"  {line}"), err=True)
