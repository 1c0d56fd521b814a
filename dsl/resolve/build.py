"""Constructors for the IR's commonest expression nodes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from .. import ir
from ..diagnostics import Span
from ..ir.values import Operator

AttributeName = Literal["number", "row", "column", "face", "name", "picture", "owner", "space", "piece", "player"]


def number(value: int, at: Span) -> ir.Constant:
    return ir.Constant(at=at, type=ir.NUMBER, value=value)


def truth(value: bool, at: Span) -> ir.Constant:
    return ir.Constant(at=at, type=ir.TRUTH, value=int(value))


def constants(values: Iterable[int], type: ir.Type, at: Span) -> ir.Listed:
    return ir.Listed(at=at, type=type, values=tuple(ir.Constant(at=at, type=type, value=each) for each in values))


def you(at: Span) -> ir.You:
    return ir.You(at=at, type=ir.PLAYER)


def boolean(operator: Operator, at: Span, *operands: ir.Value) -> ir.Operation:
    return ir.Operation(at=at, type=ir.TRUTH, operator=operator, operands=operands)


def negate(value: ir.Value, at: Span) -> ir.Operation:
    return boolean("not", at, value)


def all_of(tests: Sequence[ir.Value], at: Span) -> ir.Value:
    """The tests joined by `and`, in order. The tree is balanced, so that it stays shallow however many they are."""
    if len(tests) < 2:
        return tests[0] if tests else truth(True, at)
    half = (len(tests) + 1) // 2
    return boolean("and", at, all_of(tests[:half], at), all_of(tests[half:], at))


def attribute(name: AttributeName, of: ir.Value, type: ir.Type, at: Span) -> ir.Attribute | ir.Count:
    if name == "owner" and of.type == ir.LINK:
        return ir.Count(at=at, type=type, counter=ir.LINK_OWNER, holder=of)
    return ir.Attribute(at=at, type=type, name=name, of=of)


def marked(thing: ir.Value, word: ir.Value, at: Span) -> ir.Marked:
    return ir.Marked(at=at, type=ir.TRUTH, thing=thing, word=word)


def singleton(value: ir.Value) -> ir.Listed:
    return ir.Listed(at=value.at, type=value.type, values=(value,))


def among(thing: ir.Value, things: ir.Things, at: Span) -> ir.Value:
    if isinstance(things, ir.Listed) and len(things.values) == 1 and isinstance(things.values[0], ir.You | ir.Local):
        return boolean("is", at, thing, things.values[0])
    return ir.Among(at=at, type=ir.TRUTH, thing=thing, things=things)


def lies(thing: ir.Value, places: ir.Things, at: Span) -> ir.Lies:
    return ir.Lies(at=at, type=ir.TRUTH, thing=thing, places=places)


def where(things: ir.Things, each: ir.Local, condition: ir.Value, at: Span) -> ir.Where:
    return ir.Where(at=at, type=things.type, things=things, each=each, condition=condition)


def exists(things: ir.Things, at: Span) -> ir.Summary:
    return ir.Summary(at=at, type=ir.TRUTH, how="any", things=things)


def count(things: ir.Things, at: Span) -> ir.Summary:
    return ir.Summary(at=at, type=ir.NUMBER, how="count", things=things)


def single(things: ir.Things, at: Span) -> ir.Value:
    if isinstance(things, ir.Listed) and len(things.values) == 1:
        return things.values[0]
    return ir.Summary(at=at, type=things.type, how="one", things=things)


def places(things: ir.Things) -> ir.Things:
    """Some spaces, or the spaces that some pieces or cards are on."""
    return things if things.type == ir.SPACE else ir.Places(at=things.at, type=ir.SPACE, things=things)
