"""The legal actions at a stop: iterating over them, drawing one as chance or a bot would, and taking it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from ..core.algebra import cond, var
from ..core.expressions import Expr, Untried, subexpressions
from ..core.program import ActionGroup, Program, Stop, action_count
from ..lowering.passes import fuse_levels
from .action_counting import (
    ActionCount,
    RowBuffer,
    count_actions,
    for_each_binding,
    level_variables,
    max_bindings,
    total_count,
)
from .builder import FunctionBuilder, IntType, Variable
from .control_flow import GameKernel
from .expressions import UNTRIED
from .preferences import LOWEST_SCORE, Candidates, Scorer, fits_bit_sets
from .values import Value
from .walks.rotations import MAX_ROTATED_LINKS

Draw = Callable[[Value], Value]  # From a bound to a number below it.
Visit = Callable[[ActionGroup], None]  # Called with the variables of the group's action and binds bound to one action.


class TriedActions:
    """The actions taken in this turn, as a generation stamp for each action number. It needs a zeroed workspace."""

    def __init__(self, builder: FunctionBuilder, program: Program) -> None:
        self._builder = builder
        self._stamps = builder.alloc_workspace(8 * action_count(program.decisions))
        self._generation = builder.alloc_workspace(8)

    @staticmethod
    def is_needed(program: Program, strategies: Iterable[int | None]) -> bool:
        """Whether any score of these strategies (None: random play) asks which actions have been tried."""
        stops = [block.exit for block in program.blocks if isinstance(block.exit, Stop) and block.exit.source is None]
        groups = [group for stop in stops for group in stop.groups]
        used = {each for each in strategies if each is not None}
        pending: list[Expr] = [score for each in used for group in groups for score in group.scores[each]]
        seen: set[int] = set()
        while pending and not isinstance(pending[-1], Untried):
            fresh = [part for part in subexpressions(pending.pop()) if id(part) not in seen]
            seen.update(map(id, fresh))
            pending += fresh
        return bool(pending)

    def clear(self) -> None:
        """Call when a game or a turn starts."""
        self._builder.increment(self._generation, 0)

    def add(self, action: Value) -> None:
        self._builder.store(self._stamps, action, self._builder.load(self._generation))

    def is_untried(self, action: Value) -> Value:
        return ~self._builder.load(self._stamps, action).equals(self._builder.load(self._generation))


class LegalActions:
    """Emits the code that leaves one stop. A method ends in a jump unless it says that it falls through.

    `on_take` is called for the action that is taken, before anything changes. `on_count` is given how many there were.
    """

    def __init__(
        self,
        kernel: GameKernel,
        stop: Stop,
        on_take: Visit = lambda group: None,
        on_count: Callable[[Value], None] = lambda count: None,
    ) -> None:
        self.kernel, self.builder, self.emit, self.stop = kernel, kernel.builder, kernel.emit, stop
        self.on_take, self.on_count = on_take, on_count
        self._groups = fuse_levels(stop, MAX_ROTATED_LINKS).groups

    def for_each(self, visit: Visit) -> None:
        """Call `visit` for each action in order. It may `take` one; otherwise the code falls through."""
        for group in self.stop.groups:
            with for_each_binding(self.emit, group.when, group.levels):
                visit(group)

    def count(self) -> Value:
        """The number of legal actions. The code falls through."""
        return total_count(self.builder, self._counts(weighted=False))

    def take(self, group: ActionGroup) -> None:
        """Take the action that the group's variables are bound to."""
        self.on_take(group)
        values = [self.emit(value) for _, value in group.binds]
        values = [
            self.emit.sets(f.width).snapshot(v) if f.width else v for (f, _), v in zip(group.binds, values, strict=True)
        ]
        cells = self.kernel.cells
        versions = cells.versions.copy()
        for (field, _), value in zip(group.binds, values, strict=True):
            cells.store(field, 0, value)
        self.kernel.goto(group.then)
        cells.versions = versions  # The code written next is not reached by way of these stores.

    def draw(self, draw: Draw, weighted: bool) -> None:
        """Draw a number below the count or total weight, and take the action that covers it. With none, go on."""
        counts = self._counts(weighted)
        if self._skip_if_empty(total_count(self.builder, counts)):
            self._take_drawn(counts, draw)

    def prefer(self, strategy: int, draw: Draw, tried: TriedActions | None) -> None:
        """Take an action drawn from those that a strategy scores highest. With none, go on."""
        groups, scorer = self._groups, partial(self._score, tried)
        ranks = list(zip(*(group.scores[strategy] for group in groups), strict=True))
        if not fits_bit_sets(groups, strategy):
            self._prefer_among_rows(ranks, draw, scorer)
        elif self._skip_if_empty(total_count(self.builder, counts := self._counts(weighted=False))):
            candidates = Candidates(self.emit, groups, counts, scorer)
            for scores in ranks:
                candidates.narrow(scores)
            self._take_drawn(candidates.counts(), draw)

    def _counts(self, weighted: bool) -> list[ActionCount]:
        return [count_actions(self.emit, group, weighted, self.stop.at) for group in self._groups]

    def _score(self, tried: TriedActions | None, group: ActionGroup, score: Expr) -> Value:
        with self.emit.bind({} if tried is None else {UNTRIED: tried.is_untried(self.emit.number(group.action))}):
            return self.emit.number(score)

    def _take_drawn(self, counts: Sequence[ActionCount], draw: Draw) -> None:
        left = draw(total_count(self.builder, counts))
        filled = [pair for pair in zip(self._groups, counts, strict=True) if pair[1].total.const != 0]
        runs = [list(run) for _, run in groupby(filled, _merge_key)]
        for run in runs[:-1]:
            size = total_count(self.builder, (each for _, each in run))
            with self.builder.if_then(left < size):
                self._take_merged(run, left)
            left = left - size
        self._take_merged(runs[-1], left)

    def _prefer_among_rows(self, ranks: Sequence[Sequence[Expr]], draw: Draw, scorer: Scorer) -> None:
        builder, groups = self.builder, self._groups
        depth = max(len(group.levels) for group in groups)
        rows = RowBuffer(
            self.emit, [IntType(4)] * (1 + depth), sum(max_bindings(g.levels) for g in groups), self.stop.at
        )
        for number, group in enumerate(groups):
            with for_each_binding(self.emit, group.when, group.levels) as members:
                rows.append([number, *members])
        self._skip_if_empty(rows.count.get())
        for scores in ranks:
            self._keep_best(rows, depth, scores, scorer)
        self._with_row(rows, draw(rows.count.get()), [partial(self.take, group) for group in groups])
        builder.lines.append("unreachable")

    def _keep_best(self, rows: RowBuffer, depth: int, scores: Sequence[Expr], scorer: Scorer) -> None:
        builder, emit = self.builder, self.emit
        best, kept, score = Variable(builder, LOWEST_SCORE), Variable(builder, 0), Variable(builder)

        def note(group: ActionGroup, expr: Expr) -> None:
            score.set(scorer(group, expr))

        count = rows.count.get()
        # A sole remaining action needs no score, unless evaluating it could fault.
        needed = count > (0 if any(expr.faults for expr in scores) else 1)
        with builder.if_then(needed), emit.hoist_invariants(scores), builder.for_range(count) as row:
            self._with_row(rows, row, [partial(note, *pair) for pair in zip(self._groups, scores, strict=True)])
            now, before = score.get(), best.get()
            place = builder.select(now > before, 0, kept.get())
            for column in range(1 + depth):
                rows.put(place, column, rows.get(row, column))
            kept.set(place + ~(now < before))
            best.set(builder.select(now > before, now, before))
            rows.count.set(kept.get())

    def _with_row(self, rows: RowBuffer, row: Value, visits: Sequence[Callable[[], None]]) -> None:
        """Bind the variables of a listed action, and call the visitor of its group."""
        builder = self.builder
        labels, after = [builder.new_name() for _ in visits], builder.new_name()
        builder.switch(rows.get(row, 0), dict(enumerate(labels)))
        for label, group, visit in zip(labels, self._groups, visits, strict=True):
            builder.start_block(label)
            members = (rows.get(row, 1 + level) for level in range(len(group.levels)))
            with builder.cse_scope(), self.emit.bind(level_variables(group, members)):
                visit()
            builder.jump(after)
        builder.start_block(after)

    def _take_merged(self, run: Sequence[tuple[ActionGroup, ActionCount]], k: Value) -> None:
        """Take the k-th action of similar groups by selects, since a branch on the group would be unpredictable."""
        builder, (first, counted) = self.builder, run[0]
        if len(run) == 1:
            with self.emit.bind(level_variables(first, counted.find(k))):
                self.take(first)
            return
        merged, bits, left, start, names = first, counted.flat, k, counted.total, {}
        for group, each in run[1:]:
            assert bits is not None and each.flat is not None
            earlier, name = k < start, var(0, 1)
            names[name.id] = earlier
            bits, left = builder.select(earlier, bits, each.flat), builder.select(earlier, left, k - start)
            binds = [(f, cond(name, a, b)) for (f, a), (_, b) in zip(merged.binds, group.binds, strict=True)]
            merged = replace(merged, action=cond(name, merged.action, group.action), binds=tuple(binds))
            start += each.total
        assert bits is not None
        member = self.emit.sets(first.levels[0][1].width).nth(bits, left)
        with self.emit.bind(names | {group.levels[0][0].id: member for group, _ in run}):
            self.take(merged)

    def _skip_if_empty(self, total: Value) -> bool:
        """Jump to the stop's `empty` block if the total is 0. Returns False if it always is."""
        if total.const == 0:
            self.kernel.goto(self.stop.empty)
        elif total.const is None:
            self.builder.jump_if(total.equals(0), self.kernel.label(self.stop.empty))
        if total.const != 0:
            self.on_count(total)
        return total.const != 0


def _merge_key(counted: tuple[ActionGroup, ActionCount]) -> Hashable:
    """Equal for one-level groups that bind the same fields and lead to the same block."""
    group, flat = counted[0], counted[1].flat
    return object() if flat is None else (group.then, group.levels[0][1].width, *(field for field, _ in group.binds))
