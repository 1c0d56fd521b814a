"""A description half made: some things, and tests that narrow them down."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import build
from .box import Box
from .scope import Referent

Test = Callable[[ir.Value], ir.Value]


@dataclass(frozen=True)
class Description:
    """The tests are kept apart from the things, so that they can also be put straight to one thing."""

    at: Span
    base: ir.Things
    noun: str  # As declared.
    tests: tuple[Test, ...] = ()
    adjectives: frozenset[str] = frozenset()
    alias: Syntax | None = None
    several: bool = False  # Said with `every`, or in the plural.

    @property
    def type(self) -> ir.Type:
        return self.base.type

    def such_that(self, *tests: Test) -> Description:
        return replace(self, tests=self.tests + tests)

    def local(self, box: Box) -> ir.Local:
        return box.local(self.alias.text if self.alias else self.noun, self.type, self.at)

    def referent(self, value: ir.Value, named: bool = False) -> Referent:
        return Referent(value, self.noun.casefold(), self.adjectives, named)

    def things(self, box: Box) -> ir.Things:
        if not self.tests:
            return self.base
        each = self.local(box)
        return build.where(self.base, each, build.all_of([test(each) for test in self.tests], self.at), self.at)

    def holds(self, thing: ir.Value) -> ir.Value:
        """Whether the description matches a thing of its type."""
        # `Every` player leaves out those who are out, and nobody.
        anything = isinstance(self.base, ir.Every) and self.type != ir.PLAYER
        among = [] if anything else [build.among(thing, self.base, self.at)]
        return build.all_of(among + [test(thing) for test in self.tests], self.at)


def described(meaning: ir.Value | Description) -> Description:
    """A value as a description that matches just it."""
    if isinstance(meaning, Description):
        return meaning
    noun = meaning.pile if isinstance(meaning, ir.PileOf) else meaning.type.of or meaning.type.sort
    return Description(meaning.at, build.just(meaning), noun)


def every(type: ir.Type, at: Span) -> Description:
    return Description(at, ir.Every(at=at, type=type), type.of or type.sort)
