"""Random core programs, which reach corners of the core that the lowering seldom or never makes."""

from rulesrun.dsl.diagnostics import Span
from rulesrun.dsl.ir import PLAYER
from rulesrun.interpreter.core import algebra as al
from rulesrun.interpreter.core import sets
from rulesrun.interpreter.core.bit_masks import flags_and, flags_minus, flags_or, has_flag, shift_left, shift_right
from rulesrun.interpreter.core.expressions import Distance, Fault, Field, Links, Op, Trial, TrialBlock, Walk
from rulesrun.interpreter.core.program import (
    ActionGroup,
    ActionRange,
    Block,
    Branch,
    CountStep,
    Emit,
    EventDetail,
    EventSite,
    GameOver,
    NewTurn,
    Program,
    Stall,
    Stop,
    Store,
)  # fmt: skip
from support.random_folds import FoldGenerator

BIG = 2**31 - 1


def line(number):
    return Span("random", number, 1, number, 2)


class ProgramGenerator:
    """Makes one program over sets of one width, with a `random.Random`."""

    def __init__(self, random, width, faults=False, trials=0):
        self.random, self.width, self.faults = random, width, faults
        self.trials = trials  # How often a number is a trial's, against about a dozen other forms.
        self.players = random.randint(1, 4)
        self.seat = Field("seat", (0,), 0, 0, self.players - 1)
        ranges = [(0, 1), (0, 6), (-3, 9), (0, width - 1), (0, width + 1), (-200, 200), (0, 70_000), (-BIG - 1, BIG)]
        self.numbers = [self._field(low, high, cells) for low, high in ranges for cells in (1, 3)]
        self.sets = [Field("set", tuple(self.bits() for _ in range(cells)), width) for cells in (1, 1, 3)]
        self.arrays = [self._field(low, high, width + 2) for low, high in random.sample(ranges[:-1], 3)]
        self.ways = [self._links() for _ in range(3)]
        self.scope = []

    def _field(self, low, high, cells):
        return Field("number", tuple(self.random.randint(low, high) for _ in range(cells)), 0, low, high)

    def bits(self):
        first, second = self.random.getrandbits(self.width), self.random.getrandbits(self.width)
        return self.random.choice([first, first & second, first | second])

    def _links(self):
        random, size = self.random, self.width
        shape, fan = (
            random.choice(["shift", "shift", "shifts", "ring", "rising", "tangle", "forks"]),
            random.choice([1, 1, 2]),
        )
        ways = []
        for _ in range(fan):
            lengths = [random.choice([-65, -8, -7, -1, 1, 2, 9, 64]) for _ in range(3 if shape == "shifts" else 1)]
            pairs = {
                "ring": [(n, (n + 1) % size) for n in range(size)],
                "rising": [(n, n + random.randint(1, 15)) for n in range(size)],
                "forks": [*((n, n + 1) for n in range(size)), *((n, n + 3) for n in random.sample(range(size), 2))],
                "tangle": [(random.randrange(size), random.randrange(size)) for _ in range(2 * size)],
            }.get(shape, [(n, n + length) for length in lengths for n in range(size) if random.random() < 0.9])
            ways.append(Links(size, tuple(sorted({pair for pair in pairs if 0 <= pair[1] < size}))))
        if random.random() < 0.3:
            ways = [each.reverse for each in ways]
        return tuple(ways)

    def within(self, depth, low, high):
        value = self.number(depth)
        return (
            value
            if low <= value.low and value.high <= high
            else al.add(al.mod(value, al.num(high - low + 1)), al.num(low))
        )

    def truth(self, depth):
        return self.random.choice([
            lambda: al.less(self.number(depth), self.number(depth)),
            lambda: al.equal(self.within(depth, 0, 2), al.ONE),
            lambda: sets.has(self.set(depth), self.number(depth)),
            lambda: sets.is_nonempty(self.set(depth)),
            lambda: al.op("eq", self.set(depth), self.set(depth), high=1),
            lambda: al.negate(has_flag(self.within(depth, 0, 255), self.within(depth, 0, 70))),
        ])()  # fmt: skip

    def _leaf(self, fields):
        named = [each for each in self.scope if each.width == fields[0].width]
        if named and self.random.random() < 0.5:
            return self.random.choice(named)
        field = self.random.choice(fields)
        return al.load(field, self.random.choice([al.ZERO, al.load(self.seat), al.load(self.numbers[2])]))

    def _bound(self, names, make):
        self.scope += names
        made = make()
        del self.scope[-len(names) :]
        return made

    def number(self, depth):
        random, deeper = self.random, depth - 1
        if depth <= 0 or random.random() < 0.1:
            return al.num(random.randint(-3, 70)) if random.random() < 0.2 else self._leaf(self.numbers)
        arithmetic = random.choice([al.add, al.sub, al.mul, al.div, al.mod, al.minimum, al.maximum])
        flags = random.choice([flags_or, flags_and, flags_minus, shift_left, shift_right])
        value = random.choice([
            *[lambda: arithmetic(self.number(deeper), self.number(deeper))] * 3,
            lambda: flags(self.within(deeper, 0, 99), self.within(deeper, 0, 9)),
            lambda: al.cond(self.truth(deeper), self.number(deeper), self.number(deeper)),
            lambda: al.lookup([random.randint(-300, 300) for _ in range(9)], self.number(deeper)),
            lambda: al.op(random.choice(["count", "first"]), self.set(deeper), high=self.width),
            lambda: self.truth(deeper),
            lambda: self._sum(deeper),
            lambda: al.with_summaries(
                Distance(*self._way(), self.set(deeper), self.set(0), self.set(0), self.gates(), high=self.width)
            ),
            self._fixed_distance,
            FoldGenerator(self).total,
            *[lambda: self._trial(deeper)] * self.trials,
        ])()  # fmt: skip
        if self.faults and random.random() < 0.02:
            return al.checked(value, -BIG, 1 << 20, Fault(line(random.randint(1, 99)), "too much", "less"))
        return al.clamp(value, -BIG, BIG)

    def _trial(self, depth):
        """Stores, a branch that joins again, and a loop of up to three rounds. Part of its result is used outside."""
        rounds, shared = Field("rounds", (0,), 0, 0, 3), self.number(depth)

        def stores():
            fields = self.random.sample([self.seat, *self.numbers, *self.arrays, *self.sets * 5], 3)
            return tuple((each, self.within(0, 0, len(each.initial) - 1), self.value(each, depth)) for each in fields)

        count = rounds, al.ZERO, al.minimum(al.add(al.load(rounds), al.ONE), al.num(3))
        blocks = (
            TrialBlock(stores(), self.truth(0), 1, 2),
            TrialBlock(stores(), al.ONE, 2, 2),
            TrialBlock(stores(), self.truth(0), 3, 4),
            TrialBlock((*stores(), count), al.less(al.load(rounds), self.within(0, 0, 3)), 3, 4),
        )
        result = al.add(shared, self.number(0))
        return al.sub(al.with_summaries(Trial((rounds,), blocks, result, low=result.low, high=result.high)), shared)

    def _sum(self, depth):
        def step(total, member):
            return al.mod(
                al.add(al.mul(total, al.num(3)), self._bound([member], lambda: self.number(depth))), al.num(97)
            )

        return sets.fold(sets.intersect(self.set(0), self.few()), al.ZERO, step, 0, 96)

    def _fixed_distance(self):
        width, goals = self.width, [self.few().value & self.bits() for _ in range(3)]
        origin, goal = sets.bit(self.within(0, 0, width - 1), width), al.lookup(goals, self.number(0), width)
        return al.with_summaries(Distance(*self._way(), origin, al.const_set(self.bits(), width), goal, high=width))

    def few(self):
        return sets.set_of([self.random.randrange(self.width) for _ in range(7)], self.width)

    def gates(self):
        if self.random.random() < 0.75:
            return ()
        lengths = sorted({abs(n) for way in self.ways for links in way for n in links.shifts} - {0})
        return tuple((length, self.set(0)) for length in lengths[:12] if self.random.random() < 0.9)

    def _way(self):
        links = self.random.choice(self.ways)
        return links, self.within(0, 0, len(links) - 1)

    def set(self, depth):
        random, deeper, width = self.random, depth - 1, self.width
        if depth <= 0 or random.random() < 0.1:
            return al.const_set(self.bits(), width) if random.random() < 0.2 else self._leaf(self.sets)
        name = al.var(width=width)
        return random.choice([
            lambda: random.choice([sets.union, sets.intersect, sets.minus])(self.set(deeper), self.set(deeper)),
            lambda: sets.bit(self.number(deeper), width),
            lambda: al.cond(self.truth(deeper), self.set(deeper), self.set(deeper)),
            lambda: al.lookup([self.bits() for _ in range(4)], self.number(deeper), width),
            lambda: al.let(name, self.set(deeper), self._bound([name], lambda: self.set(deeper))),
            lambda: sets.union_over(self.few(), width, lambda member: self._bound([member], lambda: self.set(deeper))),
            *[lambda: self.spread(deeper)] * 4,
            *[FoldGenerator(self).gathered] * 2,
        ])()  # fmt: skip

    def spread(self, depth, origin=None):
        random, width = self.random, self.width
        start = random.choice([self.within(0, 0, width - 1), self.within(0, 0, width + 1), self.within(0, -1, width)])
        origin = origin or random.choice([sets.bit(start, width), sets.bit(start, width), self.set(depth)])
        through = random.choice([al.full_set(width), al.const_set(self.bits(), width), self.set(depth), self.set(0)])
        least = random.choice([*map(al.num, (0, 1, 1, 2, 5)), self.within(0, 0, 6), self.within(0, 0, 150)])
        most = random.choice([None, None, least, least, al.num(random.randint(0, 6)), self.within(0, -2, 9)])
        return al.with_summaries(Walk(*self._way(), origin, through, least, most, self.gates(), width=width))

    def step(self, start, links=al.ONE):
        origin, through = sets.bit(start, self.width), al.const_set(self.bits() | self.bits(), self.width)
        return sets.minus(sets.walk_ends(*self._way(), origin, through, links, links), self.set(0))

    def value(self, field, depth=3):
        return self.set(depth) if field.width else self.within(depth, field.low, field.high)

    def store(self):
        if self.trials and self.random.random() < 0.6:
            return Store(self.numbers[-2], al.ZERO, al.clamp(self._trial(1), -BIG, BIG))
        field = self.random.choice([self.seat, *self.numbers, *self.arrays, *self.sets * 5])
        return Store(field, self.within(1, 0, len(field.initial) - 1), self.value(field))

    def group(self, number, then, ranks, targets):
        random, when, levels, action = self.random, self.random.choice([al.ONE, self.truth(1)]), [], al.num(number)
        for _ in range(random.choice([0, 1, 1, 1, 1, 2, 2])):
            members = random.choice([self.few(), sets.intersect(self.set(2), self.few()), self.set(1)])
            if levels and random.random() < 0.3:
                members = self.step(levels[0][0], al.load(self.numbers[2]))
            elif levels and random.random() < 0.5:
                members = sets.union(self.step(levels[0][0]), self.step(levels[0][0]))
            elif levels and random.random() < 0.6:
                members = sets.minus(self.spread(0, sets.bit(levels[0][0], self.width)), self.set(0))
            if self.width > 30 and (levels or random.random() < 0.5) and not isinstance(members, Op):
                members = sets.intersect(members, self.few())
            levels.append((al.var(0, self.width - 1), members))
            self.scope.append(levels[-1][0])
            action = al.pack(action, levels[-1][0], self.width)
        weight = random.choice(
            [
                al.ONE,
                al.num(3),
                al.lookup([3, 1, 2] * self.width, action, default=1),
                self.within(0, 1, 5),
                al.clamp(self.number(0), 1, 9),
            ]
        )
        faults, self.faults = self.faults, False
        binds = tuple((field, self.value(field, 1)) for field in targets)
        self.faults = faults
        scores = tuple(random.choice([al.UNTRIED, self.within(2, -1, 1), *[self.truth(1)] * 3]) for _ in range(ranks))
        self.scope.clear()
        return ActionGroup(when, tuple(levels), action, weight, binds, then, (scores,))

    def program(self, stops=2, stores=5):
        random, players = self.random, self.players
        winners, drawn = Field("winners", (0,), players), Field("drawn", (0,), 0, 0, 1)
        payoffs = random.choice([None, self._field(-BIG - 1, BIG, players)])
        last, blocks = 2 * stops + 1, []
        blocks.append(Block([NewTurn(Stall("turns", line(1)))], Branch(self.truth(1), 1, 2)))
        for number in range(1, last, 2):
            ranks, source = random.randint(0, 2), random.choice([None, None, 0, 1])
            targets = random.sample([each for each in self.numbers + self.sets if len(each.initial) == 1], 3)
            groups = tuple(
                self.group(n, number + random.choice([1, 1, 1, 2]), ranks, targets) for n in range(random.randint(1, 3))
            )
            stop = Stop(line(number), al.load(self.seat), source, groups, number + 1)
            blocks.append(Block([CountStep(Stall("steps", line(2))), *(self.store() for _ in range(stores))], stop))
            blocks.append(
                Block([Emit(0, (EventDetail(al.ZERO),)), self.store()], Branch(self.truth(1), number + 2, last))
            )
        blocks.append(Block([], Branch(al.equal(self.within(1, 0, 5), al.ZERO), last + 1, 0)))
        won = sets.bit(self.within(1, 0, players + 1), players)
        ending = [
            Store(winners, al.ZERO, won),
            Store(drawn, al.ZERO, al.both(al.negate(sets.is_nonempty(won)), self.truth(0))),
        ]
        blocks.append(
            Block([*ending, Store(payoffs, al.load(self.seat), self.value(payoffs))] if payoffs else ending, GameOver())
        )
        fields = (self.seat, winners, drawn, *self.numbers, *self.arrays, *self.sets, *([payoffs] if payoffs else []))
        actions = (ActionRange(line(1), "choose", "", 0, 3 * self.width**2, ()),)
        return Program(
            players, 8, fields, frozenset(), (), tuple(blocks), (EventSite("rule", line(1), "rule", (PLAYER,)),),
            ("die", "deck"), ("keen",), actions, actions, self.seat, winners, drawn, payoffs,
        )  # fmt: skip
