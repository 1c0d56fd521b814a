"""Proves from the rules a bound on how many decisions a game can take.

Each choice is reached at most so often as the loops around it and the limit of turns allow. One that always uses up a
spare piece, or a card of a pile, is also taken at most so often as there are of those.
"""

from __future__ import annotations

from math import inf

from rulesrun.dsl import ir

from ..core.layout import StateLayout
from .card_sources import named_piles, piles_holding

_ONCE_A_TURN = ("turn_start", "turn_end", "round_start", "round_end")


def max_decisions(layout: StateLayout) -> float:
    """A whole number, or infinity if the rules show no bound."""
    rules, counter = layout.rules, _DecisionCounter(layout)
    total = counter.count(rules.setup, 1, in_turn=False) + counter.count(rules.turn, rules.turn_limit, in_turn=True)
    for rule in rules.rules:
        times = rules.turn_limit if rule.event in _ONCE_A_TURN else 1 if rule.event == "game_end" else inf
        total += counter.count(rule.body, times, in_turn=False)
    return total


class _DecisionCounter:
    def __init__(self, layout: StateLayout) -> None:
        self._layout, self._rules = layout, layout.rules
        self._procedures = {each.name: each.body for each in layout.rules.procedures}
        self._calls: dict[tuple[str, float, bool], float] = {}
        rules = layout.rules
        scripts: tuple[ir.Model, ...] = (*rules.turn, *rules.rules, *rules.procedures)
        self._after_setup = [node for script in scripts for node in script.walk()]

    def count(self, script: ir.Script, times: float, in_turn: bool) -> float:
        """The most decisions that a script takes, if it is run so many times."""
        return sum(self._count_one(each, times, in_turn) for each in script) if times > 0 else 0

    def _count_one(self, statement: ir.Statement, times: float, in_turn: bool) -> float:
        match statement:
            case ir.If():
                return self.count((*statement.then, *statement.otherwise), times, in_turn)
            case ir.Repeat(times=repeats, body=body):
                return self.count(body, times * repeats.value if isinstance(repeats, ir.Constant) else inf, in_turn)
            case ir.ForEach(things=things, body=body):
                return self.count(body, times * self._most_things(things), in_turn)
            case ir.Acting(body=body):
                return self.count(body, times, in_turn)
            case ir.Do(procedure=name):
                if (call := (name, times, in_turn)) not in self._calls:
                    self._calls[call] = self.count(self._procedures[name], times, in_turn)
                return self._calls[call]
            case ir.Choose(offers=offers):
                taken = [min(times, self._supply(offer, in_turn)) for offer in offers]
                inside = sum(self.count(offer.body, each, in_turn) for offer, each in zip(offers, taken, strict=True))
                own = 0 if statement.at_random else min(times, sum(taken))
                return own + inside + self.count(statement.otherwise or (), times, in_turn)
        return 0

    def _most_things(self, things: ir.Things) -> float:
        match things:
            case ir.Numbers(low=ir.Constant(value=low), high=ir.Constant(value=high)):
                return max(high - low + 1, 1)
            case ir.Where(things=wider):
                return self._most_things(wider)
        if things.type.sort == "piece":
            return self._piece_count(things.type.of)
        return inf if things.type.sort in ("number", "set") else self._layout.width(things.type)

    def _piece_count(self, name: str) -> int:
        kind = self._layout.pieces[name].kind
        return max(sum(kind.counts), 1) * (self._rules.players if kind.per_player else 1)

    def _supply(self, offer: ir.Offer, in_turn: bool) -> float:
        """How often an offer can be taken, going by what its body uses up before anything can cut that short."""
        for statement in offer.body:
            match statement:
                case ir.Move(thing=ir.Summary(how="one", things=things)) if self._uses_up_spares(things):
                    return self._piece_count(things.type.of)
                case ir.Move(thing=ir.Local(id=id) as card) | ir.Take(thing=ir.Local(id=id) as card) if in_turn:
                    sources = (piles_holding(each.things) for each in offer.operands if each.local.id == id)
                    piles = {each.pile for each in next(sources, None) or ()}
                    if piles and card.type.sort == "card" and not self._can_refill(card.type, piles):
                        return self._layout.cards[card.type.of].size
                    break
                case ir.Let() | ir.Say():
                    pass
                case _:
                    break
        return inf

    def _uses_up_spares(self, things: ir.Things) -> bool:
        """Whether these are spare pieces, of a kind that never becomes spare again."""
        if things.type.sort != "piece" or not isinstance(things, ir.Where):
            return False
        returned = (n.thing.type for n in self._layout.nodes if isinstance(n, ir.Take) and not n.for_good)
        return _requires_spare(things.condition, things.each) and things.type not in returned

    def _can_refill(self, cards: ir.Type, piles: set[str]) -> bool:
        for node in self._after_setup:
            if isinstance(node, ir.Move) and node.thing.type == cards:
                places: ir.Things = ir.Listed(at=node.at, type=node.to.type, values=(node.to,))
            elif isinstance(node, ir.Deal) and node.cards.type == cards:
                places = node.places
            else:
                continue
            filled = named_piles(places) if places.type.sort == "pile" else []
            if filled is None or any(each.pile in piles for each in filled):
                return True
        return False


def _requires_spare(test: ir.Value, each: ir.Local) -> bool:
    match test:
        case ir.Operation(operator="and", operands=parts):
            return any(_requires_spare(part, each) for part in parts)
        case ir.Quality(name="spare", of=ir.Local(id=each.id)):
            return True
    return False
