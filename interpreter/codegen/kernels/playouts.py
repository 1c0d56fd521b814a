"""The kernel behind `simulate`: whole games one after another, with their luck and their tallies."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ...core.program import Emit, Group, Program, Stop
from ...lowering.passes import fold_setup
from ...runtime.tallies import TRAIL_STRIDE, Records, Watch, bot_at
from ..builder import Cell, Module, Variable
from ..control_flow import Flow
from ..options import Options, Tried
from ..rng import Luck
from ..values import POINTER, Value

LENGTHS = 4096  # Games of this many turns or more are listed, not counted in place.
LONG = Cell(16, signed=True)


class Sheet:
    """Where each count lies in the words that the kernel adds to.

    A phase is a way to seat the bots. Its row has the count of draws, of losses and of finished games, then for each
    seat its wins, and the sum and the sum of squares of its payoffs in two words each.
    """

    DRAWS, LOSSES, FINISHED, SEATS = range(4)
    WINS, SUM, SQUARES, SEAT = 0, 1, 3, 5

    def __init__(self, program: Program, phases: int, spaces: int) -> None:
        self.size = 0
        self.row = self.SEATS + self.SEAT * program.players
        self.game, self.long_games, self.finishers, self.decisions, self.choices = (self.take(1) for _ in range(5))
        self.phases = self.take(phases * self.row)
        self.lengths = self.take(LENGTHS)
        self.events = self.take(len(program.events))
        self.landings = self.take(spaces)
        self.stalls = self.size  # For each stall, a count and the first game. Their number is known only later.

    def take(self, words: int) -> int:
        self.size += words
        return self.size - words


class Playouts(Flow):
    """Writes `play(workspace, limits, keys, first, count, sheet, long_games, finishers, records)`.

    `strategies` has one for each bot, or None for random play. On a fault, `Sheet.game` has the game's number.
    """

    def __init__(
        self, module: Module, program: Program, strategies: Sequence[int | None], rotate: bool, watch: Watch,
        by_seat: bool,
    ) -> None:  # fmt: skip
        code = module.entry("play", POINTER, POINTER, 64, 64, POINTER, POINTER, POINTER, POINTER)
        limits, keys, first, count, self.counts, self.long_games, self.finishers, records = code.parameters
        super().__init__(code, program, limits, by_seat=by_seat)
        self.watch, self.phases = watch, program.players if rotate else 1
        self.columns = {event: column for column, event in enumerate(watch.columns(program))}
        self.width = Records.PAYOFFS + program.players + len(self.columns)
        lands = [s for b in program.blocks for s in b.statements if isinstance(s, Emit) and self._lands(s)]
        self.sheet = Sheet(program, self.phases, max((each.details[2].value.high + 1 for each in lands), default=0))
        self.seating = [
            strategies[bot_at(seat, phase + 1, program.players, rotate)]
            for phase in range(self.phases)
            for seat in range(program.players)
        ]
        self.luck = Luck(code, program)
        wanted = any(each is not None and Tried.matters(program, each) for each in set(strategies))
        self.tried = Tried(code, program) if wanted else None
        self.game, self.phase, self.last = Variable(code, first), Variable(code), Variable(code)
        self.record = Variable(code, records, POINTER)
        self.again = code.name()
        code.jump(self.again)
        code.place(self.again)
        self._begin(keys, first + count)
        self.finish()

    def _begin(self, keys: Value, end: Value) -> None:
        code, game = self.code, self.game.get()
        lands = [number for number, event in enumerate(self.program.events) if event.kind == "land"]
        setup = fold_setup(self.program, {*self.columns, *lands})
        with code.when(game.equals(end), rare=True):
            code.give(0)
        self.phase.set((game - 1) % self.phases)
        self.luck.start(keys, game)
        self.turns.set(0)
        self.steps.set(setup.steps)
        self.last.set(-1)
        self.at_turn()
        self.cells.reset(setup.cells)
        self.goto(setup.block)

    def at_turn(self) -> None:
        if self.tried:
            self.tried.clear()

    def at_fault(self, fault: int) -> None:
        self.code.store(self.counts, self.sheet.game, self.game.get())
        super().at_fault(fault)

    def at_event(self, emit: Emit) -> None:
        code = self.code
        if emit.event in self.columns:
            code.increase(self.counts, self.sheet.events + emit.event)
            if self.watch.records:
                code.increase(self.record.get(), Records.PAYOFFS + self.program.players + self.columns[emit.event])
        if self.watch.finishers and self._lands(emit):
            self.last.set(self.emit(emit.details[1].value) * len(self.program.events) + emit.event)
        if self.watch.landings and self._lands(emit):
            space = self.emit.number(emit.details[2].value)
            with code.when(space > -1):
                code.increase(self.counts, space + self.sheet.landings)

    def at_stop(self, number: int, stop: Stop) -> None:
        code, taking = self.code, partial(self._taking, stop)
        if stop.source is not None:
            Options(self, stop, taking).draw(partial(self.luck.for_source, stop.source), weighted=True)
            return
        seat, options = self.emit.number(stop.seat), Options(self, stop, taking, self._decided)
        # A strategy with nothing to say here plays at random.
        ways = [s if s is not None and stop.groups and stop.groups[0].scores[s] else -1 for s in self.seating]
        way = code.look_up(ways, self.phase.get() * self.program.players + seat if self.phases > 1 else seat)
        labels = {each: code.name() for each in (sorted(set(ways)) if way.signed is None else [way.signed])}
        code.switch(way, labels)
        for strategy, label in labels.items():
            code.place(label)
            with code.scope():
                if strategy < 0:
                    options.draw(partial(self.luck.for_seat, seat), weighted=False)
                else:
                    options.prefer(strategy, partial(self.luck.for_seat, seat), self.tried)

    def at_end(self, stall: int | None) -> None:
        code, game = self.code, self.game.get()
        self._note(Records.TURNS, self.turns.get())
        if stall is None:
            self._finished()
        else:
            place = self.sheet.stalls + 2 * stall
            with code.when(code.load(self.counts, place).equals(0)):
                code.store(self.counts, place + 1, game)
            code.increase(self.counts, place)
            self._note(Records.UNFINISHED, code.constant(1))
        if self.watch.records:
            self.record.set(code.address(self.record.get(), self.width))
        self.game.set(game + 1)
        code.jump(self.again)

    def _finished(self) -> None:
        code, program, sheet = self.code, self.program, self.sheet
        winners, drawn = self.cells.load(program.winners), self.cells.load(program.drawn)
        row = code.address(self.counts, self.phase.get() * sheet.row + sheet.phases)
        code.increase(row, Sheet.DRAWS, drawn)
        code.increase(row, Sheet.LOSSES, (winners | drawn).equals(0))
        code.increase(row, Sheet.FINISHED)
        self._note(Records.WINNERS, winners)
        self._note(Records.DRAWN, drawn)
        for seat in range(program.players):
            won, place = winners >> seat & 1, Sheet.SEATS + Sheet.SEAT * seat
            code.increase(row, place + Sheet.WINS, won)
            if program.payoffs is None:
                payoff = code.select(drawn, 0, won * 2 - 1)
            else:
                payoff = self.cells.load(program.payoffs, seat)
                long = payoff.to(128, signed=True)
                code.increase(code.address(row, place + Sheet.SUM), 0, long, LONG)
                code.increase(code.address(row, place + Sheet.SQUARES), 0, long * long, LONG)
            self._note(Records.PAYOFFS + seat, payoff)
        turns = self.turns.get()
        with code.when(~(turns < LENGTHS), rare=True):
            self._list(self.long_games, sheet.long_games, turns)
        code.increase(self.counts, code.select(turns < LENGTHS, turns, 0) + sheet.lengths, turns < LENGTHS)
        if self.watch.finishers:
            with code.when(winners.truth() & (self.last.get() > -1)):
                self._list(self.finishers, sheet.finishers, self.last.get())

    def _lands(self, emit: Emit) -> bool:
        return self.program.events[emit.event].kind == "land"

    def _taking(self, stop: Stop, group: Group) -> None:
        if self.tried and stop.source is None:
            self.tried.add(self.emit.number(group.action))
        if self.watch.trails:
            trail = self.code.load(self.record.get(), Records.TRAIL)
            self._note(Records.TRAIL, trail * TRAIL_STRIDE + self.emit(group.action) + 1)

    def _decided(self, options: Value) -> None:
        if self.watch.decisions:
            self.code.increase(self.counts, self.sheet.decisions)
            self.code.increase(self.counts, self.sheet.choices, options > 1)

    def _note(self, column: int, value: Value) -> None:
        if self.watch.records:
            self.code.store(self.record.get(), column, value)

    def _list(self, items: Value, length: int, value: Value) -> None:
        self.code.store(items, self.code.load(self.counts, length), value)
        self.code.increase(self.counts, length)
