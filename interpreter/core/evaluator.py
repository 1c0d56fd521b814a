"""The reference semantics of core expressions, by closure compilation.

Each expression becomes a Python function of one list of cells: the state vector, then scratch fields and variables.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import assert_never

from .expressions import (
    Checked,
    Cond,
    Const,
    Distance,
    Expr,
    Fault,
    Field,
    Fold,
    GatedLinks,
    Let,
    Links,
    Load,
    Lookup,
    Op,
    Trial,
    Untried,
    Var,
    Walk,
    members,
)

Cells = list[int]
Function = Callable[[Cells], int]

UNARY: dict[str, Callable[[int], int]] = {
    "not": lambda truth: truth ^ 1,
    "any": lambda bits: 1 if bits else 0,
    "count": int.bit_count,
    "first": lambda bits: (bits & -bits).bit_length() - 1 if bits else 0,
}
BINARY: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": lambda a, b: a // b if b else 0,
    "mod": lambda a, b: a % b if b else 0,
    "min": min,
    "max": max,
    "lt": lambda a, b: 1 if a < b else 0,
    "eq": lambda a, b: 1 if a == b else 0,
    "shl": operator.lshift,
    "shr": operator.rshift,
    "and": operator.and_,
    "or": operator.or_,
    "minus": lambda a, b: a & ~b,
    "has": lambda bits, n: bits >> n & 1 if n >= 0 else 0,
}


class FaultError(Exception):
    """Raised when a `Checked` expression fails, so that play cannot go on. `cells` are as they were at that moment."""

    def __init__(self, fault: Fault, evaluator: "Evaluator | None" = None, cells: Sequence[int] = ()) -> None:
        super().__init__(fault)
        self.fault, self.evaluator, self.cells = fault, evaluator, cells


class Evaluator:
    """Gives fields and variables their cells, after cell 0 for the block number, and compiles expressions."""

    def __init__(self, fields: Iterable[Field] = ()) -> None:
        self.initial: Cells = [0]
        self._places: dict[Hashable, int] = {}
        self._in_trials: dict[int, tuple[Expr, Function]] = {}  # By the expression's id, which holding it reserves.
        for field in fields:
            self.place(field, field.initial)

    def place(self, owner: Hashable, initial: tuple[int, ...] = (0,)) -> int:
        """The offset of a field's cells, or of a variable's by its id. They are allocated on first use."""
        if owner not in self._places:
            self._places[owner] = len(self.initial)
            self.initial += initial
        return self._places[owner]

    def function(self, expr: Expr) -> Function:
        """A function that evaluates `expr`."""
        match expr:
            case Const(value):
                return lambda cells: value
            case Var(id):
                return operator.itemgetter(self.place(id))
            case Untried():
                return operator.itemgetter(self.place(Untried))
            case Load(field, Const(offset)):
                return operator.itemgetter(self.place(field, field.initial) + offset)
            case Load(field):
                base, index = self.place(field, field.initial), self.function(expr.index)
                return lambda cells: cells[base + index(cells)]
            case Lookup(table):
                index = self.function(expr.index)
                return lambda cells: table[index(cells)]
            case Op():
                return self._operation(expr)
            case Cond():
                test, then, otherwise = map(self.function, (expr.test, expr.then, expr.otherwise))
                return lambda cells: then(cells) if test(cells) else otherwise(cells)
            case Let():
                return self._let(expr)
            case Fold():
                return self._fold(expr)
            case Checked():
                return self._checked(expr)
            case Walk((way,), _, _, Const(passable), Const(fewest), Const(farthest), ()):
                origin = self.function(expr.origin)
                return lambda cells: walk_ends(way, origin(cells), passable, fewest, farthest)
            case Walk():
                links = self._links(expr)
                origin, through, least = map(self.function, (expr.origin, expr.through, expr.least))
                most = self.function(expr.most) if expr.most else lambda cells: 1 << 62
                return lambda c: walk_ends(links(c), origin(c), through(c), least(c), most(c))
            case Distance():
                links = self._links(expr)
                origin, through, goal = map(self.function, (expr.origin, expr.through, expr.goal))
                return lambda c: distance(links(c), origin(c), through(c), goal(c))
            case Trial():
                return self._trial(expr)
            case _:
                assert_never(expr)

    def _links(self, walk: Walk | Distance) -> Callable[[list[int]], Links | GatedLinks]:
        links, which = walk.links, self.function(walk.which)
        if not walk.gates:
            return lambda cells: links[which(cells)]
        gates = [(length, self.function(gate)) for length, gate in walk.gates]
        return lambda cells: links[which(cells)].gated({length: gate(cells) for length, gate in gates})

    def _operation(self, expr: Op) -> Function:
        first = self.function(expr.operands[0])
        if expr.op == "bit":
            width = expr.width
            return lambda cells: 1 << n if 0 <= (n := first(cells)) < width else 0
        if expr.op in UNARY:
            unary = UNARY[expr.op]
            return lambda cells: unary(first(cells))
        binary, second = BINARY[expr.op], self.function(expr.operands[1])
        match expr.operands:  # Calling a function for a constant is half the work of an operation.
            case _, Const(right):
                return lambda cells: binary(first(cells), right)
            case Const(left), _:
                return lambda cells: binary(left, second(cells))
        return lambda cells: binary(first(cells), second(cells))

    def _let(self, expr: Let) -> Function:
        place, value, body = self.place(expr.var.id), self.function(expr.value), self.function(expr.body)

        def let(cells: Cells) -> int:
            cells[place] = value(cells)
            return body(cells)

        return let

    def _fold(self, expr: Fold) -> Function:
        member, total = self.place(expr.member.id), self.place(expr.total.id)
        over, start, step = map(self.function, (expr.members, expr.start, expr.step))

        def fold(cells: Cells) -> int:
            bits = over(cells)
            cells[total] = start(cells)
            for each in members(bits):
                cells[member] = each
                cells[total] = step(cells)
            return cells[total]

        return fold

    def _shared_function(self, expr: Expr) -> Function:
        """Many trials may have the same blocks, which are compiled only once."""
        if id(expr) not in self._in_trials:
            self._in_trials[id(expr)] = expr, self.function(expr)
        return self._in_trials[id(expr)][1]

    def _trial(self, expr: Trial) -> Function:
        function, result, end = self._shared_function, self._shared_function(expr.result), len(expr.blocks)
        for field in expr.private:  # Only copies of their cells are ever written, so they keep their initial values.
            self.place(field, field.initial)
        stores = [
            [
                (self.place(field, field.initial), function(index), function(value))
                for field, index, value in each.stores
            ]
            for each in expr.blocks
        ]
        exits = [(function(each.test), each.then, each.otherwise) for each in expr.blocks]

        def trial(original: Cells) -> int:
            cells, number = original.copy(), 0
            while number != end:
                for base, index, value in stores[number]:
                    place = base + index(cells)
                    cells[place] = value(cells)
                test, then, otherwise = exits[number]
                number = then if test(cells) else otherwise
            return result(cells)

        return trial

    def _checked(self, expr: Checked) -> Function:
        value, low, high = self.function(expr.value), expr.low, expr.high

        def checked(cells: Cells) -> int:
            if low <= (number := value(cells)) <= high:
                return number
            raise FaultError(expr.fault, self, cells)

        return checked


def successors_of(links: Links | GatedLinks, bits: int) -> int:
    """The things that are one link on from any member of a set."""
    found = 0
    if isinstance(links, GatedLinks) or bits.bit_count() > len(links.shifts):
        for offset, starts in links.shifts.items():
            found |= (bits & starts) << offset if offset > 0 else (bits & starts) >> -offset
        return found
    sets = links.successors
    while bits:
        lowest = bits & -bits
        found |= sets[lowest.bit_length() - 1]
        bits ^= lowest
    return found


def walk_ends(links: Links | GatedLinks, origin: int, through: int, least: int, most: int) -> int:
    """Breadth-first search on bit sets; see `Walk`."""
    if most < least:
        return 0
    ends = going = origin
    for _ in range(least):
        if not going:
            return 0
        ends = successors_of(links, going)
        going = ends & through
    left_from = going
    while going and least < most:
        reached = successors_of(links, going)
        ends |= reached
        going = reached & through & ~left_from
        left_from |= going
        least += 1
    return ends


def distance(links: Links | GatedLinks, origin: int, through: int, goal: int) -> int:
    """Breadth-first search on bit sets; see `Distance`."""
    steps, seen, reached, going = 0, origin, origin, origin
    while not reached & goal:
        if not going:
            return links.size
        reached = successors_of(links, going) & ~seen
        steps, seen, going = steps + 1, seen | reached, reached & through
    return steps
