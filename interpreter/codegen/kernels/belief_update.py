"""The kernel behind beliefs: it takes worlds one stop on, in every way that looks just as a seat saw it."""

from __future__ import annotations

from ...core.expressions import Expr, Field
from ...core.program import Emit, Group, Program, Stop
from ..builder import Cell, Code, Module, Variable
from ..control_flow import Flow
from ..options import Options
from ..values import POINTER, Value

START = -2  # The block of a world whose game has not begun.
HIDDEN, END = -(1 << 62), -(1 << 61)  # On the tape: a detail that was not seen, and the end of what was.
ANY, NONE = -1, -2  # In place of an action: take each in turn, or only compare them with those on offer.
FAR = 1 << 24  # A fit is the count of words that matched times this, less how far off the next one was.
# The words of a note on a world that fits: its parent, its chance as a fraction, and whether the seat decides there.
PARENT, WEIGHT, TOTAL, ARRIVED, NOTE = range(5)
CURSOR, GAP = range(2)
FLAG = Cell(1)
EFFORT = 20_000_000  # No further world is taken up after so many options have been looked at.


class Following(Flow):
    """Writes `follow(workspace, limits, worlds, count, tape, action, offered, children, notes, room, fits)`.

    It gives the count of `children`, and stops when they fill their `room`. The tape is what the seat in the field
    `me` saw: each event's number, then its details. The field `cursor` says how far along it a world has come. For
    each world, `fits` is raised to the fit of its best failure. With the action NONE, it is set instead to the count
    of its options that `offered` has a flag for, less the count of the others.
    """

    def __init__(self, module: Module, program: Program, me: Field, cursor: Field) -> None:
        code = module.entry("follow", POINTER, POINTER, 64, POINTER, 64, POINTER, POINTER, POINTER, 64, POINTER)
        limits, worlds, count, self.tape, self.action, self.offered = code.parameters[:6]
        self.children, self.notes, self.room, self.fits = code.parameters[6:]
        super().__init__(code, program, limits, resumable=True)
        self.me, self.cursor, self.reader = me, cursor, code.reserve(16)
        self.world, self.made, self.nth = Variable(code, 0), Variable(code, 0), Variable(code, -1)
        self.options, self.total, self.weight = Variable(code, 0), Variable(code, 1), Variable(code, 1)
        self.leaving, self.effort = Variable(code, bits=1), Variable(code, 0)
        self.again = code.name()
        code.jump(self.again)
        code.place(self.again)
        with code.when(self.world.get().equals(count) | (self.effort.get() > EFFORT) & (self.nth.get() < 0)):
            code.give(self.made.get())
        block = self.cells.read(code.address(worlds, self.world.get(), self.cells.packing.size))
        code.store(self.reader, CURSOR, self.cells.load(cursor))
        code.store(self.reader, GAP, 0)
        for each in (self.turns, self.steps):
            each.set(0)
        self.leaving.set(~block.equals(START))
        with code.when(block.equals(START)):
            self.goto(0)
        self.resume(block)
        self.finish()

    def at_stop(self, number: int, stop: Stop) -> None:
        """A world is first taken up with `nth` at -1, to count its options, and then again for each of them."""
        code, leaving = self.code, self.leaving.get()
        options, count, total, shared = Options(self, stop), Variable(code, 0), Variable(code, 0), Variable(code, 0)

        def visit(group: Group) -> None:
            weight, action = self.emit.number(group.weight), self.emit.number(group.action)
            weight = code.constant(1) if stop.source is None else weight
            wanted = code.select(
                self.action.equals(ANY), count.get().equals(self.nth.get()), action.equals(self.action)
            )
            with code.when(leaving & wanted):
                self.weight.set(weight)
                self.leaving.set(0)
                options.take(group)
            count.set(count.get() + 1)
            self.effort.set(self.effort.get() + 1)
            total.set(total.get() + weight)
            if stop.source is None:
                shared.set(shared.get() + code.load(self.offered, action, FLAG))

        options.each(visit)
        with code.when(self.action.equals(NONE)):
            code.store(self.fits, self.world.get(), shared.get() * 2 - count.get())
            code.jump(self._onward())
        with code.when(count.get().equals(0) & (~leaving | self.action.equals(ANY))):
            self.leaving.set(0)
            self.goto(stop.empty)
        with code.when(leaving):
            self.options.set(code.select(self.action.equals(ANY), count.get(), 0))
            self.total.set(total.get())
            code.jump(self._onward())
        mine = self.emit.number(stop.seat).equals(self.cells.load(self.me)) & int(stop.source is None)
        self._keep(number, stop, mine)

    def at_event(self, emit: Emit) -> None:
        code = self.code
        if emit.seen_by is not None and self.emit(emit.seen_by).const == 0:
            return
        with code.when(self._sees(emit.seen_by)):
            self._expect(code.constant(emit.event))
            for detail in emit.details:
                blind = HIDDEN if detail.blind is None or detail.seen_by is None else self.emit.number(detail.blind)
                self._expect(code.select(self._sees(detail.seen_by), self.emit.number(detail.value), blind))
            code.leave_if(code.load(self.reader, GAP).truth(), self._missed())

    def at_end(self, stall: int | None) -> None:
        self.code.jump(self._missed())

    def at_fault(self, fault: int) -> None:
        self.code.jump(self._missed())

    def _keep(self, number: int, stop: Stop, mine: Value) -> None:
        code, made, cursor = self.code, self.made.get(), self.code.load(self.reader, CURSOR)
        code.leave_if(mine.truth() & ~code.load(self.tape, cursor).equals(END), self._missed())
        with code.when(made.equals(self.room)):
            code.give(made)
        self.cells.store(self.cursor, 0, cursor)
        self.cells.write(code.address(self.children, made, self.cells.packing.size), number, stop.live)
        for place, value in enumerate([self.world.get(), self.weight.get(), self.total.get(), mine]):
            code.store(self.notes, made * NOTE + place, value)
        self.made.set(made + 1)
        code.jump(self._onward())

    def _sees(self, seats: Expr | None) -> Value:
        if seats is None:
            return self.code.constant(1, 1)
        return (self.emit.number(seats) >> self.cells.load(self.me) & 1).truth()

    def _expect(self, value: Value) -> None:
        self.code.outlined("expect", _expect, self.reader, self.tape, value.to(64))

    def _missed(self) -> str:
        def write() -> None:
            code, world = self.code, self.world.get()
            fit = code.load(self.reader, CURSOR) * FAR - code.load(self.reader, GAP)
            best = code.load(self.fits, world)
            code.store(self.fits, world, code.select(fit > best, fit, best))
            code.jump(self._onward())

        return self.shared("missed", write)

    def _onward(self) -> str:
        def write() -> None:
            self.nth.set(self.nth.get() + 1)
            with self.code.when(~(self.nth.get() < self.options.get())):
                self.world.set(self.world.get() + 1)
                for each, value in ((self.nth, -1), (self.options, 0), (self.total, 1), (self.weight, 1)):
                    each.set(value)
            self.code.jump(self.again)

        return self.shared("onward", write)


def _expect(code: Code, reader: Value, tape: Value, value: Value) -> None:
    """Move on along the tape if it holds this next. If not, note how far off it is, and move no more."""
    with code.when(code.load(reader, GAP).equals(0)):
        cursor = code.load(reader, CURSOR)
        gap = code.load(tape, cursor) - value
        gap = code.select(gap < 0, -gap, gap)
        code.store(reader, GAP, code.select(gap < FAR, gap, FAR - 1))
        code.store(reader, CURSOR, cursor + gap.equals(0))
