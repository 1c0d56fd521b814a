"""An immutable state of one game, with all its secrets and the history that led to it."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..core.evaluate import Faulted
from ..core.expressions import Field, members
from ..core.program import OVER, Stall, Stop
from . import hooks
from .machine import Happening, Play
from .observations import ALL_SEEING, Sight, sights
from .random_streams import Streams
from .view import View, look

if TYPE_CHECKING:
    from .game import Game


@dataclass(slots=True, eq=False)
class Trail:
    """A node in the linked list of a game's history: an action, the seat that took it (None: chance), its events."""

    before: Trail | None = field(repr=False)
    action: int | None
    seat: int | None
    happenings: tuple[Happening, ...]
    # A cache, by seat, of its observations and actions up to here. An entry moves to the latest node that is asked,
    # so that memory stays linear in the length of the game.
    _cache: dict[int | None, tuple[tuple[Sight, ...], tuple[int, ...]]] = field(default_factory=dict, repr=False)

    def steps(self) -> list[Trail]:
        """Every transition from the start to this one."""
        steps = [self]
        while steps[-1].before:
            steps.append(steps[-1].before)
        return steps[::-1]

    def seen_and_done(self, seat: int | None, players: int) -> tuple[tuple[Sight, ...], tuple[int, ...]]:
        newer: list[Trail] = []
        step: Trail | None = self
        while step and (known := step._cache.pop(seat, None)) is None:
            newer.append(step)
            step = step.before
        seen, done = known or ((), ())
        seen += tuple(sight for each in reversed(newer) for sight in sights(each.happenings, seat, players))
        done += tuple(each.action for each in reversed(newer) if seat and each.seat == seat and each.action is not None)
        self._cache[seat] = seen, done
        return seen, done


@dataclass(slots=True, eq=False, repr=False, match_args=False)
class State:
    """Never changes: `after` gives the next one. Seats count from 1."""

    __module__ = "rulesrun"  # Pickles name the class by its public path.

    game: Game
    play: Play
    trail: Trail

    @property
    def key(self) -> tuple[int, ...]:
        """The position: equal for states from which the same games can follow, however they were reached."""
        return self.game.machine.position(self.play)

    @property
    def stop(self) -> Stop | None:
        return self.game.machine.stops.get(self.play.cells[0])

    @property
    def is_over(self) -> bool:
        """Whether play has stopped for good: won, lost, drawn or unfinished."""
        return self.play.cells[0] == OVER

    @property
    def is_chance(self) -> bool:
        return (stop := self.stop) is not None and stop.source is not None

    @property
    def seat(self) -> int | None:
        """Who has to decide; None if it is up to chance, or the game is over."""
        stop = self.stop
        return self.game.machine.seat(self.play) + 1 if stop and stop.source is None else None

    @property
    def turns(self) -> int:
        """How many turns have begun, over all seats."""
        return self.play.turns

    @property
    def winners(self) -> list[int]:
        return [seat + 1 for seat in members(self.cells(self.game.program.winners)[0])]

    @property
    def is_drawn(self) -> bool:
        return bool(self.cells(self.game.program.drawn)[0])

    @property
    def unfinished(self) -> Stall | None:
        """The limit that stopped the game, and the line that was running; None if none did."""
        return self.play.stall

    @property
    def payoffs(self) -> list[int]:
        """What each seat has got from the game: all 0 until it has ended, and if it is unfinished."""
        game, program = self.game, self.game.program
        if not self.is_over or self.unfinished:
            return [0] * game.players
        if program.payoffs:
            return self.cells(program.payoffs)
        winners = self.winners
        return [0 if self.is_drawn else 1 if seat in winners else -1 for seat in range(1, game.players + 1)]

    @property
    def history(self) -> list[int]:
        """Every action from the start, chance's too."""
        return [step.action for step in self.trail.steps() if step.action is not None]

    def actions(self) -> list[int]:
        """The actions that can be taken, in order of their numbers."""
        return sorted(option.action for option in self.play.options)

    def chances(self) -> list[tuple[int, Fraction]]:
        """Each outcome with its probability; none unless it is up to chance."""
        options = self.play.options if self.is_chance else []
        total = sum(option.weight for option in options)
        return sorted((option.action, Fraction(option.weight, total)) for option in options)

    def label(self, action: int) -> str:
        """An action of this state in the game's words."""
        return self.game.words.action(action, self.is_chance)

    def after(self, action: int) -> State:
        """The state that an action leads to. Raises ValueError if it is not one of `actions()`."""
        return self.stepped(action, [])

    def stepped(self, action: int, log: list[Happening] | None) -> State:
        """Like `after`. With no log it is quicker, but no view of a later state will have the story of this step."""
        old, number = self.play, operator.index(action) if hasattr(action, "__index__") else None
        option = next((each for each in old.options if each.action == number), None)
        if option is None:
            raise ValueError(f"{action!r} is not one of this state's actions: {self.actions()}")
        play = Play(list(old.cells), old.turns, old.steps, old.tried, log)
        try:
            self.game.machine.take(play, option)
        except Faulted:
            with self.game.faults_located():
                raise
        return State(self.game, play, Trail(self.trail, option.action, self.seat, tuple(log or ())))

    def drawn(self, streams: Streams, strategy: int | None = None) -> int:
        """The action that chance gives here, or that a bot with one of the file's strategies (None: random) takes."""
        play = self.play
        if strategy is not None:
            play = Play(list(play.cells), tried=play.tried, options=play.options)
        with self.game.faults_located():
            return self.game.machine.draw(play, streams, strategy).action

    def view(self, seat: int | None = None) -> View:
        """All that a seat knows, and nothing else. With no seat, what is known to all."""
        if seat is not None and not 1 <= seat <= self.game.players:
            raise ValueError(f"there is no seat {seat}: seats are 1 to {self.game.players}")
        return look(self, seat)

    def unveiled(self) -> View:
        """A view that hides nothing, for a spectator."""
        return look(self, ALL_SEEING)

    def cells(self, field: Field) -> list[int]:
        """The cells of the state vector that hold a field."""
        start = self.game.machine.evaluator.place(field)
        return self.play.cells[start : start + len(field.initial)]

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds only the game and the actions. Later releases must read these keys."""
        return {"game": self.game, "actions": self.history}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        state = replayed(saved["game"], saved["actions"])
        State.__init__(self, state.game, state.play, state.trail)

    def __deepcopy__(self, memo: object) -> State:
        return self

    def __repr__(self) -> str:
        waiting = "over" if self.is_over else "chance" if self.is_chance else f"seat {self.seat} to decide"
        return f"<State of {self.game.title!r}, turn {self.turns}, {waiting}>"

    def _repr_svg_(self) -> str:
        return hooks.draw_svg(self.view())


def replayed(game: Game, actions: Iterable[int]) -> State:
    """The state that some actions lead to from the start."""
    state = game.start()
    for action in actions:
        state = state.after(action)
    return state
