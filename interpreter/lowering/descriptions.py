"""Lowers the IR's values to core expressions, and its descriptions to matches. Definitions are inlined."""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never

from rulesrun.dsl import ir

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    any_of,
    both,
    clamp,
    cond,
    equal,
    evaluate_once,
    fault_unless,
    full_set,
    is_zero,
    less,
    load,
    lookup,
    negate,
    num,
    sub,
    with_summaries,
)
from ..core.bit_masks import has_flag
from ..core.expressions import Distance, Expr, Fault, Gates, Var
from ..core.filters import filter_set
from ..core.sets import as_singleton, bit, count, first, has, is_nonempty, union_of, union_over
from . import arithmetic, base_matches, families, links, placings, properties, reach
from .attributes import lower_attribute
from .card_places import without_test_of_play
from .matches import (
    BitSetMatch,
    Matches,
    MatchPart,
    MultisetMatch,
    exists,
    extreme,
    restrict,
    spaces_under,
    split_match,
    sum_over,
    unique,
)
from .patterns import lower_pattern
from .piles import cards_in, cards_on, first_or_last_card, first_pile, is_end_among, piles_named, with_sole_top
from .route_links import has_line, longest_line
from .scope import Scope
from .set_values import gather, restrict_copies


def value(scope: Scope, node: ir.Value) -> Expr:
    """Lower a value, within the limits on size and cost."""
    return scope.game.check_cost(node.at, _value(scope, node))


def lower_things(scope: Scope, node: ir.Things) -> Matches:
    """Lower a description, within the limits on size and cost."""
    match = _things(scope, node)
    scope.game.check_cost(node.at, match.members if isinstance(match, BitSetMatch) else ZERO)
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
        case ir.Operation(operator="and", operands=(left, right)):
            return ZERO if is_zero(earlier := value(scope, left)) else both(earlier, value(scope, right))
        case ir.Operation():
            return _line_comparison(scope, node) or arithmetic.lower_operation(
                scope, node, [value(scope, n) for n in node.operands]
            )
        case ir.Count():
            return _counter_value(scope, node)
        case ir.Attribute():
            position = value(scope, node.position) if node.position else None
            return lower_attribute(scope, node, value(scope, node.of), position)
        case ir.PileOf():
            owner = scope.require_player(value(scope, node.owner), node.at) if node.owner else ZERO
            if node.key:
                return add(families.pile_member(scope, node, value(scope, node.key)), owner)
            return add(first_pile(layout, node.pile), owner)
        case ir.SpaceAt():
            space = reach.space_at(scope, node, [value(scope, index) for index in node.indices])
            if node.owner is None:
                return space
            # The seats' copies of an area follow each other in the board.
            cells = next(area.cells for area in scope.game.rules.board.areas if area.name == node.area)
            size, owner = (
                sum(cell is not None for cell in cells),
                scope.require_player(value(scope, node.owner), node.at),
            )
            return add(space, lookup([seat * size for seat in range(layout.players)], owner))
        case ir.Quality():
            if node.name == "touching" and node.of and node.among:
                return has(links.touching(scope, node.of.type, lower_bit_set(scope, node.among)), value(scope, node.of))
            if node.of and node.among:
                storage, cards = layout.cards[node.of.type.of], lower_bit_set(scope, node.among)
                return is_end_among(layout, storage, value(scope, node.of), cards, node.name == "top")
            return properties.has_quality(scope, node, value(scope, node.of) if node.of else ZERO)
        case ir.Marked():
            return properties.has_mark(scope, node.thing.type, value(scope, node.thing), value(scope, node.word))
        case ir.Lies():
            return _lies(scope, node)
        case ir.Among():
            return _share(node.thing.type, value(scope, node.thing), lambda thing: is_among(scope, thing, node.things))
        case ir.Summary():
            return _summary(scope, node)
        case ir.Total():
            return _total(scope, node)
        case ir.Distance():
            way = scope.game.ways.merged(node.heading)
            seat = clamp(_which_way(scope, node.heading), 0, len(way) - 1)
            through = lower_bit_set(scope, node.through) if node.through else full_set(way[0].size)
            origin, goal = lower_bit_set(scope, node.origin), lower_bit_set(scope, node.goal)
            return with_summaries(
                Distance(way, seat, origin, through, goal, _gates(scope, node.heading), high=way[0].size)
            )
        case ir.Line():
            ways, seat = scope.game.ways.separate(node.heading), _which_way(scope, node.heading)
            return longest_line(ways, seat, lower_bit_set(scope, node.spaces), value(scope, node.through))
        case ir.Trial():
            return scope.game.lower_trial(scope, node)
        case ir.Occurrences():
            return scope.game.histories.occurrences(node)
        case ir.Defined():
            return _defined_value(scope, scope, node, _bindings_of(scope, node))
        case _:
            assert_never(node)


def _things(scope: Scope, node: ir.Things) -> Matches:
    layout = scope.layout
    match node:
        case ir.Every():
            return base_matches.match_every(scope, node.type)
        case ir.Listed():
            return base_matches.match_listed(scope, node.type, [value(scope, each) for each in node.values], node)
        case ir.Numbers():
            return arithmetic.number_range(node.at, value(scope, node.low), value(scope, node.high), scope)
        case ir.Piles():
            return BitSetMatch(piles_named(layout, node.pile))
        case ir.Where() if node.type == ir.PLACING:
            return BitSetMatch(placing_levels(scope, node).as_bit_set(layout.placings.width))
        case ir.Where():
            base = lower_things(scope, node.things)
            some = restrict_copies(scope, base, node, value) if isinstance(base, MultisetMatch) else None
            kept = some or restrict(base, _function_of(scope, node.each, node.condition))
            if node.type.sort == "card" and (cards := layout.cards[node.type.of]).fixed:
                return BitSetMatch(with_sole_top(layout, cards, without_test_of_play(layout, cards, _bit_set_of(kept))))
            return kept
        case ir.Best():
            among_these, amount = lower_things(scope, node.things), _function_of(scope, node.each, node.amount)
            best = extreme(split_match(scope, among_these), amount, node.most)
            if isinstance(among_these, MultisetMatch):
                return restrict(among_these, lambda thing: equal(amount(thing), best))
            found = evaluate_once(
                best, lambda held: _bit_set_of(restrict(among_these, lambda thing: equal(amount(thing), held)))
            )
            return BitSetMatch(found, among_these.base)
        case ir.AnyOf():
            return base_matches.match_any_of(scope, node, [lower_things(scope, each) for each in node.choices])
        case ir.Places():
            return BitSetMatch(_places(scope, node.things))
        case ir.Reach():
            seat, gates = _which_way(scope, node.heading), _gates(scope, node.heading)
            return BitSetMatch(
                reach.lower_reach(
                    scope, node, seat, gates, lambda n: value(scope, n), lambda n: lower_bit_set(scope, n)
                )
            )
        case ir.Between():
            origin, goal = lower_bit_set(scope, node.origin), lower_bit_set(scope, node.goal)
            if node.type == ir.LINK:
                return BitSetMatch(links.links_between(scope, origin, goal))
            return BitSetMatch(reach.lower_between(scope, node, _which_way(scope, node.heading), origin, goal))
        case ir.DefinedThings():
            return lower_things(*_inline_definition(scope, node))
        case _:
            assert_never(node)


def lower_bit_set(scope: Scope, node: ir.Things) -> Expr:
    """The bit set for a description of things that are neither numbers nor interchangeable pieces."""
    return _bit_set_of(lower_things(scope, node))


def iteration_order(scope: Scope, node: ir.Things) -> Callable[[Expr], Expr]:
    """How `for each` picks the next member: the nearest, if a walk leads to them, and else the first declared."""
    match node:
        case ir.Where() | ir.Best():
            return iteration_order(scope, node.things)
        case ir.DefinedThings():
            return iteration_order(*_inline_definition(scope, node))
        case ir.Reach() | ir.Between():
            if node.type == ir.LINK or (isinstance(node, ir.Reach) and node.exactly is not None):
                return first
            origin, seat = lower_bit_set(scope, node.origin), _which_way(scope, node.heading)
            stays = isinstance(node, ir.Reach) and node.least is not None and value(scope, node.least).high <= 0
            way = scope.game.ways.merged(node.heading)
            gates = tuple((length, scope.code.snapshot(gate)) for length, gate in _gates(scope, node.heading))
            return reach.nearest_picker(way, scope.code.snapshot(seat), scope.code.snapshot(origin), stays, gates)
        case ir.Every() | ir.Listed() | ir.Numbers() | ir.Piles() | ir.AnyOf() | ir.Places():
            return first
        case _:
            assert_never(node)


def lower_parts(scope: Scope, node: ir.Things) -> list[MatchPart]:
    return split_match(scope, lower_things(scope, node))


def placing_levels(scope: Scope, node: ir.Things) -> placings.PlacingLevels:
    """The placings that a description matches, by orientation and anchor."""
    return placings.placings_that_pass(scope.layout.placings, lambda placing: is_among(scope, placing, node))


def is_among(scope: Scope, thing: Expr, node: ir.Things) -> Expr:
    """Whether a description matches one thing, without building the whole set where that can be avoided."""
    scope.game.charge_work(node.at)
    match node:
        case ir.Where():
            return both(is_among(scope, thing, node.things), value(scope.with_value(node.each, thing), node.condition))
        case ir.AnyOf():
            return any_of(is_among(scope, thing, choice) for choice in node.choices)
        case ir.DefinedThings():
            inner, meaning = _inline_definition(scope, node)
            return is_among(inner, thing, meaning)
        case ir.Every(type=ir.PLACING):
            return ONE  # No value is a placing that lies off the board.
        case ir.Numbers():
            return both(negate(less(thing, value(scope, node.low))), negate(less(value(scope, node.high), thing)))
        case ir.Every() | ir.Listed() | ir.Piles() | ir.Best() | ir.Places() | ir.Reach() | ir.Between():
            match = lower_things(scope, node)
            return (
                match.test(thing)
                if isinstance(match, MultisetMatch)
                else has(match.members, sub(thing, num(match.base)))
            )
        case _:
            assert_never(node)


def _which_way(scope: Scope, heading: ir.Heading) -> Expr:
    word = value(scope, heading.pointer) if heading.pointer else None
    return scope.game.ways.which(heading, value(scope, heading.seat), word)


def _gates(scope: Scope, heading: ir.Heading) -> Gates:
    if heading.along is None:
        return ()
    return links.lower_gates(
        scope,
        heading.along,
        lambda link, things: is_among(scope, link, things),
        lambda each, link, test: _function_of(scope, each, test)(link),
    )


def _bit_set_of(match: Matches) -> Expr:
    assert isinstance(match, BitSetMatch)
    return match.members


def _share(type: ir.Type, thing: Expr, body: Callable[[Expr], Expr]) -> Expr:
    # A variable would hide a piece code's two halves from `unpack`, and change how `knows_card` reads a card.
    return body(thing) if type.sort in ("piece", "card", "placing") and thing.size < 40 else evaluate_once(thing, body)


def _function_of(scope: Scope, each: ir.Local, node: ir.Value) -> Callable[[Expr], Expr]:
    return lambda thing: value(scope.with_value(each, thing), node)


def _inline_definition(scope: Scope, node: ir.DefinedThings) -> tuple[Scope, ir.Things]:
    """A defined noun's description, with the scope that binds its parameter."""
    definition = scope.game.rules.definitions[node.definition]
    assert definition.things
    inner = scope
    for parameter, given in _bindings_of(scope, node):
        argument = value(scope, given)
        scope.game.charge_work(node.at, argument.size // 10)
        inner = inner.with_value(parameter, argument)
    return inner, definition.things


def _bindings_of(scope: Scope, use: ir.Defined | ir.DefinedThings) -> list[tuple[ir.Local, ir.Value]]:
    definition = scope.game.rules.definitions[use.definition]
    pairs = zip((definition.parameter, *definition.parameters), (use.argument, *use.arguments), strict=True)
    return [(parameter, argument) for parameter, argument in pairs if parameter and argument]


def _defined_value(outer: Scope, inner: Scope, use: ir.Defined, unbound: list[tuple[ir.Local, ir.Value]]) -> Expr:
    if not unbound:
        meaning = inner.game.rules.definitions[use.definition].value
        assert meaning
        return value(inner, meaning)
    (parameter, argument), *rest = unbound
    return _share(
        parameter.type,
        value(outer, argument),
        lambda held: _defined_value(outer, inner.with_value(parameter, held), use, rest),
    )


def _line_comparison(scope: Scope, node: ir.Operation) -> Expr | None:
    """The fast form of `the longest line … >= N` for a constant N, or None if it does not apply."""
    if node.operator not in (">=", ">") or not isinstance(line := node.operands[0], ir.Line):
        return None
    length = value(scope, node.operands[1])
    if length.low != length.high or length.faults:
        return None
    spaces, through = lower_bit_set(scope, line.spaces), value(scope, line.through)
    return has_line(scope.game.ways.separate(line.heading), spaces, through, length.low + (node.operator == ">"))


def counter_index(scope: Scope, node: ir.Count) -> Expr:
    """The index of a counter's cell in its field."""
    if node.holder is None:
        return ZERO
    which = value(scope, node.holder)
    if node.holder.type.sort in ("piece", "card", "link"):
        return which
    return (
        scope.require_player(which, node.at)
        if node.holder.type.sort == "player"
        else scope.require_space(which, node.at)
    )


def counter_audience(scope: Scope, node: ir.Count, cell: Expr) -> Expr | None:
    """The bit mask of the seats that see a counter; None if all do."""
    counter = next(each for each in scope.game.rules.counters if each.name == node.counter)
    match counter.seen_by:
        case "all":
            return None
        case "owner" | "others" if counter.per:
            owner = cell if counter.per.sort == "player" else properties.owner_of(scope, counter.per, cell)
            flipped = (1 << scope.layout.players) - 1 if counter.seen_by == "others" else 0
            return lookup([1 << seat ^ flipped for seat in range(scope.layout.players)], owner, default=flipped)
        case "owner" | "others" | "nobody":
            return ZERO
        case _:
            assert_never(counter.seen_by)


def _counter_value(scope: Scope, node: ir.Count) -> Expr:
    field, cell = scope.layout.counters[node.counter], counter_index(scope, node)
    audience = counter_audience(scope, node, cell) if scope.in_strategy else None
    fields = [scope.layout.counters[each.name] for each in families.counters_of(scope, node)]

    def of_member(member: Expr) -> Expr:
        found = load(fields[member.low], cell)
        for index in range(member.low + 1, member.high + 1):
            found = cond(equal(member, num(index)), load(fields[index], cell), found)
        return found

    held = load(field, cell)
    if node.key:
        held = evaluate_once(families.counter_member(scope, node, value(scope, node.key)), of_member)
    return held if audience is None else cond(has_flag(audience, scope.you), held, num(field.initial[0]))


def _lies(scope: Scope, node: ir.Lies) -> Expr:
    layout, type = scope.layout, node.thing.type
    thing, places = value(scope, node.thing), lower_bit_set(scope, node.places)
    if type == ir.PLACING:
        return placings.lies_within(layout.placings, thing, places)
    if type.sort == "card":
        storage = layout.cards[type.of]
        if node.places.type.sort == "pile":
            piles = num(layout.stride)
            return has(
                union_over(places, storage.radix, lambda pile: cards_in(layout, storage, add(pile, piles))), thing
            )
        if isinstance(thing, Var):
            return has(cards_on(storage, places), thing)
    return has(places, properties.place_of(layout, type, thing))


def _summary(scope: Scope, node: ir.Summary) -> Expr:
    if node.things.type == ir.PLACING and node.how != "one":
        levels = placing_levels(scope, node.things)
        return levels.exists() if node.how == "any" else levels.how_many()
    found = lower_parts(scope, node.things)
    match node.how:
        case "any":
            return exists(found)
        case "count":
            return sum_over(found, lambda _: ONE)
        case "one":
            return _unique_thing(scope, node, found)
        case "set":
            return gather(scope, node.things.type, lower_things(scope, node.things))
        case _:
            assert_never(node.how)


def _unique_thing(scope: Scope, node: ir.Summary, found: list[MatchPart]) -> Expr:
    """The one thing that matches, or a fault. Several things count as one if nothing tells them apart."""
    noun = node.type.of if node.type.sort in ("piece", "card") else node.type.sort
    nothing = Fault(node.at, f"there is no such {noun}", "test first with `if there is …`, or use `choose`", scope)
    if node.type.sort == "word":
        nothing = Fault(
            node.at, "this bears no word of that kind", "test first with `is`, as in `its suit is a suit`", scope
        )
    several = Fault(
        node.at, f"there is more than one such {noun}", "say which, or use `choose` or `pick … at random`", scope
    )
    features = properties.distinguishing_features(scope.layout, node.type)
    if not features or as_singleton(found[0].members):
        return unique(found, nothing, several, ZERO)

    def unless_any_differs(things: Expr, one: Expr) -> Expr:
        differing = filter_set(things, lambda other: any_of(negate(equal(of(other), of(one))) for of in features))
        return fault_unless(is_nonempty(things), nothing, fault_unless(negate(is_nonempty(differing)), several, one))

    def taken(things: Expr) -> Expr:
        cards = scope.layout.cards[node.type.of] if node.type.sort == "card" else None
        one = first_or_last_card(cards, things, last=True) if cards else first(things)
        tested = evaluate_once(one, lambda held: unless_any_differs(things, held))
        return cond(equal(count(things), ONE), first(things), tested) if cards and cards.fixed else tested

    return evaluate_once(found[0].members, taken)


def _total(scope: Scope, node: ir.Total) -> Expr:
    found, amount = lower_parts(scope, node.things), _function_of(scope, node.each, node.amount)
    match node.how:
        case "total":
            return arithmetic.check_overflow(sum_over(found, amount), node.at, scope)
        case "highest" | "lowest":
            return cond(exists(found), extreme(found, amount, node.how == "highest"), ZERO)
        case "same" | "run" | "left":
            return lower_pattern(scope, node, lower_things(scope, node.things), value)
        case _:
            assert_never(node.how)


def _places(scope: Scope, node: ir.Things) -> Expr:
    layout, width = scope.layout, scope.layout.board_width

    def under(thing: Expr) -> Expr:
        if node.type == ir.PLACING:
            return placings.spaces_covered(layout.placings, thing)
        return bit(properties.place_of(layout, node.type, thing), width)

    if isinstance(node, ir.Listed):
        return union_of((under(value(scope, each)) for each in node.values), width)
    match = lower_things(scope, node)
    if isinstance(match, MultisetMatch):
        return spaces_under(scope, match)
    return union_over(match.members, width, under)
