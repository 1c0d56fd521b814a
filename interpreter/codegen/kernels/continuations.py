"""The kernel behind the analyses that play on from positions: it can halt a game, and resume it with a given action."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ...core.program import ActionGroup, Program, Stop
from ...lowering.passes.turn_stops import BETWEEN_TURNS, add_turn_stops
from ..builder import Module, Variable
from ..control_flow import GameKernel
from ..legal_actions import LegalActions, TriedActions
from ..rng import GameRNG
from ..values import POINTER, Value

# The words of a task. It starts from row POSITION of the positions, or from the start if that is -1, with TURNS played
# and the random streams of game number GAME. Its first decision takes the legal action numbered FORCED in their order.
# It halts once HALT_TURNS turns have been played, or when HALT_CHOICES real choices have been made and another is due.
# Each of those three is -1 for none. The kernel updates TURNS, and writes the words after it.
POSITION, GAME, FORCED, HALT_TURNS, HALT_CHOICES, TURNS, STATUS, CHOICES, OPTIONS, SEAT, ACTION, WINNERS, PAYOFFS = (
    range(13)
)
FINISHED, HALTED, UNFINISHED = range(3)  # A game with a fault is unfinished.


class ContinuationKernel(GameKernel):
    """Writes `play_on(workspace, limits, keys, tasks, count, positions, halted)`.

    A task that halts packs its position into its own row of `halted`. If that is at a choice, SEAT has who is to choose
    and OPTIONS among how many actions. ACTION is the number of the action that was forced. `strategies` has one for
    each seat, or None for random play.
    """

    def __init__(self, module: Module, program: Program, strategies: Sequence[int | None]) -> None:
        builder = module.add_entry("play_on", POINTER, POINTER, POINTER, 64, POINTER, POINTER)
        limits, self.keys, self.tasks, self.count, self.positions, self.halted = builder.parameters
        super().__init__(builder, add_turn_stops(program), limits, resumable=True)
        self.strategies, self.width = strategies, PAYOFFS + program.players
        self.rng = GameRNG(builder, program)
        self.tried = TriedActions(builder, program) if TriedActions.is_needed(program, strategies) else None
        self.index, self.task = Variable(builder, -1), Variable(builder, bits=POINTER)
        self.forced, self.choices = Variable(builder), Variable(builder)
        self._next_task()
        self.finish()

    def on_turn(self) -> None:
        if self.tried:
            self.tried.clear()

    def on_stop(self, number: int, stop: Stop) -> None:
        builder, halt = self.builder, partial(self._halt_label, number, stop)
        if stop.script == BETWEEN_TURNS:
            builder.jump_if(self.turns.get().equals(self._read(HALT_TURNS)), halt(), rare=True)
            self.goto(stop.empty)
            return
        if stop.source is not None:
            LegalActions(self, stop).draw(partial(self.rng.for_source, stop.source), weighted=True)
            return
        seat = self.emit.number(stop.seat)

        def count_choice(options: Value) -> None:
            with builder.if_then((options > 1) & self.choices.get().equals(self._read(HALT_CHOICES)), rare=True):
                self._write(OPTIONS, options)
                self._write(SEAT, seat)
                builder.jump(halt())
            self.choices.set(self.choices.get() + (options > 1))

        legal = LegalActions(self, stop, self._on_take, count_choice)
        policies = [s if s is not None and stop.groups and stop.groups[0].scores[s] else -1 for s in self.strategies]
        labels = {each: builder.new_name() for each in sorted({-1, *policies})}
        builder.switch(builder.select(self.forced.get() < 0, builder.look_up(policies, seat), -1), labels)
        for strategy, label in labels.items():
            builder.start_block(label)
            with builder.cse_scope():
                if strategy < 0:
                    legal.draw(partial(self._draw_or_force, seat), weighted=False)
                else:
                    legal.prefer(strategy, partial(self.rng.for_seat, seat), self.tried)

    def on_end(self, stall: int | None) -> None:
        if stall is None:
            self._write(WINNERS, self.cells.load(self.program.winners))
            for seat in range(self.program.players if self.program.payoffs else 0):
                assert self.program.payoffs
                self._write(PAYOFFS + seat, self.cells.load(self.program.payoffs, seat))
        self._end_task(FINISHED if stall is None else UNFINISHED)

    def on_fault(self, fault: int) -> None:
        self._end_task(UNFINISHED)

    def _next_task(self) -> None:
        self.builder.jump(self.shared_block("next", self._start_task, -1))

    def _start_task(self) -> None:
        builder, index = self.builder, self.index.get() + 1
        with builder.if_then(index.equals(self.count), rare=True):
            builder.ret(0)
        self.index.set(index)
        self.task.set(builder.address(self.tasks, index * self.width))
        self.rng.start(self.keys, self._read(GAME))
        self.turns.set(self._read(TURNS))
        self.steps.set(0)
        self.forced.set(self._read(FORCED))
        self.choices.set(0)
        self.on_turn()
        row = self._read(POSITION)
        with builder.if_then(row < 0):
            self.cells.reset()
            self.goto(0)
        self.resume(self.cells.unpack_from(builder.address(self.positions, row, self.cells.packing.size)))

    def _end_task(self, status: int) -> None:
        self._write(STATUS, self.builder.constant(status))
        self._write(TURNS, self.turns.get())
        self._write(CHOICES, self.choices.get())
        self._next_task()

    def _halt_label(self, number: int, stop: Stop) -> str:
        def halt() -> None:
            row = self.builder.address(self.halted, self.index.get(), self.cells.packing.size)
            self.cells.pack_into(row, number, stop.live)
            self._end_task(HALTED)

        return self.shared_block(("halt", number), halt)

    def _draw_or_force(self, seat: Value, options: Value) -> Value:
        forced = self.forced.get()
        return self.builder.select(forced < 0, self.rng.for_seat(seat, options), forced)

    def _on_take(self, group: ActionGroup) -> None:
        if self.tried:
            self.tried.add(self.emit.number(group.action))
        with self.builder.if_then(self.forced.get() > -1, rare=True):
            self._write(ACTION, self.emit.number(group.action))
            self.forced.set(-1)

    def _read(self, word: int) -> Value:
        return self.builder.load(self.task.get(), word)

    def _write(self, word: int, value: Value) -> None:
        self.builder.store(self.task.get(), word, value)
