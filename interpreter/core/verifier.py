"""The core's verifier: a static check of all that the native engine trusts without testing it in play.

In goes a `Program`; `verify` returns nothing or raises `VerificationError`. The proof is an induction by interval
analysis. Fields start within their bounds. Each expression's claimed bounds contain those recomputed from its
operands. Each stored value fits its field. So every bound holds in play, and indices are checked against the bounds.
No condition is taken into account, since the back end may evaluate both arms of a `Cond`.

It does not check that loops end, that a stop's options have distinct action numbers, or that a scratch field of
several cells is written before it is read.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import assert_never

from .expression_verifier import (
    INT64,
    TRUTH,
    UNTRIED_USE,
    ExpressionVerifier,
    Use,
    VerificationError,
    require,
    require_fit,
    require_index,
    require_member,
    require_number,
    require_values,
    require_within,
    use_of,
)
from .expressions import (
    Expr,
    Field,
)
from .interval_analysis import Interval
from .program import (
    ActionGroup,
    ActionRange,
    Block,
    Branch,
    CountStep,
    Emit,
    Exit,
    GameOver,
    Jump,
    NewTurn,
    Program,
    Stall,
    Statement,
    Stop,
    Store,
    action_count,
)

__all__ = ["VerificationError", "verify"]


def verify(program: Program) -> None:
    """Raise `VerificationError`, naming the block and the broken rule, unless a program is safe to run unchecked."""
    verifier = _ProgramVerifier(program)
    verifier.check_declarations()
    for number, block in enumerate(program.blocks):
        try:
            for statement in block.statements:
                verifier.check_statement(statement)
            verifier.check_exit(block.exit)
        except VerificationError as failure:
            raise VerificationError(f"block {number}: {failure}") from None
    _check_definite_assignment(program)


class _ProgramVerifier:
    """Checks a program's declarations, and its statements and exits one at a time."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.fields = frozenset((*program.fields, *program.scratch))
        self.expressions = ExpressionVerifier(self.fields)

    def check_declarations(self) -> None:
        program, players = self.program, self.program.players
        require(program.blocks, "there is no block to begin at")
        require(len(self.fields) == len(program.fields) + len(program.scratch), "a field is declared twice")
        for field in (*program.fields, *program.scratch):
            require(field.initial, f"`{field.name}` has no cell")
            require_within(Interval(field.low, field.high), INT64, f"`{field.name}`")
        for field in program.fields:
            if field not in program.locals:
                require_values(field.initial, field, f"the initial value of `{field.name}`")
        require(all(local.initial == (0,) for local in program.locals), "a local must be one cell that starts at 0")
        named = {program.seat, program.winners, program.drawn, program.payoffs or program.seat, *program.locals}
        require(named.issubset(program.fields), "a local, the seat or the result is not in the state vector")
        require_within(Interval(program.seat.low, program.seat.high), Interval(0, players - 1), "the seat")
        require(program.winners.width == players, "the winners must be a set of seats")
        require(not program.payoffs or len(program.payoffs.initial) == players, "the payoffs must be one a seat")
        for ranges in (program.decisions, program.outcomes):
            self._check_action_ranges(ranges)

    def _check_action_ranges(self, ranges: tuple[ActionRange, ...]) -> None:
        first = 0
        for each in ranges:
            require(each.first == first and each.count >= 0, "ranges of action numbers must follow one another from 0")
            first += each.count

    def check_statement(self, statement: Statement) -> None:
        match statement:
            case Store(field, index, value):
                self.expressions.check(index)
                require_index(index, len(field.initial), f"`{field.name}`")
                self._check_stored(field, value)
            case Emit(event, details):
                require(0 <= event < len(self.program.events), f"there is no event {event}")
                require(len(details) == len(self.program.events[event].types), "an event has the wrong details")
                for expr in _statement_expressions(statement):
                    self._check_number(expr, INT64, "an event's detail")
                    require(not expr.faults, "an event's detail can fault")
            case CountStep() | NewTurn():
                pass
            case _:
                assert_never(statement)

    def check_exit(self, exit: Exit) -> None:
        match exit:
            case Jump(to):
                self._check_target(to)
            case Branch(test, then, otherwise):
                self._check_number(test, TRUTH, "a branch's condition")
                self._check_target(then)
                self._check_target(otherwise)
            case Stop():
                self._check_stop(exit)
            case GameOver() | Stall():
                pass
            case _:
                assert_never(exit)

    def _check_stop(self, stop: Stop) -> None:
        program = self.program
        self._check_number(stop.seat, Interval(0, program.players - 1), "the acting seat")
        self._check_target(stop.empty)
        require(stop.source is None or 0 <= stop.source < len(program.sources), f"there is no source {stop.source}")
        require(stop.live <= program.locals, "a stop keeps something live that is not a local")
        for _, value in stop.names:
            self.expressions.check(value)
        actions = action_count(program.decisions if stop.source is None else program.outcomes)
        for group in stop.groups:
            self._check_group(group, actions)
        if stop.source is None:
            shapes = {tuple(map(len, group.scores)) for group in stop.groups}
            complete = all(len(shape) == len(program.strategies) for shape in shapes)
            require(complete and len(shapes) <= 1, "every group needs as many scores as the rest, for each strategy")

    def _check_group(self, group: ActionGroup, actions: int) -> None:
        self._check_number(group.when, TRUTH, "a group's condition")
        self._check_target(group.then)
        bound: list[Use] = []
        for var, members in group.levels:
            self.expressions.check(members, bound)
            require_member(var, members)
            bound.append(use_of(var))
        self._check_number(group.action, Interval(0, actions - 1), "an action number", bound)
        self._check_number(group.weight, Interval(1, INT64.high), "a weight", bound)
        for field, value in group.binds:
            require(len(field.initial) == 1, f"an option binds `{field.name}`, which has several cells")
            self._check_stored(field, value, bound)
        for scores in group.scores:
            for score in scores:
                self._check_number(score, INT64, "a score", [*bound, UNTRIED_USE])

    def _check_stored(self, field: Field, value: Expr, bound: Iterable[Use] = ()) -> None:
        require(field in self.fields, f"`{field.name}` is not a field of the program")
        self.expressions.check(value, bound)
        require_fit(value, field, f"the value stored in `{field.name}`")

    def _check_number(self, expr: Expr, allowed: Interval, what: str, bound: Iterable[Use] = ()) -> None:
        self.expressions.check(expr, bound)
        require_number(expr, allowed, what)

    def _check_target(self, block: int) -> None:
        require(0 <= block < len(self.program.blocks), f"there is no block {block}")


def _statement_expressions(statement: Statement) -> list[Expr]:
    match statement:
        case Store():
            return [statement.index, statement.value]
        case Emit():
            details = (expr for each in statement.details for expr in (each.value, each.seen_by, each.blind))
            return [expr for expr in (statement.seen_by, *details) if expr]
        case CountStep() | NewTurn():
            return []
        case _:
            assert_never(statement)


def _check_definite_assignment(program: Program) -> None:
    """A forward data-flow analysis: no local or one-cell scratch field is read where it may not hold a stored value.

    That is before its first store, and after a stop that does not keep it live.
    """
    temporaries = program.locals | {field for field in program.scratch if len(field.initial) == 1}
    unset_on_entry, worklist = {0: temporaries}, {0}
    while worklist:
        worklist.remove(number := min(worklist))
        for successor, unset in _unset_on_edges(number, program.blocks[number], unset_on_entry[number], temporaries):
            known = unset_on_entry.get(successor)
            if known is None or not unset <= known:
                unset_on_entry[successor] = unset | (known or frozenset())
                worklist.add(successor)


def _unset_on_edges(
    number: int, block: Block, unset: frozenset[Field], temporaries: frozenset[Field]
) -> Iterator[tuple[int, frozenset[Field]]]:
    """Check one block's reads, and give each successor with the temporaries that may be unset on the way to it."""

    def check_reads(exprs: Iterable[Expr], unset: frozenset[Field]) -> None:
        if names := sorted(field.name for expr in exprs for field in expr.reads & unset):
            raise VerificationError(f"block {number}: `{names[0]}` may be read where it holds no value")

    for statement in block.statements:
        check_reads(_statement_expressions(statement), unset)
        if isinstance(statement, Store) and statement.field in unset:
            unset -= {statement.field}
    match exit := block.exit:
        case Jump():
            yield exit.to, unset
        case Branch():
            check_reads([exit.test], unset)
            yield from ((exit.then, unset), (exit.otherwise, unset))
        case Stop():
            resumed = unset | (temporaries - exit.live)
            check_reads([exit.seat], resumed)  # Not `names`: they only label a stop, and the last pass prunes them.
            for group in exit.groups:
                inputs = (expr for _, expr in (*group.levels, *group.binds))
                scores = (score for scores in group.scores for score in scores)
                check_reads([group.when, group.action, group.weight, *inputs, *scores], resumed)
                yield group.then, resumed.difference(field for field, _ in group.binds)
            # A stop that always has an option, such as a roll, names that option's own block as `empty`.
            if all(group.then != exit.empty for group in exit.groups):
                yield exit.empty, unset
        case GameOver() | Stall():
            pass
        case _:
            assert_never(exit)
