"""An immutable state of one game, with all its secrets and the history that led to it."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..core.evaluator import FaultError
from ..core.expressions import Field, members
from ..core.program import OVER, Stall, Stop
from . import hooks
from .faults import play_fault
from .machine import LoggedEvent, MachineState, unpack_log
from .observations import OMNISCIENT, Observation, observe_log
from .random_streams import RandomStreams
from .set_actions import Offered
from .shared_prefix import SharedPrefix
from .view import View, build_view

if TYPE_CHECKING:
    from .game import Game

Known = tuple[SharedPrefix[Observation], SharedPrefix[int]]


@dataclass(slots=True, eq=False)
class Transition:
    """A node in the linked list of a game's history: an action, the seat that took it (None: chance), its events."""

    previous: Transition | None = field(repr=False)
    action: int | None
    seat: int | None
    _log: tuple[LoggedEvent, ...] | bytes  # Machine code gives it packed.
    _known: dict[int | None, Known] | None = field(default=None, repr=False)  # For each seat that has asked here.

    @property
    def log(self) -> tuple[LoggedEvent, ...]:
        """Unpacked events take several times the room, so they are not kept."""
        return unpack_log(self._log) if isinstance(self._log, bytes) else self._log

    def path(self) -> list[Transition]:
        """Every transition from the start to this one."""
        steps = [self]
        while steps[-1].previous:
            steps.append(steps[-1].previous)
        return steps[::-1]

    def known_to(self, seat: int | None, players: int) -> Known:
        """A seat's observations and its own actions up to here. Only those since it last asked take any work."""
        newer: list[Transition] = []
        step: Transition | None = self
        while step and (known := step._known.get(seat) if step._known else None) is None:
            newer.append(step)
            step = step.previous
        seen, done = known or (SharedPrefix([]), SharedPrefix([]))
        newer.reverse()
        seen = seen.extended([sight for each in newer for sight in observe_log(each.log, seat, players)])
        done = done.extended([each.action for each in newer if seat and each.seat == seat and each.action is not None])
        self._known = {**(self._known or {}), seat: (seen, done)}
        return seen, done

    def observations_and_actions(
        self, seat: int | None, players: int
    ) -> tuple[tuple[Observation, ...], tuple[int, ...]]:
        seen, done = self.known_to(seat, players)
        return seen.to_tuple(), done.to_tuple()


@dataclass(slots=True, eq=False, repr=False, match_args=False)
class State:
    """Never changes: `after` gives the next one. Seats count from 1."""

    __module__ = "rulesrun"  # Pickles name the class by its public path.

    game: Game
    machine_state: MachineState
    last_transition: Transition

    @property
    def key(self) -> tuple[int, ...]:
        """The position: equal for states from which the same games can follow, however they were reached."""
        return self.game.machine.state_vector(self.machine_state)

    @property
    def stop(self) -> Stop | None:
        return self.game.machine.stops.get(self.machine_state.block)

    @property
    def is_over(self) -> bool:
        """Whether play has stopped for good: won, lost, drawn or unfinished."""
        return self.machine_state.block == OVER

    @property
    def is_chance(self) -> bool:
        return (stop := self.stop) is not None and stop.source is not None

    @property
    def seat(self) -> int | None:
        """Who has to decide; None if it is up to chance, or the game is over."""
        return self.machine_state.decider(self.game.machine)

    @property
    def turns(self) -> int:
        """How many turns have begun, over all seats."""
        return self.machine_state.turns

    @property
    def winners(self) -> list[int]:
        return [seat + 1 for seat in members(self.cells(self.game.program.winners)[0])]

    @property
    def is_drawn(self) -> bool:
        return bool(self.cells(self.game.program.drawn)[0])

    @property
    def unfinished(self) -> Stall | None:
        """The limit that stopped the game, and the line that was running; None if none did."""
        return self.machine_state.stall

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
        return [step.action for step in self.last_transition.path() if step.action is not None]

    @property
    def offered(self) -> Offered:
        """Where a set is to be chosen: what its actions are made of."""
        return self.game.machine.offered(self.machine_state)

    def actions(self) -> list[int]:
        """The actions that can be taken, in order of their numbers."""
        return sorted(self.machine_state.action_numbers)

    def chances(self) -> list[tuple[int, Fraction]]:
        """Each outcome with its probability; none unless it is up to chance."""
        options = self.machine_state.legal_actions if self.is_chance else []
        total = sum(option.weight for option in options)
        return sorted((option.action, Fraction(option.weight, total)) for option in options)

    def label(self, action: int) -> str:
        """An action of this state in the game's words."""
        return self.game.labels.action(action, self.is_chance, self.offered)

    def after(self, action: int) -> State:
        """The state that an action leads to. Raises ValueError if it is not one of `actions()`."""
        game, old = self.game, self.machine_state
        # A short cut through `step`, for the usual case.
        if (stepper := game.engine.stepper) and type(action) is int and action in (numbers := old.action_numbers):
            stepped = stepper.step(old, numbers.index(action))
            if stepped:
                new, events = stepped
                return State(game, new, Transition(self.last_transition, action, old.decider(game.machine), events))
        return self.step(action, [])

    def step(self, action: int, log: list[LoggedEvent] | None) -> State:
        """Like `after`. With no log it may be quicker, but views of later states may then lack the story of this step.

        At a fault, `log` is left holding the events up to it.
        """
        game, old = self.game, self.machine_state
        try:
            index = old.action_numbers.index(number := operator.index(action))
        except (TypeError, ValueError):
            raise ValueError(f"{action!r} is not one of this state's actions: {self.actions()}") from None
        if (stepper := game.engine.stepper) and (stepped := stepper.step(old, index)):
            return State(game, stepped[0], Transition(self.last_transition, number, self.seat, stepped[1]))
        try:
            new = game.engine.interpret(old, index, log)
        except FaultError as error:
            raise play_fault(self.game, error, [*self.history, action], [*self.full_log(), *(log or ())]) from None
        return State(game, new, Transition(self.last_transition, number, self.seat, tuple(log or ())))

    def sample_action(self, streams: RandomStreams, strategy: int | None = None) -> int:
        """The action that chance gives here, or that a bot with one of the file's strategies (None: random) takes."""
        try:
            return self.game.engine.sample_action(self.machine_state, streams, strategy)
        except FaultError as error:
            raise play_fault(self.game, error, self.history, self.full_log(), strategy) from None

    def full_log(self) -> list[LoggedEvent]:
        """Every event from the start, with who saw it."""
        return [event for step in self.last_transition.path() for event in step.log]

    def view(self, seat: int | None = None) -> View:
        """All that a seat knows, and nothing else. With no seat, what is known to all."""
        if seat is not None and not 1 <= seat <= self.game.players:
            raise ValueError(f"there is no seat {seat}: seats are 1 to {self.game.players}")
        return build_view(self, seat)

    def omniscient_view(self) -> View:
        """A view that hides nothing, for a spectator."""
        return build_view(self, OMNISCIENT)

    def cells(self, field: Field) -> list[int]:
        """The cells of the state vector that hold a field."""
        start = self.game.machine.evaluator.place(field)
        return self.machine_state.cells[start : start + len(field.initial)]

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds only the game and the actions. Later releases must read these keys."""
        return {"game": self.game, "actions": self.history}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        state = replay_actions(saved["game"], saved["actions"])
        State.__init__(self, state.game, state.machine_state, state.last_transition)

    def __deepcopy__(self, memo: object) -> State:
        return self

    def __repr__(self) -> str:
        waiting = "over" if self.is_over else "chance" if self.is_chance else f"seat {self.seat} to decide"
        return f"<State of {self.game.title!r}, turn {self.turns}, {waiting}>"

    def _repr_svg_(self) -> str:
        return hooks.draw_svg(self.view())


def replay_actions(game: Game, actions: Iterable[int]) -> State:
    """The state that some actions lead to from the start."""
    state = game.start()
    for action in actions:
        state = state.after(action)
    return state
