"""Picks the member of a family of piles or counters that a word or a pile stands for."""

from __future__ import annotations

from rulesrun.dsl import ir

from ..core.algebra import checked, lookup
from ..core.expressions import Expr, Fault
from .scope import Scope


def counters_of(scope: Scope, node: ir.Count) -> list[ir.Counter]:
    """The counters that a node may mean: its whole family if it has a key."""
    counters = scope.game.rules.counters
    first = next(each for each in counters if each.name == node.counter)
    return [each for each in counters if each.family == first.family] if node.key else [first]


def counter_member(scope: Scope, node: ir.Count, key: Expr) -> Expr:
    """An index into `counters_of`."""
    members = counters_of(scope, node)
    if members[0].word is not None:
        indices = {each.word: index for index, each in enumerate(members)}
        table = [indices.get(word, -1) for word in range(len(scope.game.rules.words))]
        return _member(scope, node, "word", members[0].family, table, key)
    piles = {each.pile: index for index, each in enumerate(members)}
    table = [piles.get(at.pile.name, -1) for at in scope.layout.piles]
    return _member(scope, node, "pile", members[0].family, table, key)


def pile_member(scope: Scope, node: ir.PileOf, word: Expr) -> Expr:
    """The index of the first seat's pile for a word."""
    family = next(each.family for each in scope.game.rules.piles if each.name == node.pile)
    indices = {at.pile.word: n for n, at in enumerate(scope.layout.piles) if at.pile.family == family and not at.owner}
    table = [indices.get(each, -1) for each in range(len(scope.game.rules.words))]
    return _member(scope, node, "word", family, table, word)


def _member(scope: Scope, node: ir.Node, sort: str, family: str, table: list[int], key: Expr) -> Expr:
    fault = Fault(node.at, f"there is no `{family}` for this {sort}", f"test first which {sort} it is", scope)
    return checked(lookup(table, key, 0, -1), 0, max(table), fault)
