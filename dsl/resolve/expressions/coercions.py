"""Implicit conversions: a word to what it names, a piece to its space, a pile to its cards, and so on."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...diagnostics import Span
from .. import build
from ..description import Description, as_description, describe_all
from ..errors import ErrorKind, ResolveError, make_error, with_article
from ..names import fold_case
from ..scope import Scope
from ..sets import gather
from ..symbols import SymbolTable

_TYPE_HINTS = {
    "number": "use a counter, an attribute such as `its number`, or `the count of …`",
    "truth": "test it with `is`, `<` or `there is`",
    "word": "use a word, or an attribute such as `its face`",
    "player": "use `you`, a colour, or an attribute such as `its owner`",
    "link": "use a link, as in `the link between X and Y` or `open links`",
    "space": "use a space, or a piece or card that is on one",
}


def type_error(at: Span, found: ir.Type, wanted: ir.Type | str) -> ResolveError:
    needed = wanted if isinstance(wanted, str) else with_article(wanted)
    advice = _TYPE_HINTS.get(wanted.sort) if isinstance(wanted, ir.Type) else None
    return make_error(
        at, ErrorKind.WRONG_TYPE, found=with_article(found), wanted=needed, advice=advice or f"put {needed} here"
    )


def as_value(meaning: ir.Value | Description, scope: Scope, wanted: ir.Type | None = None) -> ir.Value:
    if wanted and wanted.sort == "set":
        found = _cards_in_piles(as_description(meaning), scope)
        if found.type == wanted.member:
            return gather(found, scope.symbols)
    if wanted and meaning.type != wanted:
        if meaning.type == ir.WORD:
            meaning = dereference_word(as_value(meaning, scope), scope, wanted)
        if wanted == ir.SPACE and meaning.type.sort in ("piece", "card"):
            return build.attribute("space", as_value(meaning, scope), ir.SPACE, meaning.at)
        if meaning.type != wanted:
            raise type_error(meaning.at, meaning.type, wanted)
    if not isinstance(meaning, Description):
        return meaning
    things = meaning.to_things(scope.symbols)
    if meaning.several or (isinstance(things, ir.Listed) and len(things.values) > 1):
        raise make_error(meaning.at, ErrorKind.SEVERAL)
    return build.single(things, meaning.at)


def dereference_word(word: ir.Value, scope: Scope, wanted: ir.Type | None = None) -> ir.Value | Description:
    """The thing that a word names: a player if one is wanted, else a piece, else the cards or spaces that it marks."""
    symbols, at = scope.symbols, word.at
    possible = {word.value} if isinstance(word, ir.Constant) else None
    possible = symbols.possible_words.get(word.id) if isinstance(word, ir.Local) else possible

    def fits(type: ir.Type) -> bool:
        words = words_for_type(type, symbols)
        return bool(words if possible is None else words & possible)

    if wanted == ir.PLAYER:
        if isinstance(word, ir.Constant) and word.value in symbols.colours:
            seat = symbols.seat_colours.index(word.value) if word.value in symbols.seat_colours else symbols.players
            return ir.Constant(at=at, type=ir.PLAYER, value=seat)
        return build.attribute("player", word, ir.PLAYER, at) if fits(ir.PLAYER) else word
    pieces = [ir.Type(sort="piece", of=kind.name) for kind in symbols.pieces.values()]
    cards = [ir.Type(sort="card", of=kind.name) for kind in symbols.cards.values()]
    choices = [pieces, [ir.SPACE], cards] if wanted in (None, ir.SPACE) else [[wanted]]
    if wanted and wanted.sort == "card" and not wanted.of:
        choices = [cards]
    fitting = next(filter(None, ([type for type in types if type and fits(type)] for types in choices)), [])
    if len(fitting) > 1:
        name = symbols.words[word.value] if isinstance(word, ir.Constant) else getattr(word, "name", "named")
        raise make_error(at, ErrorKind.WHICH_KIND, name=name, noun=fitting[0].of)
    return _things_named_by(word, fitting[0], symbols) if fitting else word


def _things_named_by(word: ir.Value, type: ir.Type, symbols: SymbolTable) -> ir.Value | Description:
    kind = symbols.pieces[fold_case(type.of)] if type.sort == "piece" else None
    if kind and kind.has_one_of_each and not kind.per_player:
        if isinstance(word, ir.Constant):
            return ir.Constant(at=word.at, type=type, value=kind.names.index(word.value))
        return build.attribute("piece", word, type, word.at)
    return describe_all(type, word.at).such_that(lambda thing: build.marked(thing, word, word.at))


def words_for_type(type: ir.Type, symbols: SymbolTable) -> set[int]:
    """The words that can mark, or name, a thing of some type."""
    match type.sort:
        case "space":
            return set(symbols.marks)
        case "placing":
            return {shape.word for shape in symbols.shapes}
        case "link":
            return {mark for link in symbols.declared_links for mark in link.marks}
        case "player":
            return set(symbols.colours)
        case "piece":
            return set(symbols.pieces[fold_case(type.of)].names)
        case "die":
            dice = symbols.dice[fold_case(type.of)]
            return {
                word
                for side in dice.outcomes
                for word, of in zip(side.values, dice.columns, strict=True)
                if of == ir.WORD
            }
        case "pile":
            return {each.word for each in symbols.piles.values() if each.cards == type.of and each.word is not None}
        case "card":
            # Which faces there are may depend on the number of players, as with `each player`.
            marks = {mark for face in symbols.cards[fold_case(type.of)].faces for mark in face.marks}
            return marks | set(symbols.colours) if marks & symbols.colours.keys() else marks
    return set()


def _describe_dereferenced(meaning: ir.Value | Description, scope: Scope, wanted: ir.Type | None) -> Description:
    if meaning.type == ir.WORD:
        meaning = dereference_word(as_value(meaning, scope), scope, wanted)
    return as_description(meaning)


def as_spaces(meaning: ir.Value | Description, scope: Scope) -> ir.Things:
    return build.places(as_located(meaning, scope).to_things(scope.symbols))


def as_located(meaning: ir.Value | Description, scope: Scope) -> Description:
    """Spaces, or pieces, cards or placings that stand for theirs."""
    found = _describe_dereferenced(meaning, scope, ir.SPACE)
    if found.type.sort not in ("space", "piece", "card", "placing"):
        raise type_error(meaning.at, found.type, ir.SPACE)
    return found


def as_players(meaning: ir.Value | Description, scope: Scope) -> Description:
    found = _describe_dereferenced(meaning, scope, ir.PLAYER)
    if found.type != ir.PLAYER:
        raise type_error(meaning.at, found.type, ir.PLAYER)
    return found


def as_cards(meaning: ir.Value | Description, scope: Scope) -> Description:
    found = _cards_in_piles(_describe_dereferenced(meaning, scope, ir.Type(sort="card")), scope)
    if found.type.sort != "card":
        raise type_error(meaning.at, found.type, "a card")
    return found


def as_movable(meaning: ir.Value | Description, scope: Scope) -> Description:
    found = _cards_in_piles(_describe_dereferenced(meaning, scope, None), scope)
    if found.type.sort not in ("piece", "card"):
        raise type_error(meaning.at, found.type, "a piece or a card")
    return found


def _cards_in_piles(found: Description, scope: Scope) -> Description:
    if found.type.sort != "pile":
        return found
    piles = found.to_things(scope.symbols)
    cards = describe_all(ir.Type(sort="card", of=found.type.of), found.at)
    return replace(cards, several=True).such_that(lambda card: build.lies(card, piles, found.at))
