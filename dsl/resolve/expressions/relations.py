"""The relations `on`, `in` and `of`, each resolved to a predicate, and the error for a misplaced relation."""

from __future__ import annotations

from ... import ir
from ...diagnostics import Span
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, Predicate, as_description, describe_all
from ..errors import ErrorKind, ResolveError, make_error, with_article
from ..literals import parse_integer
from ..scope import Scope
from ..sets import is_member, set_behind
from .adjectives import is_ownable
from .coercions import as_players, as_spaces
from .links import touching_predicate

_KEYWORDS = {
    "span": "from … to",
    "reach": "from … going",
    "alias": "as",
    "best": "with the",
    "in_row": "in row",
    "in_column": "in column",
}
_EXAMPLES = {
    "span": "a number from 1 to 6",
    "through": "a space from it going north through unoccupied",
    "along": "a space from it going freely along open links",
    "between": "a space between the pawn and the space going around",
}


def relation_keyword(relation: Syntax) -> str:
    return _KEYWORDS.get(relation.kind, relation.kind)


def stray_relation_error(node: Syntax) -> ResolveError:
    example = _EXAMPLES.get(node.kind, "a space from it going north")
    return make_error(node.at, ErrorKind.STRAY_RELATION, relation=relation_keyword(node), example=example)


def resolve_relation(node: Syntax, type: ir.Type, scope: Scope) -> Predicate:
    """The test made by `on`, `in` or `of`."""
    if node.kind in ("in_row", "in_column"):
        return _in_line_of_grid(node, type, scope)
    if node.kind not in ("on", "in", "of"):
        raise stray_relation_error(node)
    at, target = node.at, scope.context.resolve_expression(node.child("object"), scope)
    if isinstance(target, Description) and target.type == type and node.kind != "on" and (whole := set_behind(target)):
        return lambda thing: is_member(thing, whole, at)
    if node.kind == "of" and type == ir.NUMBER:
        raise make_error(at, ErrorKind.INCOMPLETE, name="of", example="the count of your pawns on apple spaces >= 2")
    is_place = target.type == ir.WORD and not _may_name_player(target, scope)
    names_no_owner = node.kind == "of" and (is_place or target.type not in (ir.PLAYER, ir.WORD))
    if names_no_owner and (touches := touching_predicate(target, type, at, scope)):
        return touches
    if node.kind == "of" and target.type in (ir.PLAYER, ir.WORD):
        return owner_predicate(as_players(target, scope), type, at, scope)
    if target.type.sort == "pile":
        if type != ir.Type(sort="card", of=target.type.of):
            raise make_error(
                at,
                ErrorKind.CANNOT_LIE,
                thing=with_article(type),
                place=f"a pile that holds {with_article(target.type.of)}",
            )
        piles = as_description(target).to_things(scope.symbols)
        return lambda card: build.lies(card, piles, at)
    spaces = as_spaces(target, scope)
    if type == ir.SPACE:
        return lambda space: build.among(space, spaces, at)
    if type.sort not in ("piece", "card", "placing"):
        raise make_error(at, ErrorKind.CANNOT_LIE, thing=with_article(type), place="a space")
    return lambda thing: build.lies(thing, spaces, at)


def _in_line_of_grid(node: Syntax, type: ir.Type, scope: Scope) -> Predicate:
    """`in row 3`, of a space or of what is on one."""
    at, number = node.at, parse_integer(node.child("number"))
    line: build.AttributeName = "row" if node.kind == "in_row" else "column"
    if type.sort not in ("space", "piece", "card"):
        raise make_error(at, ErrorKind.CANNOT_LIE, thing=with_article(type), place=f"a {line}")
    if not any(area.columns for area in scope.symbols.areas.values()):
        raise make_error(at, ErrorKind.NEEDS_GRID, what="rows and columns")

    def test(space: ir.Value) -> ir.Value:
        return build.boolean("is", at, build.attribute(line, space, ir.NUMBER, at), build.number(number, at))

    if type == ir.SPACE:
        return test
    spaces = describe_all(ir.SPACE, at).such_that(test).to_things(scope.symbols)
    return lambda thing: build.lies(thing, spaces, at)


def _may_name_player(word: ir.Value | Description, scope: Scope) -> bool:
    return not isinstance(word, ir.Constant) or word.value in scope.symbols.colours


def owner_predicate(players: Description, type: ir.Type, at: Span, scope: Scope) -> Predicate:
    if not is_ownable(type, scope):
        raise make_error(at, ErrorKind.UNOWNED, thing=with_article(type))
    owners = players.to_things(scope.symbols)
    if isinstance(owners, ir.Listed) and len(owners.values) == 1:
        return lambda thing: build.boolean("is", at, build.attribute("owner", thing, ir.PLAYER, at), owners.values[0])
    return lambda thing: build.among(build.attribute("owner", thing, ir.PLAYER, at), owners, at)
