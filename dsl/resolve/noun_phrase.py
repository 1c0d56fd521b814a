"""One shape for the several kinds of syntax node that are a noun phrase."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..diagnostics import Span
from ..syntax.tree import Syntax
from .syntax_queries import filters_of, words_of


@dataclass(frozen=True)
class NounPhrase:
    """A head (`a red pawn`), its relations (`on it`), and its filters (`as`, `where` and `with the most`)."""

    at: Span
    head: Syntax
    relations: list[Syntax]
    filters: list[Syntax]

    @staticmethod
    def from_syntax(node: Syntax) -> NounPhrase:
        if node.kind in ("qualified", "drawn"):
            return replace(NounPhrase.from_syntax(node.child("chain")), at=node.at, filters=filters_of(node))
        if node.kind == "chain":
            return NounPhrase(node.at, node.child("head"), node.child("relations").children("relations"), [])
        if node.kind == "NAME":
            node = Syntax("bare", node.at, (Syntax("words", node.at, (node,)),))
        return NounPhrase(node.at, node, [], [])

    @property
    def words(self) -> list[Syntax]:
        return words_of(self.head)

    @property
    def is_head_only(self) -> bool:
        return not self.relations and not self.filters

    def without(self, *relations: Syntax | None) -> NounPhrase:
        return replace(self, relations=[each for each in self.relations if not any(each is x for x in relations)])

    def object_of(self, of: Syntax) -> NounPhrase:
        """The phrase after `of`, with all the other modifiers: `pawns on it` in `the count of pawns on it`."""
        return replace(self.without(of), head=of.child("object"))
