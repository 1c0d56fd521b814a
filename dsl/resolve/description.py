"""What a phrase such as `a red pawn on it` resolves to before it is used as one value, a collection or a test."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import build
from .symbols import SymbolTable

Predicate = Callable[[ir.Value], ir.Value]


@dataclass(frozen=True)
class Description:
    """The things in `base` that pass all `tests`. The tests stay separate so that `matches` can apply them to one."""

    at: Span
    base: ir.Things
    noun: str  # As declared.
    tests: tuple[Predicate, ...] = ()
    adjectives: frozenset[str] = frozenset()
    alias: Syntax | None = None
    several: bool = False  # Said with `every`, or in the plural.

    @property
    def type(self) -> ir.Type:
        return self.base.type

    def such_that(self, *tests: Predicate) -> Description:
        return replace(self, tests=self.tests + tests)

    def new_local(self, symbols: SymbolTable) -> ir.Local:
        return symbols.new_local(self.alias.text if self.alias else self.noun, self.type, self.at)

    def referent(self, value: ir.Value, named: bool = False) -> Referent:
        return Referent(value, self.noun.casefold(), self.adjectives, named)

    def to_things(self, symbols: SymbolTable) -> ir.Things:
        if not self.tests:
            return self.base
        each = self.new_local(symbols)
        return build.where(self.base, each, build.all_of([test(each) for test in self.tests], self.at), self.at)

    def matches(self, thing: ir.Value) -> ir.Value:
        """The condition that a thing of this type fits the description."""
        # `ir.Every` of players excludes `nobody` and those who are out, so membership must be tested.
        anything = isinstance(self.base, ir.Every) and self.type != ir.PLAYER
        among = [] if anything else [build.among(thing, self.base, self.at)]
        return build.all_of(among + [test(thing) for test in self.tests], self.at)


def as_description(meaning: ir.Value | Description) -> Description:
    """A value as a description that matches just it."""
    if isinstance(meaning, Description):
        return meaning
    noun = meaning.pile if isinstance(meaning, ir.PileOf) else meaning.type.of or meaning.type.sort
    return Description(meaning.at, build.singleton(meaning), noun)


def describe_all(type: ir.Type, at: Span) -> Description:
    return Description(at, ir.Every(at=at, type=type), type.of or type.sort)


@dataclass(frozen=True)
class Referent:
    """A thing that `the …` can refer back to. Unnamed ones are preferred to named ones, and those to weak ones."""

    value: ir.Value
    noun: str
    adjectives: frozenset[str] = frozenset()
    named: bool = False
    weak: bool = False  # Only mentioned by `if there is a …`, not chosen or found.
