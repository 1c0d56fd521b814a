"""The interface through which `vectorise` and `walks` compile sub-expressions. `expressions` implements it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from ..core.expressions import Expr, Fault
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
