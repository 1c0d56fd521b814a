"""Prints the story of a game."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterable

import click

from rulesrun.interpreter.english import format_count
from rulesrun.interpreter.narration.story import NarratedTurn, describe_ending, narrate
from rulesrun.interpreter.runtime.state import State

from .messages import sanitize, wants_colour


def print_turns(turns: Iterable[NarratedTurn]) -> None:
    """On a terminal, a long turn wraps under its own text; in a pipe it stays one line."""
    width = max(shutil.get_terminal_size().columns - 1, 20) if sys.stdout.isatty() else sys.maxsize
    for turn in turns:
        lead = f"{turn.number:>4}. " if turn.number else "Setup: "
        text = textwrap.fill(sanitize(turn.text), width, initial_indent=lead, subsequent_indent=" " * len(lead))
        click.echo(click.style(lead, fg="cyan") + text[len(lead) :], color=wants_colour(sys.stdout))


def print_heading(state: State, seat: int | None) -> None:
    game = state.game
    seen = f", as {game.labels.player(seat - 1)} saw it" if seat else ""
    click.echo(sanitize(f"{game.title}, for {format_count(game.players, 'player')}{seen}") + "\n")


def story_of(state: State, seat: int | None) -> list[NarratedTurn]:
    """The game as a seat saw it; with no seat, hiding nothing."""
    return narrate(
        state.game.labels, (state.view(seat) if seat else state.omniscient_view()).observations, state.is_over
    )


def print_story(state: State, seat: int | None) -> None:
    print_heading(state, seat)
    print_turns(story_of(state, seat))
    if state.is_over:
        click.echo("\n" + click.style(sanitize(describe_ending(state)), bold=True), color=wants_colour(sys.stdout))


def outcome_json(state: State, seat: int | None) -> dict[str, object]:
    """The result and story of a game so far, for the `--json` of `run` and `replay`."""
    return {
        "turns": state.turns,
        "winners": state.winners,
        "payoffs": state.payoffs,
        "drawn": state.is_drawn,
        "unfinished": state.unfinished is not None,
        "story": [str(turn) for turn in story_of(state, seat)],
    }
