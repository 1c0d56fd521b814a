"""Lowers the firing of rules. Rules that fire each other are recursive subroutines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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


def fire_rules(scope: Scope, rules: list[ir.Rule], run: LowerScript, due: Sequence[Expr] = ()) -> None:
    """Test every rule's condition first, then run the bodies of those that held. `due` has a further test for each."""
    code, matched = scope.code, []
    for index, rule in enumerate(rules):
        named = tuple(each for each in (rule.piece, rule.space, *rule.subjects) if each)
        inner = replace(scope, named=named, script=rule.name)
        with code.located_at(rule.at):
            test = descriptions.value(inner, rule.condition) if rule.condition else ONE
            test = both(due[index], test) if due else test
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
    def bind_subjects(inner: Scope, rule: ir.Rule, values: list[Expr]) -> Scope:
        assert rule.piece and rule.space
        return bind_piece(inner, rule.piece, values[0], values[1], rule.space, values[1])

    layout = scope.layout
    if rules := [rule for rule in scope.game.rules.rules if rule.piece and rule.piece.type == type]:
        inputs = (type.of, identity, len(layout.pieces[type.of].identities)), ("space", space, layout.board_width)
        fire_chain(scope, at, rules, inputs, bind_subjects, run)


def bind_piece(scope: Scope, piece: ir.Local, identity: Expr, place: Expr, space: ir.Local, value: Expr) -> Scope:
    """The scope with a rule's piece, which stands on `place`, and its space."""
    code = pack(identity, place, scope.layout.stride) if multiset_storage(scope, piece.type) else identity
    return bind(bind(scope, piece, code), space, value)


def fire_chain(
    scope: Scope,
    at: Span,
    rules: list[ir.Rule],
    given: Sequence[tuple[str, Expr, int]],
    bind_subjects: Callable[[Scope, ir.Rule, list[Expr]], Scope],
    run: LowerScript,
    applies: Callable[[ir.Rule, list[Expr]], Expr] | None = None,
) -> None:
    """Fire the rules for an event: inline the first time, and by a recursive call from inside them.

    `given` has what the event is about: for each number a name, its value, and how many values it can have.
    """
    code, names = scope.code, tuple(rule.name for rule in rules)
    arguments = (*(value for _, value, _ in given), scope.you)
    for chain in scope.chains:
        if chain.rules == names:
            return _call_recursively(scope, at, chain, arguments)
    first_local = len(code.locals)
    inputs = (
        *(code.new_local(name, 0, count - 1, stable=True) for name, _, count in given),
        code.new_local("you", 0, scope.layout.players - 1, stable=True),
        code.new_local("return"),
    )
    for field, value in zip(inputs, (*arguments, ZERO), strict=True):
        code.store(field, value)
    chain, stops = RuleChain(names, code.new_block(), inputs, first_local), scope.game.stop_count
    code.fall_through(chain.entry)
    *values, you = (load(field) for field in inputs[:-1])
    inner = replace(scope, you=you, secret=False, told="fully", chains=(*scope.chains, chain))
    for rule in rules:
        inner = bind_subjects(inner, rule, values)
    fire_rules(inner, rules, run, [applies(rule, values) for rule in rules] if applies else ())
    chain.end_local, chain.has_stops = len(code.locals), scope.game.stop_count > stops
    inputs[-1].high = len(chain.calls)
    for number, (_, restore) in enumerate(chain.calls, 1):
        code.jump_if(equal(load(inputs[-1]), num(number)), restore)
    if chain.calls:
        scope.game.chains.append(chain)


def depth_field(game: LoweringContext) -> Field:
    """The field for the depth of recursion: how many events wait on the one whose rules are running."""
    found = next((field for field in game.layout.fields if field.name == "chain depth"), None)
    return found or game.layout.add_number_field("chain depth", [0], 0, CHAIN_LIMIT, clamped=True)


def _call_recursively(scope: Scope, at: Span, chain: RuleChain, values: tuple[Expr, ...]) -> None:
    """Call the rules recursively. `spill_locals` fills in the save and restore blocks once liveness is known."""
    code, waiting = scope.code, depth_field(scope.game)
    for storage in scope.layout.cards.values():
        if storage.fixed:  # The rules may move any card.
            storage.fixed.located.clear()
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
