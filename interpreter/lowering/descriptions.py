"""Lowers the IR's values to core expressions, and its descriptions to matches. Definitions are inlined."""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never

from rulesrun.dsl import ir

from ..core.algebra import (
    NO,
    YES,
    add,
    any_of,
    both,
    clamp,
    cond,
    derive,
    equal,
    full,
    less,
    load,
    lookup,
    negate,
    num,
    require,
    share,
    sub,
)
from ..core.expressions import Distance, Expr, Fault, Var
from ..core.filters import where
from ..core.flags import flagged
from ..core.sets import any_in, bit, first, gather, has, single, union_of
from . import arithmetic, facts, nouns, reach
from .attributes import attribute
from .matches import Crowd, Few, Match, Part, exists, extreme, narrowed, only, split, total
from .piles import cards_on, end_of, first_pile, held_in, is_end_among, piles_named
from .scope import Scope
from .ways import has_line, longest_line


def value(scope: Scope, node: ir.Value) -> Expr:
    """Lower a value, within the limits on size and cost."""
    return scope.game.affordable(node.at, _value(scope, node))


def things(scope: Scope, node: ir.Things) -> Match:
    """Lower a description, within the limits on size and cost."""
    match = _things(scope, node)
    scope.game.affordable(node.at, match.members if isinstance(match, Few) else NO)
    return match


def _value(scope: Scope, node: ir.Value) -> Expr:
    layout = scope.layout
    match node:
        case ir.Constant():
            return num(node.value)
        case ir.Local():
            return scope.values[node.id]
        case ir.You():
            return scope.you
        case ir.Operation():
            return _line_test(scope, node) or arithmetic.operate(scope, node, [value(scope, n) for n in node.operands])
        case ir.Count():
            return _count(scope, node)
        case ir.Attribute():
            return attribute(scope, node, value(scope, node.of))
        case ir.PileOf():
            owner = scope.seated(value(scope, node.owner), node.at) if node.owner else NO
            return add(first_pile(layout, node.pile), owner)
        case ir.SpaceAt():
            return reach.space_at(scope, node, [value(scope, index) for index in node.indices])
        case ir.Quality():
            if node.of and node.among:
                store, cards = layout.cards[node.of.type.of], members(scope, node.among)
                return is_end_among(layout, store, value(scope, node.of), cards, node.name == "top")
            return facts.quality(scope, node, value(scope, node.of) if node.of else NO)
        case ir.Marked():
            return facts.marked(scope, node.thing.type, value(scope, node.thing), value(scope, node.word))
        case ir.Lies():
            return _lies(scope, node)
        case ir.Among():
            return _share(node.thing.type, value(scope, node.thing), lambda thing: among(scope, thing, node.things))
        case ir.Summary():
            return _summary(scope, node)
        case ir.Total():
            return _total(scope, node)
        case ir.Distance():
            way = scope.game.ways.merged(node.heading)
            seat = clamp(value(scope, node.heading.seat), 0, len(way) - 1)
            through = members(scope, node.through) if node.through else full(way[0].size)
            origin, goal = members(scope, node.origin), members(scope, node.goal)
            return derive(Distance(way, seat, origin, through, goal, high=way[0].size))
        case ir.Line():
            ways, seat = scope.game.ways.separate(node.heading), value(scope, node.heading.seat)
            return longest_line(ways, seat, members(scope, node.spaces), value(scope, node.through))
        case ir.Defined():
            definition = scope.game.rules.definitions[node.definition]
            meaning, parameter = definition.value, definition.parameter
            assert meaning
            if not (node.argument and parameter):
                return value(scope, meaning)
            argument = value(scope, node.argument)
            return _share(parameter.type, argument, lambda held: value(scope.where(parameter, held), meaning))
        case _:
            assert_never(node)


def _things(scope: Scope, node: ir.Things) -> Match:
    layout = scope.layout
    match node:
        case ir.Every():
            return nouns.every(scope, node.type)
        case ir.Listed():
            return nouns.listed(scope, node.type, [value(scope, each) for each in node.values], node)
        case ir.Numbers():
            return arithmetic.numbers(node.at, value(scope, node.low), value(scope, node.high))
        case ir.Piles():
            return Few(piles_named(layout, node.pile))
        case ir.Where():
            return narrowed(things(scope, node.things), _of_each(scope, node.each, node.condition))
        case ir.Best():
            among_these, amount = things(scope, node.things), _of_each(scope, node.each, node.amount)
            best = extreme(split(layout, among_these), amount, node.most)
            if isinstance(among_these, Crowd):
                return narrowed(among_these, lambda thing: equal(amount(thing), best))
            found = share(best, lambda held: _few(narrowed(among_these, lambda thing: equal(amount(thing), held))))
            return Few(found, among_these.base)
        case ir.AnyOf():
            return nouns.joined(scope, node, [things(scope, each) for each in node.choices])
        case ir.Places():
            return Few(_places(scope, node.things))
        case ir.Reach():
            return Few(reach.reach(scope, node, lambda n: value(scope, n), lambda n: members(scope, n)))
        case ir.Between():
            origin, goal = members(scope, node.origin), members(scope, node.goal)
            return Few(reach.between(scope, node, value(scope, node.heading.seat), origin, goal))
        case ir.DefinedThings():
            return things(*_opened(scope, node))
        case _:
            assert_never(node)


def members(scope: Scope, node: ir.Things) -> Expr:
    """The bit set for a description of things that are neither numbers nor interchangeable pieces."""
    return _few(things(scope, node))


def in_order(scope: Scope, node: ir.Things) -> Callable[[Expr], Expr]:
    """How `for each` picks the next member: the nearest, if a walk leads to them, and else the first declared."""
    match node:
        case ir.Where() | ir.Best():
            return in_order(scope, node.things)
        case ir.DefinedThings():
            return in_order(*_opened(scope, node))
        case ir.Reach() | ir.Between():
            if isinstance(node, ir.Reach) and node.exactly is not None:
                return first
            origin, seat = members(scope, node.origin), value(scope, node.heading.seat)
            stays = isinstance(node, ir.Reach) and node.least is not None and value(scope, node.least).high <= 0
            way = scope.game.ways.merged(node.heading)
            return reach.nearest(way, scope.code.hold(seat), scope.code.hold(origin), stays)
        case ir.Every() | ir.Listed() | ir.Numbers() | ir.Piles() | ir.AnyOf() | ir.Places():
            return first
        case _:
            assert_never(node)


def parts(scope: Scope, node: ir.Things) -> list[Part]:
    return split(scope.layout, things(scope, node))


def among(scope: Scope, thing: Expr, node: ir.Things) -> Expr:
    """Whether a description matches one thing, without building the whole set where that can be avoided."""
    scope.game.spend(node.at)
    match node:
        case ir.Where():
            return both(among(scope, thing, node.things), value(scope.where(node.each, thing), node.condition))
        case ir.AnyOf():
            return any_of(among(scope, thing, choice) for choice in node.choices)
        case ir.DefinedThings():
            inner, meaning = _opened(scope, node)
            return among(inner, thing, meaning)
        case ir.Numbers():
            return both(negate(less(thing, value(scope, node.low))), negate(less(value(scope, node.high), thing)))
        case ir.Every() | ir.Listed() | ir.Piles() | ir.Best() | ir.Places() | ir.Reach() | ir.Between():
            match = things(scope, node)
            return match.test(thing) if isinstance(match, Crowd) else has(match.members, sub(thing, num(match.base)))
        case _:
            assert_never(node)


def _few(match: Match) -> Expr:
    assert isinstance(match, Few)
    return match.members


def _share(type: ir.Type, thing: Expr, body: Callable[[Expr], Expr]) -> Expr:
    # A variable would hide a piece code's two halves from `unpack`, and change how `knows_card` reads a card.
    return body(thing) if type.sort in ("piece", "card") and thing.size < 40 else share(thing, body)


def _of_each(scope: Scope, each: ir.Local, node: ir.Value) -> Callable[[Expr], Expr]:
    return lambda thing: value(scope.where(each, thing), node)


def _opened(scope: Scope, node: ir.DefinedThings) -> tuple[Scope, ir.Things]:
    """A defined noun's description, with the scope that binds its parameter."""
    definition = scope.game.rules.definitions[node.definition]
    assert definition.things
    if node.argument and definition.parameter:
        argument = value(scope, node.argument)
        scope.game.spend(node.at, argument.size // 10)
        scope = scope.where(definition.parameter, argument)
    return scope, definition.things


def _line_test(scope: Scope, node: ir.Operation) -> Expr | None:
    """The fast form of `the longest line … >= N` for a constant N, or None if it does not apply."""
    if node.operator not in (">=", ">") or not isinstance(line := node.operands[0], ir.Line):
        return None
    length = value(scope, node.operands[1])
    if length.low != length.high or length.faults:
        return None
    spaces, through = members(scope, line.spaces), value(scope, line.through)
    return has_line(scope.game.ways.separate(line.heading), spaces, through, length.low + (node.operator == ">"))


def holder(scope: Scope, node: ir.Count) -> Expr:
    """The index of a counter's cell in its field."""
    if node.holder is None:
        return NO
    which = value(scope, node.holder)
    if node.holder.type.sort == "piece":
        return which
    return scope.seated(which, node.at) if node.holder.type.sort == "player" else scope.on_board(which, node.at)


def count_audience(scope: Scope, node: ir.Count, cell: Expr) -> Expr | None:
    """The bit mask of the seats that see a counter; None if all do."""
    counter = next(each for each in scope.game.rules.counters if each.name == node.counter)
    match counter.seen_by:
        case "all":
            return None
        case "owner" if counter.per:
            owner = cell if counter.per.sort == "player" else facts.owner_of(scope, counter.per, cell)
            return lookup([1 << seat for seat in range(scope.layout.players)], owner)
        case "owner" | "nobody":
            return NO
        case _:
            assert_never(counter.seen_by)


def _count(scope: Scope, node: ir.Count) -> Expr:
    field, cell = scope.layout.counters[node.counter], holder(scope, node)
    audience = count_audience(scope, node, cell) if scope.blind else None
    if audience is None:
        return load(field, cell)
    return cond(flagged(audience, scope.you), load(field, cell), num(field.initial[0]))


def _lies(scope: Scope, node: ir.Lies) -> Expr:
    layout, type = scope.layout, node.thing.type
    thing, places = value(scope, node.thing), members(scope, node.places)
    if type.sort == "card":
        store = layout.cards[type.of]
        if node.places.type.sort == "pile":
            piles = num(layout.stride)
            return has(gather(places, store.radix, lambda pile: held_in(layout, store, add(pile, piles))), thing)
        if isinstance(thing, Var):
            return has(cards_on(store, places), thing)
    return has(places, facts.place_of(layout, type, thing))


def _summary(scope: Scope, node: ir.Summary) -> Expr:
    found = parts(scope, node.things)
    match node.how:
        case "any":
            return exists(found)
        case "count":
            return total(found, lambda _: YES)
        case "one":
            return _unique_thing(scope, node, found)
        case _:
            assert_never(node.how)


def _unique_thing(scope: Scope, node: ir.Summary, found: list[Part]) -> Expr:
    """The one thing that matches, or a fault. Several things count as one if nothing tells them apart."""
    noun = node.type.of if node.type.sort in ("piece", "card") else node.type.sort
    nothing = Fault(node.at, f"there is no such {noun}", "test first with `if there is …`, or use `choose`")
    if node.type.sort == "word":
        nothing = Fault(node.at, "this bears no word of that kind", "test first with `is`, as in `its suit is a suit`")
    several = Fault(node.at, f"there is more than one such {noun}", "say which, or use `choose` or `pick … at random`")
    features = facts.telltales(scope.layout, node.type)
    if not features or single(found[0].members):
        return only(found, nothing, several, NO)

    def one_of_alike(things: Expr, one: Expr) -> Expr:
        differing = where(things, lambda other: any_of(negate(equal(of(other), of(one))) for of in features))
        return require(any_in(things), nothing, require(negate(any_in(differing)), several, one))

    def taken(things: Expr) -> Expr:
        cards = scope.layout.cards[node.type.of] if node.type.sort == "card" else None
        one = end_of(cards, things, last=True) if cards else first(things)
        return share(one, lambda held: one_of_alike(things, held))

    return share(found[0].members, taken)


def _total(scope: Scope, node: ir.Total) -> Expr:
    found, amount = parts(scope, node.things), _of_each(scope, node.each, node.amount)
    match node.how:
        case "total":
            return arithmetic.in_range(total(found, amount), node.at)
        case "highest" | "lowest":
            return cond(exists(found), extreme(found, amount, node.how == "highest"), NO)
        case _:
            assert_never(node.how)


def _places(scope: Scope, node: ir.Things) -> Expr:
    layout, width = scope.layout, scope.layout.board_width

    def under(thing: Expr) -> Expr:
        return bit(facts.place_of(layout, node.type, thing), width)

    if isinstance(node, ir.Listed):
        return union_of((under(value(scope, each)) for each in node.values), width)
    match = things(scope, node)
    if isinstance(match, Crowd):
        return union_of((part.members for part in split(layout, match) if not part.spare), width)
    return gather(match.members, width, under)
