"""Lowers the rules that a landing or a turn fires. Landing rules that fire each other are recursive subroutines."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ONE, ZERO, add, both, cond, equal, is_zero, less, load, num, pack, sub
from ..core.expressions import Expr, Field
from ..core.program import CHAIN_LIMIT, Branch, CountStep, Jump, Stall
from . import descriptions
from .bindings import bind, multiset_storage
from .choices import LowerScript
from .scope import LoweringContext, RuleChain, Scope


def fire_rules(scope: Scope, rules: list[ir.Rule], run: LowerScript) -> None:
    """Test every rule's condition first, then run the bodies of those that held."""
    code, matched = scope.code, []
    for rule in rules:
        inner = replace(scope, named=tuple(each for each in (rule.piece, rule.space) if each), script=rule.name)
        with code.located_at(rule.at):
            test = descriptions.value(inner, rule.condition) if rule.condition else ONE
            matches, reads = code.snapshot(test), test.reads
            for let in rule.found:
                found = descriptions.value(inner, let.value)
                inner = bind(inner, let.local, cond(matches, found, num(found.low)))
            if rule.guard:
                test = descriptions.value(inner, rule.guard)
                matches, reads = code.snapshot(both(matches, test)), reads | test.reads
        matched.append((rule, inner, matches, ZERO if reads & scope.game.secrets else None))
    for rule, inner, matches, seen_by in matched:
        if not is_zero(matches):
            with code.located_at(rule.at), code.when(matches):
                end = code.new_block()
                inner.emit("rule", rule.at, name=rule.name, seen_by=seen_by)
                run(replace(inner, script_end=end), rule.body)
                code.fall_through(end)


def fire_landing_rules(scope: Scope, at: Span, type: ir.Type, identity: Expr, space: Expr, run: LowerScript) -> None:
    """Fire the landing rules for a piece: inline the first time, and by a recursive call from inside them."""
    code, layout = scope.code, scope.layout
    rules = [rule for rule in scope.game.rules.rules if rule.piece and rule.piece.type == type]
    if not rules:
        return
    for chain in scope.chains:
        if chain.kind == type.of:
            return _call_recursively(scope, at, chain, (identity, space, scope.you))
    first_local = len(code.locals)
    inputs = (
        code.new_local(type.of, 0, len(layout.pieces[type.of].identities) - 1, stable=True),
        code.new_local("space", 0, layout.board_width - 1, stable=True),
        code.new_local("you", 0, layout.players - 1, stable=True),
        code.new_local("return"),
    )
    for field, value in zip(inputs, (identity, space, scope.you, ZERO), strict=True):
        code.store(field, value)
    chain, stops = RuleChain(type.of, code.new_block(), inputs, first_local), scope.game.stop_count
    code.fall_through(chain.entry)
    identity, space, you = (load(field) for field in inputs[:3])
    inner = replace(scope, you=you, secret=False, told="fully", chains=(*scope.chains, chain))
    for rule in rules:
        assert rule.piece and rule.space
        inner = bind(
            inner, rule.piece, pack(identity, space, layout.stride) if multiset_storage(scope, type) else identity
        )
        inner = bind(inner, rule.space, space)
    fire_rules(inner, rules, run)
    chain.end_local, chain.has_stops = len(code.locals), scope.game.stop_count > stops
    inputs[3].high = len(chain.calls)
    for number, (_, restore) in enumerate(chain.calls, 1):
        code.jump_if(equal(load(inputs[3]), num(number)), restore)
    if chain.calls:
        scope.game.chains.append(chain)


def depth_field(game: LoweringContext) -> Field:
    """The field for the depth of recursion: how many landings wait on the one whose rules are running."""
    found = next((field for field in game.layout.fields if field.name == "chain depth"), None)
    return found or game.layout.add_number_field("chain depth", [0], 0, CHAIN_LIMIT, clamped=True)


def _call_recursively(scope: Scope, at: Span, chain: RuleChain, values: tuple[Expr, ...]) -> None:
    """Call the rules recursively. `spill_locals` fills in the save and restore blocks once liveness is known."""
    code, waiting = scope.code, depth_field(scope.game)
    stall, save, restore = code.new_block(), code.new_block(), code.new_block()
    copies = [load(code.new_variable("passed", value, value.low, value.high)) for value in values]
    code.add(CountStep(Stall("steps", at)))
    code.end_block(Branch(less(load(waiting), num(CHAIN_LIMIT)), save, stall), stall)
    code.end_block(Stall("chain", at), save)
    code.fall_through(code.new_block())
    chain.calls.append((save, restore))
    code.store(waiting, add(load(waiting), ONE))
    for field, value in zip(chain.inputs, (*copies, num(len(chain.calls))), strict=True):
        code.store(field, value)
    code.end_block(Jump(chain.entry), restore)
    code.store(waiting, sub(load(waiting), ONE))
    code.fall_through(code.new_block())
