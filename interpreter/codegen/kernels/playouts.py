"""The Monte Carlo playout kernel behind `simulate`: it plays whole games one after another, and counts the results."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...core.program import ActionGroup, Emit, Program, Stop, Store
from ...lowering.passes import fold_setup
from ...lowering.passes.cfg import fields_read
from ...runtime.measure_sites import (
    BINS,
    BINS_A_DOUBLING,
    DIGITS,
    MeasureSite,
    measure_names,
    measure_sites,
    measured_field,
)
from ...runtime.pace import event_milliseconds
from ...runtime.random_streams import SLIP_BOUND, slip_threshold
from ...runtime.tallies import ACTION_HASH_MULTIPLIER, GameRecords, TallySpec, bot_in_seat
from ..builder import IntType, Module, Variable
from ..control_flow import GameKernel
from ..legal_actions import LegalActions, TriedActions
from ..rng import GameRNG
from ..values import POINTER, Value
from .forgetting import FallibleMemories, Forgetting, reading_instead

LENGTH_BINS = 4096  # Games of this many turns or more are listed, not counted in place.
INT128 = IntType(16, signed=True)


class CountLayout:
    """The offset of each count in the array that the kernel adds to.

    A phase is one rotation of the bots around the seats. Its row has the counts of draws, losses and finished games,
    then for each seat its wins, and the sum and the sum of squares of its payoffs in two words each.
    """

    DRAWS, LOSSES, FINISHED, SEATS = range(4)
    WINS, SUM, SQUARES, SEAT = 0, 1, 3, 5

    def __init__(self, program: Program, phases: int, spaces: int) -> None:
        self.size = 0
        self.row = self.SEATS + self.SEAT * program.players
        self.game, self.long_games, self.finishers, self.decisions, self.choices = (self.allocate(1) for _ in range(5))
        self.phases = self.allocate(phases * self.row)
        self.lengths = self.allocate(LENGTH_BINS)
        self.events = self.allocate(len(program.events))
        self.landings = self.allocate(spaces)
        self.measured = self.allocate(BINS * len(measure_names(program)))
        self.stalls = self.size  # For each stall, a count and the first game. Their number is known only later.

    def allocate(self, words: int) -> int:
        self.size += words
        return self.size - words


class PlayoutKernel(GameKernel):
    """Writes `play(workspace, limits, keys, first, count, counts, long_games, finishers, records)`.

    `strategies` has one for each bot, or None for random play, and `slips` each one's chance of playing at random
    all the same. On a fault, `counts[layout.game]` is the game's number.
    """

    def __init__(
        self, module: Module, program: Program, strategies: Sequence[int | None], rotate: bool, watch: TallySpec,
        per_seat: bool, slips: Sequence[float] = (), forgetting: Forgetting | None = None,
    ) -> None:  # fmt: skip
        builder = module.add_entry("play", POINTER, POINTER, 64, 64, POINTER, POINTER, POINTER, POINTER)
        limits, keys, first, count, self.counts, self.long_games, self.finishers, records = builder.parameters
        if forgetting:
            recalled = replace(forgetting.cards.seen, name="recalled")
            program = reading_instead(program, forgetting.cards.seen, recalled)
        super().__init__(builder, program, limits, per_seat=per_seat)
        self.watch, self.phases = watch, program.players if rotate else 1
        self.columns = {event: column for column, event in enumerate(watch.columns(program))}
        self.measure_sites = measure_sites(program)
        self.first_measure = GameRecords.PAYOFFS + program.players + len(self.columns)
        self.width = self.first_measure + 2 * len(measure_names(program))
        lands = [s for b in program.blocks for s in b.statements if isinstance(s, Emit) and self._is_landing(s)]
        self.layout = CountLayout(
            program, self.phases, max((each.details[2].value.high + 1 for each in lands), default=0)
        )
        seated = [
            bot_in_seat(seat, phase + 1, program.players, rotate)
            for phase in range(self.phases)
            for seat in range(program.players)
        ]
        self.seating = [strategies[bot] for bot in seated]
        self.slip_thresholds = [slip_threshold(slips[bot]) if slips else 0 for bot in seated]
        self.forgets = [forgetting.chances[bot] if forgetting else 0 for bot in seated]
        slip = [bool(slips and slips[bot]) for bot in seated]
        self.memories = FallibleMemories(self.emit, forgetting, recalled, self.forgets, slip) if forgetting else None
        self.rng = GameRNG(builder, program)
        self.tried = TriedActions(builder, program) if TriedActions.is_needed(program, strategies) else None
        self.game, self.phase, self.last_landing = Variable(builder, first), Variable(builder), Variable(builder)
        self.record = Variable(builder, records, POINTER)
        self.durations, self.clock = event_milliseconds(program, watch.pace), Variable(builder)
        self.loop_header = builder.new_name()
        builder.jump(self.loop_header)
        builder.start_block(self.loop_header)
        self._start_game(keys, first + count)
        self.finish()

    def _start_game(self, keys: Value, end: Value) -> None:
        builder, game = self.builder, self.game.get()
        lands = [number for number, event in enumerate(self.program.events) if event.kind == "land"]
        setup = fold_setup(
            self.program, {*self.columns, *self.measure_sites, *lands}, self.memories.watched if self.memories else ()
        )
        with builder.if_then(game.equals(end), rare=True):
            builder.ret(0)
        self.phase.set((game - 1) % self.phases)
        self.rng.start(keys, game)
        self.turns.set(0)
        self.steps.set(setup.steps)
        self.last_landing.set(-1)
        self.clock.set(sum(self.durations[event] * times for event, times in setup.events.items()))
        self.on_turn()
        program = self.program
        needed = {program.seat, program.winners, program.drawn, program.payoffs}
        needed |= fields_read(program.blocks[setup.block :])  # The entry point is in no loop.
        self.cells.reset({field: cells for field, cells in setup.cells.items() if self.memories or field in needed})
        if self.memories:
            self.memories.start(game, self.phase.get())
        self.goto(setup.block)

    def on_store(self, store: Store) -> None:
        if self.memories and self.memories.is_affected_by(store):
            self.memories.store(store)
        else:
            super().on_store(store)

    def on_turn(self) -> None:
        if self.tried:
            self.tried.clear()

    def on_fault(self, fault: int) -> None:
        self.builder.store(self.counts, self.layout.game, self.game.get())
        super().on_fault(fault)

    def on_event(self, statement: Emit) -> None:
        builder = self.builder
        if self.durations[statement.event]:
            self.clock.set(self.clock.get() + self.durations[statement.event])
        if site := self.measure_sites.get(statement.event):
            self._tally_measure(site)
        if statement.event in self.columns:
            builder.increment(self.counts, self.layout.events + statement.event)
            if self.watch.records:
                builder.increment(
                    self.record.get(), GameRecords.PAYOFFS + self.program.players + self.columns[statement.event]
                )
        if self.watch.finishers and self._is_landing(statement):
            self.last_landing.set(self.emit(statement.details[1].value) * len(self.program.events) + statement.event)
        if self.watch.landings and self._is_landing(statement):
            space = self.emit.number(statement.details[2].value)
            with builder.if_then(space > -1):
                builder.increment(self.counts, space + self.layout.landings)

    def on_stop(self, number: int, stop: Stop) -> None:
        builder, on_take = self.builder, partial(self._on_take, stop)
        if stop.source is not None:
            LegalActions(self, stop, on_take).draw(partial(self.rng.for_source, stop.source), weighted=True)
            return
        seat, legal = self.emit.number(stop.seat), LegalActions(self, stop, on_take, self._count_decision)
        # A strategy with no scores at this stop plays at random, but one that forgets has its own way to draw.
        policies = [
            s if s is not None and stop.groups and (stop.groups[0].scores[s] or forgets) else -1
            for s, forgets in zip(self.seating, self.forgets, strict=True)
        ]
        place = self.phase.get() * self.program.players + seat if self.phases > 1 else seat
        policy = builder.look_up(policies, place)
        if any(self.slip_thresholds):
            policy, policies = self._after_slip(policy, seat, place), [*policies, -1]
        labels = {
            each: builder.new_name() for each in (sorted(set(policies)) if policy.signed is None else [policy.signed])
        }
        builder.switch(policy, labels)
        for strategy, label in labels.items():
            builder.start_block(label)
            with builder.cse_scope():
                if strategy < 0:
                    legal.draw(partial(self.rng.for_seat, seat), weighted=False)
                else:
                    draw = partial(self.memories.draw, self.rng) if self.memories else self.rng.for_seat
                    legal.prefer(strategy, partial(draw, seat), self.tried)

    def _after_slip(self, policy: Value, seat: Value, place: Value) -> Value:
        """The policy, or -1 for random play if the bot slips. As in `RandomStreams.slips`."""
        builder, threshold = self.builder, self.builder.look_up(self.slip_thresholds, place)
        if threshold.const == 0:
            return policy
        chosen = Variable(builder)
        chosen.set(policy)
        with builder.if_then(threshold > 0):
            chosen.set(builder.select(self.rng.for_seat(seat, SLIP_BOUND) < threshold, -1, policy))
        return chosen.get()

    def on_end(self, stall: int | None) -> None:
        builder, game = self.builder, self.game.get()
        self._record_value(GameRecords.TURNS, self.turns.get())
        self._record_value(GameRecords.MILLISECONDS, self.clock.get())
        if stall is None:
            self._count_result()
        else:
            place = self.layout.stalls + 2 * stall
            with builder.if_then(builder.load(self.counts, place).equals(0)):
                builder.store(self.counts, place + 1, game)
            builder.increment(self.counts, place)
            self._record_value(GameRecords.UNFINISHED, builder.constant(1))
        if self.watch.records:
            self.record.set(builder.address(self.record.get(), self.width))
        self.game.set(game + 1)
        builder.jump(self.loop_header)

    def _count_result(self) -> None:
        builder, program, layout = self.builder, self.program, self.layout
        winners, drawn = self.cells.load(program.winners), self.cells.load(program.drawn)
        row = builder.address(self.counts, self.phase.get() * layout.row + layout.phases)
        builder.increment(row, CountLayout.DRAWS, drawn)
        builder.increment(row, CountLayout.LOSSES, (winners | drawn).equals(0))
        builder.increment(row, CountLayout.FINISHED)
        self._record_value(GameRecords.WINNERS, winners)
        self._record_value(GameRecords.DRAWN, drawn)
        for seat in range(program.players):
            won, place = winners >> seat & 1, CountLayout.SEATS + CountLayout.SEAT * seat
            builder.increment(row, place + CountLayout.WINS, won)
            if program.payoffs is None:
                payoff = builder.select(drawn, 0, won * 2 - 1)
            else:
                payoff = self.cells.load(program.payoffs, seat)
                wide = payoff.cast(128, signed=True)
                builder.increment(builder.address(row, place + CountLayout.SUM), 0, wide, INT128)
                builder.increment(builder.address(row, place + CountLayout.SQUARES), 0, wide * wide, INT128)
            self._record_value(GameRecords.PAYOFFS + seat, payoff)
        turns = self.turns.get()
        with builder.if_then(~(turns < LENGTH_BINS), rare=True):
            self._append(self.long_games, layout.long_games, turns)
        builder.increment(
            self.counts, builder.select(turns < LENGTH_BINS, turns, 0) + layout.lengths, turns < LENGTH_BINS
        )
        if self.watch.finishers:
            with builder.if_then(winners.as_bool() & (self.last_landing.get() > -1)):
                self._append(self.finishers, layout.finishers, self.last_landing.get())

    def _tally_measure(self, site: MeasureSite) -> None:
        """The bin is as in `bin_of`."""
        builder, value = self.builder, self.cells.load(measured_field(self.program), site.cell)
        size = builder.select(value < 0, -value, value)
        shift = -builder.intrinsic("ctlz.i64", 64, size | (1 << DIGITS) - 1, builder.constant(1, 1)) + (64 - DIGITS)
        bin = (shift * BINS_A_DOUBLING + (size >> shift)) * 2 + (value < 0)
        builder.increment(self.counts, bin + self.layout.measured + BINS * site.measure)
        if self.watch.records:
            builder.increment(self.record.get(), self.first_measure + 2 * site.measure, value)
            builder.increment(self.record.get(), self.first_measure + 2 * site.measure + 1)

    def _is_landing(self, statement: Emit) -> bool:
        return self.program.events[statement.event].kind == "land"

    def _on_take(self, stop: Stop, group: ActionGroup) -> None:
        if self.memories and stop.source is None:
            self.memories.note_decision(stop.seat)
        if self.tried and stop.source is None:
            self.tried.add(self.emit.number(group.action))
        if self.watch.action_hashes:
            trail = self.builder.load(self.record.get(), GameRecords.ACTION_HASH)
            self._record_value(GameRecords.ACTION_HASH, trail * ACTION_HASH_MULTIPLIER + self.emit(group.action) + 1)

    def _count_decision(self, count: Value) -> None:
        if self.watch.decisions:
            self.builder.increment(self.counts, self.layout.decisions)
            self.builder.increment(self.counts, self.layout.choices, count > 1)

    def _record_value(self, column: int, value: Value) -> None:
        if self.watch.records:
            self.builder.store(self.record.get(), column, value)

    def _append(self, items: Value, length: int, value: Value) -> None:
        self.builder.store(items, self.builder.load(self.counts, length), value)
        self.builder.increment(self.counts, length)
