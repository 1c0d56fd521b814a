"""Resolves a `rule`: the event that triggers it, its guard and its body."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Referent, as_description
from ..errors import ResolveError
from ..expressions.coercions import as_located, type_error
from ..expressions.dispatch import resolve_expression
from ..expressions.modifiers import describe_noun_phrase
from ..expressions.nouns import is_noun
from ..expressions.subexpressions import resolve_value
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Context, Scope
from ..statements.bindings import bind_description
from ..statements.control_flow import resolve_block


class _Trigger(NamedTuple):
    scope: Scope
    piece: ir.Local | None = None
    space: ir.Local | None = None
    condition: ir.Value | None = None
    found: tuple[ir.Let, ...] = ()


def resolve_rule(node: Syntax, context: Context) -> ir.Rule:
    name, event = node.child("name"), node.child("event")
    trigger, guard = _Trigger(Scope(context, "rule", name_key(name))), None
    try:
        if event.kind == "landing":
            trigger = _resolve_landing(event, trigger.scope)
        if condition := node.optional("condition"):
            guard = resolve_value(condition, trigger.scope, ir.TRUTH)
    except ResolveError as error:
        context.diagnostics.report(error)
        trigger = trigger if trigger.piece else _Trigger(trigger.scope.after_error(event))
    return ir.Rule(
        at=node.at,
        name=name.text,
        event="landing" if event.kind == "landing" else "turn_start" if event.kind == "turn_starts" else "turn_end",
        piece=trigger.piece,
        space=trigger.space,
        condition=trigger.condition,
        found=trigger.found,
        guard=guard,
        body=resolve_block(node.child("body"), trigger.scope),
    )


def _resolve_landing(event: Syntax, scope: Scope) -> _Trigger:
    symbols, at, words = scope.symbols, event.at, event.child("words")
    last = words.children("words")[-1]
    kinds = [each.name for each in symbols.pieces.values() if symbols.word_ids.get(name_key(last)) in each.names]
    if len(kinds) == 1 and not is_noun(last, symbols):  # `Sleepy` is short for `a Sleepy dwarf`.
        words = replace(words, parts=(*words.children("words"), replace(last, text=kinds[0])))
    alias = event.optional("alias")
    mover = describe_noun_phrase(
        NounPhrase(words.at, Syntax("a", words.at, (words,)), [], [alias] if alias else []), scope
    )
    if mover.type.sort != "piece":
        raise type_error(words.at, mover.type, "a piece")
    piece, scope = bind_description(mover, scope)
    place = as_located(as_description(resolve_expression(event.child("place"), scope, nouns_first=True)), scope)
    found: tuple[ir.Let, ...] = ()
    if place.type == ir.SPACE:
        space, after = bind_description(place, scope)
        there = place.matches(space)
    else:
        space = symbols.new_local("space", ir.SPACE, place.at)
        after = scope.with_referent(Referent(space, "space"))
        place = place.such_that(lambda thing: build.lies(thing, build.singleton(space), at))
        if place.type == piece.type:
            place = place.such_that(lambda other: build.negate(build.boolean("is", at, other, piece), at))
        there = build.exists(place.to_things(symbols), at)
        # `the pawn` stays the one that moved, so another of its kind needs a name of its own.
        if place.alias or place.type != piece.type:
            value = build.single(place.to_things(symbols), place.at)
            local, after = bind_description(place, after)
            found = (ir.Let(at=place.at, local=local, value=value),)
    tests = [each for each in (mover.matches(piece), there) if not isinstance(each, ir.Constant)]
    return _Trigger(after, piece, space, build.all_of(tests, at) if tests else None, found)
