"""Directions as values. A direction is a word that is also the name of a route, such as `north`."""

from __future__ import annotations

from ... import ir
from ...diagnostics import Span
from ...syntax.tree import Syntax
from .. import build
from ..compass import SIDES
from ..description import Description
from ..errors import ErrorKind, make_error
from ..names import fold_case, name_key
from ..scope import Scope
from ..symbols import SymbolTable


def describe_directions(at: Span, symbols: SymbolTable) -> Description:
    """The noun `direction`: the sides of a grid's spaces, or else the declared routes."""
    names = [side for area in symbols.areas.values() for side in SIDES.get(area.shape, ())]
    if not names:
        names = [each.name for each in symbols.routes.values() if not each.built_in]
        names += ["backward"] * ("forward" in symbols.routes and "backward" not in symbols.routes)
    if not names:
        raise make_error(at, ErrorKind.MISSING, what="route", example="a grid or a route to the board")
    return Description(at, build.constants(map(symbols.intern_word, dict.fromkeys(names)), ir.WORD, at), "direction")


def direction_word(name: Syntax, symbols: SymbolTable) -> ir.Constant | None:
    """The name of a route as a value."""
    text = name_key(name)
    if text not in symbols.routes and not (text == "backward" and "forward" in symbols.routes):
        return None
    spelt = symbols.routes[text].name if text in symbols.routes else text
    return ir.Constant(at=name.at, type=ir.WORD, value=symbols.intern_word(spelt))


def holds_direction(name: Syntax, scope: Scope) -> bool:
    """Whether what follows `going` is a value to be worked out in play. A route of the same name comes first."""
    symbols, text = scope.symbols, name_key(name)
    if name.kind != "NAME":
        return True
    if text in symbols.routes or (text == "backward" and "forward" in symbols.routes):
        return False
    return text in scope.names or text in symbols.counters or text in symbols.options


def possible_directions(joins: ir.Type, against: bool, symbols: SymbolTable) -> tuple[ir.Direction, ...]:
    """Every route that a value could name, each with that name."""
    routes = [each.name for each in symbols.routes.values() if each.joins == joins.sort]
    found = [ir.Direction(route=name, against=against, word=fold_case(name)) for name in routes]
    if joins == ir.SPACE and "forward" in symbols.routes and "backward" not in symbols.routes:
        found.append(ir.Direction(route=symbols.routes["forward"].name, against=not against, word="backward"))
    return tuple(found)
