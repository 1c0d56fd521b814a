"""Limits on the size and depth of a script, counted as if its definitions and procedures were inlined.

Later stages do inline them, and recurse over the result, so these limits bound their time and stack.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .. import limits
from ..diagnostics import Span
from .errors import ErrorKind, make_error

BUDGET_ERRORS = (ErrorKind.TOO_DEEP, ErrorKind.TOO_LONG)


@dataclass
class Cost:
    size: int = 0
    depth: int = 0


class ScriptBudget:
    """The size so far, and the present nesting depth, of the declaration being resolved."""

    def __init__(self) -> None:
        self._size = 0
        self._depth = 0
        self._max_depth = 0

    def reset_size(self) -> None:
        self._size = 0

    def charge(self, at: Span, size: int = 1, depth: int = 0) -> None:
        """Counts `size` nodes that reach `depth` levels below the present one. Raises ResolveError past a limit."""
        self._size += size
        self._max_depth = max(self._max_depth, self._depth + depth)
        if self._depth + depth > limits.SCRIPT_DEPTH:
            raise make_error(at, ErrorKind.TOO_DEEP, limit=limits.SCRIPT_DEPTH)
        if self._size > limits.SCRIPT_SIZE:
            raise make_error(at, ErrorKind.TOO_LONG, limit=limits.SCRIPT_SIZE)

    @contextmanager
    def nested(self, at: Span) -> Iterator[None]:
        """Counts one node, and puts all that is resolved meanwhile one level below it."""
        self.charge(at, depth=1)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    @contextmanager
    def measuring(self) -> Iterator[Cost]:
        """Counts a definition or procedure apart from the script that uses it. The cost is filled in on leaving."""
        cost, outer = Cost(), (self._size, self._max_depth)
        self._size, self._max_depth = 0, self._depth
        yield cost
        cost.size, cost.depth = self._size, self._max_depth - self._depth
        self._size, self._max_depth = outer
