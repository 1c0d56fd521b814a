"""`a placing of X`: the ways to lay the shapes that X names on the board."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from ... import ir
from .. import build
from ..description import Description, as_description
from ..errors import ErrorKind, make_error, with_article
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..syntax_queries import first_of_kind
from .coercions import words_for_type


def narrow_to_shapes(found: Description, phrase: NounPhrase, scope: Scope) -> tuple[Description, NounPhrase]:
    """Applies a phrase's `of`, and returns the rest of it. In `of a tile in your hand`, the tile is in the hand."""
    of = first_of_kind(phrase.relations, "of")
    if of is None:
        return found, phrase
    following = phrase.relations[phrase.relations.index(of) + 1 :]
    own = list(takewhile(lambda each: each.kind in ("in", "of"), following))
    head = of.child("object")
    bearer = scope.context.resolve_expression(NounPhrase(head.at, head, own, []), scope, nouns_first=True)
    shapes = _shapes_named_by(as_description(bearer), scope)

    def has_such_a_shape(placing: ir.Value) -> ir.Value:
        return build.among(build.attribute("name", placing, ir.WORD, of.at), shapes, of.at)

    return replace(found, tests=(has_such_a_shape, *found.tests)), phrase.without(of, *own)


def _shapes_named_by(bearers: Description, scope: Scope) -> ir.Things:
    """Words as they are; for cards and pieces, the shapes whose names they bear."""
    symbols, at, type = scope.symbols, bearers.at, bearers.type
    words = [shape.word for shape in symbols.shapes]
    if type == ir.WORD:
        things = bearers.to_things(symbols)
        listed = things.values if isinstance(things, ir.Listed) else ()
        if not listed or any(not isinstance(each, ir.Constant) or each.value in words for each in listed):
            return things
    elif type.sort in ("card", "piece") and words_for_type(type, symbols).intersection(words):

        def is_borne(word: ir.Value) -> ir.Value:
            return build.exists(bearers.such_that(lambda each: build.marked(each, word, at)).to_things(symbols), at)

        return Description(at, build.constants(words, ir.WORD, at), "shape").such_that(is_borne).to_things(symbols)
    raise make_error(at, ErrorKind.SHAPELESS, thing=with_article(type), example=symbols.words[words[0]])
