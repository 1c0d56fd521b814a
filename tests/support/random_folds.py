"""Random folds of the kinds that the native engine vectorises."""

from rulesrun.dsl.diagnostics import Span
from rulesrun.interpreter.core import algebra as al
from rulesrun.interpreter.core import sets
from rulesrun.interpreter.core.bit_masks import flags_and, flags_minus, flags_or, shift_left, shift_right
from rulesrun.interpreter.core.expressions import Fault, Fold

LIMIT = 1 << 24


class FoldGenerator:
    """Generates one fold over the fields of a `ProgramGenerator`."""

    def __init__(self, generator):
        self.generator, self.random, self.width = generator, generator.random, generator.width
        self.member = al.var(0, self.width - 1)

    def gathered(self):
        number = self.random.choice([self.member, self.member, self.number(2)])
        term = sets.only_if(self.truth(2), sets.bit(number, self.width))
        return self._fold(sets.union, self.generator.set(0), al.var(width=self.width), term)

    def total(self):
        term, start = self.number(3), self.generator.within(0, -9, 9)
        most = 9 + self.width * max(-term.low, term.high)
        return self._fold(self.random.choice([al.add, al.minimum, al.maximum]), start, al.var(-most, most), term)

    def _fold(self, join, start, total, term):
        return sets.hoisted_fold(self.generator.set(0), start, self.member, total, join(total, term))

    def truth(self, depth):
        return self.random.choice([
            lambda: al.less(self.number(depth), self.number(depth)),
            lambda: al.negate(al.equal(self.number(depth), self.number(0))),
            lambda: sets.has(self.generator.set(0), self.number(depth)),
            lambda: self._holds_one(depth),
        ])()  # fmt: skip

    def _holds_one(self, depth):
        """Whether the thing at some place passes a test, as in `there is a known tile on it`."""
        inner, total = FoldGenerator(self.generator), al.var(width=self.width)
        step = sets.union(total, sets.only_if(inner.truth(0) if depth else al.ONE, sets.bit(inner.member, self.width)))
        one = sets.bit(self.number(depth), self.width)
        return al.op(
            "any",
            al.with_summaries(Fold(one, al.empty_set(self.width), inner.member, total, step, width=self.width)),
            high=1,
        )

    def number(self, depth):
        random, generator, deeper = self.random, self.generator, depth - 1
        array = random.choice(generator.arrays)
        if depth <= 0:
            shifted = al.add(generator.within(0, 0, 2), self.member)
            return random.choice(
                [self.member, generator.number(0), al.load(array, self.member), al.load(array, shifted)]
            )
        arithmetic = random.choice([al.add, al.sub, al.mul, al.minimum, al.maximum])
        flags = random.choice([flags_or, flags_and, flags_minus, shift_left, shift_right])
        divide = random.choice([al.div, al.mod])
        table = [random.randint(-2, random.choice([9, 300])) for _ in range(random.choice([2, 5, 40]))]
        value = random.choice([
            lambda: arithmetic(self.number(deeper), self.number(deeper)),
            lambda: flags(al.clamp(self.number(deeper), 0, random.choice([1, 99])), al.clamp(self.number(0), 0, 9)),
            lambda: divide(al.maximum(self.number(deeper), al.ZERO), al.num(random.randint(1, 200))),
            lambda: al.cond(self.truth(deeper), self.number(deeper), self.number(deeper)),
            lambda: al.lookup(table, self.number(deeper)),
            lambda: al.load(array, self.number(deeper)),
            lambda: al.evaluate_once(self.number(deeper), lambda shared: arithmetic(shared, shared)),
            lambda: self.truth(deeper),
        ])()  # fmt: skip
        if generator.faults and random.random() < 0.05:
            value = al.checked(value, -150, 60_000, Fault(Span("folds", random.randint(1, 2), 1, 2, 2), "too much", ""))
        return al.clamp(value, -LIMIT, LIMIT)
