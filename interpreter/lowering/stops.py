"""Emits stops, where chance or a player chooses, and lowers the simplest: rolls and draws of an unseen card."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import YES, add, cond, equal, full, load, lookup, maximum, num, var
from ..core.expressions import Expr
from ..core.filters import where
from ..core.flags import flagged
from ..core.program import Actions, Group, Stop
from ..core.sets import bit, count, first, gather
from .cards import Cards
from .facts import witnesses
from .names import bind
from .piles import by_place
from .scope import Scope


def stop(scope: Scope, at: Span, source: str | None, groups: list[Group], empty: int) -> None:
    """End the block with a decision, or with chance from a source."""
    game = scope.game
    game.stops += 1
    game.spend(at, len(groups))
    names = tuple((local, scope.values[local.id]) for local in scope.named if local.type.sort != "card")
    stream = None if source is None else game.source(source)
    scope.code.leave(Stop(at, scope.you, stream, tuple(groups), empty, scope.script, names=names))


def roll(scope: Scope, node: ir.Roll) -> Scope:
    code = scope.code
    spinner = next(each for each in scope.game.rules.spinners if each.name == node.spinner)
    sides = len(spinner.outcomes)
    numbers = scope.game.actions(
        spinner.name, Actions(node.at, "roll", spinner.name, 0, sides, ((ir.NUMBER, sides, 0),))
    )
    each, side, then = var(0, sides - 1), code.local(spinner.name, 0, sides - 1, steady=True), code.label()
    weight = lookup([outcome.weight for outcome in spinner.outcomes], each)
    group = Group(YES, ((each, full(sides)),), add(each, num(numbers)), weight, ((side, each),), then)
    stop(scope, node.at, spinner.name, [group], then)
    code.current = then
    if scope.secret:
        scope.game.secrets.add(side)
    values = columns(spinner.outcomes, load(side))
    scope.emit("roll", node.at, *zip(spinner.columns, values, strict=True), name=spinner.name, seen_by=scope.audience())
    for local, value in zip(node.locals, values, strict=False):
        scope = bind(scope, local, value)
    return scope


def columns(outcomes: tuple[ir.Outcome, ...], index: Expr) -> list[Expr]:
    """The parts of one outcome of a spinner, or picture of a wheel."""
    return [lookup(column, index) for column in zip(*(outcome.values for outcome in outcomes), strict=True)]


class Spots:
    """Maps cards to their codes in `StateLayout.card_addresses`, as a seat sees them or (None) as chance does."""

    def __init__(self, cards: Cards, seat: Expr | None) -> None:
        self.cards, self.seat = cards, seat
        self.spots = cards.layout.card_spots(cards.type.of)
        self.starts = {spot.place: n for n, spot in reversed(list(enumerate(self.spots)))}

    def of(self, card: Expr) -> Expr:
        """A card's address."""
        layout, store = self.cards.layout, self.cards.store
        place, face = load(store.place, card), load(store.face, card)
        if self.seat is not None:
            face = cond(flagged(witnesses(layout, store, card), self.seat), face, num(store.hidden))
        start = by_place(layout, lambda each: self.starts.get(each, len(self.spots)), place)
        return add(start, cond(self.cards.in_loose_pile(place), face, load(store.height, card)))

    def covering(self, cards: Expr) -> Expr:
        """The set of the addresses of some cards."""
        return gather(cards, len(self.spots), lambda card: bit(self.of(card), len(self.spots)))

    def at(self, cards: Expr) -> Callable[[Expr], Expr]:
        """A function from an address to those of some cards that have it."""
        return lambda spot: where(cards, lambda card: equal(self.of(card), spot))

    def is_blind(self, spot: Expr) -> Expr:
        """Whether an address stands for any unseen card of an unordered pile, so that chance must draw one."""
        layout = self.cards.layout
        hidden = [
            each.face is None
            and layout.is_loose(each.place)
            and layout.viewers(each.place) != self.cards.everybody.value
            for each in self.spots
        ]
        return lookup([int(each) for each in hidden], spot)


def draw_card(cards: Cards, among: Expr) -> Expr:
    """Chance draws one of some cards, of which there is at least one."""
    scope, code, spots = cards.scope, cards.code, Spots(cards, None)
    total, name = len(spots.spots), f"pick {cards.type.of}"
    numbers = scope.game.actions(name, Actions(cards.at, "pick", "", 0, total, ((cards.type, total, 0),)))
    each, drawn, then = var(0, total - 1), code.local("drawn", 0, cards.store.radix - 1, steady=True), code.label()
    alike = spots.at(among)(each)
    levels, binds = ((each, spots.covering(among)),), ((drawn, first(alike)),)
    stop(
        scope,
        cards.at,
        name,
        [Group(YES, levels, add(each, num(numbers)), maximum(count(alike), YES), binds, then)],
        then,
    )
    code.current = then
    scope.game.secrets.add(drawn)
    return load(drawn)
