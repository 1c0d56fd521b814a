"""What can be said of links: `open` and `closed`, their ends, and which of them a walk may go `along`."""

from __future__ import annotations

from ... import ir
from ...diagnostics import Span
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, Predicate, as_description
from ..errors import ErrorKind, make_error
from ..link_table import board_links
from ..names import fold_case
from ..scope import Scope
from .coercions import as_spaces, dereference_word, type_error


def closed_state(link: ir.Value, at: Span) -> ir.Count:
    return ir.Count(at=at, type=ir.TRUTH, counter=ir.CLOSED, holder=link)


def link_adjective(text: str, at: Span) -> Predicate | None:
    match text:
        case "closed":
            return lambda link: closed_state(link, at)
        case "open":
            return lambda link: build.negate(closed_state(link, at), at)
    return None


def as_links(meaning: ir.Value | Description, scope: Scope) -> Description:
    """Links, or a word that marks some."""
    if not isinstance(meaning, Description) and meaning.type == ir.WORD:
        meaning = dereference_word(meaning, scope, ir.LINK)
    if meaning.type != ir.LINK:
        raise type_error(meaning.at, meaning.type, ir.LINK)
    return as_description(meaning)


def touching_predicate(target: ir.Value | Description, type: ir.Type, at: Span, scope: Scope) -> Predicate | None:
    """The test in `a link of the space` and `a space of the link`; None if the relation is not one of those."""
    if type == ir.LINK:
        others = as_spaces(target, scope)
    elif type == ir.SPACE and target.type == ir.LINK:
        others = as_description(target).to_things(scope.symbols)
    else:
        return None
    return lambda thing: ir.Quality(at=at, type=ir.TRUTH, name="touching", of=thing, among=others)


def resolve_along(node: Syntax, directions: tuple[ir.Direction, ...], scope: Scope) -> ir.Things:
    """The links after `along`. Each step of the `directions` that were written must be a link."""
    symbols = scope.symbols
    links = as_links(scope.context.resolve_expression(node.child("object"), scope, nouns_first=True), scope)
    joined = {each.ends for each in board_links(symbols, node.at)}
    for direction in directions:
        route = symbols.routes[fold_case(direction.route)]
        if route.joins == "player":
            raise make_error(node.at, ErrorKind.SEAT_ROUTE, name=route.name)
        steps = (step for ways in route.ways for way in ways for step in way)
        if any(start != end and (min(start, end), max(start, end)) not in joined for start, end in steps):
            raise make_error(node.at, ErrorKind.NOT_LINKS, name=route.name)
    return links.to_things(symbols)
