"""Works out who can surely see a card's face, or is surely the owner of a thing, from what the rules say of it."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, assert_never

from .. import ir
from .findings import scripts_of, statements_in

# A seat is known by how the rules name it. EVERYBODY in a set of seats stands for all of them.
Seat = Hashable
Seats = frozenset[Seat]
EVERYBODY: Seats = frozenset({"everybody"})
NOBODY: Seats = frozenset()

Facts = Mapping[Hashable, Seats]


class Scene(NamedTuple):
    """Who `you` is, and who is in on each thing: who sees the card or pile, owns the piece, or is the player."""

    you: Seat
    facts: Facts

    def knowing(self, *more: Facts) -> "Scene":
        """The same scene with more facts."""
        return Scene(self.you, together(self.facts, *more))


def together(first: Facts, *more: Facts) -> Facts:
    """What is known when all of these hold."""
    if not any(more):
        return first
    facts = dict(first)
    for thing, seats in (fact for each in more for fact in each.items()):
        facts[thing] = facts.get(thing, NOBODY) | seats
    return facts


def common(first: Seats, second: Seats) -> Seats:
    """The seats that are in both."""
    return second if first >= EVERYBODY else first if second >= EVERYBODY else first & second


def identity(value: ir.Value, you: Seat) -> Hashable:
    """The same for two values that are written alike, wherever they stand."""
    if isinstance(value, ir.You):
        return you
    if isinstance(value, ir.Local):
        return value.id
    binders = (node.each.id for node in value.walk() if isinstance(node, ir.Where | ir.Best | ir.Total))
    bound = {local: place for place, local in enumerate(binders)}

    def label(node: ir.Model) -> Hashable:
        if isinstance(node, ir.Local):
            return ("bound", bound[node.id]) if node.id in bound else node.id
        plain = tuple(field for field in node.__dict__.values() if isinstance(field, str | int | None))
        return ("you", you) if isinstance(node, ir.You) else plain

    return tuple(map(label, value.walk()))


class Sight:
    """Answers err towards fewer seats."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.piles = {each.name: each for each in rules.piles}
        statements = [each for script in scripts_of(rules) for each in statements_in(script)]
        self.hidden = {each.cards.type.of for each in statements if isinstance(each, ir.Shuffle)}
        self.hidden |= {each.cards for each in rules.piles if each.seen_by != "all"}
        if any(isinstance(each, ir.Acting) and each.secret for each in statements):
            self.hidden |= {each.name for each in rules.cards}
        self.blind = {each.cards for each in rules.piles if each.per_player and each.seen_by == "nobody"}
        colours = set(rules.colours)
        self.coloured = {each.name for each in rules.cards if any(colours & set(face.marks) for face in each.faces)}
        self._defined: dict[Hashable, Seats] = {}

    def of_value(self, value: ir.Value, scene: Scene) -> Seats:
        """The seats that are in on one thing."""
        if value.type.sort == "card" and value.type.of not in self.hidden:
            return EVERYBODY
        name = identity(value, scene.you)
        seats = scene.facts.get(name, NOBODY) | ({name} if value.type.sort == "player" else NOBODY)
        match value:
            case ir.PileOf() if self.piles[value.pile].seen_by == "all":
                return EVERYBODY
            case ir.PileOf() if self.piles[value.pile].seen_by == "owner" and value.owner:
                return seats | self.of_value(value.owner, scene)
            case ir.Summary(how="one"):
                return seats | self.of_things(value.things, scene)
            case ir.Attribute(name="owner") if value.of.type.sort == "piece":
                return seats | self.of_value(value.of, scene)
            case ir.Operation(operator="if", operands=(test, then, otherwise)):
                first = self.of_value(then, scene.knowing(self.given(test, True, scene)))
                return seats | common(first, self.of_value(otherwise, scene.knowing(self.given(test, False, scene))))
            case (
                ir.Constant() | ir.Local() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf()
                | ir.SpaceAt() | ir.Quality() | ir.Marked() | ir.Lies() | ir.Among() | ir.Summary() | ir.Total()
                | ir.Distance() | ir.Line() | ir.Defined()
            ):  # fmt: skip
                return seats
            case _:
                assert_never(value)

    def of_things(self, things: ir.Things, scene: Scene) -> Seats:
        """The seats that are in on every thing that a description matches."""
        match things:
            case ir.Listed():
                each = [self.of_value(value, scene) for value in things.values]
            case ir.AnyOf():
                each = [self.of_things(choice, scene) for choice in things.choices]
            case ir.Piles() if self.piles[things.pile].seen_by == "all":
                return EVERYBODY
            case ir.Where():
                tested = self.given(things.condition, True, scene).get(things.each.id, NOBODY)
                return tested | self.of_things(things.things, scene)
            case ir.Best():
                return self.of_things(things.things, scene)
            case ir.DefinedThings() if things.type.sort in ("card", "pile", "piece", "player"):
                return self._by_definition(things, True, scene)
            case ir.Every() | ir.Numbers() | ir.Piles() | ir.Places() | ir.Reach() | ir.Between() | ir.DefinedThings():
                return NOBODY
            case _:
                assert_never(things)
        seats = EVERYBODY
        for one in each:
            seats = common(seats, one)
        return seats

    def given(self, test: ir.Value | None, truth: bool, scene: Scene) -> Facts:
        """What follows when a test comes out one way."""
        match test:
            case ir.Operation(operator="not"):
                return self.given(test.operands[0], not truth, scene)
            case ir.Operation(operator="and" | "or"):
                left, right = (self.given(side, truth, scene) for side in test.operands)
                if truth == (test.operator == "and"):
                    return together(left, right)
                return {thing: common(left[thing], right[thing]) for thing in left if thing in right}
            case ir.Defined(argument=argument) if argument:
                return {identity(argument, scene.you): self._by_definition(test, truth, scene)}
            case _ if not truth:
                return {}
            case ir.Quality(name="known" | "faceup", of=card) if card:
                return {identity(card, scene.you): EVERYBODY if test.name == "faceup" else frozenset({scene.you})}
            case ir.Lies() if test.places.type.sort == "pile":
                return {identity(test.thing, scene.you): self.of_things(test.places, scene)}
            case ir.Among():
                return self._being(test.thing, self.of_things(test.things, scene), scene)
            case ir.Operation(operator="is", operands=(left_side, right_side)):
                sides = (left_side, right_side), (right_side, left_side)
                return together({}, *(self._being(one, self.of_value(other, scene), scene) for one, other in sides))
            case (
                ir.Constant() | ir.Local() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf()
                | ir.SpaceAt() | ir.Quality() | ir.Marked() | ir.Lies() | ir.Summary() | ir.Total() | ir.Distance()
                | ir.Line() | ir.Defined() | None
            ):  # fmt: skip
                return {}
            case _:
                assert_never(test)

    def _being(self, value: ir.Value, seats: Seats, scene: Scene) -> Facts:
        """What follows when a value is a thing that these seats are in on."""
        if not seats:
            return {}
        facts = {identity(value, scene.you): seats}
        if isinstance(value, ir.Attribute) and value.name == "owner":
            kind = value.of.type
            if kind.sort == "piece" or not (
                kind.of in self.blind or (kind.sort == "card" and kind.of in self.coloured)
            ):
                facts[identity(value.of, scene.you)] = seats
        return facts

    def inside(self, use: ir.Defined | ir.DefinedThings, scene: Scene) -> Scene:
        """The scene in which one of the author's words is worked out."""
        parameter = self.rules.definitions[use.definition].parameter
        return Scene(
            scene.you, {parameter.id: self.of_value(use.argument, scene)} if parameter and use.argument else {}
        )

    def _by_definition(self, use: ir.Defined | ir.DefinedThings, truth: bool, scene: Scene) -> Seats:
        meaning, inside = self.rules.definitions[use.definition], self.inside(use, scene)
        key = use.definition, truth, scene.you, *inside.facts.values()
        if key not in self._defined:
            if meaning.things:
                self._defined[key] = self.of_things(meaning.things, inside)
            else:
                facts = self.given(meaning.value, truth, inside)
                self._defined[key] = facts.get(meaning.parameter.id, NOBODY) if meaning.parameter else NOBODY
        return self._defined[key]
