"""Lowers the main loop of a game: setup, then each turn and the passing of play to the next seat."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir

from ..core.algebra import ONE, ZERO, both, empty_set, equal, full_set, less, load, negate, num, sub
from ..core.expressions import Field
from ..core.program import GameOver, Jump, NewTurn, Stall
from ..core.sets import bit, has, is_nonempty, minus, union
from . import dealing, triggers
from .measures import Measuring
from .properties import players_still_in
from .scope import LoweringContext, Scope
from .scripts import lower_script
from .spilling import spill_locals
from .turn_order import adjacent_seat, following_seat


def lower_game(game: LoweringContext, given: ir.Script) -> Scope:
    """Write all the blocks of a game, with `given` run at the end of setup. Returns the outermost scope."""
    code, rules = game.code, game.rules
    scope = Scope(game, load(game.layout.seat))
    between, begin = code.new_block(), code.new_block()
    for script in (rules.setup, given):
        end = code.new_block()
        lower_script(replace(scope, you=ZERO, script="setup", in_setup=True, script_end=end, turn_end=end), script)
        code.fall_through(end)
    # The turn before the first is the last seat's, or the second's if setup has reversed the order of play.
    code.store(game.layout.seat, adjacent_seat(game.layout, ZERO, -1))
    code.end_block(Jump(between), begin)
    measuring = Measuring(scope)
    has_rounds = measuring.has_rounds or any(rule.event in ("round_start", "round_end") for rule in rules.rules)
    played = game.layout.add_set_field("played this round", [0], rules.players) if has_rounds else None
    done = code.new_block() if played else between
    _lower_turn(scope, done, played)
    if played:
        code.fall_through(done)
        _end_round(scope, played, between, measuring)
    code.end_block(Jump(between), between)
    unwind = _between_turns(scope)
    _advance_seat(game)
    code.end_block(Jump(begin), game.over)
    if final := _rules_for(scope, "game_end"):
        game.over, game.is_ending = code.new_block(), True
        triggers.fire_rules(replace(scope, turn_end=game.over), final, lower_script)
        code.fall_through(game.over)
    code.store(game.layout.ended, ONE)
    measuring.at_game_end()
    code.end_block(GameOver())
    spill_locals(game, unwind)
    return scope


def _rules_for(scope: Scope, event: str) -> list[ir.Rule]:
    return [rule for rule in scope.game.rules.rules if rule.event == event]


def _start_round(scope: Scope, played: Field) -> None:
    code, begun = scope.code, scope.code.new_block()
    is_first = code.snapshot(negate(is_nonempty(load(played))))
    code.store(played, union(load(played), bit(scope.you, played.width)))
    with code.when(is_first):
        triggers.fire_rules(replace(scope, turn_end=begun), _rules_for(scope, "round_start"), lower_script)
    code.fall_through(begun)


def _end_round(scope: Scope, played: Field, done: int, measuring: Measuring) -> None:
    """A round is over once every player who is still in has had a turn, and no extra turn is due."""
    code, layout = scope.code, scope.layout
    is_over = negate(is_nonempty(minus(players_still_in(layout), load(played))))
    if layout.next_seat:
        is_over = both(is_over, negate(equal(load(layout.next_seat), scope.you)))
    with code.when(is_over):
        code.store(played, empty_set(played.width))
        measuring.at_round_end()
        triggers.fire_rules(replace(scope, turn_end=done), _rules_for(scope, "round_end"), lower_script)


def _lower_turn(scope: Scope, done: int, played: Field | None) -> None:
    code, rules, owed = scope.code, scope.game.rules, scope.layout.turns_to_miss
    at = rules.turn_at
    code.add(NewTurn(Stall("turns", at)))
    scope.emit("turn", at)
    scope.game.histories.start_turn(code)
    if played:
        _start_round(scope, played)
    if owed:
        with code.when(less(ZERO, load(owed, scope.you))):
            code.store(owed, sub(load(owed, scope.you), ONE), scope.you)
            scope.emit("miss", at)
            code.end_block(Jump(done))
    end = code.new_block()
    scope = replace(scope, script="turn", script_end=end, turn_end=end)
    triggers.fire_rules(scope, _rules_for(scope, "turn_start"), lower_script)
    lower_script(scope, rules.turn)
    code.fall_through(end)
    scope.game.histories.end_turn(code)
    triggers.fire_rules(replace(scope, turn_end=done), _rules_for(scope, "turn_end"), lower_script)


def _between_turns(scope: Scope) -> int:
    """Tidy the piles and unwind any chain that was cut short. Returns the block that is to clear a stack frame."""
    code, game = scope.code, scope.game
    for kind, untidy in game.needs_sorting.items():
        dealing.sort_cards(scope, kind, untidy)
    wipe = code.new_block()
    if game.chains:
        depth = triggers.depth_field(game)
        with code.repeat(less(ZERO, load(depth))):
            code.store(depth, sub(load(depth), ONE))
            code.fall_through(wipe)
    return wipe


def _advance_seat(game: LoweringContext) -> None:
    code, layout = game.code, game.layout
    seat, nobody = layout.seat, num(layout.players)
    code.store(seat, following_seat(layout))
    if layout.next_seat:
        code.store(layout.next_seat, nobody)
    if layout.out:
        code.jump_if(equal(load(layout.out), full_set(layout.players)), game.over)
        with code.repeat(has(load(layout.out), load(seat))):
            code.store(seat, adjacent_seat(layout, load(seat), 1))
