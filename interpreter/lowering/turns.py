"""Lowers the main loop of a game: setup, then each turn and the passing of play to the next seat."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir

from ..core.algebra import NO, YES, clamp, cond, equal, full, less, load, lookup, num, sub
from ..core.expressions import Expr
from ..core.layout import Layout
from ..core.program import Jump, NewTurn, Over, Stall
from ..core.sets import has
from . import dealing, triggers
from .scope import Lowering, Scope
from .scripts import run
from .spilling import spill_locals


def lower_game(game: Lowering, given: ir.Script) -> Scope:
    """Write all the blocks of a game, with `given` run at the end of setup. Returns the outermost scope."""
    code, rules = game.code, game.rules
    scope = Scope(game, load(game.layout.seat))
    between, begin = code.label(), code.label()
    for script in (rules.setup, given):
        end = code.label()
        run(replace(scope, you=NO, script="setup", in_setup=True, script_end=end, turn_end=end), script)
        code.enter(end)
    # The turn before the first is the last seat's, or the second's if setup has reversed the order of play.
    code.store(game.layout.seat, _adjacent_seat(game.layout, NO, -1))
    code.leave(Jump(between), begin)
    _lower_turn(scope, between)
    code.leave(Jump(between), between)
    unwind = _between_turns(scope)
    _advance_seat(game)
    code.leave(Jump(begin), game.over)
    code.store(game.layout.ended, YES)
    code.leave(Over())
    spill_locals(game, unwind)
    return scope


def _lower_turn(scope: Scope, done: int) -> None:
    code, rules, owed = scope.code, scope.game.rules, scope.layout.owed
    at = rules.turn_at
    code.add(NewTurn(Stall("turns", at)))
    scope.emit("turn", at)
    if owed:
        with code.when(less(NO, load(owed, scope.you))):
            code.store(owed, sub(load(owed, scope.you), YES), scope.you)
            scope.emit("miss", at)
            code.leave(Jump(done))
    end = code.label()
    scope = replace(scope, script="turn", script_end=end, turn_end=end)
    triggers.fire(scope, [rule for rule in rules.rules if rule.event == "turn_start"], run)
    run(scope, rules.turn)
    code.enter(end)
    triggers.fire(replace(scope, turn_end=done), [rule for rule in rules.rules if rule.event == "turn_end"], run)


def _between_turns(scope: Scope) -> int:
    """Tidy the piles and unwind any chain that was cut short. Returns the block that is to clear a stack frame."""
    code, game = scope.code, scope.game
    for kind, untidy in game.untidy.items():
        dealing.tidy(scope, kind, untidy)
    wipe = code.label()
    if game.chains:
        depth = triggers.depth(game)
        with code.repeat(less(NO, load(depth))):
            code.store(depth, sub(load(depth), YES))
            code.enter(wipe)
    return wipe


def _adjacent_seat(layout: Layout, seat: Expr, step: int) -> Expr:
    def along(step: int) -> Expr:
        if layout.players == 2:
            return sub(YES, seat)
        return lookup([(each + step) % layout.players for each in range(layout.players)], seat)

    return cond(load(layout.backwards), along(-step), along(step)) if layout.backwards else along(step)


def _advance_seat(game: Lowering) -> None:
    code, layout = game.code, game.layout
    seat, nobody = layout.seat, num(layout.players)
    following = _adjacent_seat(layout, load(seat), 1)
    if layout.upcoming:
        named = load(layout.upcoming)
        following = cond(less(named, nobody), clamp(named, 0, layout.players - 1), following)
    code.store(seat, following)
    if layout.upcoming:
        code.store(layout.upcoming, nobody)
    if layout.out:
        code.leave_if(equal(load(layout.out), full(layout.players)), game.over)
        with code.repeat(has(load(layout.out), load(seat))):
            code.store(seat, _adjacent_seat(layout, load(seat), 1))
