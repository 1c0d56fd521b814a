"""A set is one value that holds several things. These turn it into a description of its members, and back."""

from __future__ import annotations

from .. import ir
from ..diagnostics import Span
from . import build
from .description import Description
from .symbols import SymbolTable

MEMBER_SORTS = ("card", "die", "piece", "space", "player", "word")


def is_member(thing: ir.Value, whole: ir.Value, at: Span) -> ir.Value:
    return build.boolean("in", at, thing, whole)


def members_of(whole: ir.Value, symbols: SymbolTable) -> Description:
    type, at = whole.type.member, whole.at
    noun = type.of or type.sort
    each = symbols.new_local(noun, type, at)
    return Description(
        at, build.where(ir.Every(at=at, type=type), each, is_member(each, whole, at), at), noun, several=True
    )


def set_behind(found: Description) -> ir.Value | None:
    """The set, if a description is of just its members."""
    match found.base:
        case ir.Where(things=ir.Every(), condition=ir.Operation(operator="in", operands=(_, whole))) if not found.tests:
            return whole
    return None


def gather(found: Description, symbols: SymbolTable) -> ir.Value:
    """All that a description matches, as one set."""
    type = ir.set_type(found.type)
    return set_behind(found) or ir.Summary(at=found.at, type=type, how="set", things=found.to_things(symbols))
