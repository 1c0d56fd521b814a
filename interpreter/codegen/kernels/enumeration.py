"""State enumeration for the solver: a graph search that finds every reachable position and every move between two.

Positions and move labels are interned in hash tables, and the edges come out in compressed sparse row form. All
progress is kept in the caller's arrays, so that Python can grow them between calls.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ...core.program import OVER, ActionGroup, Emit, Program, Stop, action_count
from ...runtime.pace import Pace, event_milliseconds
from ..builder import FunctionBuilder, IntType, Module, Variable
from ..control_flow import GameKernel
from ..legal_actions import LegalActions, TriedActions
from ..memory import BLOCK_TYPE
from ..values import POINTER, Value
from .hash_table import HashTable, mix

START, STALLED = -2, -3  # With OVER, the blocks of positions that are at no stop.
CHANCE = -4  # A mover is a seat, CHANCE, or one of those three.
INDEX_TYPE, MOVER_TYPE = IntType(4, signed=True), IntType(1, signed=True)
BATCH_SIZE = 16  # Moves are looked up in batches, so that their cache misses overlap.

# The words of the progress array, kept from one call to the next. The current position's actions weigh TOTAL in
# all, and those before CURSOR have been taken.
POSITIONS, LABELS, WAITING, OPENED, MOVES, CURRENT, CURSOR, TOTAL = range(8)
# The words of a label. After them come a count of firings for each rule, then a hash of what each seat observed.
WEIGHT, TOTAL_WEIGHT, TURNS, MILLISECONDS, FIRINGS = range(5)


class _TriedBits(TriedActions):
    """The actions taken in this turn as a bit each, so that they can be made part of a position."""

    def __init__(self, builder: FunctionBuilder, size: int) -> None:
        self.builder, self.size, self.bits = builder, size, builder.alloc_workspace(size)

    def clear(self) -> None:
        with self.builder.for_range(self.size // 8) as word:
            self.builder.store(self.bits, word, 0)

    def add(self, action: Value) -> None:
        word = self.builder.load(self.bits, action >> 6)
        self.builder.store(self.bits, action >> 6, word | self.builder.constant(1) << (action & 63))

    def is_untried(self, action: Value) -> Value:
        return (self.builder.load(self.bits, action >> 6) >> (action & 63) & 1).equals(0)


class EnumerationKernel(GameKernel):
    """Writes `explore(workspace, limits, progress, most, *positions, *labels, waiting, opened, movers, starts,
    targets, move_labels)`, where the two tables are each the keys, slots and bits of a `HashTable`.

    It adds at most `most` moves, and returns 1 if there are more. `waiting` is a stack, so the search is depth-first
    and reaches decisions and ends early. For each position in the order of expansion, `opened` has its number, `movers`
    who moves and `starts` its first move. Only the actions that a seat's strategy (None: random play) scores highest
    are moves.
    """

    def __init__(
        self, module: Module, program: Program, strategies: Sequence[int | None], rules: Sequence[str], watched: bool,
        pace: Pace | None = None,
    ) -> None:  # fmt: skip
        builder = module.add_entry("explore", POINTER, POINTER, 64, *[POINTER, POINTER, 64] * 2, *[POINTER] * 6)
        limits, self.progress, most, *rest = builder.parameters
        super().__init__(builder, program, limits, resumable=True)
        self.strategies, self.rules, self.durations = strategies, rules, event_milliseconds(program, pace)
        self.observers = range(program.players if watched else 0)
        is_needed = TriedActions.is_needed(program, strategies)
        self.tried = _TriedBits(builder, -(-action_count(program.decisions) // 64) * 8) if is_needed else None
        size = self.cells.packing.size + (self.tried.size if self.tried else 0)
        self.positions = HashTable(builder, size, *rest[:3])
        self.labels = HashTable(builder, 8 * (FIRINGS + len(rules) + len(self.observers)), *rest[3:6])
        self.waiting, self.opened, self.movers, self.starts, self.targets, self.move_labels = rest[6:]
        self.counters = [Variable(builder, builder.load(self.progress, word)) for word in range(TOTAL + 1)]
        self.left, self.batched, self.moved = Variable(builder, most), Variable(builder, 0), Variable(builder, bits=1)
        self.batch_keys = builder.alloc_workspace(BATCH_SIZE * size)
        self.batch_hashes = builder.alloc_workspace(BATCH_SIZE * 8)
        self.move_label = builder.alloc_workspace(self.labels.size)
        builder.jump(self.shared_block("next", self._next))
        self.finish()

    def on_stop(self, number: int, stop: Stop) -> None:
        builder, legal = self.builder, LegalActions(self, stop, partial(self._on_take, stop))
        with builder.if_then(~self.moved.get()):
            self._leave(stop, legal)
        builder.jump_if(legal.count().equals(0), self.label(stop.empty))
        self._arrive(number, stop)

    def on_end(self, stall: int | None) -> None:
        if self.tried:
            self.tried.clear()
        self._arrive(OVER if stall is None else STALLED, None)

    def on_turn(self) -> None:
        if self.tried:
            self.tried.clear()

    def on_event(self, statement: Emit) -> None:
        builder, event = self.builder, self.program.events[statement.event]
        if self.durations[statement.event]:
            builder.increment(self.move_label, MILLISECONDS, self.durations[statement.event])
        if event.kind == "rule":
            builder.increment(self.move_label, FIRINGS + self.rules.index(event.name))
        for seat in self.observers:
            word = FIRINGS + len(self.rules) + seat
            seen = mix(before := builder.load(self.move_label, word), builder.constant(statement.event + 1))
            for detail in statement.details:
                value = self.emit.number(detail.value)
                if detail.seen_by:
                    blind = self.emit.number(detail.blind) if detail.blind else builder.constant(1 << 63)
                    value = builder.select(self.emit.number(detail.seen_by) >> seat & 1, value, blind)
                seen = mix(seen, value)
            present = self.emit.number(statement.seen_by) >> seat & 1 if statement.seen_by else builder.constant(1)
            builder.store(self.move_label, word, builder.select(present, seen, before))

    def _next(self) -> None:
        """Take the next action of the current position, or else expand another position."""
        builder, counters = self.builder, self.counters
        exhausted, out_of_budget = counters[CURSOR].get().equals(counters[TOTAL].get()), self.left.get() < 1
        with builder.if_then(exhausted | out_of_budget | self.batched.get().equals(BATCH_SIZE)):
            self._flush_batch()
        with builder.if_then(out_of_budget | exhausted & counters[WAITING].get().equals(0), rare=True):
            for word, variable in enumerate(counters):
                builder.store(self.progress, word, variable.get())
            builder.ret(out_of_budget)
        with builder.if_then(exhausted):
            self._expand()
        for word in range(self.labels.size // 8):
            builder.store(self.move_label, word, int(word == WEIGHT))
        self.turns.set(0)
        self.steps.set(0)
        at_start = counters[CURRENT].get().equals(0)
        self.moved.set(at_start)
        with builder.if_then(at_start, rare=True):
            self.cells.reset()
            self.goto(0)
        key = self.positions.key(counters[CURRENT].get())
        if self.tried:
            builder.copy(self.tried.bits, builder.address(key, self.cells.packing.size, 1), self.tried.size)
        self.resume(self.cells.unpack_from(key))

    def _expand(self) -> None:
        builder, counters = self.builder, self.counters
        top, place = counters[WAITING].get() - 1, counters[OPENED].get()
        number = builder.load(self.waiting, top, INDEX_TYPE)
        block = builder.load(self.positions.key(number), 0, BLOCK_TYPE)
        builder.store(self.opened, place, number, INDEX_TYPE)
        builder.store(self.movers, place, block, MOVER_TYPE)
        builder.store(self.starts, place, counters[MOVES].get(), INDEX_TYPE)
        counters[WAITING].set(top)
        counters[OPENED].set(place + 1)
        builder.jump_if(block.equals(OVER) | block.equals(STALLED), self.shared_block("next", self._next))
        counters[CURRENT].set(number)
        counters[CURSOR].set(0)
        counters[TOTAL].set(1)

    def _leave(self, stop: Stop, legal: LegalActions) -> None:
        builder = self.builder
        mover = self.emit.number(stop.seat) if stop.source is None else builder.constant(CHANCE)
        builder.store(self.movers, self.counters[OPENED].get() - 1, mover, MOVER_TYPE)
        if stop.source is None and stop.groups:
            for strategy in {each for each in self.strategies if each is not None and stop.groups[0].scores[each]}:
                with builder.if_then(builder.look_up([int(each == strategy) for each in self.strategies], mover)):
                    legal.prefer(strategy, self._cursor, self.tried)
        legal.draw(self._cursor, weighted=stop.source is not None)

    def _cursor(self, total: Value) -> Value:
        self.counters[TOTAL].set(total)
        return self.counters[CURSOR].get()

    def _on_take(self, stop: Stop, group: ActionGroup) -> None:
        self.moved.set(1)
        if stop.source is not None:
            self.builder.store(self.move_label, WEIGHT, self.emit.number(group.weight))
        elif self.tried:
            self.tried.add(self.emit.number(group.action))

    def _arrive(self, block: int, stop: Stop | None) -> None:
        key = self.builder.address(self.batch_keys, self.batched.get(), self.positions.size)
        self.cells.pack_into(key, block, stop.live if stop else ())
        self.builder.jump(self.shared_block("batch", self._add_to_batch))

    def _add_to_batch(self) -> None:
        builder, counters, batched = self.builder, self.counters, self.batched.get()
        key = builder.address(self.batch_keys, batched, self.positions.size)
        if self.tried:
            builder.copy(builder.address(key, self.cells.packing.size, 1), self.tried.bits, self.tried.size)
        hash = self.positions.hash(key)
        self.positions.prefetch(hash)
        builder.store(self.batch_hashes, batched, hash)
        builder.store(self.move_label, TOTAL_WEIGHT, counters[TOTAL].get())
        builder.store(self.move_label, TURNS, self.turns.get())
        label = self.labels.intern(self.move_label, self.labels.hash(self.move_label), counters[LABELS])
        builder.store(self.move_labels, counters[MOVES].get() + batched, label, INDEX_TYPE)
        counters[CURSOR].set(counters[CURSOR].get() + builder.load(self.move_label, WEIGHT))
        self.batched.set(batched + 1)
        self.left.set(self.left.get() - (self.turns.get() + self.steps.get() >> 6) - 1)  # A long move counts as many.
        builder.jump(self.shared_block("next", self._next))

    def _flush_batch(self) -> None:
        builder, counters = self.builder, self.counters

        def push(number: Value) -> None:
            builder.store(self.waiting, counters[WAITING].get(), number, INDEX_TYPE)
            counters[WAITING].set(counters[WAITING].get() + 1)

        with builder.for_range(self.batched.get()) as batched:
            key = builder.address(self.batch_keys, batched, self.positions.size)
            hash = builder.load(self.batch_hashes, batched)
            target = self.positions.intern(key, hash, counters[POSITIONS], push)
            builder.store(self.targets, counters[MOVES].get() + batched, target, INDEX_TYPE)
        counters[MOVES].set(counters[MOVES].get() + self.batched.get())
        self.batched.set(0)
