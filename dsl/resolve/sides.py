"""Tiles with open sides: which they are, the noun `corridor`, and the statement `rotate`.

Only in a file that says `rotate` or `along corridors` are compass points among the marks read as sides.
"""

from __future__ import annotations

from .. import ir
from ..diagnostics import Span
from ..ir.sides import COMPASS, FACING
from ..syntax.tree import Rulebook, Syntax
from . import build
from .description import Description, describe_all
from .errors import ErrorKind, make_error
from .link_table import board_links
from .names import name_key
from .scope import Context
from .symbols import SymbolTable
from .syntax_queries import first_of_kind


def declare_sides(rulebook: Rulebook, context: Context) -> None:
    symbols = context.symbols
    is_taken = any(name in symbols.declared or name in symbols.word_ids for name in ("corridor", "corridors"))
    uses = [node for each in rulebook.declarations for node in each.walk() if _needs_sides(node, is_taken)]
    if not uses:
        return
    words = tuple(symbols.word_ids.get(point) for point in COMPASS)
    symbols.sides = sides = ir.Sides(words=words)
    kinds = [kind for kind in symbols.cards.values() if any(sides.of(face.marks) for face in kind.faces)]
    if kinds:
        symbols.sides = ir.Sides(words=words, tiles=kinds[0].name)
        per = ir.Type(sort="card", of=kinds[0].name)
        symbols.counters[FACING] = ir.Counter(at=kinds[0].at, name=FACING, type=ir.NUMBER, initial=0, per=per)
    with context.recovering():
        if kinds and FACING in symbols.declared:
            raise make_error(symbols.declared[FACING].at, ErrorKind.FACING_TAKEN, cards=kinds[0].name)
        if len(kinds) > 1:
            raise make_error(kinds[1].at, ErrorKind.SIDES_TWICE, cards=kinds[0].name)
        is_printed = any(sides.of(space.marks) for space in symbols.spaces)
        walk = first_of_kind(uses, "along")
        if walk and not (kinds or is_printed or context.diagnostics.errors or first_of_kind(uses, "rotate")):
            raise make_error(walk.at, ErrorKind.NO_SIDES, thing="no card or space has")
        if walk and all(area.shape != "grid" for area in symbols.areas.values()):
            raise make_error(walk.at, ErrorKind.NEEDS_GRID, what="corridors")


def _needs_sides(node: Syntax, is_taken: bool) -> bool:
    if node.kind == "along" and not is_taken:
        return any(each.kind == "NAME" and name_key(each) in ("corridor", "corridors") for each in node.walk())
    return node.kind == "rotate"


def describe_corridors(symbols: SymbolTable, at: Span) -> Description:
    """The links at which two open sides meet."""
    board_links(symbols, at)
    return describe_all(ir.LINK, at).such_that(lambda link: ir.Quality(at=at, type=ir.TRUTH, name="corridor", of=link))


def rotation(tile: ir.Value, turns: ir.Value, at: Span) -> ir.Change:
    facing = ir.Count(at=at, type=ir.NUMBER, counter=FACING, holder=tile)
    turned = ir.Operation(at=at, type=ir.NUMBER, operator="+", operands=(facing, turns))
    value = ir.Operation(at=at, type=ir.NUMBER, operator="mod", operands=(turned, build.number(4, at)))
    return ir.Change(at=at, how="set", target=facing, value=value)
