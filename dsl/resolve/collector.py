"""Collects the errors of one run of the resolver, and suppresses those that only follow from an earlier one."""

from collections.abc import Iterable

from .. import limits
from ..diagnostics import Diagnostic
from ..syntax.tree import Syntax
from .budget import BUDGET_ERRORS
from .errors import ErrorKind, ResolveError, make_error, suggest
from .names import name_key, singular


class DiagnosticCollector:
    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self.failed_names: set[str] = set()  # Names in a declaration with an error: using one is not a second error.
        self.failed_scripts: set[str] = set()  # Scripts in which some statement has an error.
        self._reported_kinds: set[ErrorKind | None] = set()

    def report(self, error: ResolveError) -> None:
        # Once a script is too big, so is all that uses it.
        repeated = error.kind in BUDGET_ERRORS and error.kind in self._reported_kinds
        self._reported_kinds.add(error.kind)
        if error.diagnostic and not repeated:
            self.errors.append(error.diagnostic)

    def mark_failed(self, node: Syntax) -> None:
        """Adds every name in a declaration to `failed_names`."""
        self.failed_names.update(name_key(each) for each in node.walk() if each.kind == "NAME")

    def has_failed(self, name: Syntax) -> bool:
        return singular(name_key(name), self.failed_names) is not None

    def unknown_name(self, name: Syntax, what: str, known: Iterable[str], fallback: str) -> ResolveError:
        """The error for an undeclared name, whose hint is the closest known name, or else `fallback`."""
        if self.has_failed(name) or len(self.errors) > limits.ERRORS:
            return ResolveError()
        advice = suggest(name.text, known, fallback)
        return make_error(name.at, ErrorKind.UNKNOWN, what=what, name=name.text, advice=advice)
