"""Emits stops, where chance or a player chooses, and lowers the simplest: rolls and draws of an unseen card."""

from __future__ import annotations

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ONE, add, full_set, load, lookup, maximum, num, var
from ..core.expressions import Expr
from ..core.program import ActionGroup, ActionRange, Stop
from ..core.sets import first
from .bindings import bind
from .card_options import CardAddresses, card_options
from .cards import CardLowering
from .scope import Scope


def emit_stop(scope: Scope, at: Span, source: str | None, groups: list[ActionGroup], empty: int) -> None:
    """End the block with a decision, or with chance from a source."""
    game = scope.game
    game.stop_count += 1
    game.charge_work(at, len(groups))
    names = tuple(
        (local, scope.values[local.id]) for local in scope.named if local.type.sort not in ("card", "die", "set")
    )
    stream = None if source is None else game.source_index(source)
    scope.code.end_block(Stop(at, scope.you, stream, tuple(groups), empty, scope.script, names=names))


def lower_roll(scope: Scope, node: ir.Roll) -> Scope:
    for local, value in zip(node.locals, roll_once(scope, node)[1], strict=False):
        scope = bind(scope, local, value)
    return scope


def roll_once(scope: Scope, node: ir.Roll, is_last: Expr | None = None) -> tuple[Expr, list[Expr]]:
    """Chance gives one outcome. Returns its index and its parts. A die of a handful says if it `is_last` in a throw."""
    code = scope.code
    spinner = next(each for each in scope.game.rules.spinners if each.name == node.spinner)
    sides = len(spinner.outcomes)
    numbers = scope.game.allocate_actions(
        spinner.name, ActionRange(node.at, "roll", spinner.name, 0, sides, ((ir.NUMBER, sides, 0),))
    )
    each, side, then = var(0, sides - 1), code.new_local(spinner.name, 0, sides - 1, stable=True), code.new_block()
    weight = lookup([outcome.weight for outcome in spinner.outcomes], each)
    group = ActionGroup(ONE, ((each, full_set(sides)),), add(each, num(numbers)), weight, ((side, each),), then)
    emit_stop(scope, node.at, spinner.name, [group], then)
    code.current = then
    if scope.secret:
        scope.game.secrets.add(side)
    values = outcome_columns(spinner.outcomes, load(side))
    details = [*zip(spinner.columns, values, strict=True), *([] if is_last is None else [(ir.TRUTH, is_last)])]
    scope.emit("roll", node.at, *details, name=spinner.name, seen_by=scope.audience())
    return load(side), values


def outcome_columns(outcomes: tuple[ir.Outcome, ...], index: Expr) -> list[Expr]:
    """The parts of one outcome of a spinner, or picture of a wheel."""
    return [lookup(column, index) for column in zip(*(outcome.values for outcome in outcomes), strict=True)]


def draw_card(cards: CardLowering, among: Expr, pile: Expr | None = None) -> Expr:
    """Chance draws one of some cards, of which there is at least one. They lie in one unordered `pile`."""
    scope, code, addresses = cards.scope, cards.code, CardAddresses(cards, None)
    total, name = len(addresses.addresses), f"pick {cards.type.of}"
    numbers = scope.game.allocate_actions(name, ActionRange(cards.at, "pick", "", 0, total, ((cards.type, total, 0),)))
    drawn, then = code.new_local("drawn", 0, cards.storage.radix - 1, stable=True), code.new_block()
    options = card_options(addresses, among, pile or load(cards.storage.place, first(among)), is_lone_draw=True)
    levels, action = ((options.each, options.level),), add(options.address, num(numbers))
    group = ActionGroup(ONE, levels, action, maximum(options.copies, ONE), ((drawn, options.card),), then)
    emit_stop(scope, cards.at, name, [group], then)
    code.current = then
    scope.game.secrets.add(drawn)
    return load(drawn)
