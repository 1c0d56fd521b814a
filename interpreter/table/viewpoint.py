"""Follows a table from one seat. All that a person is shown comes through here, and so from that seat's view."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..state import State
from ..story.telling import Turn, tell
from ..view import Sight, look, sights
from .asking import Question, question_of
from .beats import Beat, beats_of
from .props import Props
from .scene import Scene, scene_of
from .table import Table


@dataclass(frozen=True)
class _Told:
    """A turn in words. `to_remember` if it showed the face of a card on the board."""

    turn: Turn
    to_remember: bool


class Viewpoint:
    """With no seat, what all can see; with ALL_SEEING, everything. An `index` is a place in the table's states."""

    def __init__(self, table: Table, props: Props, seat: int | None) -> None:
        self.table, self.props, self.seat = table, props, seat
        self._states: list[State] = []
        self._sights: list[Sight] = []
        self._ends: list[int] = []  # For each state, how many sights there are up to it.
        self._starts: list[int] = []  # For each turn, the place of its first sight.
        self._told: dict[tuple[int, int], list[_Told]] = {}

    def _catch_up(self) -> None:
        states, game = self.table.states, self.table.game
        known = len(self._states)
        if known > len(states) or (known and self._states[-1] is not states[known - 1]):
            self._states, self._sights, self._ends, self._starts, self._told = [], [], [], [], {}
        for state in states[len(self._states) :]:
            for sight in sights(state.trail.happenings, self.seat, game.players):
                self._starts += [len(self._sights)] * (game.program.events[sight.event].kind == "turn")
                self._sights.append(sight)
            self._states.append(state)
            self._ends.append(len(self._sights))

    def seen(self, index: int = -1) -> int:
        """How many things the seat has seen. Unlike an index, this does not count what was done in secret."""
        self._catch_up()
        return self._ends[index]

    def moments(self, seen: int, most: int | None = None) -> list[int]:
        """The states at which the seat saw something new, after it had seen so many things."""
        self._catch_up()
        found: list[int] = []
        while (index := bisect_right(self._ends, seen)) < len(self._ends) and len(found) != most:
            found.append(index)
            seen = self._ends[index]
        return found

    def opening(self) -> int:
        """The first state after setup, or the latest while setup lasts."""
        states = self.table.states
        return next((index for index, state in enumerate(states) if state.turns), len(states) - 1)

    def scene(self, index: int = -1) -> Scene:
        state = self.table.states[index]
        return scene_of(self.props, state, look(state, self.seat))

    def beats(self, index: int) -> list[Beat]:
        """What happened on the way to a state from the one before. Setup is not acted out."""
        self._catch_up()
        start = max(self._ends[index - 1] if index else 0, self._starts[0] if self._starts else len(self._sights))
        return list(beats_of(self.props, self._sights[start : self._ends[index]]))

    def question(self) -> Question | None:
        """What the seat is asked now, if anything."""
        return question_of(self.props, self.table.state) if self.seat and self.seat == self.table.waiting else None

    def last_asked(self, index: int) -> int | None:
        """The turn in which the seat last answered a question, before a state."""
        states = self.table.states
        earlier = range(index % len(states) - 1, -1, -1) if self.seat in self.table.humans else ()
        return next((states[n].turns for n in earlier if self.table.asked(states[n]) == self.seat), None)

    def news_from(self, index: int = -1) -> int:
        """The first turn that is still news: the seat's own last, or else a round ago."""
        if self.seat in self.table.humans:
            return self.last_asked(index) or 0
        return max(self.table.states[index].turns - self.table.game.players, 0)

    def story(self, index: int = -1, fading: bool = True) -> list[Turn]:
        """The game so far. While it lasts, turns that showed cards on the board are left out once they are no news."""
        count = self.seen(index)
        edges = [0, *self._starts[: bisect_right(self._starts, count - 1)], count]
        since = self.news_from(index) if fading and not self.table.states[index].is_over else 0
        told = (each for number, span in enumerate(pairwise(edges)) for each in self._turn(number, span))
        return [each.turn for each in told if each.turn.number >= since or not each.to_remember]

    def _turn(self, number: int, span: tuple[int, int]) -> list[_Told]:
        if span not in self._told:
            seen = self._sights[slice(*span)]
            turns = tell(self.table.game.words, seen)
            self._told[span] = [_Told(turn._replace(number=number), self._shows_tiles(seen)) for turn in turns]
        return self._told[span]

    def _shows_tiles(self, seen: Sequence[Sight]) -> bool:
        layout, events = self.table.game.layout, self.table.game.program.events
        shown = ((events[number], details) for number, details in seen if events[number].kind in ("show", "flip"))
        return any(layout.card(event.types[1].of, details[1] or 0).place < layout.spare for event, details in shown)
