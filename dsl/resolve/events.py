"""Rules, and the events that set them off."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from .. import ir
from ..syntax.tree import Syntax
from . import bindings, build, chains, coercions, descriptions, nouns, phrases, scripts
from .box import Box
from .description import described
from .faults import Refusal
from .names import key
from .scope import Referent, Scope
from .trees import part, parts


class _Match(NamedTuple):
    scope: Scope
    piece: ir.Local | None = None
    space: ir.Local | None = None
    condition: ir.Value | None = None
    found: tuple[ir.Let, ...] = ()


def rule(node: Syntax, box: Box) -> ir.Rule:
    name, event = part(node), part(node, 2)
    match, guard = _Match(Scope(box, "rule", key(name))), None
    try:
        if event.kind == "landing":
            match = _landing(event, match.scope)
        guard = phrases.value(part(node, 3), match.scope, ir.TRUTH) if node.parts[3] else None
    except Refusal as refusal:
        box.report(refusal)
        match = match if match.piece else _Match(match.scope.doubting(event))
    return ir.Rule(
        at=node.at,
        name=name.text,
        event="landing" if event.kind == "landing" else "turn_start" if event.kind == "turn_starts" else "turn_end",
        piece=match.piece,
        space=match.space,
        condition=match.condition,
        found=match.found,
        guard=guard,
        body=scripts.block(node.parts[4], match.scope),
    )


def _landing(event: Syntax, scope: Scope) -> _Match:
    box, at, words = scope.box, event.at, part(event)
    last = part(words, -1)
    kinds = [each.name for each in box.pieces.values() if box.word_ids.get(key(last)) in each.names]
    if len(kinds) == 1 and not nouns.is_noun(last, box):  # `Sleepy` is short for `a Sleepy dwarf`.
        words = replace(words, parts=(*words.parts, replace(last, text=kinds[0])))
    mover = descriptions.describe(
        chains.Chain(words.at, Syntax("a", words.at, (words,)), [], parts(event, 1)[:-1]), scope
    )
    if mover.type.sort != "piece":
        raise coercions.wrong_type(words.at, mover.type, "a piece")
    piece, scope = bindings.introduce(mover, scope)
    place = coercions.as_placed(described(phrases.phrase(part(event, 2), scope, nouns_first=True)), scope)
    found: tuple[ir.Let, ...] = ()
    if place.type == ir.SPACE:
        space, after = bindings.introduce(place, scope)
        there = place.holds(space)
    else:
        space = box.local("space", ir.SPACE, place.at)
        after = scope.introducing(Referent(space, "space"))
        place = place.such_that(lambda thing: build.lies(thing, build.just(space), at))
        if place.type == piece.type:
            place = place.such_that(lambda other: build.negated(build.test("is", at, other, piece), at))
        there = build.exists(place.things(box), at)
        # `the pawn` stays the one that moved, so another of its kind needs a name of its own.
        if place.alias or place.type != piece.type:
            value = build.only(place.things(box), place.at)
            local, after = bindings.introduce(place, after)
            found = (ir.Let(at=place.at, local=local, value=value),)
    tests = [each for each in (mover.holds(piece), there) if not isinstance(each, ir.Constant)]
    return _Match(after, piece, space, build.all_of(tests, at) if tests else None, found)
