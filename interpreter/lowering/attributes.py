"""Lowers the built-in attributes of one thing, such as its owner or its row."""

from __future__ import annotations

from typing import assert_never

from rulesrun.dsl import ir

from ..core.algebra import ZERO, checked, clamp, cond, equal, load, lookup, num
from ..core.expressions import Expr, Fault
from . import properties
from .columns import lower_cell
from .scope import Scope


def lower_attribute(scope: Scope, node: ir.Attribute, thing: Expr, position: Expr | None = None) -> Expr:
    rules, layout, type = scope.game.rules, scope.layout, node.of.type
    match node.name:
        case "number" | "row" | "column":
            return properties.number_of(scope, type, thing, node.name)
        case "face" | "name":
            return properties.name_of(scope, type, thing)
        case "cell":
            return lower_cell(scope, node, thing, position)
        case "owner":
            return properties.owner_of(scope, type, thing)
        case "space":
            return clamp(properties.place_of(layout, type, thing), 0, layout.gone)
        case "picture":
            shown: Expr = ZERO
            for n in range(thing.low, thing.high + 1):
                picture = lookup([each.values[0] for each in rules.wheels[n].pictures], load(layout.wheels[n]))
                shown = picture if n == thing.low else cond(equal(thing, num(n)), picture, shown)
            return shown
        case "player":
            seats = {colour: seat for seat, colour in enumerate(rules.colours)}
            return lookup([seats.get(word, rules.players) for word in range(len(rules.words))], thing, 0, rules.players)
        case "piece":
            return _piece_named(scope, node, thing)
        case _:
            assert_never(node.name)


def _piece_named(scope: Scope, node: ir.Attribute, name: Expr) -> Expr:
    named = {each.name: n for n, each in enumerate(scope.layout.pieces[node.type.of].identities)}
    fault = Fault(node.at, f"this word is not the name of a {node.type.of}", "test first which word it is", scope)
    pieces = [named.get(word, -1) for word in range(len(scope.game.rules.words))]
    return checked(lookup(pieces, name, 0, -1), 0, len(named) - 1, fault)
