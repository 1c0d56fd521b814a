"""What names, `the` and `it` mean at one place in a rule file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from .. import ir
from ..syntax.tree import Syntax
from .box import Box
from .names import key


@dataclass(frozen=True)
class Referent:
    """A thing that `the` can refer back to. One that has a name of its own gives way to any that has none."""

    value: ir.Value
    noun: str
    adjectives: frozenset[str] = frozenset()
    named: bool = False
    in_passing: bool = False


@dataclass(frozen=True)
class Scope:
    box: Box
    place: Literal["size", "definition", "setup", "turn", "rule", "procedure", "strategy", "example"]
    script: str = ""
    names: dict[str, ir.Value] = field(default_factory=dict)
    settable: frozenset[int] = frozenset()
    referents: tuple[Referent, ...] = ()
    it: ir.Value | None = None
    in_loop: bool = False
    doubtful: frozenset[str] = frozenset()  # The names in earlier statements that were at fault.

    def naming(self, name: Syntax, value: ir.Value) -> Scope:
        return replace(self, names=self.names | {key(name): value})

    def introducing(self, referent: Referent, alias: Syntax | None = None) -> Scope:
        """The scope after `a …`: the thing is `it`, and `the …` or else its own name."""
        if alias:
            referent = replace(referent, named=True)
        names = self.names | {key(alias): referent.value} if alias else self.names
        return replace(self, names=names, referents=(*self.referents, referent), it=referent.value)

    def mentioning(self, referent: Referent) -> Scope:
        """The scope under `if there is a …`: `the …` may mean the thing, if it meant nothing before."""
        return replace(self, referents=(*self.referents, replace(referent, named=True, in_passing=True)))

    def without(self, local: ir.Local) -> Scope:
        names = {name: value for name, value in self.names.items() if value is not local}
        referents = tuple(each for each in self.referents if each.value is not local)
        return replace(self, names=names, referents=referents, it=None if self.it is local else self.it)

    def the(self, noun: str, adjectives: frozenset[str], type: ir.Type | None) -> ir.Value | None:
        """The latest thing introduced with this noun and these adjectives; failing that, the latest of a type."""
        fitting = [each for each in reversed(self.referents) if adjectives <= each.adjectives]
        fitting = [each for each in fitting if each.noun == noun or each.value.type == type]
        best = min(fitting, key=lambda each: (each.in_passing, each.named, each.noun != noun), default=None)
        return best.value if best else None

    def latest(self, type: ir.Type) -> ir.Value | None:
        return next((x.value for x in reversed(self.referents) if x.value.type == type and not x.in_passing), None)

    def doubting(self, statement: Syntax) -> Scope:
        """The scope after a line at fault, which may have meant to bind any of its names."""
        lines = [each for each in statement.parts if each and each.kind not in ("block", "if", "otherwise", "action")]
        names = {key(each) for line in lines for each in line.walk() if each.kind == "NAME"}
        return replace(self, doubtful=self.doubtful | names, it=None if names else self.it)


@dataclass(frozen=True)
class Decision:
    """A choice as a strategy sees it: its labels or its operands, and the scope once they are known."""

    id: int
    scope: Scope
    at_random: bool = False
    labels: tuple[str, ...] = ()
    operands: tuple[Referent, ...] = ()
