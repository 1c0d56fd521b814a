"""Narrows the legal actions at a stop to those that a strategy scores highest, keeping one bit set for each group."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_

from ..core.algebra import var
from ..core.expressions import Expr
from ..core.filters import filter_by_variable
from ..core.program import ActionGroup
from ..core.sets import only_if
from .action_counting import ActionCount, level_variables, total_count
from .builder import Variable
from .cost_model import is_cheap, may_loop
from .expressions import UNTRIED, ExpressionCompiler
from .values import Value

LOWEST_SCORE = -(1 << 63)
Scorer = Callable[[ActionGroup, Expr], Value]  # A score of the action that a group's variables are bound to.


def fits_bit_sets(groups: Sequence[ActionGroup], strategy: int) -> bool:
    """Whether each group's actions are one set (of width 1 if it has no levels), and can be narrowed as such."""
    narrow = all(bits.width <= 128 for group in groups for _, bits in group.levels)
    tests = all(_is_plain_test(score) for group in groups for score in group.scores[strategy])
    return all(len(group.levels) <= 1 for group in groups) and (narrow or tests)


def _is_plain_test(score: Expr) -> bool:
    return 0 <= score.low <= score.high <= 1 and UNTRIED not in score.free and not score.faults and not may_loop(score)


class Candidates:
    """The actions that have scored highest so far, in groups that `fits_bit_sets` allows."""

    def __init__(
        self, emit: ExpressionCompiler, groups: Sequence[ActionGroup], counts: Sequence[ActionCount], scorer: Scorer
    ) -> None:
        self._emit, self._builder, self._groups, self._scorer = emit, emit.builder, groups, scorer
        self._sets = [emit.sets(group.levels[0][1].width if group.levels else 1) for group in groups]
        self._set_vars = [var(width=sets.width) for sets in self._sets]
        self._kept = [each.total if each.flat is None else each.flat for each in counts]
        self._nonempty = [number for number, kept in enumerate(self._kept) if kept.const != 0]

    def counts(self) -> list[ActionCount]:
        return [
            ActionCount.of(sets, kept) if group.levels else ActionCount(kept, lambda k: [])
            for group, sets, kept in zip(self._groups, self._sets, self._kept, strict=True)
        ]

    def narrow(self, scores: Sequence[Expr]) -> None:
        """Keep the actions with the highest score. There is one score expression for each group."""
        needed = [scores[number] for number in self._nonempty]
        faults = any(score.faults for score in needed)
        tests = {}
        if all(map(_is_plain_test, needed)):
            tests = {number: self._test(number, scores[number]) for number in self._nonempty}
        # A sole remaining action needs no score, unless evaluating it could fault.
        always = faults or (bool(tests) and all(map(is_cheap, tests.values())))
        held = {number: self._sets[number].variable(self._kept[number]) for number in self._nonempty}
        with self._builder.if_then(
            self._builder.constant(1) if always else total_count(self._builder, self.counts()) > 1
        ):
            for number, kept in (self._passing(tests) if tests else self._highest(scores)).items():
                held[number].set(kept)
        for number, variable in held.items():
            self._kept[number] = variable.get()

    def _test(self, number: int, score: Expr) -> Expr:
        levels, name = self._groups[number].levels, self._set_vars[number]
        return filter_by_variable(name, levels[0][0], score) if levels else only_if(score, name)

    def _passing(self, tests: dict[int, Expr]) -> dict[int, Value]:
        with self._emit.bind({self._set_vars[number].id: self._kept[number] for number in tests}):
            passed = {number: self._emit(test) for number, test in tests.items()}
        some = reduce(or_, (self._sets[number].any(each) for number, each in passed.items()))
        return {number: self._builder.select(some, each, self._kept[number]) for number, each in passed.items()}

    def _highest(self, scores: Sequence[Expr]) -> dict[int, Value]:
        builder, best, found = self._builder, Variable(self._builder, LOWEST_SCORE), {}
        with self._emit.hoist_invariants(scores[number] for number in self._nonempty):
            for number in self._nonempty:
                group, sets = self._groups[number], self._sets[number]
                leaders = sets.variable(sets.constant(0))
                with sets.for_each(self._kept[number]) as member, self._emit.bind(level_variables(group, [member])):
                    score, before = self._scorer(group, scores[number]), best.get()
                    joining = builder.select(score < before, sets.constant(0), sets.bit(member))
                    leaders.set(builder.select(score > before, sets.constant(0), leaders.get()) | joining)
                    best.set(builder.select(score > before, score, before))
                found[number] = best.get(), leaders.get()
        return {number: builder.select(then < best.get(), 0, leaders) for number, (then, leaders) in found.items()}
