"""Prints the story of a game."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterable
from itertools import chain

import click

from rulesrun.interpreter.english import format_count
from rulesrun.interpreter.narration.stalls import StallCause, find_cause, split_by_turn
from rulesrun.interpreter.narration.story import NarratedTurn, describe_ending, narrate
from rulesrun.interpreter.runtime.game import Game
from rulesrun.interpreter.runtime.state import State

from .messages import sanitize, wants_colour


def print_turns(turns: Iterable[NarratedTurn]) -> None:
    """On a terminal, a long turn wraps under its own text; in a pipe it stays one line."""
    width = max(shutil.get_terminal_size().columns - 1, 20) if sys.stdout.isatty() else sys.maxsize
    for turn in turns:
        lead = f"{turn.number:>4}. " if turn.number else "Setup: "
        text = textwrap.fill(sanitize(turn.text), width, initial_indent=lead, subsequent_indent=" " * len(lead))
        click.echo(click.style(lead, fg="cyan") + text[len(lead) :], color=wants_colour(sys.stdout))


def print_heading(game: Game, seat: int | None) -> None:
    seen = f", as {game.labels.player(seat - 1)} saw it" if seat else ""
    click.echo(sanitize(f"{game.title}, for {format_count(game.players, 'player')}{seen}") + "\n")


def story_of(state: State, seat: int | None) -> list[NarratedTurn]:
    """The game as a seat saw it; with no seat, hiding nothing."""
    return narrate(
        state.game.labels, (state.view(seat) if seat else state.omniscient_view()).observations, state.is_over
    )


def print_story(state: State, seat: int | None) -> None:
    """The whole story, or for an unfinished game as much as shows its loop once."""
    print_heading(state.game, seat)
    if state.unfinished:
        labels = state.game.labels
        turns = split_by_turn(labels, (state.view(seat) if seat else state.omniscient_view()).observations)
        cause = find_cause(labels, turns, state.unfinished)
        *earlier, last = turns[: cause.last_turn + 1]
        print_turns(narrate(labels, chain(*earlier, last[: cause.last_events]), True))
        print_cause(cause, is_abridged=cause.last_events is not None or cause.last_turn < state.turns)
    else:
        print_turns(story_of(state, seat))
    if state.is_over:
        print_ending(describe_ending(state), spaced=not state.unfinished)


def print_cause(cause: StallCause, is_abridged: bool) -> None:
    if is_abridged:
        click.echo("      … and so on.")
    click.echo("\n" + sanitize(f"{cause.text}.") + "\n" + sanitize(f"To mend it, {cause.hint}."))


def print_ending(text: str, spaced: bool = True) -> None:
    click.echo("\n" * spaced + click.style(sanitize(text), bold=True), color=wants_colour(sys.stdout))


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
