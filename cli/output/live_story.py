"""Prints the story of a game while it is played. A loop is shown once."""

from __future__ import annotations

from collections.abc import Sequence

import click

from rulesrun.interpreter.narration.stalls import StallCause
from rulesrun.interpreter.narration.story import describe_ending, narrate, why_unfinished
from rulesrun.interpreter.narration.trace import trace_lines
from rulesrun.interpreter.runtime.observations import OMNISCIENT, Observation, observe_log
from rulesrun.interpreter.simulation.watched_game import LONG_GAME, WatchedGame

from .messages import sanitize
from .story import print_cause, print_ending, print_turns


class LiveStory:
    """Tells a watched game as a seat sees it; with no seat, hiding nothing. A trace is printed only at the end."""

    def __init__(self, watched: WatchedGame, seat: int | None, traced: bool) -> None:
        self._watched, self._seat, self._traced = watched, seat or OMNISCIENT, traced
        self._next_turn = 0

    def tell_through(self, last: int) -> None:
        """Print the turns up to `last` that have not been printed. They must be over."""
        if not self._traced and last >= self._next_turn:
            self._print(self._seen(self._next_turn, last))

    def tell_the_rest(self) -> None:
        """Print all that has been played, such as the moves that led to a fault."""
        self._print(self._seen(self._next_turn, len(self._watched.turn_starts) - 1))

    def finish(self) -> None:
        """Print the rest of the game, and how it came out."""
        watched = self._watched
        if not watched.unfinished:
            assert watched.state
            self.tell_the_rest()
            print_ending(describe_ending(watched.state))
            return
        cause = watched.cause(self._seat)
        self._tell_until_the_loop_has_been_shown(cause)
        (stall, turns), limit = watched.unfinished, watched.game.rules.turn_limit
        print_cause(cause, is_abridged=cause.last_events is not None or turns is None or self._next_turn <= turns)
        if turns is None:
            print_ending("The game is unfinished: whatever is played from here, it can never end.", spaced=False)
        else:
            after = f"after {turns:,} turn{'s' * (turns != 1)}"
            print_ending(f"The game is unfinished {after}: {why_unfinished(stall, limit)}.", spaced=False)

    def _tell_until_the_loop_has_been_shown(self, cause: StallCause) -> None:
        last = min(cause.last_turn, len(self._watched.turn_starts) - 1)
        if not cause.places and self._watched.game.rules.turn_limit > 2 * LONG_GAME:
            last = min(last, LONG_GAME)
        if last >= self._next_turn:
            earlier = self._seen(self._next_turn, last - 1)
            self._print([*earlier, *self._seen(last, last)[: cause.last_events]])

    def _seen(self, first: int, last: int) -> list[Observation]:
        watched = self._watched
        starts = watched.turn_starts
        end = starts[last + 1] if last + 1 < len(starts) else len(watched.log)
        events = watched.log[starts[first] : end] if first < len(starts) else []
        return list(observe_log(events, self._seat, watched.game.players))

    def _print(self, observations: Sequence[Observation]) -> None:
        labels, skipped = self._watched.game.labels, max(self._next_turn - 1, 0)
        self._next_turn = skipped + 1 + sum(labels.program.events[each.event].kind == "turn" for each in observations)
        if self._traced:
            for line in trace_lines(labels, observations):
                click.echo(sanitize(line))
        else:
            print_turns(turn._replace(number=turn.number + skipped) for turn in narrate(labels, observations, True))
