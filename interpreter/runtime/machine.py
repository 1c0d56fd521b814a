"""The reference interpreter: the definition of how a core program plays."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple, assert_never

from ..core.evaluate import Cells, Evaluator, Function
from ..core.expressions import Untried, members
from ..core.program import (
    OVER,
    STEP_LIMIT,
    Branch,
    Emit,
    Exit,
    Group,
    Jump,
    NewTurn,
    Over,
    Program,
    Stall,
    Statement,
    Stop,
    Store,
    Tick,
)
from .random_streams import Streams, seat_source

EVERYBODY = -1


class Happening(NamedTuple):
    """An event of one game: who saw it, and for each detail its value, who saw that, and what the rest saw."""

    event: int
    seen_by: int
    details: tuple[tuple[int, int, int | None], ...]


@dataclass(slots=True)
class Option:
    action: int
    weight: int
    group: _Group
    bound: tuple[int, ...]


@dataclass(slots=True)
class Play:
    """A game under way, changed in place. Events are added to `log` unless that is None."""

    cells: Cells
    turns: int = 0
    steps: int = 0
    tried: frozenset[int] = frozenset()
    log: list[Happening] | None = None
    options: list[Option] = field(default_factory=list)
    stall: Stall | None = None


class _Stalled(Exception):
    def __init__(self, stall: Stall) -> None:
        self.stall = stall


class _Group:
    """A group of options with its expressions made into functions."""

    def __init__(self, group: Group, evaluator: Evaluator) -> None:
        function = evaluator.function
        self.when, self.action, self.weight = function(group.when), function(group.action), function(group.weight)
        self.places = [evaluator.place(var.id) for var, _ in group.levels]
        self.sets = [function(bits) for _, bits in group.levels]
        self.binds = [(evaluator.place(target), function(value)) for target, value in group.binds]
        self.scores = [[function(score) for score in scores] for scores in group.scores]
        self.then = group.then

    def list_into(self, options: list[Option], cells: Cells, bound: tuple[int, ...] = ()) -> None:
        level = len(bound)
        if level == len(self.sets):
            options.append(Option(self.action(cells), self.weight(cells), self, bound))
            return
        for member in members(self.sets[level](cells)):
            cells[self.places[level]] = member
            self.list_into(options, cells, (*bound, member))

    def bind(self, cells: Cells, option: Option) -> None:
        for place, member in zip(self.places, option.bound, strict=True):
            cells[place] = member


class Machine:
    """Runs a program from stop to stop. A fault in the rules is raised as `Faulted`."""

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
        self._blocks = [
            ([self._statement(each) for each in block.statements], self._exit(number, block.exit))
            for number, block in enumerate(program.blocks)
        ]

    def start(self, log: list[Happening] | None = None) -> Play:
        """A new game, run up to its first stop."""
        play = Play(list(self.evaluator.initial), log=log)
        self._run(play, 0)
        return play

    def position(self, play: Play) -> tuple[int, ...]:
        """The block that a game stands at."""
        return tuple(play.cells[: self.size])

    def cells(self, position: tuple[int, ...]) -> Cells:
        """Cells to work in, holding a position."""
        return [*position, *self.evaluator.initial[self.size :]]

    def resume(self, position: tuple[int, ...]) -> Play:
        """A game that stands at a position, with no turns counted."""
        play = Play(self.cells(position))
        if position[0] != OVER:
            self._blocks[position[0]][1](play)
        return play

    def seat(self, play: Play) -> int:
        """Who is acting at the stop, from 0."""
        return self._seats[play.cells[0]](play.cells)

    def named(self, play: Play) -> list[int]:
        """The values of the stop's `names`."""
        return [value(play.cells) for value in self._names[play.cells[0]]]

    def take(self, play: Play, option: Option) -> None:
        """Take one of `play.options`, and run to the next stop or the end."""
        cells, group = play.cells, option.group
        if self.stops[cells[0]].source is None:
            play.tried |= {option.action}
        group.bind(cells, option)
        for place, value in [(place, value(cells)) for place, value in group.binds]:
            cells[place] = value
        self._run(play, group.then)

    def preferred(self, play: Play, strategy: int | None) -> list[Option]:
        """The options that a strategy (None: random play) likes best."""
        options = play.options
        for rank in range(0 if strategy is None else len(options[0].group.scores[strategy])):
            scores = [self._score(play.cells, option, strategy or 0, rank, play.tried) for option in options]
            best = max(scores)
            options = [option for option, score in zip(options, scores, strict=True) if score == best]
        return options

    def draw(self, play: Play, streams: Streams, strategy: int | None = None) -> Option:
        """What chance gives at this stop, or what a bot with this strategy picks."""
        source = self.stops[play.cells[0]].source
        if source is None:
            options = self.preferred(play, strategy)
            return options[streams.below(seat_source(self.seat(play)), len(options))]
        left = streams.below(self.program.sources[source], sum(option.weight for option in play.options))
        for option in play.options:
            left -= option.weight
            if left < 0:
                break
        return option

    def _score(self, cells: Cells, option: Option, strategy: int, rank: int, tried: Collection[int]) -> int:
        option.group.bind(cells, option)
        cells[self._untried] = int(option.action not in tried)
        return option.group.scores[strategy][rank](cells)

    def _run(self, play: Play, start: int) -> None:
        block: int | None = start
        try:
            while block is not None:
                statements, leave = self._blocks[block]
                for statement in statements:
                    statement(play)
                block = leave(play)
        except _Stalled as stalled:
            play.stall = stalled.stall
            self._exit(OVER, Over())(play)

    def _statement(self, statement: Statement) -> Callable[[Play], None]:
        match statement:
            case Store():
                base = self.evaluator.place(statement.field, statement.field.initial)
                index, value = self.evaluator.function(statement.index), self.evaluator.function(statement.value)

                def run(play: Play) -> None:
                    cells = play.cells
                    place = base + index(cells)
                    cells[place] = value(cells)

            case Emit():
                return self._emit(statement)
            case Tick(stall):

                def run(play: Play) -> None:
                    play.steps += 1
                    if play.steps > STEP_LIMIT:
                        raise _Stalled(stall)

            case NewTurn(stall):

                def run(play: Play) -> None:
                    if play.turns >= self.program.turn_limit:
                        raise _Stalled(stall)
                    play.turns, play.steps, play.tried = play.turns + 1, 0, frozenset()

            case _:
                assert_never(statement)
        return run

    def _emit(self, emit: Emit) -> Callable[[Play], None]:
        function = self.evaluator.function
        everybody: Function = lambda cells: EVERYBODY  # noqa: E731
        audience = function(emit.seen_by) if emit.seen_by else everybody
        details = [
            (function(d.value), function(d.seen_by) if d.seen_by else everybody, function(d.blind) if d.blind else None)
            for d in emit.details
        ]

        def run(play: Play) -> None:
            if play.log is not None:
                c = play.cells
                told = tuple((value(c), seen(c), blind(c) if blind else None) for value, seen, blind in details)
                play.log.append(Happening(emit.event, audience(c), told))

        return run

    def _exit(self, number: int, leave: Exit) -> Callable[[Play], int | None]:
        """A function that gives the next block, or None to stop."""
        match leave:
            case Jump(to):
                return lambda play: to
            case Branch(_, then, otherwise):
                test = self.evaluator.function(leave.test)
                return lambda play: then if test(play.cells) else otherwise
            case Stall():

                def run(play: Play) -> int | None:
                    raise _Stalled(leave)

            case Over() | Stop():
                stop = leave if isinstance(leave, Stop) else None
                groups = [_Group(group, self.evaluator) for group in stop.groups] if stop else []
                dead = [
                    self.evaluator.place(local) for local in self.program.locals.difference(stop.live if stop else ())
                ]

                def run(play: Play) -> int | None:
                    cells, play.options = play.cells, []
                    for group in groups:
                        if group.when(cells):
                            group.list_into(play.options, cells)
                    if stop and not play.options:
                        return stop.empty
                    cells[0] = number if stop else OVER
                    for place in dead:
                        cells[place] = 0
                    return None

            case _:
                assert_never(leave)
        return run
