"""Works out, without playing, which spaces a description can match. When in doubt it can match any."""

from collections.abc import Callable
from typing import NamedTuple, assert_never

from .. import ir
from .findings import compared, settled

Spaces = frozenset[int]
NONE: Spaces = frozenset()


class Match(NamedTuple):
    """The spaces that can match at some time, and those among them that always do."""

    may: Spaces
    must: Spaces = NONE


class Places:
    """`standing` says where each kind of piece or card can be, and `named` what each name in a script can hold.

    A search adds all that it passes over to `passed`. Call `forget` after adding to the first two.
    """

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.all = frozenset(range(len(rules.board.spaces)))
        self.standing: dict[ir.Type, Spaces] | None = None
        self.named: dict[int, Spaces] = {}
        self.never_negative: set[int] = set()
        self.passed: set[int] = set()
        self._routes = {route.name: route for route in rules.routes}
        self._defined: dict[int, Match] = {}
        self._links: dict[frozenset[tuple[str, bool]], dict[int, set[int]]] = {}
        self._walks: dict[tuple[frozenset[tuple[str, bool]], Spaces], Spaces] = {}
        self._marked: dict[int, set[int]] = {}
        for number, space in enumerate(rules.board.spaces):
            for mark in space.marks:
                self._marked.setdefault(mark, set()).add(number)

    def forget(self) -> None:
        """Drop what was worked out about the author's own words."""
        self._defined.clear()

    def of_value(self, value: ir.Value) -> Spaces:
        """The spaces that a value can be; for a piece or a card, those that it can be on."""
        if value.type.sort != "space":
            return self._where(value.type)
        match value:
            case ir.Constant():
                return frozenset({value.value})
            case ir.Local():
                return self.named.get(value.id, self.all)
            case ir.Summary():
                return self.of_things(value.things).may
            case ir.Attribute(name="space"):
                return self._where(value.of.type)
            case ir.Operation(operator="if"):
                return self.of_value(value.operands[1]) | self.of_value(value.operands[2])
            case (
                ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf() | ir.SpaceAt() | ir.Quality()
                | ir.Marked() | ir.Lies() | ir.Among() | ir.Total() | ir.Distance() | ir.Line() | ir.Defined()
            ):  # fmt: skip
                return self.all
            case _:
                assert_never(value)

    def of_things(self, things: ir.Things) -> Match:
        """The spaces that a description matches; for pieces or cards, those that they can be on."""
        if things.type.sort != "space":
            return Match(self._where(things.type))
        match things:
            case ir.Every():
                return Match(self.all, self.all)
            case ir.Listed():
                must = frozenset(each.value for each in things.values if isinstance(each, ir.Constant))
                return Match(must.union(*(self.of_value(each) for each in things.values)), must)
            case ir.Where():
                inner, test = self.of_things(things.things), self.passing(things.condition, things.each)
                return Match(inner.may & test.may, inner.must & test.must)
            case ir.Best() | ir.Places():
                return Match(self.of_things(things.things).may)
            case ir.AnyOf():
                each = [self.of_things(choice) for choice in things.choices]
                return Match(NONE.union(*(one.may for one in each)), NONE.union(*(one.must for one in each)))
            case ir.Reach():
                both = things.exactly is not None and not self._is_never_negative(things.exactly)
                walked = self._walk(self.of_things(things.origin).may, things.heading, both)
                return Match(walked & self.of_things(things.first).may if things.first else walked)
            case ir.Between():
                return Match(self._walk(self.of_things(things.origin).may, things.heading, False))
            case ir.DefinedThings() if inner_things := self.rules.definitions[things.definition].things:
                return self._definition(things.definition, lambda: self.of_things(inner_things))
            case ir.Numbers() | ir.Piles() | ir.DefinedThings():
                return Match(self.all)
            case _:
                assert_never(things)

    def passing(self, test: ir.Value | None, space: ir.Local) -> Match:
        """The spaces for which a test holds, when `space` is each in turn."""
        truth = settled(test)
        if truth is not None:
            return Match(self.all, self.all) if truth else Match(NONE)

        def is_it(value: ir.Value | None) -> bool:
            return isinstance(value, ir.Local) and value.id == space.id and space.type.sort == "space"

        match test:
            case ir.Operation(operator="not"):
                inner = self.passing(test.operands[0], space)
                return Match(self.all - inner.must, self.all - inner.may)
            case ir.Operation(operator="and", operands=(first, second)):
                left, right = self.passing(first, space), self.passing(second, space)
                return Match(left.may & right.may, left.must & right.must)
            case ir.Operation(operator="or", operands=(first, second)):
                left, right = self.passing(first, space), self.passing(second, space)
                return Match(left.may | right.may, left.must | right.must)
            case ir.Operation(operator="is", operands=(first, second)) if is_it(first) or is_it(second):
                other = second if is_it(first) else first
                return Match(self.of_value(other), self.of_value(other) if isinstance(other, ir.Constant) else NONE)
            case ir.Operation(operands=(ir.Attribute(name="number") as fact, ir.Constant(name="") as number)) if is_it(
                fact.of
            ):
                spaces = enumerate(self.rules.board.spaces)
                fits = frozenset(n for n, each in spaces if compared(test.operator, each.number or 0, number.value))
                return Match(fits, fits)
            case ir.Marked(word=ir.Constant(name="") as word) if is_it(test.thing):
                marked = frozenset(self._marked.get(word.value, ()))
                return Match(marked, marked)
            case ir.Among() if is_it(test.thing):
                return self.of_things(test.things)
            case ir.Defined() if is_it(test.argument):
                meaning = self.rules.definitions[test.definition]
                if it := meaning.parameter:
                    return self._definition(test.definition, lambda: self.passing(meaning.value, it))
                return Match(self.all)
            case (
                ir.Constant() | ir.Local() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf()
                | ir.SpaceAt() | ir.Quality() | ir.Marked() | ir.Lies() | ir.Among() | ir.Summary() | ir.Total()
                | ir.Distance() | ir.Line() | ir.Defined() | None
            ):  # fmt: skip
                return Match(self.all)
            case _:
                assert_never(test)

    def _where(self, kind: ir.Type) -> Spaces:
        if self.standing is None or kind.sort not in ("piece", "card"):
            return self.all
        return self.standing.get(kind, NONE)

    def _definition(self, number: int, work_out: Callable[[], Match]) -> Match:
        if number not in self._defined:
            self._defined[number] = work_out()
        return self._defined[number]

    def _is_never_negative(self, value: ir.Value) -> bool:
        match value:
            case ir.Constant():
                return value.value >= 0
            case ir.Local():
                return value.id in self.never_negative
            case ir.Operation(operator="+" | "*"):
                return all(map(self._is_never_negative, value.operands))
            case (
                ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf() | ir.SpaceAt() | ir.Quality()
                | ir.Marked() | ir.Lies() | ir.Among() | ir.Summary() | ir.Total() | ir.Distance() | ir.Line()
                | ir.Defined()
            ):  # fmt: skip
                return False
            case _:
                assert_never(value)

    def _walk(self, origin: Spaces, heading: ir.Heading, both_ways: bool) -> Spaces:
        """All that lies along a heading from some spaces, for any seat, turning freely."""
        ways = frozenset(
            (each.route, against) for each in heading.directions for against in {each.against, each.against ^ both_ways}
        )
        if ways not in self._links:
            links = self._links[ways] = {}
            for name, against in ways:
                for link in (link for seat in set(self._routes[name].ways) for way in seat for link in way):
                    links.setdefault(link[against], set()).add(link[not against])
        if (ways, origin) not in self._walks:
            links, seen, edge = self._links[ways], set(origin), set(origin)
            while edge := {far for near in edge for far in links.get(near, ())} - seen:
                seen |= edge
            self._walks[ways, origin] = frozenset(seen)
            self.passed |= seen
        return self._walks[ways, origin]
