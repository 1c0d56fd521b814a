"""The interface through which `vectorise`, `trials` and `walks` compile sub-expressions, for `expressions`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from ..core.expressions import Expr, Fault, Field
from .bit_sets import BitSetOps
from .builder import FunctionBuilder
from .memory import FieldMemory
from .values import Value


class Emitter(Protocol):
    """Writes the instructions for an expression at the builder's current line. See `ExpressionCompiler`."""

    builder: FunctionBuilder
    cells: FieldMemory
    fault_label: Callable[[Fault], str]

    def __call__(self, expr: Expr) -> Value: ...
    def number(self, expr: Expr) -> Value: ...
    def sets(self, width: int) -> BitSetOps: ...
    def store(self, field: Field, index: Expr, value: Expr) -> None: ...
    def for_trial(self, cells: FieldMemory, fault_label: Callable[[Fault], str]) -> Emitter: ...
