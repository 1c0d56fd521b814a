"""Warns of an `of` that reads as if about the noun before it, though it is about the first noun of its description."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .. import ir
from ..diagnostics import Edit, Fix, Span
from .expressions import split
from .findings import Finding
from .source_text import SourceText

_INDEFINITE = re.compile(r"(?i)((?:on|in|of) +)(?:an?|every) +(?:\w+ +)*(\w+)")


def find_misattached_owners(rules: ir.Rules, source: SourceText) -> Iterator[Finding]:
    """In `a pawn on a yard space of yours` it is the pawn that is yours."""
    joined = (node for node in rules.walk() if isinstance(node, ir.Operation) and node.operator == "and")
    pairs = {(first.at, second.at): (first, second) for node in joined for first, second in pairwise(split(node))}
    for first, second in pairs.values():
        thing, written, owner = _owned_thing(second), source.text(first.at), source.text(second.at)
        is_next = first.at[:2] == second.at[:2] and first.at.end_column + 1 == second.at.column
        if not (thing and is_next and owner.lower().startswith("of ") and (found := _INDEFINITE.fullmatch(written))):
            continue
        if _owned_thing(first) or _can_be_owned(_object_of(first), rules):
            noun = thing.type.of or thing.type.sort
            at = Span(*first.at[:3], *second.at[3:])
            bracketed = f"{found[1]}({written[found.end(1) :]} {owner})"
            hint = f"if it is about the {found[2]}, write `{bracketed}`"
            hint += "" if _owned_thing(first) else f"; otherwise put `{owner}` first"
            fix = Fix("put it in brackets", (Edit(at, bracketed),))
            yield Finding(at, f"`{owner}` is about the {noun} here, and not about the {found[2]}", hint, fixes=(fix,))


def _owned_thing(test: ir.Value) -> ir.Value | None:
    """The thing whose owner is tested."""
    match test:
        case ir.Operation(operator="is", operands=(ir.Attribute(name="owner", of=thing), _)):
            return thing
        case ir.Among(thing=ir.Attribute(name="owner", of=thing)):
            return thing
    return None


def _object_of(test: ir.Value) -> ir.Type | None:
    """What sort of thing follows the `on`, `in` or `of`."""
    match test:
        case ir.Lies(places=things) | ir.Among(things=things) | ir.Quality(among=ir.Typed() as things):
            return things.things.type if isinstance(things, ir.Places) else things.type
    return None


def _can_be_owned(type: ir.Type | None, rules: ir.Rules) -> bool:
    if type == ir.SPACE:
        return any(mark in rules.colours for space in rules.board.spaces for mark in space.marks)
    if type and type.sort == "card":
        faces = (face for cards in rules.cards if cards.name == type.of for face in cards.faces)
        return any(mark in rules.colours for face in faces for mark in face.marks)
    if type and type.sort == "piece":
        return any(each.name == type.of and each.per_player for each in rules.pieces)
    return type == ir.LINK
