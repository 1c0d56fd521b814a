"""Static visibility analysis: which seats are sure to know a thing, judging only by the rules.

A seat "knows" a card or pile that it can see, a piece that it owns, and the player that it is. The result is an
under-approximation: a seat that is left out may still know the thing in play.
"""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, assert_never, cast, get_args

from .. import ir
from .traversal import scripts_of, statements_in

# A seat is symbolic: the key of the expression that names it. EVERYBODY in a set of seats stands for all of them.
Seat = Hashable
Seats = frozenset[Seat]
EVERYBODY: Seats = frozenset({"everybody"})
NOBODY: Seats = frozenset()

Facts = Mapping[Hashable, Seats]


class Qualified(NamedTuple):
    """In a set of seats, a lesser fact: the seat knows this `part` of the card, or else it is not this player."""

    seat: Seat
    part: str = ""


class Knowledge(NamedTuple):
    """Who `you` is, and the seats that know each thing, by its `value_key`."""

    you: Seat
    facts: Facts

    def with_facts(self, *more: Facts) -> "Knowledge":
        """A copy with more facts."""
        return Knowledge(self.you, merge_facts(self.facts, *more))


def merge_facts(first: Facts, *more: Facts) -> Facts:
    """What is known when all of these hold."""
    if not any(more):
        return first
    facts = dict(first)
    for thing, seats in (fact for each in more for fact in each.items()):
        facts[thing] = facts.get(thing, NOBODY) | seats
    return facts


def common_seats(first: Seats, second: Seats) -> Seats:
    """The seats that are in both."""
    return second if first >= EVERYBODY else first if second >= EVERYBODY else first & second


def rivals_in(seats: Seats) -> Seats:
    """Given what is known of a player, the seats that are sure not to be that player."""
    return frozenset(each.seat for each in seats if isinstance(each, Qualified) and not each.part)


def value_key(value: ir.Value, you: Seat) -> Hashable:
    """A structural key: equal for two values that are written alike, wherever they stand."""
    if isinstance(value, ir.You):
        return you
    if isinstance(value, ir.Local):
        return value.id
    binders = (node.each.id for node in value.walk() if isinstance(node, ir.Where | ir.Best | ir.Total))
    bound = {local: index for index, local in enumerate(binders)}

    def label(node: ir.Model) -> Hashable:
        if isinstance(node, ir.Local):
            return ("bound", bound[node.id]) if node.id in bound else node.id
        plain = tuple(field for field in node.__dict__.values() if isinstance(field, str | int | None))
        return ("you", you) if isinstance(node, ir.You) else plain

    return tuple(map(label, value.walk()))


def _kinds_left_faceup(rules: ir.Rules, statements: list[ir.Statement]) -> set[str]:
    """The kinds of card that setup turns all faceup before anybody decides anything, and that nothing hides again."""
    kinds: set[str] = set()
    passed: set[int] = set()
    for statement in rules.setup:
        inside = list(statements_in((statement,)))
        if any(isinstance(each, ir.Choose | ir.Do | ir.Leave) for each in inside):
            break
        passed |= set(map(id, inside))
        kinds -= set(map(_kind_hidden_by, inside))
        match statement:
            case ir.ForEach(things=ir.Every(), each=each, body=(ir.Flip(card=ir.Local() as card, faceup=True),)):
                kinds |= {each.type.of} if card.id == each.id else set()
    return kinds - {_kind_hidden_by(each) for each in statements if id(each) not in passed}


def _kind_hidden_by(statement: ir.Statement) -> str:
    if isinstance(statement, ir.Flip) and not statement.faceup:
        return statement.card.type.of
    return statement.cards.type.of if isinstance(statement, ir.Shuffle) else ""


class Visibility:
    """Evaluates expressions to the seats that know them, and conditions to the facts that they imply."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.piles = {each.name: each for each in rules.piles}
        statements = [each for script in scripts_of(rules) for each in statements_in(script)]
        self.hidden = {each.cards.type.of for each in statements if isinstance(each, ir.Shuffle)}
        self.hidden |= {each.cards for each in rules.piles if each.seen_by != "all"}
        if any(isinstance(each, ir.Acting) and each.secret for each in statements):
            self.hidden |= {each.name for each in rules.cards}
        self.hidden -= _kinds_left_faceup(rules, statements)
        self.unseen_by_owner = {
            each.cards for each in rules.piles if each.per_player and each.seen_by in ("nobody", "others")
        }
        audiences = {each.seen_by for each in rules.piles} | {each.seen_by for each in rules.counters}
        self._has_rivals_secrets = "others" in audiences
        colours = set(rules.colours)
        self.player_coloured = {
            each.name for each in rules.cards if any(colours & set(face.marks) for face in each.faces)
        }
        self._defined: dict[Hashable, Seats] = {}

    def of(self, node: "ir.Value | ir.Things", knowledge: Knowledge) -> Seats:
        if isinstance(node, get_args(get_args(ir.Things)[0])):
            return self.of_things(cast("ir.Things", node), knowledge)
        return self.of_value(cast("ir.Value", node), knowledge)

    def of_value(self, value: ir.Value, knowledge: Knowledge) -> Seats:
        """The seats that know one thing."""
        kind = value.type.member if value.type.sort == "set" else value.type
        if kind.sort == "card" and kind.of not in self.hidden:
            return EVERYBODY
        name = value_key(value, knowledge.you)
        seats = knowledge.facts.get(name, NOBODY) | ({name} if value.type.sort == "player" else NOBODY)
        match value:
            case ir.PileOf() if self.piles[value.pile].seen_by == "all":
                return EVERYBODY
            case ir.PileOf() if self.piles[value.pile].seen_by == "owner" and value.owner:
                return seats | self.of_value(value.owner, knowledge)
            case ir.PileOf() if self.piles[value.pile].seen_by == "others" and value.owner:
                return seats | rivals_in(self.of_value(value.owner, knowledge))
            case ir.Summary(how="one" | "set"):
                return seats | self.of_things(value.things, knowledge)
            case ir.Attribute(name="owner") if value.of.type.sort == "piece":
                return seats | self.of_value(value.of, knowledge)
            case ir.Operation(operator="if", operands=(test, then, otherwise)):
                first = self.of_value(then, knowledge.with_facts(self.facts_if(test, True, knowledge)))
                return seats | common_seats(
                    first, self.of_value(otherwise, knowledge.with_facts(self.facts_if(test, False, knowledge)))
                )
            case (
                ir.Constant() | ir.Local() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf()
                | ir.SpaceAt() | ir.Quality() | ir.Marked() | ir.Lies() | ir.Among() | ir.Summary() | ir.Total()
                | ir.Distance() | ir.Line() | ir.Trial() | ir.Occurrences() | ir.Defined()
            ):  # fmt: skip
                return seats
            case _:
                assert_never(value)

    def of_things(self, things: ir.Things, knowledge: Knowledge) -> Seats:
        """The seats that know every thing that a description matches."""
        match things:
            case ir.Listed():
                each = [self.of_value(value, knowledge) for value in things.values]
            case ir.AnyOf():
                each = [self.of_things(choice, knowledge) for choice in things.choices]
            case ir.Piles() if self.piles[things.pile].seen_by == "all":
                return EVERYBODY
            case ir.Where():
                tested = self.facts_if(things.condition, True, knowledge).get(things.each.id, NOBODY)
                return tested | self.of_things(things.things, knowledge)
            case ir.Best():
                return self.of_things(things.things, knowledge)
            case ir.DefinedThings() if things.type.sort in ("card", "pile", "piece", "player"):
                return self._by_definition(things, True, knowledge)
            case ir.Every() | ir.Numbers() | ir.Piles() | ir.Places() | ir.Reach() | ir.Between() | ir.DefinedThings():
                return NOBODY
            case _:
                assert_never(things)
        seats = EVERYBODY
        for one in each:
            seats = common_seats(seats, one)
        return seats

    def facts_if(self, test: ir.Value | None, truth: bool, knowledge: Knowledge) -> Facts:
        """What follows when a test comes out one way."""
        match test:
            case ir.Operation(operator="not"):
                return self.facts_if(test.operands[0], not truth, knowledge)
            case ir.Operation(operator="and" | "or"):
                left, right = (self.facts_if(side, truth, knowledge) for side in test.operands)
                if truth == (test.operator == "and"):
                    return merge_facts(left, right)
                return {thing: common_seats(left[thing], right[thing]) for thing in left if thing in right}
            case ir.Defined(argument=argument) if argument:
                return {value_key(argument, knowledge.you): self._by_definition(test, truth, knowledge)}
            case ir.Operation(operator="is", operands=(player, ir.You())) if not truth and self._has_rivals_secrets:
                return {value_key(player, knowledge.you): frozenset({Qualified(knowledge.you)})}
            case _ if not truth:
                return {}
            case ir.Quality(name="known", of=card) if card and test.part:
                return {value_key(card, knowledge.you): frozenset({Qualified(knowledge.you, test.part)})}
            case ir.Quality(name="known" | "faceup", of=card) if card:
                return {
                    value_key(card, knowledge.you): EVERYBODY if test.name == "faceup" else frozenset({knowledge.you})
                }
            case ir.Lies() if test.places.type.sort == "pile":
                return {value_key(test.thing, knowledge.you): self.of_things(test.places, knowledge)}
            case ir.Among():
                return self._facts_if_equal(test.thing, self.of_things(test.things, knowledge), knowledge)
            case ir.Operation(operator="in", operands=(thing, whole)):
                return self._facts_if_equal(thing, self.of_value(whole, knowledge), knowledge)
            case ir.Operation(operator="is", operands=(left_side, right_side)):
                sides = (left_side, right_side), (right_side, left_side)
                return merge_facts(
                    {}, *(self._facts_if_equal(one, self.of_value(other, knowledge), knowledge) for one, other in sides)
                )
            case (
                ir.Constant() | ir.Local() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf()
                | ir.SpaceAt() | ir.Quality() | ir.Marked() | ir.Lies() | ir.Summary() | ir.Total() | ir.Distance()
                | ir.Line() | ir.Trial() | ir.Occurrences() | ir.Defined() | None
            ):  # fmt: skip
                return {}
            case _:
                assert_never(test)

    def _facts_if_equal(self, value: ir.Value, seats: Seats, knowledge: Knowledge) -> Facts:
        """What follows when a value is a thing that these seats know."""
        if not seats:
            return {}
        facts = {value_key(value, knowledge.you): seats}
        if isinstance(value, ir.Attribute) and value.name == "owner":
            kind = value.of.type
            if kind.sort == "piece" or not (
                kind.of in self.unseen_by_owner or (kind.sort == "card" and kind.of in self.player_coloured)
            ):
                facts[value_key(value.of, knowledge.you)] = seats
        return facts

    def inside_definition(self, use: ir.Defined | ir.DefinedThings, knowledge: Knowledge) -> Knowledge:
        """What is known in the body of a definition, at this use of it."""
        definition = self.rules.definitions[use.definition]
        pairs = zip((definition.parameter, *definition.parameters), (use.argument, *use.arguments), strict=True)
        return Knowledge(knowledge.you, {to.id: self.of_value(given, knowledge) for to, given in pairs if to and given})

    def _by_definition(self, use: ir.Defined | ir.DefinedThings, truth: bool, knowledge: Knowledge) -> Seats:
        meaning, inside = self.rules.definitions[use.definition], self.inside_definition(use, knowledge)
        key = use.definition, truth, knowledge.you, *inside.facts.values()
        if key not in self._defined:
            if meaning.things:
                self._defined[key] = self.of_things(meaning.things, inside)
            else:
                facts = self.facts_if(meaning.value, truth, inside)
                self._defined[key] = facts.get(meaning.parameter.id, NOBODY) if meaning.parameter else NOBODY
        return self._defined[key]
