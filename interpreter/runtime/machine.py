"""The reference interpreter, which defines how a core program plays. Generated machine code must agree with it.

It works by closure generation: each statement and exit of each basic block becomes a Python closure once, and play then
calls those. A state vector and a legal action go in; out come the state vector at the next stop, its legal actions and
the events on the way.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, assert_never

from ..core.evaluator import Cells, Evaluator, Function
from ..core.expressions import Untried, members
from ..core.program import (
    OVER,
    STEP_LIMIT,
    ActionGroup,
    Branch,
    CountStep,
    Emit,
    Exit,
    GameOver,
    Jump,
    NewTurn,
    Program,
    Stall,
    Statement,
    Stop,
    Store,
)
from .random_streams import RandomStreams, seat_source
from .set_actions import Offered

EVERYBODY = -1
NO_VALUE = -(1 << 63)  # Stands for None in a packed log.


class LoggedEvent(NamedTuple):
    """An event's site and audience, and for each detail its value, the seats that saw that, and what the rest saw."""

    event: int
    seen_by: int
    details: tuple[tuple[int, int, int | None], ...]


def unpack_log(packed: bytes) -> tuple[LoggedEvent, ...]:
    """The events that machine code wrote as 64-bit words: site, audience, count of details, then three for each."""
    words, log = iter(memoryview(packed).cast("q").tolist()), []
    for event in words:
        seen_by, count = next(words), next(words)
        triples = islice(zip(words, words, words, strict=False), count)
        details = tuple((value, seats, None if blind == NO_VALUE else blind) for value, seats, blind in triples)
        log.append(LoggedEvent(event, seen_by, details))
    return tuple(log)


@dataclass(slots=True)
class LegalAction:
    """One move or chance outcome at a stop. `bound` has the value of each of its group's loop variables."""

    action: int
    weight: int
    group: _CompiledGroup
    bound: tuple[int, ...]


@dataclass(slots=True)
class MachineState:
    """A game under way, changed in place. Events are added to `log` unless that is None.

    `cells` is the state vector followed by scratch cells. `steps` counts this turn's repetitions towards the step
    limit, and `tried` has the actions that players have taken in this turn.
    """

    cells: Cells
    turns: int = 0
    steps: int = 0
    tried: frozenset[int] = frozenset()
    log: list[LoggedEvent] | None = None
    legal_actions: list[LegalAction] = field(default_factory=list)
    stall: Stall | None = None

    @property
    def block(self) -> int:
        """The basic block that play has stopped in, or OVER."""
        return self.cells[0]

    @property
    def action_numbers(self) -> list[int]:
        return [legal.action for legal in self.legal_actions]

    def decider(self, machine: Machine) -> int | None:
        """The seat that has to decide, from 1; None at chance and at the end."""
        stop = machine.stops.get(self.cells[0])
        return machine.seat(self) + 1 if stop and stop.source is None else None


class _LimitReached(Exception):
    def __init__(self, stall: Stall) -> None:
        self.stall = stall


class _CompiledGroup:
    """A group of actions, with its expressions compiled to closures."""

    def __init__(self, group: ActionGroup, evaluator: Evaluator) -> None:
        function = evaluator.function
        self.when, self.action, self.weight = function(group.when), function(group.action), function(group.weight)
        self.places = [evaluator.place(var.id) for var, _ in group.levels]
        self.sets = [function(bits) for _, bits in group.levels]
        self.binds = [(evaluator.place(target), function(value)) for target, value in group.binds]
        self.scores = [[function(score) for score in scores] for scores in group.scores]
        self.then = group.then
        offer = group.candidates
        self.candidates = offer and (
            offer.first,
            evaluator.place(offer.slot.id),
            offer.slot.high + 1,
            function(offer.code),
        )

    def append_actions(self, actions: list[LegalAction], cells: Cells, bound: tuple[int, ...] = ()) -> None:
        level = len(bound)
        if level == len(self.sets):
            actions.append(LegalAction(self.action(cells), self.weight(cells), self, bound))
            return
        for member in members(self.sets[level](cells)):
            cells[self.places[level]] = member
            self.append_actions(actions, cells, (*bound, member))

    def bind(self, cells: Cells, legal: LegalAction) -> None:
        for place, member in zip(self.places, legal.bound, strict=True):
            cells[place] = member


class Machine:
    """Runs a program from stop to stop. A fault in the rules is raised as `FaultError`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.evaluator = Evaluator(program.fields)
        self.size = len(self.evaluator.initial)
        self.stops = {n: block.exit for n, block in enumerate(program.blocks) if isinstance(block.exit, Stop)}
        self._untried = self.evaluator.place(Untried)
        self._seats = {number: self.evaluator.function(stop.seat) for number, stop in self.stops.items()}
        self._names = {
            number: [self.evaluator.function(value) for _, value in stop.names] for number, stop in self.stops.items()
        }
        self._groups = {
            number: [_CompiledGroup(group, self.evaluator) for group in stop.groups]
            for number, stop in self.stops.items()
        }
        self._blocks = [
            ([self._compile_statement(each) for each in block.statements], self._compile_exit(number, block.exit))
            for number, block in enumerate(program.blocks)
        ]

    def start(self, log: list[LoggedEvent] | None = None) -> MachineState:
        """A new game, run up to its first stop."""
        state = MachineState(list(self.evaluator.initial), log=log)
        self._run(state, 0)
        return state

    def state_vector(self, state: MachineState) -> tuple[int, ...]:
        """The state vector, without the scratch cells."""
        return tuple(state.cells[: self.size])

    def working_cells(self, position: tuple[int, ...]) -> Cells:
        """A state vector followed by fresh scratch cells."""
        return [*position, *self.evaluator.initial[self.size :]]

    def resume(self, position: tuple[int, ...]) -> MachineState:
        """A game that stands at a position, with no turns counted."""
        state = MachineState(self.working_cells(position))
        if position[0] != OVER:
            self._blocks[position[0]][1](state)
        return state

    def seat(self, state: MachineState) -> int:
        """Who is acting at the stop, from 0."""
        return self._seats[state.cells[0]](state.cells)

    def groups_at(self, block: int) -> list[_CompiledGroup]:
        return self._groups[block]

    def named_values(self, state: MachineState) -> list[int]:
        """The values of the stop's `names`."""
        return [value(state.cells) for value in self._names[state.cells[0]]]

    def offered(self, state: MachineState) -> Offered:
        """What the sets that can be chosen here are made of."""
        found = []
        for group in self._groups.get(state.cells[0], ()):
            if group.candidates:
                (first, place, slots, code), cells, codes = group.candidates, list(state.cells), []
                for cells[place] in range(slots):
                    codes.append(code(cells))
                found.append((first, tuple(each for each in codes if each >= 0)))
        return tuple(found)

    def apply(self, state: MachineState, legal: LegalAction) -> None:
        """Take one of the legal actions, and run to the next stop or the end."""
        cells, group = state.cells, legal.group
        if self.stops[cells[0]].source is None:
            state.tried |= {legal.action}
        group.bind(cells, legal)
        for place, value in [(place, value(cells)) for place, value in group.binds]:
            cells[place] = value
        self._run(state, group.then)

    def preferred_actions(self, state: MachineState, strategy: int | None) -> list[LegalAction]:
        """The legal actions that a strategy (None: random play) likes best."""
        actions = state.legal_actions
        for rank in range(0 if strategy is None else len(actions[0].group.scores[strategy])):
            scores = [self._score(state.cells, legal, strategy or 0, rank, state.tried) for legal in actions]
            best = max(scores)
            actions = [legal for legal, score in zip(actions, scores, strict=True) if score == best]
        return actions

    def sample_action(self, state: MachineState, streams: RandomStreams, strategy: int | None = None) -> LegalAction:
        """What chance gives at this stop, or what a bot with this strategy picks."""
        source = self.stops[state.cells[0]].source
        if source is None:
            actions = self.preferred_actions(state, strategy)
            return actions[streams.below(seat_source(self.seat(state)), len(actions))]
        left = streams.below(self.program.sources[source], sum(legal.weight for legal in state.legal_actions))
        for legal in state.legal_actions:
            left -= legal.weight
            if left < 0:
                break
        return legal

    def _score(self, cells: Cells, legal: LegalAction, strategy: int, rank: int, tried: Collection[int]) -> int:
        legal.group.bind(cells, legal)
        cells[self._untried] = int(legal.action not in tried)
        return legal.group.scores[strategy][rank](cells)

    def _run(self, state: MachineState, start: int) -> None:
        block: int | None = start
        try:
            while block is not None:
                statements, leave = self._blocks[block]
                for statement in statements:
                    statement(state)
                block = leave(state)
        except _LimitReached as reached:
            state.stall = reached.stall
            self._compile_exit(OVER, GameOver())(state)

    def _compile_statement(self, statement: Statement) -> Callable[[MachineState], None]:
        match statement:
            case Store():
                base = self.evaluator.place(statement.field, statement.field.initial)
                index, value = self.evaluator.function(statement.index), self.evaluator.function(statement.value)

                def run(state: MachineState) -> None:
                    cells = state.cells
                    place = base + index(cells)
                    cells[place] = value(cells)

            case Emit():
                return self._compile_emit(statement)
            case CountStep(stall):

                def run(state: MachineState) -> None:
                    state.steps += 1
                    if state.steps > STEP_LIMIT:
                        raise _LimitReached(stall)

            case NewTurn(stall):

                def run(state: MachineState) -> None:
                    if state.turns >= self.program.turn_limit:
                        raise _LimitReached(stall)
                    state.turns, state.steps, state.tried = state.turns + 1, 0, frozenset()

            case _:
                assert_never(statement)
        return run

    def _compile_emit(self, emit: Emit) -> Callable[[MachineState], None]:
        function = self.evaluator.function
        everybody: Function = lambda cells: EVERYBODY  # noqa: E731
        audience = function(emit.seen_by) if emit.seen_by else everybody
        details = [
            (function(d.value), function(d.seen_by) if d.seen_by else everybody, function(d.blind) if d.blind else None)
            for d in emit.details
        ]

        def run(state: MachineState) -> None:
            if state.log is not None:
                c = state.cells
                values = tuple((value(c), seen(c), blind(c) if blind else None) for value, seen, blind in details)
                state.log.append(LoggedEvent(emit.event, audience(c), values))

        return run

    def _compile_exit(self, number: int, leave: Exit) -> Callable[[MachineState], int | None]:
        """A function that gives the next basic block, or None to stop."""
        match leave:
            case Jump(to):
                return lambda state: to
            case Branch(_, then, otherwise):
                test = self.evaluator.function(leave.test)
                return lambda state: then if test(state.cells) else otherwise
            case Stall():

                def run(state: MachineState) -> int | None:
                    raise _LimitReached(leave)

            case GameOver() | Stop():
                stop = leave if isinstance(leave, Stop) else None
                groups = self._groups.get(number, [])
                dead = [
                    self.evaluator.place(local) for local in self.program.locals.difference(stop.live if stop else ())
                ]

                def run(state: MachineState) -> int | None:
                    cells, state.legal_actions = state.cells, []
                    for group in groups:
                        if group.when(cells):
                            group.append_actions(state.legal_actions, cells)
                    if stop and not state.legal_actions:
                        return stop.empty
                    cells[0] = number if stop else OVER
                    for place in dead:
                        cells[place] = 0
                    return None

            case _:
                assert_never(leave)
        return run
