"""The kernel behind `solve`: it finds every position that play can reach, and every move between two of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ...core.program import OVER, Emit, Group, Program, Stop, action_count
from ..builder import Cell, Code, Module, Variable
from ..control_flow import Flow
from ..memory import BLOCK
from ..options import Options, Tried
from ..values import POINTER, Value
from .hash_table import Numbering, stirred

START, STALLED = -2, -3  # With OVER, the blocks of positions that are at no stop.
CHANCE = -4  # With those three and the seats, who moves.
INDEX, MOVER = Cell(4, signed=True), Cell(1, signed=True)
HELD = 16  # Moves are looked up so many at a time, so that their waits for memory overlap.

# The words of the desk, which carries the work from one call to the next. A move's options weigh TOTAL in all, and
# those before CURSOR have been taken.
POSITIONS, LABELS, WAITING, OPENED, MOVES, CURRENT, CURSOR, TOTAL = range(8)
# The words of a label. After them come a count of firings for each rule, then a hash of what each watched seat saw.
WEIGHT, OUT_OF, TURNS, FIRINGS = range(4)


class _TriedBits(Tried):
    """The actions taken in this turn as a bit each, so that they can be made part of a position."""

    def __init__(self, code: Code, size: int) -> None:
        self.code, self.size, self.bits = code, size, code.reserve(size)

    def clear(self) -> None:
        with self.code.counting(self.size // 8) as word:
            self.code.store(self.bits, word, 0)

    def add(self, action: Value) -> None:
        word = self.code.load(self.bits, action >> 6)
        self.code.store(self.bits, action >> 6, word | self.code.constant(1) << (action & 63))

    def lacks(self, action: Value) -> Value:
        return (self.code.load(self.bits, action >> 6) >> (action & 63) & 1).equals(0)


class Exploring(Flow):
    """Writes `explore(workspace, limits, desk, most, *positions, *labels, waiting, opened, movers, starts, targets,
    move_labels)`, where the two tables are each the keys, slots and bits of a `Numbering`.

    It adds at most `most` moves, and gives 1 if there are more. Positions are opened latest first, which comes to
    decisions and ends soon. For each in that order, `opened` has its number, `movers` who moves and `starts` its
    first move. Only the options that a seat's strategy (None: random play) likes best are moves.
    """

    def __init__(
        self, module: Module, program: Program, strategies: Sequence[int | None], rules: Sequence[str], watched: bool
    ) -> None:
        code = module.entry("explore", POINTER, POINTER, 64, *[POINTER, POINTER, 64] * 2, *[POINTER] * 6)
        limits, self.desk, most, *rest = code.parameters
        super().__init__(code, program, limits, resumable=True)
        self.strategies, self.rules = strategies, rules
        self.watchers = range(program.players if watched else 0)
        matters = any(each is not None and Tried.matters(program, each) for each in set(strategies))
        self.tried = _TriedBits(code, -(-action_count(program.decisions) // 64) * 8) if matters else None
        size = self.cells.packing.size + (self.tried.size if self.tried else 0)
        self.positions = Numbering(code, size, *rest[:3])
        self.labels = Numbering(code, 8 * (FIRINGS + len(rules) + len(self.watchers)), *rest[3:6])
        self.waiting, self.opened, self.movers, self.starts, self.targets, self.move_labels = rest[6:]
        self.noted = [Variable(code, code.load(self.desk, word)) for word in range(TOTAL + 1)]
        self.left, self.held, self.moved = Variable(code, most), Variable(code, 0), Variable(code, bits=1)
        self.held_keys, self.held_hashes = code.reserve(HELD * size), code.reserve(HELD * 8)
        self.tag = code.reserve(self.labels.size)
        code.jump(self.shared("next", self._next))
        self.finish()

    def at_stop(self, number: int, stop: Stop) -> None:
        code, options = self.code, Options(self, stop, partial(self._taking, stop))
        with code.when(~self.moved.get()):
            self._leave(stop, options)
        code.leave_if(options.count().equals(0), self.label(stop.empty))
        self._arrive(number, stop)

    def at_end(self, stall: int | None) -> None:
        if self.tried:
            self.tried.clear()
        self._arrive(OVER if stall is None else STALLED, None)

    def at_turn(self) -> None:
        if self.tried:
            self.tried.clear()

    def at_event(self, emit: Emit) -> None:
        code, event = self.code, self.program.events[emit.event]
        if event.kind == "rule":
            code.increase(self.tag, FIRINGS + self.rules.index(event.name))
        for seat in self.watchers:
            word = FIRINGS + len(self.rules) + seat
            seen = stirred(before := code.load(self.tag, word), code.constant(emit.event + 1))
            for detail in emit.details:
                value = self.emit.number(detail.value)
                if detail.seen_by:
                    blind = self.emit.number(detail.blind) if detail.blind else code.constant(1 << 63)
                    value = code.select(self.emit.number(detail.seen_by) >> seat & 1, value, blind)
                seen = stirred(seen, value)
            present = self.emit.number(emit.seen_by) >> seat & 1 if emit.seen_by else code.constant(1)
            code.store(self.tag, word, code.select(present, seen, before))

    def _next(self) -> None:
        """Take the next option of the position in hand, or else open another."""
        code, noted = self.code, self.noted
        spent, tired = noted[CURSOR].get().equals(noted[TOTAL].get()), self.left.get() < 1
        with code.when(spent | tired | self.held.get().equals(HELD)):
            self._look_up_held()
        with code.when(tired | spent & noted[WAITING].get().equals(0), rare=True):
            for word, variable in enumerate(noted):
                code.store(self.desk, word, variable.get())
            code.give(tired)
        with code.when(spent):
            self._open()
        for word in range(self.labels.size // 8):
            code.store(self.tag, word, int(word == WEIGHT))
        self.turns.set(0)
        self.steps.set(0)
        at_start = noted[CURRENT].get().equals(0)
        self.moved.set(at_start)
        with code.when(at_start, rare=True):
            self.cells.reset()
            self.goto(0)
        key = self.positions.key(noted[CURRENT].get())
        if self.tried:
            code.copy(self.tried.bits, code.address(key, self.cells.packing.size, 1), self.tried.size)
        self.resume(self.cells.read(key))

    def _open(self) -> None:
        code, noted = self.code, self.noted
        top, place = noted[WAITING].get() - 1, noted[OPENED].get()
        number = code.load(self.waiting, top, INDEX)
        block = code.load(self.positions.key(number), 0, BLOCK)
        code.store(self.opened, place, number, INDEX)
        code.store(self.movers, place, block, MOVER)
        code.store(self.starts, place, noted[MOVES].get(), INDEX)
        noted[WAITING].set(top)
        noted[OPENED].set(place + 1)
        code.leave_if(block.equals(OVER) | block.equals(STALLED), self.shared("next", self._next))
        noted[CURRENT].set(number)
        noted[CURSOR].set(0)
        noted[TOTAL].set(1)

    def _leave(self, stop: Stop, options: Options) -> None:
        code = self.code
        mover = self.emit.number(stop.seat) if stop.source is None else code.constant(CHANCE)
        code.store(self.movers, self.noted[OPENED].get() - 1, mover, MOVER)
        if stop.source is None and stop.groups:
            for strategy in {each for each in self.strategies if each is not None and stop.groups[0].scores[each]}:
                with code.when(code.look_up([int(each == strategy) for each in self.strategies], mover)):
                    options.prefer(strategy, self._cursor, self.tried)
        options.draw(self._cursor, weighted=stop.source is not None)

    def _cursor(self, total: Value) -> Value:
        self.noted[TOTAL].set(total)
        return self.noted[CURSOR].get()

    def _taking(self, stop: Stop, group: Group) -> None:
        self.moved.set(1)
        if stop.source is not None:
            self.code.store(self.tag, WEIGHT, self.emit.number(group.weight))
        elif self.tried:
            self.tried.add(self.emit.number(group.action))

    def _arrive(self, block: int, stop: Stop | None) -> None:
        key = self.code.address(self.held_keys, self.held.get(), self.positions.size)
        self.cells.write(key, block, stop.live if stop else ())
        self.code.jump(self.shared("hold", self._hold))

    def _hold(self) -> None:
        code, noted, held = self.code, self.noted, self.held.get()
        key = code.address(self.held_keys, held, self.positions.size)
        if self.tried:
            code.copy(code.address(key, self.cells.packing.size, 1), self.tried.bits, self.tried.size)
        hash = self.positions.hash(key)
        self.positions.prefetch(hash)
        code.store(self.held_hashes, held, hash)
        code.store(self.tag, OUT_OF, noted[TOTAL].get())
        code.store(self.tag, TURNS, self.turns.get())
        label = self.labels.number(self.tag, self.labels.hash(self.tag), noted[LABELS])
        code.store(self.move_labels, noted[MOVES].get() + held, label, INDEX)
        noted[CURSOR].set(noted[CURSOR].get() + code.load(self.tag, WEIGHT))
        self.held.set(held + 1)
        self.left.set(self.left.get() - (self.turns.get() + self.steps.get() >> 6) - 1)  # A long move counts as many.
        code.jump(self.shared("next", self._next))

    def _look_up_held(self) -> None:
        code, noted = self.code, self.noted

        def wait(number: Value) -> None:
            code.store(self.waiting, noted[WAITING].get(), number, INDEX)
            noted[WAITING].set(noted[WAITING].get() + 1)

        with code.counting(self.held.get()) as held:
            key, hash = code.address(self.held_keys, held, self.positions.size), code.load(self.held_hashes, held)
            target = self.positions.number(key, hash, noted[POSITIONS], wait)
            code.store(self.targets, noted[MOVES].get() + held, target, INDEX)
        noted[MOVES].set(noted[MOVES].get() + self.held.get())
        self.held.set(0)
