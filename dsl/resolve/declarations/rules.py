"""Resolves a `rule`: the event that triggers it, its guard and its body."""

from __future__ import annotations

from ... import ir
from ...ir.game import Event
from ...syntax.tree import Syntax
from .. import build
from ..description import Referent, as_description
from ..errors import ResolveError
from ..expressions.coercions import as_located
from ..expressions.dispatch import resolve_expression
from ..expressions.subexpressions import resolve_value
from ..names import name_key
from ..scope import Context, Scope
from ..statements.bindings import bind_description
from ..statements.control_flow import resolve_block
from . import events
from .events import Trigger

_EVENTS: dict[str, Event] = {
    "landing": "landing", "passing": "passing", "reaching": "reaching", "played": "play", "arrival": "arrival",
    "rolling": "roll", "turn_starts": "turn_start", "turn_ends": "turn_end", "round_starts": "round_start",
    "round_ends": "round_end", "game_ends": "game_end",
}  # fmt: skip


def resolve_rule(node: Syntax, scripts: list[Syntax], context: Context) -> ir.Rule:
    """`scripts` are those whose rolls can set off a rule."""
    name, event = node.child("name"), node.child("event")
    trigger, guard = Trigger(Scope(context, "rule", name_key(name))), None
    try:
        trigger = _resolve_event(node, trigger.scope, scripts)
        if condition := node.optional("condition"):
            guard = resolve_value(condition, trigger.scope, ir.TRUTH)
    except ResolveError as error:
        context.diagnostics.report(error)
        trigger = trigger if trigger.piece or trigger.subjects else Trigger(trigger.scope.after_error(event))
    return ir.Rule(
        at=node.at,
        name=name.text,
        event=_EVENTS[event.kind],
        piece=trigger.piece,
        space=trigger.space,
        condition=trigger.condition,
        found=trigger.found,
        subjects=trigger.subjects,
        source=trigger.source,
        going=trigger.going,
        guard=guard,
        body=resolve_block(node.child("body"), trigger.scope),
    )


def _resolve_event(rule: Syntax, scope: Scope, scripts: list[Syntax]) -> Trigger:
    event = rule.child("event")
    match event.kind:
        case "landing":
            return _resolve_landing(event, scope)
        case "passing" | "reaching":
            return events.resolve_passing(event, scope)
        case "played":
            return events.resolve_played(event, scope)
        case "arrival":
            return events.resolve_arrival(event, scope)
        case "rolling":
            return events.resolve_rolling(rule, scope, scripts)
    return Trigger(scope)


def _resolve_landing(event: Syntax, scope: Scope) -> Trigger:
    symbols, at, mover = scope.symbols, event.at, events.describe_subject(event, scope, "piece")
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
    return Trigger(after, piece, space, events.all_that_can_fail([mover.matches(piece), there], event), found)
