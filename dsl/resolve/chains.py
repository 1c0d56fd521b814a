"""A phrase of words and relations: is it a name, a thing referred back to, an attribute, a measure or a description?"""

from __future__ import annotations

from dataclasses import dataclass, replace

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import adjectives, attributes, definitions, descriptions, measures, nouns, phrases
from .description import Description, described
from .faults import Fault, Refusal, refuse
from .names import fold, key
from .scope import Scope
from .trees import first, part, parts, words_of


@dataclass(frozen=True)
class Chain:
    """A short phrase, its relations, and its `as`, `where` and `with the most`."""

    at: Span
    head: Syntax
    relations: list[Syntax]
    filters: list[Syntax]

    @staticmethod
    def of(node: Syntax) -> Chain:
        if node.kind in ("qualified", "drawn"):
            return replace(Chain.of(part(node)), at=node.at, filters=parts(node, 1))
        if node.kind == "chain":
            return Chain(node.at, part(node), parts(part(node, 1)), [])
        if node.kind == "NAME":
            node = Syntax("bare", node.at, (Syntax("words", node.at, (node,)),))
        return Chain(node.at, node, [], [])

    @property
    def words(self) -> list[Syntax]:
        return words_of(self.head)

    @property
    def is_short(self) -> bool:
        return not self.relations and not self.filters

    def without(self, *relations: Syntax | None) -> Chain:
        return replace(self, relations=[each for each in self.relations if not any(each is x for x in relations)])

    def inside(self, of: Syntax) -> Chain:
        """What follows `of`, which takes over the other relations: `the count of` | `pawns on it`."""
        return replace(self.without(of), head=part(of))


def meaning(chain: Chain, scope: Scope, nouns_first: bool = False) -> ir.Value | Description:
    head, words = chain.head, chain.words
    if not words:
        inner = phrases.phrase(head, scope, nouns_first=nouns_first)
        return inner if chain.is_short else descriptions.narrow(described(inner), [], chain, scope)
    if head.kind in ("your", "its", "owned"):
        return attributes.owned(chain, scope)
    if head.kind in ("bare", "the"):
        if chain.is_short and (found := _referred(chain, scope, nouns_first)):
            return found
        if measure := measures.measure(chain, scope):
            return measure
    of = first(chain.relations, "of")
    if of and attributes.is_attribute(words[-1], scope.box) and chain.relations[0].kind != "span":
        return attributes.attribute_of(chain, of, scope)
    if head.kind == "bare" and len(words) == 1 and not nouns.is_noun(words[0], scope.box):
        found = _named(words[0], scope)
        if found is None and adjectives.is_adjective(words[0], scope):
            raise refuse(chain.at, Fault.INCOMPLETE, name=words[0].text, example=f"it is {words[0].text}")
        if found is None:
            raise nouns.unknown_name(words[0], scope)
        return descriptions.narrow(described(found), [], chain, scope)
    description = descriptions.describe(chain, scope)
    if head.kind == "the" and chain.is_short and len(words) == 1 and _is_vague(description, scope):
        raise unless_doubtful(refuse(chain.at, Fault.NO_REFERENT, noun=words[0].text), scope)
    return description


def unless_doubtful(refusal: Refusal, scope: Scope) -> Refusal:
    """A thing may be missing only because the statement that introduced it was at fault."""
    return Refusal() if scope.doubtful else refusal


def _referred(chain: Chain, scope: Scope, nouns_first: bool) -> ir.Value | None:
    *before, name = chain.words
    if chain.head.kind == "the":
        noun = key(name)
        type = nouns.plain_type(name, scope.box, plurals=False)
        if found := scope.the(noun, frozenset(map(key, before)), type):
            return found.model_copy(update={"at": chain.at})
    if before:
        return None
    if nouns_first and key(name) not in scope.names and nouns.is_noun(name, scope.box):
        return None
    return _named(name, scope, words=chain.head.kind == "bare" or not nouns.is_noun(name, scope.box))


def _named(name: Syntax, scope: Scope, words: bool = True) -> ir.Value | None:
    """The value that a single name stands for."""
    box, text, at = scope.box, key(name), name.at
    if text in scope.names:
        return scope.names[text].model_copy(update={"at": at})
    if option := box.option_value(text, at):
        return option
    if scope.place == "size" and text in box.nouns and part(box.nouns[text].node, 1).kind != "any_of":
        return phrases.value(part(box.nouns[text].node, 1), scope)
    only_declared = text in box.declared and text not in box.word_ids and not nouns.is_noun(name, box)
    if scope.place == "size" and only_declared and not box.is_broken(name):
        raise refuse(at, Fault.NOT_FIXED)
    if (counter := box.counters.get(text)) and not counter.per:
        return ir.Count(at=at, type=counter.type, counter=counter.name)
    if (pile := box.piles.get(text)) and not pile.per_player:
        return ir.PileOf(at=at, type=ir.Type(sort="pile", of=pile.cards), pile=pile.name)
    if text in box.wheels:
        return ir.Constant(at=at, type=ir.WHEEL, value=list(box.wheels).index(text))
    if text in box.nouns:
        found = definitions.use(box.nouns[text], None, at, box)
        return None if isinstance(found, Description) else found
    if words and text in box.word_ids and text not in box.areas:
        return ir.Constant(at=at, type=ir.WORD, value=box.word_ids[text])
    if text == "nobody":
        return ir.Constant(at=at, type=ir.PLAYER, value=box.players)
    return None


def _is_vague(description: Description, scope: Scope) -> bool:
    """Whether `the space`, with nothing to refer back to, is sure to be several things."""
    box, type = scope.box, description.type
    if description.several or description.tests or not isinstance(description.base, ir.Every | ir.Piles):
        return False
    if isinstance(description.base, ir.Piles) and not box.piles[fold(description.base.pile)].per_player:
        return False
    if type.sort == "piece":
        kind = box.pieces[fold(type.of)]
        return len(kind.names) > 1 or kind.copies > 1 or (kind.per_player and box.player_counts[-1] > 1)
    if type.sort == "card":
        return sum(face.copies for face in box.cards[fold(type.of)].faces) > 1
    return len(box.spaces) > 1 if type == ir.SPACE else box.player_counts[-1] > 1 and not box.drops_out
