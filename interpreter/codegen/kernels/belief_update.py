"""Particle-filter update: advances each particle by one stop, in every way that matches what a seat observed.

Packed particles and the seat's observations go in. Out come the children that match, each with its probability, and
for each particle a measure of how near its failures came, which guides particle repair.
"""

from __future__ import annotations

from ...core.expressions import Expr, Field
from ...core.program import ActionGroup, Emit, Program, Stop
from ..builder import FunctionBuilder, IntType, Module, Variable
from ..control_flow import GameKernel
from ..legal_actions import LegalActions
from ..values import POINTER, Value

START = -2  # The block of a particle whose game has not begun.
HIDDEN, END = -(1 << 62), -(1 << 61)  # On the tape: a detail that was not seen, and the end of the tape.
WILDCARD = -(1 << 60)  # On the tape: a word that any value matches.
ANY_ACTION, NO_ACTION = -1, -2  # In place of an action: take each in turn, or only compare them with those on offer.
FIT_SCALE = 1 << 24  # A fit is the count of words that matched times this, less how far off the next one was.
# The words of a child's note: its parent, its probability as a fraction, whether the seat decides there, and the
# action that led to it.
PARENT, WEIGHT, TOTAL, ARRIVED, ACTION, NOTE_WORDS = range(6)
CURSOR, GAP = range(2)
FLAG_TYPE = IntType(1)
MAX_ACTIONS_VISITED = 20_000_000  # No further particle is started after this many actions have been visited.


class BeliefUpdateKernel(GameKernel):
    """Writes `follow(workspace, limits, particles, count, tape, action, offered, children, notes, capacity, fits)`.

    It returns the count of `children`, and stops when they reach `capacity`. The tape is what the seat in the field
    `me` observed: each event's number, then its details. The field `cursor` is how much of it a particle has matched.
    For each particle, `fits` is raised to the fit of its best failure. With the action NONE, it is set instead to the
    count of its legal actions that are flagged in `offered`, less the count of the others.
    """

    def __init__(self, module: Module, program: Program, me: Field, cursor: Field) -> None:
        builder = module.add_entry("follow", POINTER, POINTER, 64, POINTER, 64, POINTER, POINTER, POINTER, 64, POINTER)
        limits, particles, count, self.tape, self.action, self.offered = builder.parameters[:6]
        self.children, self.notes, self.capacity, self.fits = builder.parameters[6:]
        super().__init__(builder, program, limits, resumable=True)
        self.me, self.cursor, self.reader = me, cursor, builder.alloc_workspace(16)
        self.particle, self.child_count, self.nth = Variable(builder, 0), Variable(builder, 0), Variable(builder, -1)
        self.branches, self.total, self.weight = Variable(builder, 0), Variable(builder, 1), Variable(builder, 1)
        self.leaving, self.visited = Variable(builder, bits=1), Variable(builder, 0)
        self.taken = Variable(builder, ANY_ACTION)
        self.loop_header = builder.new_name()
        builder.jump(self.loop_header)
        builder.start_block(self.loop_header)
        with builder.if_then(
            self.particle.get().equals(count) | (self.visited.get() > MAX_ACTIONS_VISITED) & (self.nth.get() < 0)
        ):
            builder.ret(self.child_count.get())
        block = self.cells.unpack_from(builder.address(particles, self.particle.get(), self.cells.packing.size))
        builder.store(self.reader, CURSOR, self.cells.load(cursor))
        builder.store(self.reader, GAP, 0)
        for each in (self.turns, self.steps):
            each.set(0)
        self.leaving.set(~block.equals(START))
        with builder.if_then(block.equals(START)):
            self.goto(0)
        self.resume(block)
        self.finish()

    def on_stop(self, number: int, stop: Stop) -> None:
        """A particle is first loaded with `nth` at -1, to count its legal actions, and then again for each one."""
        builder, leaving = self.builder, self.leaving.get()
        legal = LegalActions(self, stop)
        count = Variable(builder, 0)
        total = Variable(builder, 0)
        shared = Variable(builder, 0)

        def visit(group: ActionGroup) -> None:
            weight, action = self.emit.number(group.weight), self.emit.number(group.action)
            weight = builder.constant(1) if stop.source is None else weight
            wanted = builder.select(
                self.action.equals(ANY_ACTION), count.get().equals(self.nth.get()), action.equals(self.action)
            )
            with builder.if_then(leaving & wanted):
                self.weight.set(weight)
                self.taken.set(action)
                self.leaving.set(0)
                legal.take(group)
            count.set(count.get() + 1)
            self.visited.set(self.visited.get() + 1)
            total.set(total.get() + weight)
            if stop.source is None:
                shared.set(shared.get() + builder.load(self.offered, action, FLAG_TYPE))

        legal.for_each(visit)
        with builder.if_then(self.action.equals(NO_ACTION)):
            builder.store(self.fits, self.particle.get(), shared.get() * 2 - count.get())
            builder.jump(self._next_label())
        with builder.if_then(count.get().equals(0) & (~leaving | self.action.equals(ANY_ACTION))):
            self.leaving.set(0)
            self.goto(stop.empty)
        with builder.if_then(leaving):
            self.branches.set(builder.select(self.action.equals(ANY_ACTION), count.get(), 0))
            self.total.set(total.get())
            builder.jump(self._next_label())
        is_own_decision = self.emit.number(stop.seat).equals(self.cells.load(self.me)) & int(stop.source is None)
        self._add_child(number, stop, is_own_decision)

    def on_event(self, statement: Emit) -> None:
        builder = self.builder
        if statement.seen_by is not None and self.emit(statement.seen_by).const == 0:
            return
        with builder.if_then(self._is_seen(statement.seen_by)):
            self._expect(builder.constant(statement.event))
            for detail in statement.details:
                blind = HIDDEN if detail.blind is None or detail.seen_by is None else self.emit.number(detail.blind)
                self._expect(builder.select(self._is_seen(detail.seen_by), self.emit.number(detail.value), blind))
            builder.jump_if(builder.load(self.reader, GAP).as_bool(), self._mismatch_label())

    def on_end(self, stall: int | None) -> None:
        self.builder.jump(self._mismatch_label())

    def on_fault(self, fault: int) -> None:
        self.builder.jump(self._mismatch_label())

    def _add_child(self, number: int, stop: Stop, is_own_decision: Value) -> None:
        builder, child_count, cursor = self.builder, self.child_count.get(), self.builder.load(self.reader, CURSOR)
        builder.jump_if(
            is_own_decision.as_bool() & ~builder.load(self.tape, cursor).equals(END), self._mismatch_label()
        )
        with builder.if_then(child_count.equals(self.capacity)):
            builder.ret(child_count)
        self.cells.store(self.cursor, 0, cursor)
        self.cells.pack_into(builder.address(self.children, child_count, self.cells.packing.size), number, stop.live)
        note = self.particle.get(), self.weight.get(), self.total.get(), is_own_decision, self.taken.get()
        for place, value in enumerate(note):
            builder.store(self.notes, child_count * NOTE_WORDS + place, value)
        self.child_count.set(child_count + 1)
        builder.jump(self._next_label())

    def _is_seen(self, seats: Expr | None) -> Value:
        if seats is None:
            return self.builder.constant(1, 1)
        return (self.emit.number(seats) >> self.cells.load(self.me) & 1).as_bool()

    def _expect(self, value: Value) -> None:
        self.builder.call_outlined("expect", _expect, self.reader, self.tape, value.cast(64))

    def _mismatch_label(self) -> str:
        def write() -> None:
            builder, particle = self.builder, self.particle.get()
            fit = builder.load(self.reader, CURSOR) * FIT_SCALE - builder.load(self.reader, GAP)
            best = builder.load(self.fits, particle)
            builder.store(self.fits, particle, builder.select(fit > best, fit, best))
            builder.jump(self._next_label())

        return self.shared_block("mismatch", write)

    def _next_label(self) -> str:
        def write() -> None:
            self.nth.set(self.nth.get() + 1)
            with self.builder.if_then(~(self.nth.get() < self.branches.get())):
                self.particle.set(self.particle.get() + 1)
                for each, value in ((self.nth, -1), (self.branches, 0), (self.total, 1), (self.weight, 1)):
                    each.set(value)
            self.builder.jump(self.loop_header)

        return self.shared_block("next", write)


def _expect(builder: FunctionBuilder, reader: Value, tape: Value, value: Value) -> None:
    """Advance along the tape if its next word is `value`. Otherwise record the difference, and advance no more."""
    with builder.if_then(builder.load(reader, GAP).equals(0)):
        cursor = builder.load(reader, CURSOR)
        word = builder.load(tape, cursor)
        gap = builder.select(word.equals(WILDCARD), 0, word - value)
        gap = builder.select(gap < 0, -gap, gap)
        builder.store(reader, GAP, builder.select(gap < FIT_SCALE, gap, FIT_SCALE - 1))
        builder.store(reader, CURSOR, cursor + gap.equals(0))
