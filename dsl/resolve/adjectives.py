"""Adjectives: the test that a word makes of a thing. The author's own words hide the built-in ones."""

from __future__ import annotations

from typing import Literal

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import amounts, build, coercions, definitions, spots
from .description import Test
from .faults import Fault, Refusal, a, advise, refuse
from .names import fold, key, listing
from .scope import Scope

_Quality = Literal["occupied", "spare", "known", "faceup", "top", "bottom", "empty", "out", "winning"]

# For each sort of thing: the adjective, the quality that it tests, and whether it affirms it.
_BUILT_IN: dict[str, dict[str, tuple[_Quality, bool]]] = {
    "space": {"occupied": ("occupied", True), "unoccupied": ("occupied", False)},
    "piece": {"spare": ("spare", True)},
    "card": {
        "spare": ("spare", True), "top": ("top", True), "bottom": ("bottom", True), "known": ("known", True),
        "unknown": ("known", False), "faceup": ("faceup", True), "facedown": ("faceup", False),
    },
    "pile": {"empty": ("empty", True)},
    "player": {"out": ("out", True), "winning": ("winning", True)},
}  # fmt: skip

_SAID_OTHERWISE = {
    ("space", "empty"): "a space with no piece on it is `unoccupied`",
    ("space", "adjacent"): "write `a space from X going around by 1`, or `going freely by 1` off a grid",
    ("player", "previous"): "write `the next player from you going anticlockwise`",
}


def adjective(name: Syntax, type: ir.Type, scope: Scope) -> Test:
    test = lookup(name, type, scope)
    if test is None:
        raise no_adjective(name, type, scope)
    return test


def lookup(name: Syntax, type: ir.Type, scope: Scope) -> Test | None:
    """A name that holds a number comes last, so that `let top be 3` leaves `the top card` alone."""
    held = _held(name, scope)
    if held and held.type == ir.WORD and (test := bearing(held, type, scope)):
        return test
    if test := _declared(name, type, scope) or _built_in(name, type, scope):
        return test
    return numbered(held, type, scope) if held and held.type == ir.NUMBER and key(name) != "next" else None


def _held(name: Syntax, scope: Scope) -> ir.Value | None:
    """A number, or what a local, option or shared counter holds."""
    box, text, at = scope.box, key(name), name.at
    if name.kind == "NUMBER":
        return build.number(amounts.integer(name), at)
    if text in scope.names:
        return scope.names[text].model_copy(update={"at": at})
    if (counter := box.counters.get(text)) and not counter.per:
        return ir.Count(at=at, type=counter.type, counter=counter.name)
    introduced = (each.value for each in reversed(scope.referents) if each.noun == text and each.value.type == ir.WORD)
    word = next(introduced, None) if text not in box.word_ids else None
    return word.model_copy(update={"at": at}) if word else box.option_value(text, at)


def is_a_number(name: Syntax, scope: Scope) -> bool:
    held = _held(name, scope)
    return held is not None and held.type == ir.NUMBER


def numbered(number: ir.Value, type: ir.Type, scope: Scope) -> Test | None:
    """The test of whether a card or space has some number; None if none of them has any."""
    at, has_one = number.at, has_a_number(type, number.at, scope)
    if has_one is None:
        return None
    never_zero = isinstance(number, ir.Constant) and number.value != 0

    def test(thing: ir.Value) -> ir.Value:
        same, has = build.test("is", at, build.fact("number", thing, ir.NUMBER, at), number), has_one(thing)
        return same if never_zero or isinstance(has, ir.Constant) else build.all_of([has, same], at)

    return test


def has_a_number(type: ir.Type, at: Span, scope: Scope) -> Test | None:
    box = scope.box
    numbers: dict[int, int | None] = {}
    if type == ir.SPACE:
        numbers = {index: space.number for index, space in enumerate(box.spaces)}
    elif type.sort == "card":
        numbers = {face.word: face.number for face in box.cards[fold(type.of)].faces}
    having = [each for each, number in numbers.items() if number is not None]
    if len(having) in (0, len(numbers)):
        return (lambda _: build.truth(True, at)) if having else None
    if type == ir.SPACE:
        return lambda space: build.among(space, build.constants(having, ir.SPACE, at), at)
    return lambda card: build.among(build.fact("face", card, ir.WORD, at), build.constants(having, ir.WORD, at), at)


def bearing(word: ir.Value, type: ir.Type, scope: Scope) -> Test | None:
    """The test of whether a thing bears a word, as a mark, a name or its owner's colour; None if it never can."""
    box, at = scope.box, word.at
    own = coercions.words_of(type, box)
    colours = set(box.colours) if type.sort in ("piece", "pile") and is_ownable(type, scope) else set()
    if isinstance(word, ir.Constant) and not word.name:
        own, colours = own & {word.value}, colours & {word.value}
    if own or (type.sort == "card" and not isinstance(word, ir.Constant)):
        return lambda thing: build.marked(thing, word, at)
    if not colours:
        return None
    if isinstance(word, ir.Constant) and word.value in colours:
        owner = coercions.as_value(word, scope, ir.PLAYER)
        return lambda thing: build.test("is", at, build.fact("owner", thing, ir.PLAYER, at), owner)
    return lambda thing: build.marked(build.fact("owner", thing, ir.PLAYER, at), word, at)


def is_ownable(type: ir.Type, scope: Scope) -> bool:
    if type.sort == "piece":
        return scope.box.pieces[fold(type.of)].per_player
    return type.sort in ("space", "card", "pile")


def _declared(name: Syntax, type: ir.Type, scope: Scope) -> Test | None:
    box, text, at = scope.box, key(name), name.at
    if pending := box.adjectives.get((type, text)):
        return lambda thing: coercions.as_value(definitions.use(pending, thing, at, box), scope)
    if (counter := box.counters.get(text)) and counter.per == type and counter.type == ir.TRUTH:
        return lambda thing: ir.Count(at=at, type=ir.TRUTH, counter=counter.name, holder=thing)
    if text in box.word_ids and (
        test := bearing(ir.Constant(at=at, type=ir.WORD, value=box.word_ids[text]), type, scope)
    ):
        return test
    if type == ir.SPACE and (area := box.areas.get(text)):
        return lambda space: build.among(space, build.constants(spots.spaces_of(area), ir.SPACE, at), at)
    return None


def _built_in(name: Syntax, type: ir.Type, scope: Scope) -> Test | None:
    text, at = key(name), name.at
    if text == "other":
        one = build.you(at) if type == ir.PLAYER else scope.latest(type)
        if one is None and scope.doubtful:
            raise Refusal
        if one is None:
            raise refuse(at, Fault.NO_OTHER, noun=type.of or type.sort)
        return lambda thing: build.negated(build.test("is", at, thing, one), at)
    if text == "numbered":
        return has_a_number(type, at, scope)
    if text == "untried":
        asked = untried(at, scope)
        return lambda _: asked
    if text not in _BUILT_IN.get(type.sort, {}):
        return None
    quality, affirms = _BUILT_IN[type.sort][text]
    if quality == "winning" and scope.place != "example":
        raise refuse(at, Fault.ONLY_IN, name=name.text, where="an example")
    if quality in ("top", "bottom") and not any(x.ordered and x.cards == type.of for x in scope.box.piles.values()):
        pile = next((x.name for x in scope.box.piles.values() if x.cards == type.of), None)
        raise refuse(at, Fault.NOT_ORDERED, name=pile) if pile else no_adjective(name, type, scope)

    def test(thing: ir.Value) -> ir.Value:
        has = ir.Quality(at=at, type=ir.TRUTH, name=quality, of=thing)
        return has if affirms else build.negated(has, at)

    return test


def is_adjective(name: Syntax, scope: Scope) -> bool:
    """Whether a word is an adjective of anything."""
    own = (adjective for _, adjective in scope.box.adjectives)
    return key(name) in own or any(key(name) in names for names in _BUILT_IN.values())


def untried(at: Span, scope: Scope) -> ir.Value:
    if scope.place != "strategy":
        raise refuse(at, Fault.ONLY_IN, name="untried", where="a strategy")
    return ir.Quality(at=at, type=ir.TRUTH, name="untried")


def no_adjective(name: Syntax, type: ir.Type, scope: Scope) -> Refusal:
    box = scope.box
    if box.is_broken(name) or key(name) in scope.doubtful:
        return Refusal()
    own = [pending.name.text for (of, _), pending in box.adjectives.items() if of == type]
    known = [*box.spelt(sorted(coercions.words_of(type, box))), *own, *_BUILT_IN.get(type.sort, {})]
    known = [each for each in known if each != "winning" and fold(each) != key(name)]
    if said_otherwise := _SAID_OTHERWISE.get((type.sort, key(name))):
        advice = said_otherwise
    elif type.sort in ("piece", "card") and box.word_ids.get(key(name)) in box.marks:
        advice = f"that marks spaces: write `on {a(name.text)} space`"
    else:
        otherwise = f"it can be {listing(known)}" if known else f"define it: `{a(type)} is {name.text} if …`"
        advice = advise(name.text, [*known, *scope.names, "next", "other"], otherwise)
    return refuse(name.at, Fault.NO_ADJECTIVE, thing=a(type), name=name.text, advice=advice)
