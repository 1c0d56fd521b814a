"""Whether a seat's belief is always plain: every arrangement of the shuffled cards that it has not seen, and no more.

That is so in memory games, where one pack is shuffled once, each card has a position of its own, and nothing depends on
a card that is not shown to everybody. The test is conservative, and judges only by the rules.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rulesrun.dsl import ir

from ..core.layout import StateLayout

MAX_NAME_BYTES = 64  # Machine code hashes the name of the cards, and has room for a short one only.


class _NotPlain(Exception):
    pass


class _Names(NamedTuple):
    """The ids of the names for cards that all have been `shown`, and of the others whose faces have been `read`."""

    shown: frozenset[int] = frozenset()
    read: frozenset[int] = frozenset()


@lru_cache(maxsize=8)
def has_plain_beliefs(layout: StateLayout) -> bool:
    rules = layout.rules
    if len(layout.cards) != 1 or layout.acts_in_secret or any(each.seen_by != "all" for each in rules.counters):
        return False
    (cards,) = layout.cards.values()
    if not cards.size or len(cards.kind.name.encode()) > MAX_NAME_BYTES:
        return False
    if not all(each.ordered for each in rules.piles) or any(layout.card_parts.values()):
        return False
    asking = (node for each in (*rules.definitions, *rules.strategies) for node in each.walk())
    if any(isinstance(node, ir.Trial | ir.Occurrences) or _is_corridor(node) for node in (*layout.nodes, *asking)):
        return False
    shuffles = [node for node in layout.nodes if isinstance(node, ir.Shuffle)]
    start = next((n + 1 for n, each in enumerate(rules.setup) if isinstance(each, ir.Shuffle)), 0)
    before = (node for each in rules.setup[:start] for node in each.walk())
    if len(shuffles) != bool(start) or any(isinstance(node, ir.Choose | ir.Do | ir.Leave) for node in before):
        return False
    try:
        _FaceReads(rules).check(rules.setup[start:])
    except _NotPlain:
        return False
    return True


def _is_corridor(node: ir.Model) -> bool:
    return isinstance(node, ir.Quality) and node.name == "corridor"


class _FaceReads:
    """Raises `_NotPlain` unless each card whose face is read is shown to all before the next decision can come."""

    def __init__(self, rules: ir.Rules) -> None:
        self._rules = rules
        self._definitions: dict[int, frozenset[int]] = {}

    def check(self, setup: ir.Script) -> None:
        for script in (setup, self._rules.turn, *(each.body for each in self._rules.procedures)):
            self._settle(self._script(script, _Names()))
        for rule in self._rules.rules:
            self._settle(self._reading(_Names(), rule.condition, *(each.value for each in rule.found), rule.guard))
            self._settle(self._script(rule.body, _Names()))

    def _settle(self, names: _Names) -> _Names:
        if names.read:
            raise _NotPlain
        return names

    def _script(self, script: ir.Script, names: _Names) -> _Names:
        for statement in script:
            names = self._statement(statement, names)
        return names

    def _statement(self, node: ir.Statement, names: _Names) -> _Names:
        match node:
            case (
                ir.Show(cards=ir.Listed(values=(ir.Local() as card,)), to=None)
                | ir.Flip(card=ir.Local() as card, faceup=True)
            ):
                return self._settle(_Names(names.shown | {card.id}, names.read - {card.id}))
            case ir.If():
                names = self._reading(names, node.condition)
                then, otherwise = self._script(node.then, names), self._script(node.otherwise, names)
                return _Names(then.shown & otherwise.shown, then.read | otherwise.read)
            case ir.Say():
                return self._reading(names, node)
            case ir.Let():
                return self._reading(names, node.value)
            case ir.Change(target=ir.Local(type=ir.Type(sort="card"))):
                raise _NotPlain
            case ir.Take(for_good=True) if node.thing.type.sort == "card":  # Cards out of play lie in no order.
                if not (isinstance(node.thing, ir.Local) and node.thing.id in names.shown):
                    raise _NotPlain
            case ir.ForEach():
                names = self._settle(self._reading(names, node.things))
                shown = {node.each.id} if _is_faceup(node.things) else set()
                self._settle(self._script(node.body, _Names(names.shown | shown)))
                return names
            case ir.Repeat() | ir.Acting():
                names = self._settle(self._reading(names, node.times if isinstance(node, ir.Repeat) else node.player))
                self._settle(self._script(node.body, names))
                return names
            case ir.Choose():
                offered = (part for offer in node.offers for part in (offer.condition, *offer.operands))
                asked = (part for part in node.asking if not isinstance(part, str))
                names = self._settle(self._reading(names, *offered, *asked))
                for script in (node.otherwise or (), *(offer.body for offer in node.offers)):
                    self._settle(self._script(script, names))
                return names
        return self._settle(self._reading(names, node))

    def _reading(self, names: _Names, *nodes: ir.Model | None) -> _Names:
        read = frozenset(card for node in nodes if node for card in self._cards_read(node))
        return _Names(names.shown, names.read | (read - names.shown))

    def _cards_read(self, top: ir.Model) -> Iterator[int]:
        """The names of the cards whose faces are read. A description's own name is among them, and is never shown."""
        for node in top.walk():
            match node:
                case ir.Quality(name="known") | ir.Total(how="same" | "run" | "left"):
                    raise _NotPlain
                case ir.Marked(thing=card) | ir.Attribute(name="face" | "number" | "owner" | "cell", of=card):
                    if card.type.sort == "card":
                        yield _name_of(card)
                case ir.Defined() | ir.DefinedThings():
                    definition = self._rules.definitions[node.definition]
                    if node.definition not in self._definitions:
                        self._definitions[node.definition] = frozenset(self._cards_read(definition))
                    pairs = zip(
                        (definition.parameter, *definition.parameters), (node.argument, *node.arguments), strict=True
                    )
                    given = {parameter.id: argument for parameter, argument in pairs if parameter and argument}
                    for each in self._definitions[node.definition]:
                        yield _name_of(given[each]) if each in given else each


def _name_of(card: ir.Value) -> int:
    if not isinstance(card, ir.Local):
        raise _NotPlain
    return card.id


def _is_faceup(things: ir.Things) -> bool:
    """Whether a description says in so many words that its cards are faceup."""
    if not isinstance(things, ir.Where):
        return False
    match things.condition:
        case ir.Quality(name="faceup", of=ir.Local(id=things.each.id)):
            return True
    return _is_faceup(things.things)
