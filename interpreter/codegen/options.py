"""The options at a stop: going through them, drawing one as chance or a bot would, and taking it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from ..core.algebra import cond, var
from ..core.expressions import Expr, Untried, parts
from ..core.program import Group, Program, Stop, action_count
from ..lowering.passes import fuse_levels
from .builder import Cell, Code, Variable
from .control_flow import Flow
from .expressions import UNTRIED
from .option_counting import Census, Rows, bindings, bound, census, combinations, total_of
from .preferences import LOWEST, Rate, Shortlist, fits_sets
from .values import Value
from .walks.rotations import LONGEST

Draw = Callable[[Value], Value]  # From a bound to a number below it.
Visit = Callable[[Group], None]  # Called with the variables of the group's action and binds bound to one option.


class Tried:
    """The actions taken in this turn, as a stamp for each action number. It needs a zeroed workspace."""

    def __init__(self, code: Code, program: Program) -> None:
        self._code, self._stamps, self._now = code, code.reserve(8 * action_count(program.decisions)), code.reserve(8)

    @staticmethod
    def matters(program: Program, strategy: int) -> bool:
        """Whether a strategy asks what has been tried."""
        stops = [block.exit for block in program.blocks if isinstance(block.exit, Stop) and block.exit.source is None]
        waiting: list[Expr] = [score for stop in stops for group in stop.groups for score in group.scores[strategy]]
        seen: set[int] = set()
        while waiting and not isinstance(waiting[-1], Untried):
            fresh = [part for part in parts(waiting.pop()) if id(part) not in seen]
            seen.update(map(id, fresh))
            waiting += fresh
        return bool(waiting)

    def clear(self) -> None:
        """Call when a game or a turn starts."""
        self._code.increase(self._now, 0)

    def add(self, action: Value) -> None:
        self._code.store(self._stamps, action, self._code.load(self._now))

    def lacks(self, action: Value) -> Value:
        return ~self._code.load(self._stamps, action).equals(self._code.load(self._now))


class Options:
    """Writes the ways to leave one stop. Unless said otherwise, a method ends in a jump.

    `taking` is called for the option that is taken, before anything changes. `counted` is told how many there were.
    """

    def __init__(
        self,
        flow: Flow,
        stop: Stop,
        taking: Visit = lambda group: None,
        counted: Callable[[Value], None] = lambda count: None,
    ) -> None:
        self.flow, self.code, self.emit, self.stop = flow, flow.code, flow.emit, stop
        self.taking, self.counted = taking, counted
        self._groups = fuse_levels(stop, LONGEST).groups

    def each(self, visit: Visit) -> None:
        """Call `visit` for each option in order. It may `take` one; otherwise the code runs on."""
        for group in self.stop.groups:
            with bindings(self.emit, group.when, group.levels):
                visit(group)

    def count(self) -> Value:
        """How many options there are. The code runs on."""
        return total_of(self.code, self._counts(weighted=False))

    def take(self, group: Group) -> None:
        """Take the option that the group's variables are bound to."""
        self.taking(group)
        values = [self.emit(value) for _, value in group.binds]
        values = [
            self.emit.sets(f.width).kept(v) if f.width else v for (f, _), v in zip(group.binds, values, strict=True)
        ]
        cells = self.flow.cells
        versions = cells.versions.copy()
        for (field, _), value in zip(group.binds, values, strict=True):
            cells.store(field, 0, value)
        self.flow.goto(group.then)
        cells.versions = versions  # These stores never reach the lines that are written next.

    def draw(self, draw: Draw, weighted: bool) -> None:
        """Take the option that covers a number drawn below their count or total weight, or go on without one."""
        counts = self._counts(weighted)
        if self._unless_empty(total_of(self.code, counts)):
            self._take_drawn(counts, draw)

    def prefer(self, strategy: int, draw: Draw, tried: Tried | None) -> None:
        """Take an option drawn from those that a strategy likes best, or go on without one."""
        groups, rate = self._groups, partial(self._rate, tried)
        ranks = list(zip(*(group.scores[strategy] for group in groups), strict=True))
        if not fits_sets(groups, strategy):
            self._prefer_among_rows(ranks, draw, rate)
        elif self._unless_empty(total_of(self.code, counts := self._counts(weighted=False))):
            shortlist = Shortlist(self.emit, groups, counts, rate)
            for scores in ranks:
                shortlist.narrow(scores)
            self._take_drawn(shortlist.counts(), draw)

    def _counts(self, weighted: bool) -> list[Census]:
        return [census(self.emit, group, weighted, self.stop.at) for group in self._groups]

    def _rate(self, tried: Tried | None, group: Group, score: Expr) -> Value:
        with self.emit.binding({} if tried is None else {UNTRIED: tried.lacks(self.emit.number(group.action))}):
            return self.emit.number(score)

    def _take_drawn(self, counts: Sequence[Census], draw: Draw) -> None:
        left = draw(total_of(self.code, counts))
        filled = [pair for pair in zip(self._groups, counts, strict=True) if pair[1].total.const != 0]
        runs = [list(run) for _, run in groupby(filled, _likeness)]
        for run in runs[:-1]:
            size = total_of(self.code, (each for _, each in run))
            with self.code.when(left < size):
                self._take_among(run, left)
            left = left - size
        self._take_among(runs[-1], left)

    def _prefer_among_rows(self, ranks: Sequence[Sequence[Expr]], draw: Draw, rate: Rate) -> None:
        code, groups = self.code, self._groups
        depth = max(len(group.levels) for group in groups)
        rows = Rows(self.emit, [Cell(4)] * (1 + depth), sum(combinations(g.levels) for g in groups), self.stop.at)
        for number, group in enumerate(groups):
            with bindings(self.emit, group.when, group.levels) as members:
                rows.append([number, *members])
        self._unless_empty(rows.count.get())
        for scores in ranks:
            self._keep_best(rows, depth, scores, rate)
        self._with_row(rows, draw(rows.count.get()), [partial(self.take, group) for group in groups])
        code.lines.append("unreachable")

    def _keep_best(self, rows: Rows, depth: int, scores: Sequence[Expr], rate: Rate) -> None:
        code, emit = self.code, self.emit
        best, kept, score = Variable(code, LOWEST), Variable(code, 0), Variable(code)

        def note(group: Group, expr: Expr) -> None:
            score.set(rate(group, expr))

        count = rows.count.get()
        # A last option needs no score, unless working it out could fault.
        needed = count > (0 if any(expr.faults for expr in scores) else 1)
        with code.when(needed), emit.looping_over(scores), code.counting(count) as row:
            self._with_row(rows, row, [partial(note, *pair) for pair in zip(self._groups, scores, strict=True)])
            now, before = score.get(), best.get()
            place = code.select(now > before, 0, kept.get())
            for column in range(1 + depth):
                rows.put(place, column, rows.get(row, column))
            kept.set(place + ~(now < before))
            best.set(code.select(now > before, now, before))
            rows.count.set(kept.get())

    def _with_row(self, rows: Rows, row: Value, visits: Sequence[Callable[[], None]]) -> None:
        """Bind the variables of a listed option, and call the visit of its group."""
        code = self.code
        labels, after = [code.name() for _ in visits], code.name()
        code.switch(rows.get(row, 0), dict(enumerate(labels)))
        for label, group, visit in zip(labels, self._groups, visits, strict=True):
            code.place(label)
            members = (rows.get(row, 1 + level) for level in range(len(group.levels)))
            with code.scope(), self.emit.binding(bound(group, members)):
                visit()
            code.jump(after)
        code.place(after)

    def _take_among(self, run: Sequence[tuple[Group, Census]], k: Value) -> None:
        """Take the k-th option of groups that are alike. Which one has it is luck, so nothing branches on that."""
        code, (first, counted) = self.code, run[0]
        if len(run) == 1:
            with self.emit.binding(bound(first, counted.find(k))):
                self.take(first)
            return
        merged, bits, left, start, names = first, counted.flat, k, counted.total, {}
        for group, each in run[1:]:
            assert bits is not None and each.flat is not None
            earlier, name = k < start, var(0, 1)
            names[name.id] = earlier
            bits, left = code.select(earlier, bits, each.flat), code.select(earlier, left, k - start)
            binds = [(f, cond(name, a, b)) for (f, a), (_, b) in zip(merged.binds, group.binds, strict=True)]
            merged = replace(merged, action=cond(name, merged.action, group.action), binds=tuple(binds))
            start += each.total
        assert bits is not None
        member = self.emit.sets(first.levels[0][1].width).nth(bits, left)
        with self.emit.binding(names | {group.levels[0][0].id: member for group, _ in run}):
            self.take(merged)

    def _unless_empty(self, total: Value) -> bool:
        """Go on without an option if there is none, and say whether there can be one."""
        if total.const == 0:
            self.flow.goto(self.stop.empty)
        elif total.const is None:
            self.code.leave_if(total.equals(0), self.flow.label(self.stop.empty))
        if total.const != 0:
            self.counted(total)
        return total.const != 0


def _likeness(counted: tuple[Group, Census]) -> Hashable:
    """The same for flat groups that lead to one place."""
    group, flat = counted[0], counted[1].flat
    return object() if flat is None else (group.then, group.levels[0][1].width, *(field for field, _ in group.binds))
