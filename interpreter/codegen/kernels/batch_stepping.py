"""One step of every game in a batch, in machine code: take an action, play chance, and list the next legal actions.

The games lie one after another in an array of *game records*. A step reads one such array and writes another, so one
that fails half way has changed nothing.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple, Protocol

from ...core.program import OVER, Program, Stop, action_count
from ...lowering.passes import fold_setup
from ..action_counting import for_each_binding, level_variables
from ..builder import IntType, Module, Variable
from ..control_flow import GameKernel
from ..floats import store_single
from ..legal_actions import LegalActions
from ..rng import draw_below, first_state
from ..values import POINTER, Operand, Value
from .stepping import numbered_groups

# A record's header, in words. A word for each random stream follows, then the packed state, then the rows.
GAME, TURNS, STEPS, STALLED, ROW_COUNT, STREAMS = range(6)
# A row, in 32-bit numbers: one legal action, the number of its group, and the members of the group's levels.
ACTION, GROUP, MEMBERS = range(3)
# What a step returns, unless it is `-1 - fault`.
DONE, NO_ROOM, ILLEGAL = range(3)
# The words of the array of settings. A failed step leaves the index and the number of its game in the last two.
SIZE, CAPACITY, LIMITS, KEYS, NUMBERS, FAILED_INDEX, FAILED_GAME = range(7)
SETTINGS_WORDS = 7
BYTE, INT32 = IntType(1), IntType(4, signed=True)


class Observer(Protocol):
    """Writes the instructions that fill in `size` single-precision numbers with what the deciding seat sees."""

    size: int

    def begin(self, kernel: GameKernel, output: Value, stop: Stop | None) -> None:
        """The part that depends on the stop. There is none in a game that is over."""

    def finish(self, kernel: GameKernel, output: Value, seat: Value) -> None:
        """The rest, which is written once for all stops. The seat counts from 0."""


class _Outputs(NamedTuple):
    observation: Value
    action_mask: Value
    seat: Value
    rewards: Value
    terminated: Value
    truncated: Value


class BatchKernel(GameKernel):
    """Writes `step(workspace, settings, old, new, actions, *outputs)`. The mask must be zeroed beforehand.

    With no `actions`, every game is given up for the next one. A game's successor has its number plus the batch's size.
    A game that is over before anybody decides waits for action 0 from the first seat, so that its result is reported.

    With `compact_count`, actions go by other numbers below that: `settings[NUMBERS]` has a table of them for each seat.
    """

    def __init__(
        self, module: Module, program: Program, observer: Observer, compact_count: int | None, per_seat: bool
    ) -> None:
        builder = module.add_entry("step", POINTER, POINTER, POINTER, 64, *[POINTER] * len(_Outputs._fields))
        self.settings, old, new, actions, *outputs = builder.parameters
        super().__init__(builder, program, self._pointer(builder.load(self.settings, LIMITS)), per_seat=per_seat)
        self.observer, self.outputs, self.compact_count = observer, _Outputs(*outputs), compact_count
        self.mask_size = max(compact_count or action_count(program.decisions), 1)
        self.groups = [each for each in numbered_groups(program) if each[1].source is None]
        self.row_bytes = 4 * (MEMBERS + max((len(group.levels) for _, _, group in self.groups), default=0))
        self.state_start = STREAMS + len(program.sources)
        self.rows_start = self.state_start + self.cells.packing.size // 8
        self.size, self.end = (
            builder.load(self.settings, SIZE),
            builder.address(new, builder.load(self.settings, CAPACITY)),
        )
        self.index, self.seat, self.is_new = Variable(builder, 0), Variable(builder), Variable(builder)
        self.old, self.new = Variable(builder, old, POINTER), Variable(builder, new, POINTER)
        self.next_row = Variable(builder, bits=POINTER)
        self.next_game = self.shared_block("next game", partial(self._step_one, actions), -2)
        self.restart = self.shared_block("restart", self._restart, -1)
        builder.jump(self.next_game)
        self.finish()

    @staticmethod
    def _pointer(address: Value) -> Value:
        return address.builder.write_pure(f"inttoptr {address} to ptr", POINTER)

    def _output(self, base: Value, size: int) -> Value:
        """This game's part of an output that has so many bytes for each."""
        return self.builder.address(base, self.index.get(), size)

    def _step_one(self, actions: Value) -> None:
        builder, index, old, new = self.builder, self.index.get(), self.old.get(), self.new.get()
        with builder.if_then(index.equals(self.size), rare=True):
            builder.ret(DONE)
        self._require_room(builder.address(new, self.rows_start + 2 + self.row_bytes // 8))
        count, rows = builder.load(old, ROW_COUNT), builder.address(old, self.rows_start)
        builder.store(new, GAME, builder.load(old, GAME))
        for seat in range(self.program.players):
            store_single(builder, self._output(self.outputs.rewards, 4 * self.program.players), seat, 0)
        builder.store(self.outputs.terminated, index, 0, BYTE)
        builder.store(self.outputs.truncated, index, 0, BYTE)
        builder.jump_if(actions.equals(0), self.restart, rare=True)
        row = self._find_row(rows, count, builder.load(self._pointer(actions), index))
        for stream in range(STREAMS, self.state_start):
            builder.store(new, stream, builder.load(old, stream))
        self.cells.unpack_from(builder.address(old, self.state_start))
        self.turns.set(builder.load(old, TURNS))
        self.steps.set(builder.load(old, STEPS))
        self.is_new.set(0)
        labels = {number: builder.new_name() for number in (OVER, *range(len(self.groups)))}
        builder.switch(builder.load(row, GROUP, INT32), labels)
        builder.start_block(labels[OVER])
        builder.branch(builder.load(old, STALLED), self._result_label(True), self._result_label(False))
        for number, (_, stop, group) in enumerate(self.groups):
            builder.start_block(labels[number])
            members = (builder.load(row, MEMBERS + level, INT32) for level in range(len(group.levels)))
            with builder.cse_scope(), self.emit.bind(level_variables(group, members)):
                LegalActions(self, stop).take(group)

    def _find_row(self, rows: Value, count: Value, action: Value) -> Value:
        """The address of an action's row. Reading every row costs less than a mispredicted exit from the loop."""
        builder, found = self.builder, Variable(self.builder, -1)
        with builder.for_range(count) as row:
            listed = builder.load(builder.address(rows, row, self.row_bytes), ACTION, INT32)
            found.set(builder.select(listed.equals(action), row, found.get()))
        builder.jump_if(found.get() < 0, self.shared_block("illegal", partial(self._fail, ILLEGAL)), rare=True)
        return builder.address(rows, found.get(), self.row_bytes)

    def _restart(self) -> None:
        builder, new, setup = self.builder, self.new.get(), fold_setup(self.program, ())
        game, keys = builder.load(new, GAME) + self.size, self._pointer(builder.load(self.settings, KEYS))
        builder.store(new, GAME, game)
        for source in range(len(self.program.sources)):
            builder.store(new, STREAMS + source, first_state(builder.load(keys, self.program.players + source), game))
        self.turns.set(0)
        self.steps.set(setup.steps)
        self.is_new.set(1)
        self.cells.reset(setup.cells)
        self.goto(setup.block)

    def on_stop(self, number: int, stop: Stop) -> None:
        builder, emit, new = self.builder, self.emit, self.new.get()
        if stop.source is not None:
            stream = builder.address(new, STREAMS + stop.source)
            LegalActions(self, stop).draw(partial(draw_below, builder, stream), weighted=True)
            return
        seat, count = emit.number(stop.seat), Variable(builder, 0)
        self.next_row.set(builder.address(new, self.rows_start))
        for group_number, (block, _, group) in enumerate(self.groups):
            if block == number:
                with for_each_binding(emit, group.when, group.levels, (group.action,)) as members:
                    self._append_row(self._renumbered(emit.number(group.action), seat), group_number, *members)
                    count.set(count.get() + 1)
        builder.jump_if(count.get().equals(0), self.label(stop.empty))
        self._wait(number, stop, seat, count.get())

    def on_end(self, stall: int | None) -> None:
        builder, new = self.builder, self.new.get()
        builder.jump_if(self.is_new.get().equals(0), self._result_label(stall is not None))
        builder.store(new, STALLED, int(stall is not None))
        builder.jump(self.shared_block("over at once", self._wait_at_end))

    def on_fault(self, fault: int) -> None:
        self._fail(-1 - fault)

    def _fail(self, result: int) -> None:
        self.builder.store(self.settings, FAILED_INDEX, self.index.get())
        self.builder.store(self.settings, FAILED_GAME, self.builder.load(self.new.get(), GAME))
        self.builder.ret(result)

    def _renumbered(self, action: Value, seat: Value) -> Value:
        if self.compact_count is None:
            return action
        table = self._pointer(self.builder.load(self.settings, NUMBERS))
        return self.builder.load(table, seat * action_count(self.program.decisions) + action, INT32)

    def _append_row(self, action: Operand, *rest: Operand) -> None:
        builder, row = self.builder, self.next_row.get()
        self.next_row.set(after := builder.address(row, 1, self.row_bytes))
        self._require_room(after)
        for column, value in enumerate((action, *rest)):
            builder.store(row, column, value, INT32)
        builder.store(self._output(self.outputs.action_mask, self.mask_size), action, 1, BYTE)

    def _require_room(self, address: Value) -> None:
        full = self.builder.compare("ult", self.end, address)
        self.builder.jump_if(full, self.shared_block("no room", partial(self.builder.ret, NO_ROOM)), rare=True)

    def _wait_at_end(self) -> None:
        self.next_row.set(self.builder.address(self.new.get(), self.rows_start))
        self._append_row(0, OVER)
        self._wait(OVER, None, self.builder.constant(0), self.builder.constant(1))

    def _wait(self, block: int, stop: Stop | None, seat: Value, count: Value) -> None:
        """Finish the record of a game whose rows are written, and go on to the next game."""
        builder, new = self.builder, self.new.get()
        for word, value in ((TURNS, self.turns.get()), (STEPS, self.steps.get()), (ROW_COUNT, count)):
            builder.store(new, word, value)
        self.cells.pack_into(builder.address(new, self.state_start), block, stop.live if stop else ())
        self.observer.begin(self, self._output(self.outputs.observation, 4 * self.observer.size), stop)
        self.seat.set(seat)
        builder.jump(self.shared_block("observe", self._observe_and_advance))

    def _observe_and_advance(self) -> None:
        builder, seat = self.builder, self.seat.get()
        self.observer.finish(self, self._output(self.outputs.observation, 4 * self.observer.size), seat)
        builder.store(self.outputs.seat, self.index.get(), seat + 1)
        for record in (self.old, self.new):
            row_words = builder.load(record.get(), ROW_COUNT) * self.row_bytes + 7 >> 3
            record.set(builder.address(record.get(), row_words + self.rows_start))
        self.index.set(self.index.get() + 1)
        builder.jump(self.next_game)

    def _result_label(self, is_stalled: bool) -> str:
        return self.shared_block(("result", is_stalled), partial(self._report_result, is_stalled))

    def _report_result(self, is_stalled: bool) -> None:
        builder, program, cells = self.builder, self.program, self.cells
        builder.store(self.outputs.truncated if is_stalled else self.outputs.terminated, self.index.get(), 1, BYTE)
        for seat in range(0 if is_stalled else program.players):
            if program.payoffs:
                payoff = cells.load(program.payoffs, seat)
            else:
                payoff = builder.select(cells.load(program.drawn), 0, (cells.load(program.winners) >> seat & 1) * 2 - 1)
            store_single(builder, self._output(self.outputs.rewards, 4 * program.players), seat, payoff)
        builder.jump(self.restart)
