"""Finds the secrets that a value depends on, and who is in on each."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple, TypeAlias, assert_never, cast

from .. import ir
from ..diagnostics import Span
from .sight import EVERYBODY, NOBODY, Scene, Seat, Seats, Sight


class Secret(NamedTuple):
    """Where a secret is read. `through` is the name, in a script or of the author's own, that carries it from there."""

    at: Span
    sort: Literal["card", "counter", "choice"]
    name: str
    through: tuple[str, Span] | None = None


# The first secret read that each seat alone is in on. None stands for those that no seat is sure to be in on.
Secrets = dict[Seat | None, Secret]

_Expression: TypeAlias = "ir.Value | ir.Things | ir.Heading"


class Reads:
    """`locals` holds the secrets that went into each name of a script."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.sight = Sight(rules)
        self.counters = {each.name: each for each in rules.counters}
        self.locals: dict[int, Secrets] = {}
        self._defined: dict[Hashable, Secrets] = {}

    def of(self, node: _Expression | None, scene: Scene, kept: Seats = NOBODY) -> Secrets:
        """The secrets in a value or description. Of a description, only things that `kept` are in on will matter."""
        found: Secrets = {}
        for secrets in self._parts(node, scene, kept) if node else ():
            found = secrets | found
        return found

    def _parts(self, node: _Expression, scene: Scene, kept: Seats) -> Iterator[Secrets]:
        sight = self.sight
        match node:
            case ir.Local():
                yield _through(self.locals.get(node.id, {}), node.name, node.at)
            case ir.Operation(operator="and" | "or"):
                # Neither side matters unless the other lets it, so each may lean on the other.
                truth = node.operator == "and"
                for side, other in (node.operands, node.operands[::-1]):
                    yield self.of(side, scene.knowing(sight.given(other, truth, scene)))
            case ir.Operation(operator="if", operands=(test, then, otherwise)):
                yield self.of(test, scene)
                yield self.of(then, scene.knowing(sight.given(test, True, scene)))
                yield self.of(otherwise, scene.knowing(sight.given(test, False, scene)))
            case ir.Where():
                tested = sight.given(node.condition, True, scene).get(node.each.id, NOBODY)
                yield self.of(node.things, scene, kept | tested)
                yield self.of(node.condition, scene.knowing({node.each.id: kept | sight.of_things(node.things, scene)}))
            case ir.Best() | ir.Total():
                yield self.of(node.things, scene)
                yield self.of(node.amount, scene.knowing({node.each.id: sight.of_things(node.things, scene)}))
            case ir.AnyOf():
                yield from (self.of(choice, scene, kept) for choice in node.choices)
            case ir.Among():
                yield self.of(node.thing, scene)
                yield self.of(node.things, scene, sight.of_value(node.thing, scene))
            case ir.Defined() | ir.DefinedThings():
                yield self.of(node.argument, scene)
                meaning, inside = self.rules.definitions[node.definition], sight.inside(node, scene)
                key = node.definition, scene.you, kept, *inside.facts.values()
                if key not in self._defined:
                    self._defined[key] = self.of(meaning.value or meaning.things, inside, kept)
                yield _through(self._defined[key], meaning.name, node.at)
            case ir.Marked(thing=card) | ir.Attribute(name="face" | "number" | "owner", of=card):
                by_pile = isinstance(node, ir.Attribute) and node.name == "owner"
                if card.type.sort == "card" and (not by_pile or card.type.of in sight.coloured):
                    yield _kept_by(sight.of_value(card, scene), Secret(node.at, "card", card.type.of), scene)
                yield from self._of_operands(node, scene)
            case ir.Count() if (seen_by := self.counters[node.counter].seen_by) != "all":
                seats = sight.of_value(node.holder, scene) if node.holder and seen_by == "owner" else NOBODY
                yield _kept_by(seats, Secret(node.at, "counter", node.counter), scene)
                yield from self._of_operands(node, scene)
            case (
                ir.Constant() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf() | ir.SpaceAt()
                | ir.Quality() | ir.Lies() | ir.Summary() | ir.Distance() | ir.Line() | ir.Every() | ir.Listed()
                | ir.Numbers() | ir.Piles() | ir.Places() | ir.Reach() | ir.Between() | ir.Heading()
            ):  # fmt: skip
                yield from self._of_operands(node, scene)
            case _:
                assert_never(node)

    def _of_operands(self, node: _Expression, scene: Scene) -> Iterator[Secrets]:
        for field in node.__dict__.values():
            for inner in field if type(field) is tuple else (field,):
                if isinstance(inner, ir.Node):
                    yield self.of(cast("_Expression", inner), scene)


def _kept_by(seats: Seats, secret: Secret, scene: Scene) -> Secrets:
    if seats >= EVERYBODY:
        return {}
    return {scene.you if scene.you in seats else min(seats, key=repr, default=None): secret}


def _through(secrets: Secrets, name: str, at: Span) -> Secrets:
    return {seat: secret._replace(through=(name, at)) for seat, secret in secrets.items()}
