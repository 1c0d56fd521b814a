"""The state passed through the resolver: a `Context` for the whole run, and a `Scope` for each point in a script."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, TypeVar

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Syntax
from .budget import ScriptBudget
from .collector import DiagnosticCollector
from .description import Description, Referent
from .errors import ErrorKind, ResolveError, make_error
from .names import name_key
from .noun_phrase import NounPhrase
from .symbols import Deferred, SymbolTable
from .syntax_queries import all_children

T = TypeVar("T")


class ExpressionResolver(Protocol):
    """The type of `expressions.dispatch.resolve_expression`."""

    def __call__(
        self, node: Syntax | NounPhrase, scope: Scope, wanted: ir.Type | None = None, nouns_first: bool = False
    ) -> ir.Value | Description: ...


@dataclass(frozen=True, eq=False)
class Context:
    """The state of one run of the resolver."""

    resolve_expression: ExpressionResolver  # How the modules in expressions/ recurse without importing their caller.
    symbols: SymbolTable = field(default_factory=SymbolTable)
    diagnostics: DiagnosticCollector = field(default_factory=DiagnosticCollector)
    budget: ScriptBudget = field(default_factory=ScriptBudget)
    decisions: list[Decision] = field(default_factory=list)  # Every `choose` and `pick` so far, by id.
    sentences: dict[Span, tuple[str | ir.Value, ...]] = field(default_factory=dict)  # Those of `explain` lines.

    @contextmanager
    def recovering(self, node: Syntax | None = None) -> Iterator[None]:
        """Encloses one declaration: its size counts from 0, and an error in it is reported in place of being raised.

        After such an error, the names in `node` are not reported as unknown anywhere else.
        """
        self.budget.reset_size()
        try:
            yield
        except ResolveError as error:
            self.diagnostics.report(error)
            if node:
                self.diagnostics.mark_failed(node)

    def force(self, deferred: Deferred[T], at: Span) -> T:
        """The result of a definition or procedure used at `at`. It is resolved once, and charged at every use."""
        if deferred.status == "resolving":
            raise make_error(at, ErrorKind.CIRCULAR, name=deferred.name.text)
        if deferred.status == "waiting":
            deferred.status = "resolving"
            with self.budget.measuring() as cost, self.recovering():
                deferred.result = deferred.resolve()
            deferred.status, deferred.size, deferred.depth = "done", cost.size, cost.depth
        if deferred.result is None:
            raise ResolveError
        self.budget.charge(at, deferred.size, deferred.depth)
        return deferred.result


@dataclass(frozen=True)
class Scope:
    """What local names, `the …` and `it` mean at one point. It is immutable: a binding returns a new scope."""

    context: Context
    section: Literal["constant", "definition", "setup", "turn", "rule", "procedure", "strategy", "example"]
    script: str = ""  # The name by which a strategy refers to the enclosing script.
    names: dict[str, ir.Value] = field(default_factory=dict)
    settable: frozenset[int] = frozenset()  # The ids of the locals made by `let`.
    referents: tuple[Referent, ...] = ()
    it: ir.Value | None = None
    in_loop: bool = False
    in_trial: bool = False  # In the value before `after`, where the game may be over.
    maybe_bound: frozenset[str] = frozenset()  # The names in earlier statements that had errors.

    @property
    def symbols(self) -> SymbolTable:
        return self.context.symbols

    @property
    def diagnostics(self) -> DiagnosticCollector:
        return self.context.diagnostics

    @property
    def budget(self) -> ScriptBudget:
        return self.context.budget

    def with_name(self, name: Syntax, value: ir.Value) -> Scope:
        return replace(self, names=self.names | {name_key(name): value})

    def with_referent(self, referent: Referent, alias: Syntax | None = None) -> Scope:
        """The scope after `a …`: the thing is `it` and `the …`, and is also called by its alias if it has one."""
        if alias:
            referent = replace(referent, named=True)
        names = self.names | {name_key(alias): referent.value} if alias else self.names
        if referent.value.type.sort == "set":  # It is `they`, and never `it`.
            names = names | dict.fromkeys(("they", "them"), referent.value)
            return replace(self, names=names, referents=(*self.referents, referent), it=None)
        return replace(self, names=names, referents=(*self.referents, referent), it=referent.value)

    def with_weak_referent(self, referent: Referent) -> Scope:
        """The scope under `if there is a …`: `the …` may mean the thing, if it meant nothing before."""
        return replace(self, referents=(*self.referents, replace(referent, named=True, weak=True)))

    def without_local(self, local: ir.Local) -> Scope:
        names = {name: value for name, value in self.names.items() if value is not local}
        referents = tuple(each for each in self.referents if each.value is not local)
        return replace(self, names=names, referents=referents, it=None if self.it is local else self.it)

    def lookup_referent(self, noun: str, adjectives: frozenset[str], type: ir.Type | None) -> ir.Value | None:
        """The latest thing introduced with this noun and these adjectives; failing that, the latest of a type."""
        fitting = [each for each in reversed(self.referents) if adjectives <= each.adjectives]
        fitting = [each for each in fitting if each.noun == noun or each.value.type == type]
        best = min(fitting, key=lambda each: (each.weak, each.named, each.noun != noun), default=None)
        return best.value if best else None

    def latest_of_type(self, type: ir.Type) -> ir.Value | None:
        """The latest thing of a type, or set of such things."""
        types = type, ir.set_type(type)
        return next((x.value for x in reversed(self.referents) if x.value.type in types and not x.weak), None)

    def after_error(self, statement: Syntax) -> Scope:
        """The scope after a statement with an error, which may have meant to bind any of its names."""
        lines = [each for each in all_children(statement) if each.kind not in ("block", "if", "otherwise", "action")]
        names = {name_key(each) for line in lines for each in line.walk() if each.kind == "NAME"}
        return replace(self, maybe_bound=self.maybe_bound | names, it=None if names else self.it)


@dataclass(frozen=True)
class Decision:
    """A `choose` or `pick`, kept for strategies: its labels or operands, and the scope in which they are bound."""

    id: int
    scope: Scope
    at_random: bool = False
    labels: tuple[str, ...] = ()
    operands: tuple[Referent, ...] = ()
    offer: int | None = None  # Which offer has these operands, if there are several.
    parts: tuple[Decision, ...] = ()  # In that case, one for each offer that has operands.

    def without_local(self, local: ir.Local) -> Decision:
        parts = tuple(each.without_local(local) for each in self.parts)
        return replace(self, scope=self.scope.without_local(local), parts=parts)
