"""Builds the core's basic blocks, in the manner of LLVM's IRBuilder. `with` statements make branches and loops."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ZERO, clamp, is_zero, load, num
from ..core.expressions import Const, Expr, Field, Let, Load
from ..core.program import Block, Branch, Exit, Jump, Statement, Store
from ..core.sets import as_singleton, bit, first, is_nonempty, minus


def clamp_to_field(value: Expr, field: Field) -> Expr:
    return clamp(value, field.low, field.high)


class BlockBuilder:
    """The blocks under construction, the insertion point, and the locals that the blocks use."""

    def __init__(self) -> None:
        self.blocks = [Block()]
        self.current = 0
        self.at: Span | None = None  # The statement or rule being lowered.
        self.locals: list[Field] = []
        self.stable: set[Field] = set()  # Fields that do not change while any name for them is in scope.
        self.control_dependencies: frozenset[Field] = frozenset()  # What the enclosing conditions read.
        self.derived_from: dict[Field, frozenset[Field]] = {}  # For taint analysis: what each field depends on.

    def new_block(self) -> int:
        """Add an empty block, and return its number."""
        self.blocks.append(Block())
        return len(self.blocks) - 1

    def add(self, statement: Statement) -> None:
        self.blocks[self.current].statements.append(statement)

    def end_block(self, exit: Exit, then: int | None = None) -> None:
        """End the current block with `exit`. Writing goes on in `then`, or else in a new, unreachable block."""
        if isinstance(exit, Branch) and isinstance(exit.test, Const):
            exit = Jump(exit.then if exit.test.value else exit.otherwise)
        elif isinstance(exit, Branch):
            exit = Branch(exit.test, exit.then, exit.otherwise, self.at)
        self.blocks[self.current].exit = exit
        self.current = self.new_block() if then is None else then

    def fall_through(self, label: int) -> None:
        """End the current block with a jump to another, and go on writing there."""
        self.end_block(Jump(label), label)

    def jump_if(self, test: Expr, to: int) -> None:
        rest = self.new_block()
        self.end_block(Branch(test, to, rest), rest)

    def store(self, field: Field, value: Expr, index: Expr = ZERO) -> None:
        self.derived_from[field] = self.derived_from.get(field, frozenset()) | value.reads | self.control_dependencies
        value = clamp_to_field(value, field) if field.clamped else value
        self.add(Store(field, clamp(index, 0, len(field.initial) - 1), value, self.at))

    @contextmanager
    def located_at(self, at: Span) -> Iterator[None]:
        """Mark the stores and branches written inside as coming from one place in the rules."""
        outer, self.at = self.at, at
        yield
        self.at = outer

    def new_local(
        self, name: str, low: int = 0, high: int = 0, width: int = 0, stable: bool = False, clamped: bool = False
    ) -> Field:
        field = Field(name, (0,), width, low, high, clamped)
        self.locals.append(field)
        if stable:
            self.stable.add(field)
        return field

    def new_variable(self, name: str, value: Expr, low: int = 0, high: int = 0, clamped: bool = False) -> Field:
        """A local that starts as `value` and may change, within these bounds if it is a number."""
        field = self.new_local(name, low, high, value.width, clamped=clamped)
        self.store(field, value)
        return field

    def hoist_checks(self, value: Expr) -> Expr:
        """Emit the checks at the head of an expression now, and return the rest of it."""
        while isinstance(value, Let) and value.var.id not in value.body.free:
            self.snapshot(value.value)
            value = value.body
        return value

    def snapshot(self, value: Expr, name: str = "temp") -> Expr:
        """Evaluate now into a temporary, unless the value cannot change. The result cannot fault."""
        value = self.hoist_checks(value)
        if isinstance(value, Const) or (isinstance(value, Load) and value.field in self.stable):
            return value
        field = self.new_local(name, value.low, value.high, value.width, stable=True)
        self.store(field, value)
        return num(value.low) if not value.width and value.low == value.high else load(field)

    @contextmanager
    def when(self, test: Expr) -> Iterator[None]:
        then, after, outer = self.new_block(), self.new_block(), self.control_dependencies
        self.end_block(Branch(test, then, after), then)
        self.control_dependencies |= test.reads
        yield
        self.control_dependencies = outer
        self.fall_through(after)

    @contextmanager
    def repeat(self, test: Expr) -> Iterator[int]:
        """Loop while `test` holds. Yields the block to jump to for a `break`."""
        top, after = self.new_block(), self.new_block()
        self.fall_through(top)
        with self.when(test):
            yield after
            self.end_block(Jump(top))
        self.fall_through(after)

    @contextmanager
    def for_each(self, members: Expr, pick: Callable[[Expr], Expr] = first) -> Iterator[Expr]:
        """Loop over a snapshot of a set, in the order that `pick` takes its members."""
        if found := as_singleton(members):
            with self.when(found[0]):
                yield found[1] if is_zero(found[0]) else self.snapshot(found[1])
            return
        left = self.new_variable("remaining", members)
        with self.repeat(is_nonempty(load(left))):
            member = self.snapshot(pick(load(left)))
            self.store(left, minus(load(left), bit(member, left.width)))
            yield member
