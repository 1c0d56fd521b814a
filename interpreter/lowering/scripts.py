"""Lowers scripts to basic blocks, one statement at a time. Procedures are inlined."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import assert_never

from rulesrun.dsl import ir

from ..core.algebra import ONE, ZERO, add, clamp, cond, empty_set, equal, less, load, mod, negate, num, sub
from ..core.bit_masks import flags_or, shift_left
from ..core.expressions import INT32_MAX, INT32_MIN, Expr
from ..core.program import Branch, CountStep, Jump, Stall
from ..core.sets import bit, fold, minus, union
from . import card_events, dealing, descriptions, dice, fixed_dealing, links, passing, pieces, triggers
from .arithmetic import check_overflow
from .bindings import assign, bind, multiset_storage
from .card_loops import lower_in_bulk
from .card_parts import show_part
from .choices import lower_choose
from .descriptions import lower_bit_set, value
from .families import counter_member, counters_of
from .fixed_cards import FixedCardLowering, card_lowering
from .matches import MultisetMatch, split_match
from .properties import event_detail
from .roll_events import fire_after_throw
from .scope import Scope
from .stops import lower_roll, outcome_columns
from .telling import emit_final_score, emit_wording


def lower_script(scope: Scope, script: ir.Script) -> None:
    for index, statement in enumerate(script):
        scope.game.charge_work(statement.at, 10)
        if scope.game.trace:
            scope.emit("line", statement.at, seen_by=ZERO)
        with scope.code.located_at(statement.at):
            told = scope.told
            if statement.told == "fully" or told == "quietly":
                scope = _statement(scope, statement, told) or scope
            else:
                scope = replace(_statement(replace(scope, told=statement.told), statement, told) or scope, told=told)
            fire_after_throw(scope, script, index, lower_script)


def _statement(scope: Scope, node: ir.Statement, block_told: ir.Told) -> Scope | None:
    """Lower one statement, and return the scope after it if it binds names."""
    code = scope.code
    match node:
        case ir.Let():
            return bind(scope, node.local, value(scope, node.value))
        case ir.Roll(dice=thrown) if thrown:
            dice.lower_throw(scope, node, lower_bit_set(scope, thrown))
        case ir.Take() if node.thing.type.sort == "die":
            dice.lower_set_aside(scope, node, value(scope, node.thing))
        case ir.Roll():
            return lower_roll(scope, node)
        case ir.Dial():
            return _dial(scope, node)
        case ir.Change():
            _change(scope, node)
        case ir.If():
            _if(scope, node)
        case ir.ForEach() if lower_in_bulk(scope, node):
            pass
        case ir.Repeat() | ir.ForEach():
            done = code.new_block()
            with _loop(scope, node, done) as inner:
                code.add(CountStep(Stall("steps", node.at)))
                lower_script(replace(inner, loop_end=done), node.body)
            code.fall_through(done)
        case ir.Leave():
            code.end_block(Jump(_leave_target(scope, node)))
        case ir.Choose():
            lower_choose(scope, node, lower_script, block_told)
        case ir.Move() | ir.Take():
            _move(scope, node)
        case ir.Give():
            pieces.give(scope, node, value(scope, node.piece), value(scope, node.to))
        case ir.Become():
            pieces.become(scope, node, value(scope, node.piece), value(scope, node.name))
        case ir.Swap() if node.first.type.sort == "piece":
            pieces.swap(scope, node, value(scope, node.first), value(scope, node.second))
        case ir.Swap():
            card_lowering(scope, node.first.type, node.at).swap(value(scope, node.first), value(scope, node.second))
        case ir.Shuffle():
            _shuffle(scope, node)
        case ir.Deal():
            _deal(scope, node)
        case ir.Show():
            cards = card_lowering(scope, node.cards.type, node.at)
            which = lower_bit_set(scope, node.cards)
            seats = _as_flags(lower_bit_set(scope, node.to)) if node.to else cards.everybody
            if node.part:
                show_part(cards, node.part, which, seats)
            else:
                cards.show(which, seats)
            if node.plays and isinstance(node.cards, ir.Listed):
                card_events.fire_play(scope, node, node.cards.type, value(scope, node.cards.values[0]), lower_script)
        case ir.Flip():
            card_lowering(scope, node.card.type, node.at).flip(value(scope, node.card), node.faceup)
        case ir.Do():
            _do(scope, node)
        case ir.Acting():
            you = code.snapshot(scope.require_player(value(scope, node.player), node.at))
            lower_script(replace(scope, you=you, secret=node.secret), node.body)
        case ir.Order():
            _order(scope, node)
        case ir.Score():
            payoffs = scope.layout.payoffs
            assert payoffs
            player = code.snapshot(scope.require_player(value(scope, node.player), node.at))
            amount = code.snapshot(value(scope, node.amount))
            code.store(payoffs, check_overflow(add(load(payoffs, player), amount), node.at, scope), player)
            scope.emit("score", node.at, (ir.PLAYER, player), (ir.NUMBER, amount))
        case ir.Finish():
            if scope.game.is_ending and not node.is_open:  # This result replaces the one that ended the game.
                code.store(scope.layout.drawn, ZERO)
                code.store(scope.layout.winners, empty_set(scope.layout.players))
            if node.winners:
                code.store(scope.layout.winners, lower_bit_set(scope, node.winners))
            elif not (scope.game.is_ending and node.is_open):
                code.store(scope.layout.drawn, ONE)
            emit_wording(scope, node.at, node.because, "ending")
            code.end_block(Jump(scope.game.over))
        case ir.Say():
            emit_wording(scope, node.at, node.parts, "deed" if node.is_deed else "")
        case _:
            assert_never(node)
    return None


def _as_flags(seats: Expr) -> Expr:
    return fold(seats, ZERO, lambda flags, seat: flags_or(flags, shift_left(ONE, seat)), 0, (1 << seats.width) - 1)


def _if(scope: Scope, node: ir.If) -> None:
    code, test = scope.code, value(scope, node.condition)
    then, otherwise, after, outer = code.new_block(), code.new_block(), code.new_block(), code.control_dependencies
    code.control_dependencies |= test.reads
    code.end_block(Branch(test, then, otherwise), then)
    emit_final_score(scope, node)
    lower_script(scope, node.then)
    code.end_block(Jump(after), otherwise)
    lower_script(scope, node.otherwise)
    code.fall_through(after)
    code.control_dependencies = outer


@contextmanager
def _loop(scope: Scope, node: ir.Repeat | ir.ForEach, done: int) -> Iterator[Scope]:
    """Emit a loop's header and back edge around its body, and yield the body's scope."""
    code = scope.code
    if isinstance(node, ir.Repeat):
        left = (
            code.new_variable("times", value(scope, node.times), INT32_MIN, INT32_MAX, clamped=True)
            if node.times
            else None
        )
        with code.repeat(less(ZERO, load(left)) if left else ONE):
            if left:
                code.store(left, sub(load(left), ONE))
            yield scope
        return
    if node.each.type.sort == "die":
        with dice.for_each_die(scope, node.each.type.of, lower_bit_set(scope, node.things)) as (inner, die):
            yield bind(inner, node.each, die)
        return
    match = descriptions.lower_things(scope, node.things)
    if isinstance(match, MultisetMatch):
        loop, base = pieces.for_each_piece(scope, match.storage, split_match(scope, match), done), 0
    elif node.each.type.sort == "card":
        loop, base = card_lowering(scope, node.each.type, node.at).for_each(match.members), 0
    else:
        loop, base = code.for_each(match.members, descriptions.iteration_order(scope, node.things)), match.base
    with loop as thing:
        yield bind(scope, node.each, add(thing, num(base)))


def _change(scope: Scope, node: ir.Change) -> None:
    code, target = scope.code, node.target

    def changed(old: Expr) -> Expr:
        new = value(scope, node.value)
        match node.how:
            case "set":  # A counter has one `nowhere`, for spare things and for those out of play.
                is_counter = isinstance(target, ir.Count) and target.type == ir.SPACE
                return clamp(new, 0, scope.layout.spare) if is_counter else new
            case "add":
                return check_overflow(add(old, new), node.at, scope)
            case "subtract":
                return check_overflow(sub(old, new), node.at, scope)
            case _:
                assert_never(node.how)

    if isinstance(target, ir.Local):
        assign(scope, target, changed(scope.values[target.id]))
        return
    cell = code.snapshot(descriptions.counter_index(scope, target))
    if target.holder and target.holder.type.sort == "card":
        card_lowering(scope, target.holder.type, node.at).require_position(cell, "it cannot keep a counter")
    if target.key is None:
        _store_counter(scope, node, target, cell, changed)
        return
    member = code.snapshot(counter_member(scope, target, value(scope, target.key)))
    new = code.snapshot(changed(value(scope, target)))
    for index, counter in list(enumerate(counters_of(scope, target)))[member.low : member.high + 1]:
        with code.when(equal(member, num(index))):
            _store_counter(scope, node, target.model_copy(update={"counter": counter.name}), cell, lambda _: new)


def _store_counter(
    scope: Scope, node: ir.Change, target: ir.Count, cell: Expr, changed: Callable[[Expr], Expr]
) -> None:
    code, field = scope.code, scope.layout.counters[target.counter]
    old = code.snapshot(load(field, cell))
    code.store(field, changed(old), cell)
    if target.counter == ir.CLOSED:
        links.update_planes(scope, cell)
    holder = [event_detail(scope.layout, target.holder.type, cell)] if target.holder else []
    details = *holder, (target.type, old), (target.type, load(field, cell))
    if any(each.unspoken and each.name == target.counter for each in scope.game.rules.counters):
        scope = replace(scope, told="quietly")
    scope.emit(
        "count", node.at, *details, name=target.counter, seen_by=descriptions.counter_audience(scope, target, cell)
    )


def _dial(scope: Scope, node: ir.Dial) -> Scope:
    code, which = scope.code, scope.code.snapshot(value(scope, node.wheel))
    wheels = list(enumerate(scope.game.rules.wheels))[which.low : which.high + 1]
    shown: list[Expr] = []
    for number, wheel in wheels:
        field, this = scope.layout.wheels[number], equal(which, num(number))
        pictures = outcome_columns(wheel.pictures, load(field))
        with code.when(this):
            code.store(field, mod(add(load(field), ONE), num(len(wheel.pictures))))
            scope.emit("dial", node.at, *zip(wheel.columns, pictures, strict=True), name=wheel.name)
        shown = [cond(this, new, old) for new, old in zip(pictures, shown or pictures, strict=False)]
    fits = all(wheel.columns[: len(node.locals)] == tuple(each.type for each in node.locals) for _, wheel in wheels)
    if not fits:
        hint = "give every wheel that can be dialled here pictures with the same parts"
        raise scope.game.make_error(node.at, "this wheel's pictures do not have these parts", hint)
    for local, picture in zip(node.locals, shown, strict=False):
        scope = bind(scope, local, picture)
    return scope


def _move(scope: Scope, node: ir.Move | ir.Take) -> None:
    layout, type, thing = scope.layout, node.thing.type, value(scope, node.thing)
    if isinstance(node, ir.Take):
        to: Expr = num(layout.gone if node.for_good else layout.spare)
    elif node.to.type.sort == "pile":
        to = add(value(scope, node.to), num(layout.stride))
    else:
        to = scope.require_space(value(scope, node.to), node.at)
    if type.sort == "card":
        cards = card_lowering(scope, type, node.at)
        if isinstance(node, ir.Move) and (node.plays or card_events.arrival_rules(scope, type, node.to)):
            thing = cards.hold(thing)
            origin = scope.code.snapshot(load(cards.storage.place, thing))
            cards.move(thing, to, node.under)
            card_events.fire_move(scope, node, thing, origin, lower_script)
        else:
            cards.move(thing, to, isinstance(node, ir.Move) and node.under)
        return
    if not (isinstance(node, ir.Move) and node.landing and not scope.in_setup):
        pieces.move(scope, node.at, type, thing, to, False)
        return
    journey = passing.plan_journey(scope, node, thing, to)
    identity, space = pieces.move(scope, node.at, type, thing, to, True)
    if journey is None:
        triggers.fire_landing_rules(scope, node.at, type, identity, space, lower_script)
        return
    with scope.code.when(passing.fire_passing_rules(scope, node, journey, identity, space, lower_script)):
        triggers.fire_landing_rules(scope, node.at, type, identity, space, lower_script)


def _shuffle(scope: Scope, node: ir.Shuffle) -> None:
    cards, which = card_lowering(scope, node.cards.type, node.at), lower_bit_set(scope, node.cards)
    if isinstance(cards, FixedCardLowering):
        fixed_dealing.shuffle(cards, which)
    else:
        dealing.shuffle(cards, which)


def _deal(scope: Scope, node: ir.Deal) -> None:
    cards, each = card_lowering(scope, node.cards.type, node.at), value(scope, node.each) if node.each else None
    which, rules = lower_bit_set(scope, node.cards), card_events.arrival_rules(scope, node.cards.type, node.places)
    which = scope.code.snapshot(which) if rules else which
    deal = partial(fixed_dealing.deal, cards) if isinstance(cards, FixedCardLowering) else partial(dealing.deal, cards)
    undealt = deal(which, lower_bit_set(scope, node.places), node.places.type, each)
    if rules:
        with cards.for_each(minus(which, undealt)) as card:
            card_events.fire_arrival(scope, node, rules, card, lower_script)


def _do(scope: Scope, node: ir.Do) -> None:
    procedure = next(each for each in scope.game.rules.procedures if each.name == node.procedure)
    inner = replace(scope, named=(), script=procedure.name, script_end=scope.code.new_block())
    for parameter, argument in zip(procedure.parameters, node.arguments, strict=True):
        given, inner = value(scope, argument), replace(inner, arguments={**inner.arguments, parameter.id: argument})
        same_piece = multiset_storage(scope, parameter.type) and isinstance(argument, ir.Local)
        if same_piece and parameter.id not in scope.game.reassigned:
            inner = inner.with_name(parameter, given)
        else:
            inner = bind(inner, parameter, given)
    lower_script(inner, procedure.body)
    scope.code.fall_through(inner.script_end)


def _order(scope: Scope, node: ir.Order) -> None:
    code, layout = scope.code, scope.layout
    player = code.snapshot(scope.require_player(value(scope, node.player), node.at)) if node.player else ZERO
    match node.what:  # The layout has a field for each kind of change that the rules make.
        case "reverse":
            assert layout.backwards
            code.store(layout.backwards, negate(load(layout.backwards)))
            scope.emit("reverse", node.at)
        case "next":
            assert layout.next_seat
            code.store(layout.next_seat, player)
            scope.emit("next", node.at, (ir.PLAYER, player))
        case "miss":
            assert layout.turns_to_miss
            code.store(
                layout.turns_to_miss,
                check_overflow(add(load(layout.turns_to_miss, player), ONE), node.at, scope),
                player,
            )
            scope.emit("owe", node.at, (ir.PLAYER, player))
        case "out":
            assert layout.out
            code.store(layout.out, union(load(layout.out), bit(player, layout.players)))
            scope.emit("out", node.at, (ir.PLAYER, player))
        case _:
            assert_never(node.what)


def _leave_target(scope: Scope, node: ir.Leave) -> int:
    match node.what:
        case "loop":
            return scope.loop_end
        case "script":
            return scope.script_end
        case "turn":
            return scope.turn_end
        case _:
            assert_never(node.what)
