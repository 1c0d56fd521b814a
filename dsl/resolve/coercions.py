"""Where one thing may stand for another: a word for what it names, a piece for its space, a pile for its cards."""

from __future__ import annotations

from dataclasses import replace

from .. import ir
from ..diagnostics import Span
from . import build
from .box import Box
from .description import Description, described, every
from .faults import Fault, Refusal, a, refuse
from .names import fold
from .scope import Scope

_ADVICE = {
    "number": "use a counter, an attribute such as `its number`, or `the count of …`",
    "truth": "test it with `is`, `<` or `there is`",
    "word": "use a word, or an attribute such as `its face`",
    "player": "use `you`, a colour, or an attribute such as `its owner`",
    "space": "use a space, or a piece or card that is on one",
}


def wrong_type(at: Span, found: ir.Type, wanted: ir.Type | str) -> Refusal:
    needed = wanted if isinstance(wanted, str) else a(wanted)
    advice = _ADVICE.get(wanted.sort) if isinstance(wanted, ir.Type) else None
    return refuse(at, Fault.WRONG_TYPE, found=a(found), wanted=needed, advice=advice or f"put {needed} here")


def as_value(meaning: ir.Value | Description, scope: Scope, wanted: ir.Type | None = None) -> ir.Value:
    if wanted and meaning.type != wanted:
        if meaning.type == ir.WORD:
            meaning = named(as_value(meaning, scope), scope, wanted)
        if wanted == ir.SPACE and meaning.type.sort in ("piece", "card"):
            return build.fact("space", as_value(meaning, scope), ir.SPACE, meaning.at)
        if meaning.type != wanted:
            raise wrong_type(meaning.at, meaning.type, wanted)
    if not isinstance(meaning, Description):
        return meaning
    things = meaning.things(scope.box)
    if meaning.several or (isinstance(things, ir.Listed) and len(things.values) > 1):
        raise refuse(meaning.at, Fault.SEVERAL)
    return build.only(things, meaning.at)


def named(word: ir.Value, scope: Scope, wanted: ir.Type | None = None) -> ir.Value | Description:
    """What a word names: a player if one is wanted, else a piece, else the cards or spaces that it marks."""
    box, at = scope.box, word.at
    possible = {word.value} if isinstance(word, ir.Constant) else None
    possible = box.may_hold.get(word.id) if isinstance(word, ir.Local) else possible

    def fits(type: ir.Type) -> bool:
        words = words_of(type, box)
        return bool(words if possible is None else words & possible)

    if wanted == ir.PLAYER:
        if isinstance(word, ir.Constant) and word.value in box.colours:
            seat = box.seats.index(word.value) if word.value in box.seats else box.players
            return ir.Constant(at=at, type=ir.PLAYER, value=seat)
        return build.fact("player", word, ir.PLAYER, at) if fits(ir.PLAYER) else word
    pieces = [ir.Type(sort="piece", of=kind.name) for kind in box.pieces.values()]
    cards = [ir.Type(sort="card", of=kind.name) for kind in box.cards.values()]
    choices = [pieces, [ir.SPACE], cards] if wanted in (None, ir.SPACE) else [[wanted]]
    if wanted and wanted.sort == "card" and not wanted.of:
        choices = [cards]
    fitting = next(filter(None, ([type for type in types if type and fits(type)] for types in choices)), [])
    if len(fitting) > 1:
        name = box.words[word.value] if isinstance(word, ir.Constant) else getattr(word, "name", "named")
        raise refuse(at, Fault.WHICH_KIND, name=name, noun=fitting[0].of)
    return _thing_named(word, fitting[0], box) if fitting else word


def _thing_named(word: ir.Value, type: ir.Type, box: Box) -> ir.Value | Description:
    kind = box.pieces[fold(type.of)] if type.sort == "piece" else None
    if kind and kind.copies == 1 and not kind.per_player:
        if isinstance(word, ir.Constant):
            return ir.Constant(at=word.at, type=type, value=kind.names.index(word.value))
        return build.fact("piece", word, type, word.at)
    return every(type, word.at).such_that(lambda thing: build.marked(thing, word, word.at))


def words_of(type: ir.Type, box: Box) -> set[int]:
    """The words that can mark, or name, a thing of some type."""
    match type.sort:
        case "space":
            return set(box.marks)
        case "player":
            return set(box.colours)
        case "piece":
            return set(box.pieces[fold(type.of)].names)
        case "card":
            # Which faces there are may hang on the players' count, as with `each player`.
            marks = {mark for face in box.cards[fold(type.of)].faces for mark in face.marks}
            return marks | set(box.colours) if marks & box.colours.keys() else marks
    return set()


def _unworded(meaning: ir.Value | Description, scope: Scope, wanted: ir.Type | None) -> Description:
    if meaning.type == ir.WORD:
        meaning = named(as_value(meaning, scope), scope, wanted)
    return described(meaning)


def as_spaces(meaning: ir.Value | Description, scope: Scope) -> ir.Things:
    return build.places(as_placed(meaning, scope).things(scope.box))


def as_placed(meaning: ir.Value | Description, scope: Scope) -> Description:
    """Spaces, or pieces or cards that stand for theirs."""
    found = _unworded(meaning, scope, ir.SPACE)
    if found.type.sort not in ("space", "piece", "card"):
        raise wrong_type(meaning.at, found.type, ir.SPACE)
    return found


def as_players(meaning: ir.Value | Description, scope: Scope) -> Description:
    found = _unworded(meaning, scope, ir.PLAYER)
    if found.type != ir.PLAYER:
        raise wrong_type(meaning.at, found.type, ir.PLAYER)
    return found


def as_cards(meaning: ir.Value | Description, scope: Scope) -> Description:
    found = _unpiled(_unworded(meaning, scope, ir.Type(sort="card")), scope)
    if found.type.sort != "card":
        raise wrong_type(meaning.at, found.type, "a card")
    return found


def as_movable(meaning: ir.Value | Description, scope: Scope) -> Description:
    found = _unpiled(_unworded(meaning, scope, None), scope)
    if found.type.sort not in ("piece", "card"):
        raise wrong_type(meaning.at, found.type, "a piece or a card")
    return found


def _unpiled(found: Description, scope: Scope) -> Description:
    if found.type.sort != "pile":
        return found
    piles = found.things(scope.box)
    cards = every(ir.Type(sort="card", of=found.type.of), found.at)
    return replace(cards, several=True).such_that(lambda card: build.lies(card, piles, found.at))
