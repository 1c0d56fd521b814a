"""Declares the links of `link A - B` lines, which run both ways and may have marks and a number."""

from ... import ir
from ...syntax.tree import Syntax
from ..areas import lettered_space, spaces_of
from ..errors import ErrorKind, make_error
from ..link_table import grid_sides
from ..literals import parse_integer
from ..names import name_key
from ..scope import Context
from .space_lookup import SpaceLookup


def declare_links(lines: list[Syntax], lookup: SpaceLookup, context: Context) -> None:
    symbols = context.symbols
    for line in lines:
        if line.kind == "joining":
            with context.recovering():
                symbols.declared_links += _read_links(line, lookup, context)
    if not symbols.declared_links:
        return
    known = {frozenset(pair) for pair in symbols.route_links}
    known |= {frozenset(each.ends) for area in symbols.areas.values() for each in grid_sides(area, symbols)}
    new = [each for each in symbols.declared_links if each.second is not None and frozenset(each.ends) not in known]
    if not new:
        return
    if earlier := symbols.routes.get(ir.MAP_ROUTE):
        context.diagnostics.report(make_error(earlier.at, ErrorKind.TWICE, what="`links`", line=new[0].at.line))
    pairs = [(each.ends[0], each.ends[1]) for each in new]
    way = tuple(dict.fromkeys([*pairs, *((end, start) for start, end in pairs)]))
    symbols.routes[ir.MAP_ROUTE] = ir.Route(at=new[0].at, name=ir.MAP_ROUTE, ways=((way,),) * symbols.players)
    symbols.axes.append(way)


def _read_links(line: Syntax, lookup: SpaceLookup, context: Context) -> list[ir.Link]:
    symbols, terms = context.symbols, line.children("terms")
    numbers = [parse_integer(each) for each in terms if each.kind != "NAME"]
    if len(numbers) > 1:
        raise make_error(line.at, ErrorKind.TWO_NUMBERS, what="link")
    marks = tuple(dict.fromkeys(symbols.intern_word(each.text) for each in terms if each.kind == "NAME"))
    own = {"at": line.at, "marks": marks, "number": next(iter(numbers), None)}
    first, second = line.child("first"), line.child("second")
    if name_key(second) == "outside" and not _spaces_called(second, context):
        spaces = set(_spaces(first, lookup, context))
        sides = (each for area in symbols.areas.values() for each in grid_sides(area, symbols))
        rim = [each for each in sides if each.second is None and each.first in spaces]
        if not rim:
            raise make_error(first.at, ErrorKind.NO_RIM)
        if any(each.second is None and each.first in spaces for each in symbols.declared_links):
            raise make_error(first.at, ErrorKind.REPEATED, name="outside")
        return [each.model_copy(update=own) for each in rim]
    ends = sorted(_one_space(each, lookup, context) for each in (first, second))
    if ends[0] == ends[1]:
        raise make_error(line.at, ErrorKind.SAME_ENDS)
    return [ir.Link(at=line.at, first=ends[0], second=ends[1]).model_copy(update=own)]


def _spaces_called(name: Syntax, context: Context) -> list[int]:
    """The spaces of an area, or else those with a name or a mark."""
    symbols = context.symbols
    if area := symbols.areas.get(name_key(name)):
        return spaces_of(area)
    word = symbols.word_ids.get(name_key(name))
    return [index for index, space in enumerate(symbols.spaces) if word in space.marks]


def _spaces(node: Syntax, lookup: SpaceLookup, context: Context) -> list[int]:
    if node.kind != "NAME" or lettered_space(node, context.symbols) is not None:
        return lookup.spaces(node)
    if found := _spaces_called(node, context):
        return found
    known = [*context.symbols.spellings(context.symbols.marks), *context.symbols.areas]
    raise context.diagnostics.unknown_name(node, "space", known, "give it a row in a table of `spaces`")


def _one_space(node: Syntax, lookup: SpaceLookup, context: Context) -> int:
    found = _spaces(node, lookup, context)
    if len(found) > 1:
        raise make_error(node.at, ErrorKind.LINK_END, count=len(found), example=context.symbols.spaces[found[0]].name)
    return found[0]
