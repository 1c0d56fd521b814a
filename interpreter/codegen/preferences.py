"""Narrows the options at a stop to those that a strategy likes best, as one set for each group."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_

from ..core.algebra import var
from ..core.expressions import Expr
from ..core.filters import passing
from ..core.program import Group
from ..core.sets import only_if
from .builder import Variable
from .cost_model import is_cheap, loops
from .expressions import UNTRIED, Expressions
from .option_counting import Census, bound, total_of
from .values import Value

LOWEST = -(1 << 63)
Rate = Callable[[Group, Expr], Value]  # A score of the option that a group's variables are bound to.


def fits_sets(groups: Sequence[Group], strategy: int) -> bool:
    """Whether each group's options are one set (of width 1 if it has no levels), and can be narrowed as such."""
    narrow = all(bits.width <= 128 for group in groups for _, bits in group.levels)
    tests = all(_is_plain_test(score) for group in groups for score in group.scores[strategy])
    return all(len(group.levels) <= 1 for group in groups) and (narrow or tests)


def _is_plain_test(score: Expr) -> bool:
    return 0 <= score.low <= score.high <= 1 and UNTRIED not in score.free and not score.faults and not loops(score)


class Shortlist:
    """The options still in the running, of groups that `fits_sets` allows."""

    def __init__(self, emit: Expressions, groups: Sequence[Group], counts: Sequence[Census], rate: Rate) -> None:
        self._emit, self._code, self._groups, self._rate = emit, emit.code, groups, rate
        self._sets = [emit.sets(group.levels[0][1].width if group.levels else 1) for group in groups]
        self._names = [var(width=sets.width) for sets in self._sets]
        self._kept = [each.total if each.flat is None else each.flat for each in counts]
        self._running = [number for number, kept in enumerate(self._kept) if kept.const != 0]

    def counts(self) -> list[Census]:
        return [
            Census.of(sets, kept) if group.levels else Census(kept, lambda k: [])
            for group, sets, kept in zip(self._groups, self._sets, self._kept, strict=True)
        ]

    def narrow(self, scores: Sequence[Expr]) -> None:
        """Keep the options with the highest score. There is one score for each group."""
        needed = [scores[number] for number in self._running]
        faults = any(score.faults for score in needed)
        tests = {}
        if all(map(_is_plain_test, needed)):
            tests = {number: self._test(number, scores[number]) for number in self._running}
        # A last option needs no score, unless working it out could fault.
        always = faults or (bool(tests) and all(map(is_cheap, tests.values())))
        held = {number: self._sets[number].variable(self._kept[number]) for number in self._running}
        with self._code.when(self._code.constant(1) if always else total_of(self._code, self.counts()) > 1):
            for number, kept in (self._passing(tests) if tests else self._highest(scores)).items():
                held[number].set(kept)
        for number, variable in held.items():
            self._kept[number] = variable.get()

    def _test(self, number: int, score: Expr) -> Expr:
        levels, name = self._groups[number].levels, self._names[number]
        return passing(name, levels[0][0], score) if levels else only_if(score, name)

    def _passing(self, tests: dict[int, Expr]) -> dict[int, Value]:
        with self._emit.binding({self._names[number].id: self._kept[number] for number in tests}):
            passed = {number: self._emit(test) for number, test in tests.items()}
        some = reduce(or_, (self._sets[number].any(each) for number, each in passed.items()))
        return {number: self._code.select(some, each, self._kept[number]) for number, each in passed.items()}

    def _highest(self, scores: Sequence[Expr]) -> dict[int, Value]:
        code, best, found = self._code, Variable(self._code, LOWEST), {}
        with self._emit.looping_over(scores[number] for number in self._running):
            for number in self._running:
                group, sets = self._groups[number], self._sets[number]
                leaders = sets.variable(sets.constant(0))
                with sets.each(self._kept[number]) as member, self._emit.binding(bound(group, [member])):
                    score, before = self._rate(group, scores[number]), best.get()
                    joining = code.select(score < before, sets.constant(0), sets.bit(member))
                    leaders.set(code.select(score > before, sets.constant(0), leaders.get()) | joining)
                    best.set(code.select(score > before, score, before))
                found[number] = best.get(), leaders.get()
        return {number: code.select(then < best.get(), 0, leaders) for number, (then, leaders) in found.items()}
