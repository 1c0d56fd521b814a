"""Lowers the rules that are fired when a card is played or moved."""

from __future__ import annotations

from rulesrun.dsl import ir

from ..core.algebra import add, at_most, both, clamp, equal, less, load, negate, num, sub
from ..core.expressions import Expr
from .bindings import bind
from .choices import LowerScript
from .scope import Scope
from .triggers import fire_chain


def arrival_rules(scope: Scope, card: ir.Type, places: ir.Value | ir.Things) -> list[ir.Rule]:
    """The rules that may fire when such a card moves to one of these places."""
    if isinstance(places, ir.Listed) and len(places.values) == 1:
        places = places.values[0]
    pile = places.pile if isinstance(places, ir.PileOf | ir.Piles) else ""
    return [
        rule
        for rule in scope.game.rules.rules
        if rule.event == "arrival" and not scope.in_setup
        if [each.type for each in rule.subjects] == [card, places.type]
        if not (pile and rule.source) or pile == rule.source
    ]


def fire_arrival(scope: Scope, node: ir.Node, rules: list[ir.Rule], card: Expr, run: LowerScript) -> None:
    """Fire rules for a card in the place where it now is, if that is of their sort."""
    layout, (card_type, place_type) = scope.layout, (each.type for each in rules[0].subjects)
    place = scope.code.snapshot(load(layout.cards[card_type.of].place, card))
    first, count = (0, layout.spare) if place_type == ir.SPACE else (layout.stride, len(layout.piles))
    there = clamp(sub(place, num(first)), 0, count - 1)
    with scope.code.when(both(at_most(num(first), place), less(place, add(num(first), num(count))))):
        _fire(scope, node, rules, [(card, layout.width(card_type)), (there, count)], run)


def fire_move(scope: Scope, node: ir.Move, card: Expr, origin: Expr, run: LowerScript) -> None:
    """The rules for a card's arrival, if it came from somewhere else, and then those for its being played."""
    if node.landing and (rules := arrival_rules(scope, node.thing.type, node.to)):
        with scope.code.when(negate(equal(origin, load(scope.layout.cards[node.thing.type.of].place, card)))):
            fire_arrival(scope, node, rules, card, run)
    if node.plays:
        fire_play(scope, node, node.thing.type, card, run)


def fire_play(scope: Scope, node: ir.Node, type: ir.Type, card: Expr, run: LowerScript) -> None:
    rules = [rule for rule in scope.game.rules.rules if rule.event == "play" and rule.subjects[0].type == type]
    if rules and not scope.in_setup:
        _fire(scope, node, rules, [(card, scope.layout.width(type))], run)


def _fire(scope: Scope, node: ir.Node, rules: list[ir.Rule], given: list[tuple[Expr, int]], run: LowerScript) -> None:
    def bind_subjects(inner: Scope, rule: ir.Rule, values: list[Expr]) -> Scope:
        for local, value in zip(rule.subjects, values, strict=True):
            inner = bind(inner, local, value)
        return inner

    inputs = [(local.name, value, width) for local, (value, width) in zip(rules[0].subjects, given, strict=True)]
    fire_chain(scope, node.at, rules, inputs, bind_subjects, run)
