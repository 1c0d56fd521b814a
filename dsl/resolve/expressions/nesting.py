"""An `of` is about the first noun of its description. Where it cannot be, it goes with the noun just before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ...syntax.lines import join_spans
from ...syntax.tree import Syntax
from ..names import name_key, singular
from ..symbols import SymbolTable
from ..syntax_queries import words_of
from .nouns import is_noun


def nested(relation: Syntax, further: Sequence[Syntax]) -> Syntax:
    """An `on`, `in` or `of` whose object has taken some further relations, as if they were in brackets with it."""
    head = relation.child("object")
    at = join_spans(head.at, further[-1].at)
    chain = Syntax("chain", at, (head, Syntax("relations", at, tuple(further))))
    return replace(relation, at=join_spans(relation.at, at), parts=(chain,))


def following_ofs(relations: Sequence[Syntax]) -> list[Syntax]:
    return list(takewhile(lambda each: each.kind == "of", relations))


def nest_relations(relations: Sequence[Syntax], can_be_owned: bool, symbols: SymbolTable) -> list[Syntax]:
    """Reads `on a target of the pawn`, and `on spaces of yours` after a thing that nobody can own."""
    found, rest = [], list(relations)
    while rest:
        relation = rest.pop(0)
        further = following_ofs(rest) if relation.kind in ("on", "in", "of") else []
        if further and (
            _needs_a_holder(relation.child("object"), symbols)
            or (relation.kind != "of" and not can_be_owned and _names_a_player(further[0].child("object"), symbols))
        ):
            relation, rest = nested(relation, further), rest[len(further) :]
        found.append(relation)
    return found


def _needs_a_holder(phrase: Syntax, symbols: SymbolTable) -> bool:
    """Whether it is like `a target`, which is always something's."""
    if phrase.kind not in ("a", "every") or is_noun(noun := words_of(phrase)[-1], symbols):
        return False
    return singular(name_key(noun), {name for _, name in symbols.attributes}) is not None


def _names_a_player(phrase: Syntax, symbols: SymbolTable) -> bool:
    noun = "".join(map(name_key, words_of(phrase)[-1:]))
    is_colour = symbols.word_ids.get(noun) in symbols.colours
    return phrase.kind == "yours" or is_colour or noun in ("player", "opponent", "owner")
