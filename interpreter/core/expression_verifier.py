"""The verifier's checks of expressions: widths, bounds, indices, variables and cached summaries. See `verifier`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from .expressions import (
    Checked,
    Cond,
    Const,
    Distance,
    Expr,
    Field,
    Fold,
    Let,
    Load,
    Lookup,
    Op,
    Trial,
    Untried,
    Var,
    Walk,
    subexpressions,
)
from .interval_analysis import Interval, accumulator_bounds, bounds_of, hull, operation_bounds

INT64 = Interval(-(2**63), 2**63 - 1)
NATURAL = Interval(0, INT64.high)
TRUTH = Interval(0, 1)
WALK_LENGTH = Interval(0, 10_000)

# A use of a variable: its id, and the width and bounds that it claims there.
Use = tuple[int, int, int, int]
UNTRIED_USE: Use = (-1, 0, 0, 1)


class VerificationError(Exception):
    """A core program breaks a rule that the engines rely on: a bug in the compiler, never in a game's rules."""


def require(holds: object, message: str) -> None:
    if not holds:
        raise VerificationError(message)


def require_within(found: Interval, allowed: Interval, what: str) -> None:
    if not found.is_within(allowed):
        raise VerificationError(f"{what} may be {found}, outside {allowed}")


def require_number(expr: Expr, allowed: Interval, what: str) -> None:
    require(not expr.width, f"{what} is a set, not a number")
    require_within(bounds_of(expr), allowed, what)


def require_index(index: Expr, size: int, what: str) -> None:
    require_number(index, Interval(0, size - 1), f"the index into {what}")


def require_fit(value: Expr, holder: Field | Expr, what: str) -> None:
    """A value has its holder's width and, if it is a number, lies within its holder's bounds."""
    require(value.width == holder.width, f"{what} has width {value.width}, not {holder.width}")
    if not holder.width:
        require_within(bounds_of(value), Interval(holder.low, holder.high), what)


def require_values(values: Iterable[int], holder: Field | Expr, what: str) -> None:
    allowed = Interval(0, (1 << holder.width) - 1) if holder.width else Interval(holder.low, holder.high)
    require_within(hull(*values), allowed, what)


def use_of(var: Var) -> Use:
    return var.id, var.width, var.low, var.high


def require_member(var: Var, members: Expr) -> None:
    require(members.width and not var.width, "a loop must bind a number to the members of a set")
    require_within(Interval(0, members.width - 1), bounds_of(var), "a set's member")


class ExpressionVerifier:
    """Checks each distinct node once, against its children, which have been checked before it."""

    def __init__(self, fields: frozenset[Field]) -> None:
        self._fields = fields
        self._free: dict[int, frozenset[Use]] = {}  # By the id() of a node, which the program keeps alive.

    def check(self, expr: Expr, bound: Iterable[Use] = ()) -> None:
        unbound = self._free_uses(expr).difference(bound)
        require(not unbound, "a variable is unbound, or has other bounds than where it is bound")

    def _free_uses(self, expr: Expr) -> frozenset[Use]:
        if id(expr) in self._free:
            return self._free[id(expr)]
        children = subexpressions(expr)
        outside, private = self._fields, expr.private if isinstance(expr, Trial) else ()
        self._fields = outside.union(private) if private else outside
        uses = [self._free_uses(child) for child in children]
        self._fields = outside
        match expr:
            case Var():
                uses = [frozenset([use_of(expr)])]
            case Untried():
                uses = [frozenset([UNTRIED_USE])]
            case Let():
                uses[-1] -= {use_of(expr.var)}
            case Fold():
                uses[-1] -= {use_of(expr.member), use_of(expr.total)}
        free = self._free[id(expr)] = frozenset[Use]().union(*uses)
        if not expr.width:
            require(expr.low <= expr.high, f"the bounds {bounds_of(expr)} are empty")
            require_within(bounds_of(expr), INT64, "a number")
        self._check_node(expr)
        # Liveness and common-subexpression elimination go by these summaries.
        reads = frozenset([expr.field] if isinstance(expr, Load) else []).union(*(child.reads for child in children))
        faults = isinstance(expr, Checked) or any(child.faults for child in children)
        require(expr.reads == reads.difference(private), "an expression misstates the fields that it reads")
        require(expr.faults == faults, "an expression misstates whether it can fault")
        require(expr.free == {use[0] for use in free}, "an expression misstates its free variables")
        return free

    def _check_node(self, expr: Expr) -> None:
        match expr:
            case Const(value):
                require_values([value], expr, "a constant")
            case Var():
                pass
            case Untried():
                require_within(TRUTH, bounds_of(expr), "`untried`")
            case Load(field, index):
                require(field in self._fields, f"`{field.name}` is not a field of the program")
                require_index(index, len(field.initial), f"`{field.name}`")
                require(expr.width == field.width, f"a load of `{field.name}` has the wrong width")
                if not field.width:
                    require_within(Interval(field.low, field.high), bounds_of(expr), f"a load of `{field.name}`")
            case Lookup(table, index):
                require_index(index, len(table), "a table")
                require_values(table[index.low : index.high + 1], expr, "a table's entry")
            case Op():
                self._check_operation(expr)
            case Cond():
                require_number(expr.test, TRUTH, "a condition")
                for arm in (expr.then, expr.otherwise):
                    require_fit(arm, expr, "an arm of a conditional")
            case Let():
                require_fit(expr.value, expr.var, "a let's value")
                require_fit(expr.body, expr, "a let's body")
            case Fold():
                require_member(expr.member, expr.members)
                require(expr.start.width == expr.step.width == expr.width, "a fold's total changes width")
                require_fit(expr.total, expr, "a fold's result")
                if not expr.width:
                    require_within(accumulator_bounds(expr), bounds_of(expr.total), "a fold's total")
            case Checked():
                require(not expr.width and not expr.value.width, "only a number can be range-checked")
            case Walk():
                self._check_walk(expr, expr.width, expr.origin, expr.through)
                require_number(expr.least, WALK_LENGTH, "a walk's least length")
                if expr.most:
                    require_number(expr.most, INT64, "a walk's greatest length")
            case Distance():
                self._check_walk(expr, expr.origin.width, expr.through, expr.goal)
                require_values([0, expr.origin.width], expr, "a distance")
            case Trial():
                self._check_trial(expr)
            case _:
                assert_never(expr)

    def _check_trial(self, trial: Trial) -> None:
        require(self._fields.isdisjoint(trial.private), "a trial's private field is also a field outside it")
        require(self._fields.issuperset(trial.copied), "a trial writes something that is not a field of the program")
        for block in trial.blocks:
            for field, index, value in block.stores:
                require_index(index, len(field.initial), f"`{field.name}`")
                require_fit(value, field, f"the value stored in `{field.name}`")
            require_number(block.test, TRUTH, "a branch's condition")
            require_within(hull(block.then, block.otherwise), Interval(0, len(trial.blocks)), "a trial's next block")
        require(not trial.width, "a trial must give a number")
        require_fit(trial.result, trial, "a trial's result")

    def _check_walk(self, walk: Walk | Distance, width: int, *sets: Expr) -> None:
        require_index(walk.which, len(walk.links), "a walk's links")
        require(width and all(each.width == width for each in sets), "a walk's sets differ in width")
        require(all(length > 0 and gate.width == width for length, gate in walk.gates), "a walk's gate does not fit")
        for links in walk.links:
            require(links.size == width, f"a walk has links among {links.size} things but sets of {width}")
            ends = (end for pair in links.pairs for end in pair)
            require_within(hull(0, *ends), Interval(0, width - 1), "the end of a link")

    def _check_operation(self, expr: Op) -> None:
        name, widths = expr.op, [operand.width for operand in expr.operands]
        width, allowed = widths[0] if widths else 0, INT64
        match name:  # The widths of the operands and of the result, and the bounds that numeric operands must keep.
            case "add" | "sub" | "mul" | "div" | "mod" | "min" | "max" | "lt":
                signature = [0, 0, 0]
            case "shl" | "shr":
                signature, allowed = [0, 0, 0], NATURAL
            case "and" | "or" | "minus":
                signature, allowed = [width, width, width], NATURAL
            case "eq":
                signature = [width, width, 0]
            case "not":
                signature, allowed = [0, 0], TRUTH
            case "bit":
                signature = [0, max(expr.width, 1)]
            case "has":
                signature = [max(width, 1), 0, 0]
            case "any" | "count" | "first":
                signature = [max(width, 1), 0]
            case _:
                assert_never(name)
        require([*widths, expr.width] == signature, f"`{name}` cannot take widths {widths} and give {expr.width}")
        for operand in expr.operands:
            if not operand.width:
                require_number(operand, allowed, f"an operand of `{name}`")
        if not expr.width:
            require_within(operation_bounds(expr), bounds_of(expr), f"the result of `{name}`")
