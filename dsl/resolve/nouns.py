"""Nouns: the things that each one stands for before any adjective narrows them."""

from __future__ import annotations

from dataclasses import replace

from .. import ir
from ..syntax.tree import Syntax
from . import build, definitions, spots
from .box import Box
from .description import Description, described, every
from .faults import Fault, Refusal, a, refuse
from .names import key, listing, singular
from .scope import Scope

_BUILT_IN = {"space": ir.SPACE, "player": ir.PLAYER, "number": ir.NUMBER, "wheel": ir.WHEEL}
# Small words of English that pass for names, and would be blamed on their neighbours.
_STRAY = {
    **dict.fromkeys(("each", "all"), "write `every`"),
    **{word: f"a noun is missing before it, as in `a 5 card {word} …`" for word in ("in", "on")},
    **dict.fromkeys(("into", "onto"), "`move` things `to` a place, on a line of its own"),
    **dict.fromkeys(("odd", "even"), "write it like `pips mod 2 is 0`"),
    "back": "leave it out, or write `from X going backward`",
    "after": "write `the next player from X going clockwise`",
    "board": "write `on a space`",
}


class _Nouns:
    """The nouns of a game, as something that `singular` can search."""

    def __init__(self, box: Box) -> None:
        self.tables = (box.pieces, box.cards, box.piles, box.kinds, box.areas, box.nouns, _built_in(box))

    def __contains__(self, name: object) -> bool:
        return any(name in table for table in self.tables)


def _built_in(box: Box) -> list[str]:
    """With one kind of piece or card in the box, the plain word will do for it."""
    general = ["piece"] * (len(box.pieces) == 1) + ["card"] * (len(box.cards) == 1)
    return [*_BUILT_IN, "opponent", *general]


def noun_key(name: Syntax, box: Box) -> str | None:
    return singular(key(name), _Nouns(box))


def is_noun(name: Syntax, box: Box) -> bool:
    return noun_key(name, box) is not None


def refuse_if_stray(name: Syntax, scope: Scope) -> None:
    box, text = scope.box, key(name)
    if text not in _STRAY or any(text == each for _, each in box.adjectives):
        return
    if not any(text in names for names in (box.declared, box.word_ids, scope.names, scope.doubtful, box.broken)):
        raise refuse(name.at, Fault.STRAY_WORD, name=name.text, advice=_STRAY[text])


def plain_type(name: Syntax, box: Box, plurals: bool = True) -> ir.Type | None:
    """The type of which a noun names every thing, if it does."""
    noun = noun_key(name, box)
    if noun is None or (noun != key(name) and not plurals):
        return None
    if noun in box.piles or noun in box.kinds or noun in box.areas or noun in box.nouns:
        return None
    if noun in box.pieces or (noun == "piece" and noun not in box.cards):
        return ir.Type(sort="piece", of=(box.pieces.get(noun) or next(iter(box.pieces.values()))).name)
    if noun in box.cards or noun == "card":
        return ir.Type(sort="card", of=(box.cards.get(noun) or next(iter(box.cards.values()))).name)
    return _BUILT_IN.get(noun)


def type_called(name: Syntax, box: Box) -> ir.Type:
    """The type of the thing in `a pawn is home if …` or `to shove(a wheel)`."""
    if key(name) in ("word", "truth") and not is_noun(name, box):
        return ir.WORD if key(name) == "word" else ir.TRUTH
    return plain_type(name, box) or things_called(name, Scope(box, "definition")).type


def things_called(name: Syntax, scope: Scope) -> Description:
    box, at = scope.box, name.at
    noun = noun_key(name, box)
    if noun is None:
        raise _unknown_noun(name, scope)
    if noun in box.nouns:
        if scope.place == "size":
            raise refuse(at, Fault.NOT_FIXED)
        found = replace(described(definitions.use(box.nouns[noun], None, at, box)), noun=box.nouns[noun].name.text)
    elif pile := box.piles.get(noun):
        type = ir.Type(sort="pile", of=pile.cards)
        shared = build.just(ir.PileOf(at=at, type=type, pile=pile.name))
        found = Description(at, ir.Piles(at=at, type=type, pile=pile.name) if pile.per_player else shared, pile.name)
    elif kind := box.kinds.get(noun):
        found = Description(at, build.constants(kind.words, ir.WORD, at), kind.name)
    elif area := box.areas.get(noun):
        found = Description(at, build.constants(spots.spaces_of(area), ir.SPACE, at), "space")
    elif general := plain_type(name, box):
        found = every(general, at)
        if general == ir.WHEEL:
            found = replace(found, base=build.constants(range(len(box.wheels)), general, at))
    else:
        found = opponents(build.you(at), name)
    return replace(found, several=noun != key(name))


def opponents(player: ir.Value, name: Syntax) -> Description:
    others = replace(every(ir.PLAYER, name.at), noun="opponent", several=key(name) != "opponent")
    return others.such_that(lambda each: build.negated(build.test("is", name.at, each, player), name.at))


def _all_nouns(box: Box) -> list[str]:
    return [name for table in _Nouns(box).tables for name in table]


def _unknown_noun(name: Syntax, scope: Scope) -> Refusal:
    box, text = scope.box, key(name)
    if singular(text, scope.doubtful) or box.is_broken(name):
        return Refusal()
    if whose := _whose(name, box):
        return whose
    if scope.place == "size" and singular(text, box.declared):
        return refuse(name.at, Fault.NOT_FIXED)
    if text in box.word_ids or any(text == adjective for _, adjective in box.adjectives):
        faces = (
            kind.name for kind in box.cards.values() for face in kind.faces if box.word_ids.get(text) in face.marks
        )
        return refuse(name.at, Fault.NO_NOUN, name=name.text, example=f"{a(name.text)} {next(faces, 'space')}")
    for general, kinds in (("piece", box.pieces), ("card", box.cards)):
        if kinds and singular(text, [general]):
            advice = f"say which kind: {listing(each.name for each in kinds.values())}"
            return box.unknown(
                name, "noun", [], advice + "; a space with any piece is `occupied`" * (general == "piece")
            )
    known = [*_all_nouns(box), *(each.noun for each in scope.referents)]
    return box.unknown(name, "noun", known, "use `space`, `player`, a component, or a noun of your own")


def _whose(name: Syntax, box: Box) -> Refusal | None:
    counter = box.counters.get(key(name))
    holders = [counter.per] if counter and counter.per else [type for type, each in box.attributes if each == key(name)]
    if not holders:
        return None
    owner = "your" if holders[0] == ir.PLAYER else f"the {holders[0].of or holders[0].sort}'s"
    return refuse(name.at, Fault.WHOSE, name=name.text, example=f"{owner} {name.text}")


def unknown_name(name: Syntax, scope: Scope) -> Refusal:
    box = scope.box
    if key(name) in scope.doubtful:
        return Refusal()
    refuse_if_stray(name, scope)
    if spinner := box.spinners.get(key(name)):
        verb = "roll" if spinner.shape == "die" else "spin"
        return refuse(name.at, Fault.INCOMPLETE, name=name.text, example=f"{verb} {name.text} as result")
    known = [*scope.names, *(each.text for each in box.declared.values()), *box.words, *_all_nouns(box), "nobody"]
    advice = "declare it, or make it first with `let` or `as`"
    return _whose(name, box) or box.unknown(name, "value or thing", known, advice)
