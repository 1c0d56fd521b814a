"""Single steps in machine code: from one stop to the next with every event, and a strategy's scores at a stop.

Both kernels work on a *step record*, an array of 64-bit words. It holds a header, the packed state vector, the events
that led there, and a row for each legal action. The rows are in the reference machine's order.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ...core.program import OVER, ActionGroup, Emit, Program, Stop
from ...runtime.machine import EVERYBODY, NO_VALUE
from ..action_counting import for_each_binding, level_variables
from ..builder import FunctionBuilder, Module, Variable
from ..control_flow import GameKernel
from ..expressions import UNTRIED
from ..legal_actions import LegalActions
from ..values import POINTER, Operand, Value

# The header. DECIDER is a seat from 1, or 0 at chance and at the end. STALL is one more than a stall's number, or 0.
BLOCK, DECIDER, TURNS, STEPS, STALL, ROWS_START = range(6)
HEADER_WORDS = 6
# A row. Its group's number counts through all stops, and the members of the group's levels follow.
ACTION, WEIGHT, GROUP, MEMBERS = range(4)
RELIST = -1  # In place of the index of an action: list the actions of the position itself.
FAULTED, NO_ROOM = 0, -1
SHAPE_SHIFT = 32


def numbered_groups(program: Program) -> list[tuple[int, Stop, ActionGroup]]:
    """Every group of actions with its block and stop, in the order that rows number them."""
    stops = ((number, block.exit) for number, block in enumerate(program.blocks) if isinstance(block.exit, Stop))
    return [(number, stop, group) for number, stop in stops for group in stop.groups]


def row_words(program: Program) -> int:
    return MEMBERS + max((len(group.levels) for _, _, group in numbered_groups(program)), default=0)


class _RecordKernel(GameKernel):
    """A kernel that starts from the position in a step record. It returns FAULTED, and leaves the message to Python."""

    def __init__(self, builder: FunctionBuilder, program: Program, limits: Value, record: Value) -> None:
        super().__init__(builder, program, limits, resumable=True)
        self.record, self.groups, self.row_words = record, numbered_groups(program), row_words(program)
        self.block = self.cells.unpack_from(builder.address(record, HEADER_WORDS))

    def on_fault(self, fault: int) -> None:
        self.builder.ret(FAULTED)

    def row(self, index: Value) -> Value:
        return self.builder.address(self.record, self.builder.load(self.record, ROWS_START) + index * self.row_words)

    def with_row(self, row: Value, visits: dict[int, Callable[[], None]]) -> None:
        """Bind the variables of a row's action, and call the visitor of its group."""
        builder = self.builder
        labels, after = {number: builder.new_name() for number in visits}, builder.new_name()
        builder.switch(builder.load(row, GROUP), labels or {0: after})
        for number, visit in visits.items():
            group = self.groups[number][2]
            builder.start_block(labels[number])
            members = (builder.load(row, MEMBERS + level) for level in range(len(group.levels)))
            with builder.cse_scope(), self.emit.bind(level_variables(group, members)):
                visit()
            builder.jump(after)
        builder.start_block(after)


class StepKernel(_RecordKernel):
    """Writes `step(workspace, limits, record, index, output, capacity)`.

    It takes the action in row `index` of a record, and writes the next record, of at most `capacity` words. It returns
    FAULTED, or NO_ROOM, or the record's *shape*: the count of its words, plus its ROWS_START shifted by SHAPE_SHIFT.
    The record that it reads is never changed. `index` and `capacity` are C ints, which ctypes passes quickest.
    """

    def __init__(self, module: Module, program: Program) -> None:
        builder = module.add_entry("step", POINTER, POINTER, 32, POINTER, 32)
        limits, record, index, self.output, capacity = builder.parameters
        index, self.capacity = index.cast(64, signed=True), capacity.cast(64)
        super().__init__(builder, program, limits, record)
        self.turns.set(builder.load(record, TURNS))
        self.steps.set(builder.load(record, STEPS))
        self.length = Variable(builder, HEADER_WORDS + self.cells.packing.size // 8)
        with builder.if_then(index.equals(RELIST)):
            self.resume(self.block)
        takes = {n: partial(LegalActions(self, stop).take, group) for n, (_, stop, group) in enumerate(self.groups)}
        self.with_row(self.row(index), dict(takes))
        builder.ret(FAULTED)
        self.finish()

    def on_event(self, statement: Emit) -> None:
        """Append an event in the form that `unpack_log` reads."""
        number = self.emit.number
        words: list[Operand] = [statement.event, number(statement.seen_by) if statement.seen_by else EVERYBODY]
        words.append(len(statement.details))
        for detail in statement.details:
            words += number(detail.value), number(detail.seen_by) if detail.seen_by else EVERYBODY
            words.append(number(detail.blind) if detail.blind else NO_VALUE)
        self._append(words, len(words))

    def on_stop(self, number: int, stop: Stop) -> None:
        builder, emit, start = self.builder, self.emit, self.length.get()
        for group_number, (block, _, group) in enumerate(self.groups):
            if block == number:
                with for_each_binding(emit, group.when, group.levels, (group.action, group.weight)) as members:
                    action, weight = emit.number(group.action), emit.number(group.weight)
                    self._append([action, weight, group_number, *members], self.row_words)
        builder.jump_if(self.length.get().equals(start), self.label(stop.empty))
        self.cells.pack_into(builder.address(self.output, HEADER_WORDS), number, stop.live)
        self._return_record(number, emit.number(stop.seat) + 1 if stop.source is None else 0, 0, start)

    def on_end(self, stall: int | None) -> None:
        self.cells.pack_into(self.builder.address(self.output, HEADER_WORDS), OVER)
        self._return_record(OVER, 0, 0 if stall is None else stall + 1, self.length.get())

    def _append(self, words: Sequence[Operand], size: int) -> None:
        builder, length = self.builder, self.length.get()
        builder.jump_if(self.capacity < length + size, self.shared_block(NO_ROOM, partial(builder.ret, NO_ROOM)), True)
        for offset, word in enumerate(words):
            builder.store(builder.address(self.output, length), offset, word)
        self.length.set(length + size)

    def _return_record(self, block: int, decider: Operand, stall: int, rows_start: Value) -> None:
        for place, word in enumerate([block, decider, self.turns.get(), self.steps.get(), stall, rows_start]):
            self.builder.store(self.output, place, word)
        self.builder.ret(self.length.get() + (rows_start << SHAPE_SHIFT))


class ScoreKernel(_RecordKernel):
    """Writes `score(workspace, record, rank, indices, count, scores)` for one strategy, which returns 1 or FAULTED.

    It evaluates the score of this rank for `count` rows. On entry, `scores` says of each whether it is untried.
    """

    def __init__(self, module: Module, program: Program, strategy: int) -> None:
        builder = module.add_entry("score", POINTER, 64, POINTER, 64, POINTER)
        record, rank, indices, count, scores = builder.parameters
        super().__init__(builder, program, record, record)  # No block is run, so no limit is read.
        by_group = [group.scores[strategy] if stop.source is None else () for _, stop, group in self.groups]

        def store_score(number: int, which: int, place: Value) -> None:
            with self.emit.bind({UNTRIED: builder.load(scores, place)}):
                builder.store(scores, place, self.emit.number(by_group[number][which]))

        for which in range(max(map(len, by_group), default=0)):
            scored = [number for number, each in enumerate(by_group) if which < len(each)]
            with builder.if_then(rank.equals(which)), builder.for_range(count) as place:
                visits = {number: partial(store_score, number, which, place) for number in scored}
                self.with_row(self.row(builder.load(indices, place)), dict(visits))
        builder.ret(1)
        self.finish()

    def on_stop(self, number: int, stop: Stop) -> None:
        raise AssertionError("scoring reaches no stop")

    def on_end(self, stall: int | None) -> None:
        raise AssertionError("scoring reaches no end")
