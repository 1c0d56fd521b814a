"""Emits stops, where chance or a player chooses, and lowers the simplest: rolls and draws of an unseen card."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ONE, add, cond, equal, full_set, load, lookup, maximum, num, var
from ..core.bit_masks import has_flag
from ..core.expressions import Expr
from ..core.filters import filter_set
from ..core.program import ActionGroup, ActionRange, Stop
from ..core.sets import bit, count, first, union_over
from .bindings import bind
from .cards import CardLowering
from .piles import lookup_by_place
from .properties import seats_that_know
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


class CardAddresses:
    """Maps cards to their codes in `StateLayout.card_addresses`, as a seat sees them or (None) as chance does."""

    def __init__(self, cards: CardLowering, seat: Expr | None) -> None:
        self.cards, self.seat = cards, seat
        self.addresses = cards.layout.card_addresses(cards.type.of)
        self.starts = {address.place: n for n, address in reversed(list(enumerate(self.addresses)))}

    def of(self, card: Expr) -> Expr:
        """A card's address."""
        layout, storage = self.cards.layout, self.cards.storage
        place, face = load(storage.place, card), load(storage.face, card)
        if self.seat is not None:
            face = cond(has_flag(seats_that_know(layout, storage, card), self.seat), face, num(storage.hidden_face))
        start = lookup_by_place(layout, lambda each: self.starts.get(each, len(self.addresses)), place)
        return add(start, cond(self.cards.in_unordered_pile(place), face, load(storage.height, card)))

    def of_cards(self, cards: Expr) -> Expr:
        """The set of the addresses of some cards."""
        return union_over(cards, len(self.addresses), lambda card: bit(self.of(card), len(self.addresses)))

    def at(self, cards: Expr) -> Callable[[Expr], Expr]:
        """A function from an address to those of some cards that have it."""
        return lambda address: filter_set(cards, lambda card: equal(self.of(card), address))

    def needs_draw(self, address: Expr) -> Expr:
        """Whether an address stands for any unseen card of an unordered pile, so that chance must draw one."""
        layout = self.cards.layout
        hidden = [
            each.face is None
            and layout.is_unordered(each.place)
            and layout.viewers(each.place) != self.cards.everybody.value
            for each in self.addresses
        ]
        return lookup([int(each) for each in hidden], address)


def draw_card(cards: CardLowering, among: Expr) -> Expr:
    """Chance draws one of some cards, of which there is at least one."""
    scope, code, addresses = cards.scope, cards.code, CardAddresses(cards, None)
    total, name = len(addresses.addresses), f"pick {cards.type.of}"
    numbers = scope.game.allocate_actions(name, ActionRange(cards.at, "pick", "", 0, total, ((cards.type, total, 0),)))
    each, drawn, then = (
        var(0, total - 1),
        code.new_local("drawn", 0, cards.storage.radix - 1, stable=True),
        code.new_block(),
    )
    alike = addresses.at(among)(each)
    levels, binds = ((each, addresses.of_cards(among)),), ((drawn, first(alike)),)
    emit_stop(
        scope,
        cards.at,
        name,
        [ActionGroup(ONE, levels, add(each, num(numbers)), maximum(count(alike), ONE), binds, then)],
        then,
    )
    code.current = then
    scope.game.secrets.add(drawn)
    return load(drawn)
