"""Abstract interpretation of values and descriptions over sets of spaces (a may/must analysis).

Takes an IR expression, and bounds the spaces that it matches in any state of the game: `must` is a subset of the true
set, and `may` a superset. An expression that is not understood may match every space.
"""

from collections.abc import Callable
from typing import NamedTuple, assert_never

from .. import ir
from .constant_folding import constant_truth, evaluate_comparison

Spaces = frozenset[int]
NO_SPACES: Spaces = frozenset()


class SpaceBounds(NamedTuple):
    """The spaces that can match at some time, and those among them that always do."""

    may: Spaces
    must: Spaces = NO_SPACES


class SpaceAnalysis:
    """Evaluates expressions to bounds on their spaces.

    `possible_spaces` says where each kind of piece or card can be (None: anywhere), and `local_spaces` what each local
    can hold; call `clear_cache` after changing either. Each walk adds its spaces to `passed_over`.
    """

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.all = frozenset(range(len(rules.board.spaces)))
        self.possible_spaces: dict[ir.Type, Spaces] | None = None
        self.local_spaces: dict[int, Spaces] = {}
        self.lowest: dict[int, int] = {}  # By local's id: the least number that a roll can give it.
        self.passed_over: set[int] = set()
        self._routes = {route.name: route for route in rules.routes}
        self._defined: dict[int, SpaceBounds] = {}
        self._links: dict[frozenset[tuple[str, bool]], dict[int, set[int]]] = {}
        self._walks: dict[tuple[frozenset[tuple[str, bool]], Spaces], Spaces] = {}
        self._marked: dict[int, set[int]] = {}
        for number, space in enumerate(rules.board.spaces):
            for mark in space.marks:
                self._marked.setdefault(mark, set()).add(number)

    def clear_cache(self) -> None:
        """Drop the cached results for the game's definitions."""
        self._defined.clear()

    def of_value(self, value: ir.Value) -> Spaces:
        """The spaces that a value can be; for a piece or a card, those that it can be on."""
        if value.type.sort != "space":
            return self._spaces_of_kind(value.type)
        match value:
            case ir.Constant():
                return frozenset({value.value}) & self.all  # `nowhere` is no space.
            case ir.Local():
                return self.local_spaces.get(value.id, self.all)
            case ir.Summary():
                return self.of_things(value.things).may
            case ir.Attribute(name="space"):
                return self._spaces_of_kind(value.of.type)
            case ir.Operation(operator="if"):
                return self.of_value(value.operands[1]) | self.of_value(value.operands[2])
            case (
                ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf() | ir.SpaceAt() | ir.Quality()
                | ir.Marked() | ir.Lies() | ir.Among() | ir.Total() | ir.Distance() | ir.Line() | ir.Trial()
                | ir.Occurrences() | ir.Defined()
            ):  # fmt: skip
                return self.all
            case _:
                assert_never(value)

    def of_things(self, things: ir.Things) -> SpaceBounds:
        """The spaces that a description matches; for pieces or cards, those that they can be on."""
        if things.type.sort != "space":
            return SpaceBounds(self._spaces_of_kind(things.type))
        match things:
            case ir.Every():
                return SpaceBounds(self.all, self.all)
            case ir.Listed():
                must = frozenset(each.value for each in things.values if isinstance(each, ir.Constant))
                return SpaceBounds(must.union(*(self.of_value(each) for each in things.values)), must)
            case ir.Where():
                inner, test = self.of_things(things.things), self.satisfying(things.condition, things.each)
                return SpaceBounds(inner.may & test.may, inner.must & test.must)
            case ir.Best() | ir.Places():
                return SpaceBounds(self.of_things(things.things).may)
            case ir.AnyOf():
                each = [self.of_things(choice) for choice in things.choices]
                return SpaceBounds(
                    NO_SPACES.union(*(one.may for one in each)), NO_SPACES.union(*(one.must for one in each))
                )
            case ir.Reach():
                both = things.exactly is not None and self._lower_bound(things.exactly) is None
                origin, fewest = self.of_things(things.origin).may, things.exactly or things.least
                walked = self.walk(origin, things.heading, both)
                walked |= origin if fewest and not self._lower_bound(fewest) else NO_SPACES
                return SpaceBounds(walked & self.of_things(things.first).may if things.first else walked)
            case ir.Between():
                return SpaceBounds(self.walk(self.of_things(things.origin).may, things.heading, False))
            case ir.DefinedThings() if inner_things := self.rules.definitions[things.definition].things:
                return self._cached_definition(things.definition, lambda: self.of_things(inner_things))
            case ir.Numbers() | ir.Piles() | ir.DefinedThings():
                return SpaceBounds(self.all)
            case _:
                assert_never(things)

    def satisfying(self, test: ir.Value | None, space: ir.Local) -> SpaceBounds:
        """The spaces for which a test holds, when `space` is each in turn."""
        truth = constant_truth(test)
        if truth is not None:
            return SpaceBounds(self.all, self.all) if truth else SpaceBounds(NO_SPACES)

        def is_it(value: ir.Value | None) -> bool:
            return isinstance(value, ir.Local) and value.id == space.id and space.type.sort == "space"

        match test:
            case ir.Operation(operator="not"):
                inner = self.satisfying(test.operands[0], space)
                return SpaceBounds(self.all - inner.must, self.all - inner.may)
            case ir.Operation(operator="and", operands=(first, second)):
                left, right = self.satisfying(first, space), self.satisfying(second, space)
                return SpaceBounds(left.may & right.may, left.must & right.must)
            case ir.Operation(operator="or", operands=(first, second)):
                left, right = self.satisfying(first, space), self.satisfying(second, space)
                return SpaceBounds(left.may | right.may, left.must | right.must)
            case ir.Operation(operator="is", operands=(first, second)) if is_it(first) or is_it(second):
                other = second if is_it(first) else first
                return SpaceBounds(
                    self.of_value(other), self.of_value(other) if isinstance(other, ir.Constant) else NO_SPACES
                )
            case ir.Operation(operands=(ir.Attribute(name="number") as fact, ir.Constant(name="") as number)) if is_it(
                fact.of
            ):
                spaces = enumerate(self.rules.board.spaces)
                fits = frozenset(
                    n for n, each in spaces if evaluate_comparison(test.operator, each.number or 0, number.value)
                )
                return SpaceBounds(fits, fits)
            case ir.Marked(word=ir.Constant(name="") as word) if is_it(test.thing):
                marked = frozenset(self._marked.get(word.value, ()))
                return SpaceBounds(marked, marked)
            case ir.Among() if is_it(test.thing):
                return self.of_things(test.things)
            case ir.Defined() if is_it(test.argument):
                meaning = self.rules.definitions[test.definition]
                if it := meaning.parameter:
                    return self._cached_definition(test.definition, lambda: self.satisfying(meaning.value, it))
                return SpaceBounds(self.all)
            case (
                ir.Constant() | ir.Local() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf()
                | ir.SpaceAt() | ir.Quality() | ir.Marked() | ir.Lies() | ir.Among() | ir.Summary() | ir.Total()
                | ir.Distance() | ir.Line() | ir.Trial() | ir.Occurrences() | ir.Defined() | None
            ):  # fmt: skip
                return SpaceBounds(self.all)
            case _:
                assert_never(test)

    def _spaces_of_kind(self, kind: ir.Type) -> Spaces:
        if self.possible_spaces is None or kind.sort not in ("piece", "card"):
            return self.all
        return self.possible_spaces.get(kind, NO_SPACES)

    def _cached_definition(self, number: int, compute: Callable[[], SpaceBounds]) -> SpaceBounds:
        if number not in self._defined:
            self._defined[number] = compute()
        return self._defined[number]

    def _lower_bound(self, value: ir.Value) -> int | None:
        """A number, 0 or more, that a value is never below. None if the value may be negative."""
        match value:
            case ir.Constant():
                return None if value.value < 0 else 0 if value.name else value.value
            case ir.Local():
                return self.lowest.get(value.id)
            case ir.Operation(operator="+" | "*"):
                left, right = map(self._lower_bound, value.operands)
                if left is None or right is None:
                    return None
                return left + right if value.operator == "+" else left * right
            case (
                ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf() | ir.SpaceAt() | ir.Quality()
                | ir.Marked() | ir.Lies() | ir.Among() | ir.Summary() | ir.Total() | ir.Distance() | ir.Line()
                | ir.Trial() | ir.Occurrences() | ir.Defined()
            ):  # fmt: skip
                return None
            case _:
                assert_never(value)

    def walk(self, origin: Spaces, heading: ir.Heading, both_ways: bool) -> Spaces:
        """All that lies one link or more along a heading from some spaces, for any seat, turning freely."""
        ways = frozenset(
            (each.route, against) for each in heading.directions for against in {each.against, each.against ^ both_ways}
        ) or frozenset(
            (each.name, against) for each in self.rules.routes if each.joins == "space" for against in (False, True)
        )
        if ways not in self._links:
            links = self._links[ways] = {}
            for name, against in ways:
                for link in (link for seat in set(self._routes[name].ways) for way in seat for link in way):
                    links.setdefault(link[against], set()).add(link[not against])
        if (ways, origin) not in self._walks:
            links, seen, frontier = self._links[ways], set[int](), set(origin)
            while frontier := {far for near in frontier for far in links.get(near, ())} - seen:
                seen |= frontier
            self._walks[ways, origin] = frozenset(seen)
            self.passed_over |= seen | origin
        return self._walks[ways, origin]
