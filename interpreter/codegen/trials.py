"""Compiles a `Trial`. Its blocks run on copies of the fields that they write, or else their stores are undone.

Stores to a large array are undone. A fault skips that, since no kernel plays on from one.
A large trial is outlined: it becomes a function, which all the trials that differ only in their arguments share.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from ..core.expressions import Expr, Fault, Field, Load, Trial, subexpressions
from .builder import FunctionBuilder, Variable
from .emitter import Emitter
from .memory import FieldMemory, int_type_of
from .values import POINTER, Value

MIN_OUTLINED_NODES = 400
MAX_COPIED_BYTES = 64
_FAULTED = 1 << 62  # An outlined trial returns this plus the number of its fault.


class _Available(NamedTuple):
    """What is known on one edge between blocks: the CSE cache, and the version of each field."""

    values: dict[Hashable, Any]
    versions: dict[Field, int]


class TrialCompiler:
    """Compiles the trials of one kernel, and remembers the functions that it has written for them."""

    def __init__(self) -> None:
        self._functions: dict[Hashable, _Function] = {}

    def run(self, emit: Emitter, trial: Trial) -> Value:
        body = [*(expr for block in trial.blocks[1:] for expr in block.expressions), trial.result]
        if sum(expr.size for expr in body) < MIN_OUTLINED_NODES or not _can_outline(trial, body):
            return _inline(emit, trial)
        builder, stores = emit.builder, trial.blocks[0].stores
        given = {field: emit(value) for field, _, value in stores}
        given = {field: value.cast(64) if value.bits == 1 else value for field, value in given.items()}
        first = next(iter(given), None)
        if first is None or first.width or (first.low, first.high) != (0, 1):
            return self._call(emit, trial, body, given, {})
        # The first argument is the acting seat, on which much depends. With two seats, each gets its own function.
        seat = given.pop(first)
        return builder.if_else(
            seat.as_bool(),
            lambda: self._call(emit, trial, body, given, {first: 1}),
            lambda: self._call(emit, trial, body, given, {first: 0}),
        )

    def _call(
        self, emit: Emitter, trial: Trial, body: Sequence[Expr], given: dict[Field, Value], fixed: dict[Field, int]
    ) -> Value:
        builder, program = emit.builder, emit.cells.program
        key = *map(id, body), *given, *fixed.items()
        if key not in self._functions:
            used = frozenset(trial.copied).union(*(expr.reads for expr in body)).difference(trial.private)
            name = f"trial{len(builder.module.functions)}"
            self._functions[key] = _Function(name, _in_order_of_use(trial, used), {}, trial)
        function = self._functions[key]
        outer = function.outer

        def write(inner: FunctionBuilder, workspace: Value, *parameters: Value) -> Value:
            inner.workspace, cells, labels = workspace, FieldMemory(inner, program), dict[Fault, str]()
            for field, parameter in zip(outer, parameters, strict=False):
                cells.receive(field, parameter)
            arguments = dict(zip(given, parameters[len(outer) :], strict=True))
            arguments |= {field: inner.constant(value) for field, value in fixed.items()}
            compiler = emit.for_trial(cells, lambda fault: labels.setdefault(fault, inner.new_name()))
            inner.ret(_inline(compiler, trial, arguments))
            for number, (fault, label) in enumerate(labels.items()):
                function.faults[_FAULTED + number] = fault
                inner.start_block(label)
                inner.ret(_FAULTED + number)
            inner.start_block(inner.new_name())
            return inner.constant(0)

        passed = builder.workspace, *map(emit.cells.argument, outer), *given.values()
        result = builder.call_outlined(function.name, write, *passed)
        if function.faults:
            with builder.if_then(~(result < _FAULTED), rare=True):
                builder.switch(result, {code: emit.fault_label(fault) for code, fault in function.faults.items()})
                builder.start_block(builder.new_name())
        return result


class _Function(NamedTuple):
    """An outlined trial: the fields from outside that it is passed, and its faults by the result that reports each."""

    name: str
    outer: list[Field]
    faults: dict[int, Fault]
    trial: Trial  # Holding on to it keeps the ids in the function's key from being used again.


def _can_outline(trial: Trial, body: Sequence[Expr]) -> bool:
    """Whether the first block does nothing but pass arguments, and the rest uses no variable from outside."""
    first, *rest = trial.blocks
    return (
        (first.then, first.otherwise) == (1, 1)
        and not first.test.faults
        and all(block.then and block.otherwise for block in rest)
        and all(field in trial.private and len(field.initial) == 1 for field, _, _ in first.stores)
        and all(expr.reads.isdisjoint(trial.private) for expr in first.expressions)
        and not any(expr.free for expr in body)
        and trial.high < _FAULTED
    )


def _in_order_of_use(trial: Trial, fields: frozenset[Field]) -> list[Field]:
    """Some fields that a trial uses, in an order that is the same in every process, as the cache of code needs."""
    found, pending = dict.fromkeys(trial.copied), list[Expr]([trial])
    while pending:
        expr = pending.pop()
        if isinstance(expr, Load):
            found[expr.field] = None
        pending += (each for each in subexpressions(expr) if not (each.reads & fields) <= found.keys())
    return [field for field in found if field in fields]


def _inline(emit: Emitter, trial: Trial, arguments: dict[Field, Value] | None = None) -> Value:
    """The trial's result. `arguments` stand in for the stores of its first block."""
    builder, cells, end = emit.builder, emit.cells, len(trial.blocks)
    labels = [builder.new_name() for _ in range(end + 1)]
    loop_headers = {to for n, block in enumerate(trial.blocks) for to in (block.then, block.otherwise) if to <= n}
    undone = [field for field in trial.copied if _is_large(field)]
    log = _undo_log(cells, trial, undone)
    copied = [field for field in trial.copied if field not in undone]
    with builder.cse_scope(), cells.shadowing(copied, trial.private):
        for field in undone:  # Blocks compare the versions of what they write, so each needs one.
            cells.versions.setdefault(field, 0)
        entry = _Available(builder.cse_cache, cells.versions)
        edges: defaultdict[int, list[_Available]] = defaultdict(list, {0: [entry]})

        def start_block(number: int) -> None:
            builder.start_block(labels[number])
            is_open = number in loop_headers or not edges[number]
            first, *others = [entry] if is_open else edges[number]
            builder.cse_cache, cells.versions = first.values.copy(), first.versions.copy()
            for other in others:
                builder.cse_cache = {key: x for key, x in builder.cse_cache.items() if other.values.get(key) is x}
            cells.invalidate(
                field
                for field in (*trial.copied, *trial.private)
                if is_open or any(other.versions[field] != first.versions[field] for other in others)
            )

        builder.jump(labels[0])
        for number, block in enumerate(trial.blocks):
            start_block(number)
            if number == 0 and arguments is not None:
                for field, argument in arguments.items():
                    cells.store(field, 0, argument)
            else:
                for place, (field, index, value) in enumerate(block.stores):
                    if field in undone:
                        log[number, place].store(emit.number(index), emit(value))
                    else:
                        emit.store(field, index, value)
            builder.branch(emit(block.test), labels[block.then], labels[block.otherwise])
            for to in {block.then, block.otherwise}:
                edges[to].append(_Available(builder.cse_cache, cells.versions))
        start_block(end)
        result = emit(trial.result)
    for each in reversed(dict.fromkeys(log.values())):
        each.undo()
    return result


def _is_large(field: Field) -> bool:
    return field.width <= 128 and len(field.initial) * int_type_of(field).size > MAX_COPIED_BYTES


def _undo_log(cells: FieldMemory, trial: Trial, fields: list[Field]) -> dict[tuple[int, int], _UndoEntry | _Backup]:
    """For each store to some fields, by its block and its place there. A field's stores in one loop share a backup."""
    backwards = [(to, number) for number, block in enumerate(trial.blocks) for to in (block.then, block.otherwise)]
    log: dict[tuple[int, int], _UndoEntry | _Backup] = {}
    backups: dict[Field, _Backup] = {}
    for number, block in enumerate(trial.blocks):
        if not any(first < number <= last for first, last in backwards):
            backups = {}
        for place, (field, _, _) in enumerate(block.stores):
            if field in fields and any(first <= number <= last for first, last in backwards):
                log[number, place] = backups[field] = backups.get(field) or _Backup(cells, field)
            elif field in fields:
                log[number, place] = _UndoEntry(cells, field)
    return log


class _Backup:
    """A copy of a whole array, made when a loop first stores to it."""

    def __init__(self, cells: FieldMemory, field: Field) -> None:
        self._cells, self._field, builder = cells, field, cells.builder
        self._base, dtype = cells.location(field)
        self._size = dtype.size * len(field.initial)
        self._copy, self._is_made = builder.alloc_workspace(self._size), Variable(builder, 0, 1)

    def store(self, index: Value, value: Value) -> None:
        with self._cells.builder.if_then(~self._is_made.get()):
            self._cells.builder.copy(self._copy, self._base, self._size)
            self._is_made.set(1)
        self._cells.store(self._field, index, value)

    def undo(self) -> None:
        with self._cells.builder.if_then(self._is_made.get()):
            self._cells.builder.copy(self._base, self._copy, self._size)


class _UndoEntry:
    """One store of a trial, and what it overwrote. Until it is made, undoing it writes to a spare cell."""

    def __init__(self, cells: FieldMemory, field: Field) -> None:
        self._cells, self._field, builder = cells, field, cells.builder
        self._base, self._dtype = cells.location(field)
        self._address = Variable(builder, builder.alloc_workspace(self._dtype.size), POINTER)
        self._old = Variable(builder, 0, max(64, 8 * self._dtype.size))

    def store(self, index: Value, value: Value) -> None:
        cells = self._cells
        self._address.set(cells.builder.address(self._base, index, self._dtype.size))
        self._old.set(cells.load(self._field, index))
        cells.store(self._field, index, value)

    def undo(self) -> None:
        self._cells.builder.store(self._address.get(), 0, self._old.get(), self._dtype)
