"""Lists the board's links, the first time that a rule speaks of one. A game that never does has no such list."""

from collections.abc import Iterator

from .. import ir, limits
from ..diagnostics import Span
from .areas import find_space, spaces_of
from .compass import COMPASS_OFFSETS, SIDES
from .errors import ErrorKind, make_error
from .symbols import SymbolTable


def grid_sides(area: ir.Area, symbols: SymbolTable) -> Iterator[ir.Link]:
    """Each side of each space of a grid, once. One with no space beyond it has no second end."""
    for index in spaces_of(area) if area.columns else ():
        space = symbols.spaces[index]
        for side in SIDES[area.shape]:
            down, right = COMPASS_OFFSETS[area.shape][side]
            beyond = find_space(area, (space.row + down, space.column + right))
            if beyond is None or beyond > index:
                yield ir.Link(at=area.at, first=index, second=beyond, side=side)


def board_links(symbols: SymbolTable, at: Span) -> list[ir.Link]:
    """The sides that a grid's spaces share, the links of the declared routes, and those of `link A - B` lines."""
    if symbols.links:
        return symbols.links
    sides = (each for area in symbols.areas.values() for each in grid_sides(area, symbols))
    plain = {each.ends: each for each in sides if each.second is not None}
    for first, second in map(sorted, symbols.route_links):
        if first != second:
            plain.setdefault((first, second), ir.Link(at=at, first=first, second=second))
    declared = [
        each.model_copy(update={"side": plain[each.ends].side}) if each.ends in plain else each
        for each in symbols.declared_links
    ]
    taken = {each.ends for each in declared}
    links = [*declared, *(each for ends, each in plain.items() if ends not in taken)]
    if not links:
        raise make_error(at, ErrorKind.MISSING, what="link", example="a grid, a route, or `link A - B` to the board")
    if len(links) > limits.NAMED_LINKS:
        raise make_error(at, ErrorKind.TOO_MANY, limit=limits.NAMED_LINKS, what="links for rules to speak of")
    symbols.links = sorted(links, key=lambda each: each.ends)
    return symbols.links


def with_link_counters(rules: ir.Rules) -> ir.Rules:
    """The rules with a counter for whether each link is closed, and one for its owner, if they use those."""
    if not rules.board.links:
        return rules
    used = {node.counter: node for node in rules.walk() if isinstance(node, ir.Count)}
    counters = (
        ir.Counter(at=used[name].at, name=name, type=used[name].type, initial=initial, per=ir.LINK)
        for name, initial in ((ir.CLOSED, 0), (ir.LINK_OWNER, rules.players))
        if name in used
    )
    return rules.model_copy(update={"counters": (*rules.counters, *counters)})
