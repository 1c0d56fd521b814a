"""Adjectives, each resolved to a predicate on things of one type. The author's own shadow the built-in ones."""

from __future__ import annotations

from typing import Literal

from ... import ir
from ...diagnostics import Span
from ...syntax.tree import Syntax
from .. import build
from ..areas import spaces_of
from ..description import Predicate
from ..errors import ErrorKind, ResolveError, make_error, quoted_list, suggest, with_article
from ..literals import parse_integer
from ..names import fold_case, name_key
from ..scope import Scope
from ..sets import is_member
from .coercions import as_value, words_for_type
from .columns import column_adjective
from .links import link_adjective
from .nouns import use_definition

_Quality = Literal[
    "occupied", "spare", "known", "faceup", "top", "bottom", "empty", "out", "winning", "turned", "flipped"
]

# For each sort of thing: the adjective, the quality that it tests, and the value that it requires.
_BUILT_IN_ADJECTIVES: dict[str, dict[str, tuple[_Quality, bool]]] = {
    "space": {"occupied": ("occupied", True), "unoccupied": ("occupied", False)},
    "piece": {"spare": ("spare", True)},
    "card": {
        "spare": ("spare", True), "top": ("top", True), "bottom": ("bottom", True), "known": ("known", True),
        "unknown": ("known", False), "faceup": ("faceup", True), "facedown": ("faceup", False),
    },
    "die": {"aside": ("spare", True), "remaining": ("spare", False)},
    "placing": {
        "turned": ("turned", True), "unturned": ("turned", False), "flipped": ("flipped", True),
        "unflipped": ("flipped", False),
    },
    "pile": {"empty": ("empty", True)},
    "player": {"out": ("out", True), "winning": ("winning", True)},
}  # fmt: skip

_REWORDING_HINTS = {
    ("space", "empty"): "a space with no piece on it is `unoccupied`",
    ("space", "adjacent"): "write `a space from X going around by 1`, or `going freely by 1` off a grid",
    ("player", "previous"): "write `the next player from you going anticlockwise`",
}


def resolve_adjective(name: Syntax, type: ir.Type, scope: Scope) -> Predicate:
    test = lookup_adjective(name, type, scope)
    if test is None:
        raise no_adjective_error(name, type, scope)
    return test


def lookup_adjective(name: Syntax, type: ir.Type, scope: Scope) -> Predicate | None:
    """The predicate for an adjective, if any. Numbers are tried last, so `let top be 3` leaves `the top card` alone."""
    variable = _variable_value(name, scope)
    if variable and variable.type == ir.set_type(type):
        return lambda thing: is_member(thing, variable, name.at)
    if variable and variable.type == ir.WORD and (test := word_predicate(variable, type, scope)):
        return test
    if test := _declared_adjective(name, type, scope) or _built_in_adjective(name, type, scope):
        return test
    return (
        number_predicate(variable, type, scope)
        if variable and variable.type == ir.NUMBER and name_key(name) != "next"
        else None
    )


def _variable_value(name: Syntax, scope: Scope) -> ir.Value | None:
    """A number, or what a local, option or shared counter holds."""
    symbols, text, at = scope.symbols, name_key(name), name.at
    if name.kind == "NUMBER":
        return build.number(parse_integer(name), at)
    if text in scope.names:
        return scope.names[text].model_copy(update={"at": at})
    if (counter := symbols.counters.get(text)) and not counter.per:
        return ir.Count(at=at, type=counter.type, counter=counter.name)
    introduced = (each.value for each in reversed(scope.referents) if each.noun == text and each.value.type == ir.WORD)
    word = next(introduced, None) if text not in symbols.word_ids else None
    return word.model_copy(update={"at": at}) if word else symbols.option_value(text, at)


def lookup_word(name: Syntax, scope: Scope) -> ir.Value | None:
    """The word that an adjective stands for: what a name holds, or else itself."""
    variable, word = _variable_value(name, scope), scope.symbols.word_ids.get(name_key(name))
    if variable and variable.type == ir.WORD:
        return variable
    return None if word is None else ir.Constant(at=name.at, type=ir.WORD, value=word)


def names_a_number(name: Syntax, scope: Scope) -> bool:
    variable = _variable_value(name, scope)
    return variable is not None and variable.type == ir.NUMBER


def number_predicate(number: ir.Value, type: ir.Type, scope: Scope) -> Predicate | None:
    """The test of whether a card or space has some number; None if none of them has any."""
    at, has_one = number.at, has_number_predicate(type, number.at, scope)
    if has_one is None:
        return None
    never_zero = isinstance(number, ir.Constant) and number.value != 0

    def test(thing: ir.Value) -> ir.Value:
        same, has = build.boolean("is", at, build.attribute("number", thing, ir.NUMBER, at), number), has_one(thing)
        return same if never_zero or isinstance(has, ir.Constant) else build.all_of([has, same], at)

    return test


def has_number_predicate(type: ir.Type, at: Span, scope: Scope) -> Predicate | None:
    symbols = scope.symbols
    if type.sort == "die":
        return (lambda _: build.truth(True, at)) if ir.NUMBER in symbols.dice[fold_case(type.of)].columns else None
    numbers: dict[int, int | None] = {}
    if type == ir.SPACE:
        numbers = {index: space.number for index, space in enumerate(symbols.spaces)}
    elif type == ir.LINK:
        numbers = {index: link.number for index, link in enumerate(symbols.links)}
    elif type.sort == "card":
        numbers = {face.word: face.number for face in symbols.cards[fold_case(type.of)].faces}
    having = [each for each, number in numbers.items() if number is not None]
    if len(having) in (0, len(numbers)):
        return (lambda _: build.truth(True, at)) if having else None
    if type in (ir.SPACE, ir.LINK):
        return lambda thing: build.among(thing, build.constants(having, type, at), at)
    return lambda card: build.among(
        build.attribute("face", card, ir.WORD, at), build.constants(having, ir.WORD, at), at
    )


def word_predicate(word: ir.Value, type: ir.Type, scope: Scope) -> Predicate | None:
    """The test of whether a thing bears a word, as a mark, a name or its owner's colour; None if it never can."""
    symbols, at = scope.symbols, word.at
    own = words_for_type(type, symbols)
    colours = set(symbols.colours) if type.sort in ("piece", "pile", "link") and is_ownable(type, scope) else set()
    if isinstance(word, ir.Constant) and not word.name:
        own, colours = own & {word.value}, colours & {word.value}
    if own or (type.sort == "card" and not isinstance(word, ir.Constant)):
        return lambda thing: build.marked(thing, word, at)
    if not colours:
        return None
    if isinstance(word, ir.Constant) and word.value in colours:
        owner = as_value(word, scope, ir.PLAYER)
        return lambda thing: build.boolean("is", at, build.attribute("owner", thing, ir.PLAYER, at), owner)
    return lambda thing: build.marked(build.attribute("owner", thing, ir.PLAYER, at), word, at)


def is_ownable(type: ir.Type, scope: Scope) -> bool:
    if type.sort == "piece":
        return scope.symbols.pieces[fold_case(type.of)].per_player
    return type.sort in ("space", "card", "pile", "link")


def _declared_adjective(name: Syntax, type: ir.Type, scope: Scope) -> Predicate | None:
    symbols, text, at = scope.symbols, name_key(name), name.at
    if deferred := symbols.adjectives.get((type, text)):
        return lambda thing: as_value(use_definition(deferred, thing, name, scope), scope)
    if (counter := symbols.counters.get(text)) and counter.per == type and counter.type == ir.TRUTH:
        return lambda thing: ir.Count(at=at, type=ir.TRUTH, counter=counter.name, holder=thing)
    if text in symbols.word_ids and (
        test := word_predicate(ir.Constant(at=at, type=ir.WORD, value=symbols.word_ids[text]), type, scope)
    ):
        return test
    if type == ir.SPACE and (area := symbols.areas.get(text)):
        return lambda space: build.among(space, build.constants(spaces_of(area), ir.SPACE, at), at)
    if type == ir.SPACE and (family := symbols.area_families.get(text)):
        spaces = build.constants((space for each in family for space in spaces_of(each)), ir.SPACE, at)
        return lambda space: build.among(space, spaces, at)
    return column_adjective(name, type, symbols)


def _built_in_adjective(name: Syntax, type: ir.Type, scope: Scope) -> Predicate | None:
    text, at = name_key(name), name.at
    if text == "other":
        one = build.you(at) if type == ir.PLAYER else scope.latest_of_type(type)
        if one is None and scope.maybe_bound:
            raise ResolveError
        if one is None:
            raise make_error(at, ErrorKind.NO_OTHER, noun=type.of or type.sort)
        return lambda thing: build.negate(build.boolean("is" if one.type == type else "in", at, thing, one), at)
    if type == ir.LINK and (of_links := link_adjective(text, at)):
        return of_links
    if text == "numbered":
        return has_number_predicate(type, at, scope)
    if text == "untried":
        asked = resolve_untried(at, scope)
        return lambda _: asked
    if text not in _BUILT_IN_ADJECTIVES.get(type.sort, {}):
        return None
    quality, expected = _BUILT_IN_ADJECTIVES[type.sort][text]
    if quality == "winning" and scope.section != "example" and not scope.in_trial:
        raise make_error(at, ErrorKind.ONLY_IN, name=name.text, where="an example")
    if quality in ("top", "bottom") and not any(x.ordered and x.cards == type.of for x in scope.symbols.piles.values()):
        pile = next((x.name for x in scope.symbols.piles.values() if x.cards == type.of), None)
        raise make_error(at, ErrorKind.NOT_ORDERED, name=pile) if pile else no_adjective_error(name, type, scope)

    def test(thing: ir.Value) -> ir.Value:
        has = ir.Quality(at=at, type=ir.TRUTH, name=quality, of=thing)
        return has if expected else build.negate(has, at)

    return test


def is_adjective(name: Syntax, scope: Scope) -> bool:
    """Whether a word is an adjective of anything."""
    own = (adjective for _, adjective in scope.symbols.adjectives)
    return name_key(name) in own or any(name_key(name) in names for names in _BUILT_IN_ADJECTIVES.values())


def resolve_untried(at: Span, scope: Scope) -> ir.Value:
    if scope.section != "strategy":
        raise make_error(at, ErrorKind.ONLY_IN, name="untried", where="a strategy")
    return ir.Quality(at=at, type=ir.TRUTH, name="untried")


def no_adjective_error(name: Syntax, type: ir.Type, scope: Scope) -> ResolveError:
    symbols = scope.symbols
    if scope.diagnostics.has_failed(name) or name_key(name) in scope.maybe_bound:
        return ResolveError()
    own = [deferred.name.text for (of, _), deferred in symbols.adjectives.items() if of == type]
    known = [*symbols.spellings(sorted(words_for_type(type, symbols))), *own, *_BUILT_IN_ADJECTIVES.get(type.sort, {})]
    known += ["open", "closed"] * (type == ir.LINK)
    known = [each for each in known if each != "winning" and fold_case(each) != name_key(name)]
    if rewording := _REWORDING_HINTS.get((type.sort, name_key(name))):
        advice = rewording
    elif type.sort in ("piece", "card") and symbols.word_ids.get(name_key(name)) in symbols.marks:
        advice = f"that marks spaces: write `on {with_article(name.text)} space`"
    else:
        otherwise = (
            f"it can be {quoted_list(known)}" if known else f"define it: `{with_article(type)} is {name.text} if …`"
        )
        advice = suggest(name.text, [*known, *scope.names, "next", "other"], otherwise)
    return make_error(name.at, ErrorKind.NO_ADJECTIVE, thing=with_article(type), name=name.text, advice=advice)
