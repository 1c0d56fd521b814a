"""Lowers `choose`, `choose one` and `pick`, with the strategies' tie-breaks."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ONE, ZERO, add, is_zero, load, num, pack, sub, unpack
from ..core.expressions import Const, Expr, Field, Load
from ..core.program import ActionGroup, ActionRange, Jump
from . import descriptions
from .action_sets import ActionSet, action_sets, with_operands
from .bindings import bind, multiset_storage, note_pile
from .card_options import CardAddresses
from .cards import CardLowering
from .matches import sum_over
from .properties import event_detail
from .scope import Scope
from .set_choices import SetOffer
from .stops import draw_card, emit_stop
from .telling import emit_wording

LowerScript = Callable[[Scope, ir.Script], None]


def lower_choose(scope: Scope, node: ir.Choose, run: LowerScript, told_after: ir.Told) -> None:
    """`told_after` is how the rest of the block is told, which outside a menu is the first offer's body."""
    code = scope.code
    if node.asking:
        emit_wording(scope, node.at, node.asking, "question")
    empty, after = code.new_block(), code.new_block()
    offers = [
        SetOffer(scope, node, index)
        if any(each.local.type.sort == "set" for each in offer.operands)
        else _OfferLowering(scope, node, index)
        for index, offer in enumerate(node.offers)
    ]
    nouns = [operand.local.type.of or operand.local.type.sort for operand in node.offers[0].operands]
    groups = [group for offer in offers for group in offer.groups()]
    emit_stop(scope, node.at, " ".join(["pick", *nouns]) if node.at_random else None, groups, empty)
    for offer in offers:
        if offer.action_sets:
            code.current = offer.then
            inner = offer.taken()
            run(
                replace(inner, told=told_after) if offer.offer.operands and not node.is_menu else inner,
                offer.offer.body,
            )
            code.end_block(Jump(after))
    code.current = empty
    if node.otherwise is None:
        moves = nouns and all(each.local.type.sort in ("piece", "space") for each in node.offers[0].operands)
        scope.emit("skip", node.at, name="move" if moves else "", seen_by=scope.audience())
    if scope.game.trace:
        _emit_match_counts(scope, node)
    if node.otherwise is None:
        code.end_block(Jump(scope.script_end))
    else:
        run(scope, node.otherwise)
    code.fall_through(after)


class _OfferLowering:
    """Lowers one offer of a choice: its action groups, and the names that taking one of its actions binds."""

    def __init__(self, scope: Scope, node: ir.Choose, index: int) -> None:
        self.scope, self.node, self.index, self.offer = scope, node, index, node.offers[index]
        self.action_sets = action_sets(scope, self.offer, node.at_random)
        self.then = scope.code.new_block()
        self.binds: list[list[tuple[Field, Expr]]] = [[] for _ in self.action_sets]
        self.values = [self._operand(n) for n in range(len(self.offer.operands))] if self.action_sets else []

    def groups(self) -> list[ActionGroup]:
        if not self.action_sets:
            return []
        domains = tuple(self._domain(n) for n in range(len(self.offer.operands)))
        count = math.prod(size for _, size, _ in domains)
        wanted = ActionRange(
            self.node.at, "pick" if self.node.at_random else "choose", self.offer.label, 0, count, domains
        )
        first = self.scope.game.allocate_actions((self.node.id, self.index), wanted)
        groups = []
        for each, binds in zip(self.action_sets, self.binds, strict=True):
            action: Expr = ZERO
            for chosen, (_, size, base) in zip(each.chosen, domains, strict=True):
                action = pack(action, sub(chosen.code, num(base)), size)
            numbered = add(action, num(first))
            groups.append(
                ActionGroup(each.when, each.levels, numbered, each.weight, tuple(binds), self.then, self._scores(each))
            )
        return groups

    def taken(self) -> Scope:
        """Emit what directly follows taking an action, and return the scope for the offer's body."""
        scope, details = self.scope, []
        for n, (operand, value) in enumerate(zip(self.offer.operands, self.values, strict=True)):
            thing, pile = value(), self.action_sets[0].chosen[n].pile
            if pile and len(self.action_sets) == 1:
                note_pile(scope, scope.layout.cards[operand.local.type.of], thing, pile)
            scope = bind(scope, operand.local, thing)
            details.append(event_detail(scope.layout, operand.local.type, scope.values[operand.local.id]))
        if self.node.at_random:
            scope.emit("pick", self.node.at, *details, seen_by=scope.audience())
        else:
            scope.emit("choose", self.node.at, *details, name=self.offer.label, seen_by=scope.audience())
        return scope

    def _domain(self, n: int) -> tuple[ir.Type, int, int]:
        """An operand's entry in `ActionRange.operands`."""
        type, layout = self.offer.operands[n].local.type, self.scope.layout
        if type.sort == "number":
            low = min(each.chosen[n].code.low for each in self.action_sets)
            return type, max(each.chosen[n].code.high for each in self.action_sets) - low + 1, low
        if type.sort == "die":
            return type, layout.dice[type.of].high + 1, 0
        if type.sort == "card":
            return type, len(layout.card_addresses(type.of)), 0
        return type, layout.bounds(type)[1] + 1 if multiset_storage(self.scope, type) else layout.width(type), 0

    def _bind_value(self, name: str, values: list[Expr], secret: bool = False) -> Expr:
        """A value that the action taken binds to a local, like a phi node. `values` has one for each group."""
        sample, code = values[0], self.scope.code
        stable = isinstance(sample, Const) or (isinstance(sample, Load) and sample.field in code.stable)
        if stable and all(value == sample for value in values):
            return sample
        low, high = min(value.low for value in values), max(value.high for value in values)
        field = code.new_local(name, low, high, sample.width, stable=True)
        if secret or self.scope.secret:
            self.scope.game.secrets.add(field)
        for binds, value in zip(self.binds, values, strict=True):
            binds.append((field, value))
        return load(field)

    def _operand(self, n: int) -> Callable[[], Expr]:
        """Bind an operand. The function returned gives its value after the stop, drawing a card if it is unseen."""
        scope, operand = self.scope, self.offer.operands[n]
        local, chosen, stride = operand.local, [each.chosen[n] for each in self.action_sets], scope.layout.stride
        if multiset_storage(scope, local.type):
            halves = zip(*(unpack(each.value, stride) for each in chosen), strict=True)
            identity, place = (self._bind_value(local.name, list(half)) for half in halves)
            return lambda: pack(identity, place, stride)
        value = self._bind_value(local.name, [each.value for each in chosen], secret=local.type.sort == "card")
        if local.type.sort != "card" or self.node.at_random:
            return lambda: value
        cards = CardLowering(scope, local.type, operand.at)
        addresses = CardAddresses(cards, scope.you)
        blind = self._bind_value("blind", [ZERO if x.is_distinct else addresses.needs_draw(x.code) for x in chosen])
        if is_zero(blind):
            return lambda: value
        alike = self._bind_value("alike", [each.alike for each in chosen if each.alike], secret=True)

        def draw_if_unseen() -> Expr:
            card = scope.code.new_variable(local.name, value, 0, cards.storage.radix - 1)
            with scope.code.when(blind):
                scope.code.store(card, draw_card(cards, alike))
            return load(card)

        return draw_if_unseen

    def _scores(self, action_set: ActionSet) -> tuple[tuple[Expr, ...], ...]:
        if self.node.at_random:
            return ()
        scope = replace(with_operands(self.scope, self.offer, action_set), in_strategy=True)
        return tuple(
            tuple(
                descriptions.value(scope, preference.score) if preference.offer in (None, self.index) else ZERO
                for preference in strategy.preferences
                if preference.choice == self.node.id
            )
            for strategy in scope.game.rules.strategies
        )


def _emit_match_counts(scope: Scope, node: ir.Choose) -> None:
    """For a trace of a choice with no legal action: emit how many things match each prefix of each description."""

    def matching(scope: Scope, before: tuple[ir.Operand, ...], things: ir.Things) -> Expr:
        if not before:
            return sum_over(descriptions.lower_parts(scope, things), lambda _: ONE)
        parts = descriptions.lower_parts(scope, before[0].things)
        return sum_over(parts, lambda thing: matching(scope.with_value(before[0].local, thing), before[1:], things))

    for offer in node.offers:
        if offer.condition:
            scope.emit("why", offer.condition.at, (ir.TRUTH, ZERO), name=offer.label, seen_by=ZERO)
        for n, operand in enumerate(offer.operands):
            for layer, at in _description_prefixes(operand.things):
                found = scope.code.snapshot(matching(scope, offer.operands[:n], layer))
                scope.emit("why", at, (ir.NUMBER, found), name=operand.local.name, seen_by=ZERO)


def _description_prefixes(things: ir.Things) -> list[tuple[ir.Things, Span]]:
    """A description with none of its conditions, then with one more at a time, each with where that is written."""
    if not isinstance(things, ir.Where):
        return [(things, things.at)]
    condition = things.condition
    if not (isinstance(condition, ir.Operation) and condition.operator == "and"):
        return [*_description_prefixes(things.things), (things, condition.at)]
    first, second = condition.operands
    inner = things.model_copy(update={"condition": first})
    return _description_prefixes(things.model_copy(update={"things": inner, "condition": second}))
