"""Picks from a family of piles, counters or areas: `factory.2`, `your red tokens`, `its stock`, `your wall.(1, 2)`."""

from __future__ import annotations

from ... import ir
from ...diagnostics import Diagnostic, Span
from ...syntax.tree import Syntax
from .. import build
from ..areas import check_index_count, require_space, spaces_of
from ..description import Description
from ..errors import ErrorKind, ResolveError, make_error, quoted_list
from ..names import fold_case, name_key
from ..scope import Scope
from ..symbols import SymbolTable
from .coercions import words_for_type


def describe_family(noun: str, at: Span, symbols: SymbolTable) -> Description | None:
    """All the piles of a family, or all the spaces of an area that each player has."""
    if areas := symbols.area_families.get(noun):
        return Description(at, build.constants((s for area in areas for s in spaces_of(area)), ir.SPACE, at), "space")
    piles = symbols.pile_families.get(noun)
    if not piles:
        return None
    if not piles[0].per_player:
        return _describe_piles(piles, None, at)
    type = ir.Type(sort="pile", of=piles[0].cards)
    choices = tuple(ir.Piles(at=at, type=type, pile=each.name) for each in piles)
    return Description(at, ir.AnyOf(at=at, type=type, choices=choices), piles[0].family)


def _pile(pile: ir.Pile, owner: ir.Value | None, at: Span) -> ir.PileOf:
    return ir.PileOf(at=at, type=ir.Type(sort="pile", of=pile.cards), pile=pile.name, owner=owner)


def _describe_piles(piles: list[ir.Pile], owner: ir.Value | None, at: Span) -> Description:
    values = tuple(_pile(each, owner, at) for each in piles)
    return Description(at, ir.Listed(at=at, type=values[0].type, values=values), piles[0].family)


def is_indexed_family(name: Syntax, symbols: SymbolTable) -> bool:
    return name_key(name) in symbols.pile_families or name_key(name) in symbols.area_families


def resolve_indexed_member(spot: Syntax, indices: list[ir.Value], owner: ir.Value | None, scope: Scope) -> ir.Value:
    """`factory.2`, `your line.(n)` and `your wall.(1, 2)`."""
    symbols, name, at = scope.symbols, spot.child("name"), spot.at
    piles, areas = symbols.pile_families.get(name_key(name), []), symbols.area_families.get(name_key(name), [])
    if owner is None and (areas or piles[0].per_player):
        raise make_error(at, ErrorKind.WHOSE, name=name.text, example=f"your {name.text}.(…)")
    if owner and areas:
        return _own_space(areas, indices, owner, spot, symbols)
    if owner and not piles[0].per_player:
        raise make_error(at, ErrorKind.UNOWNED, thing=f"`{name.text}`")
    if (word := piles[0].word) is not None:
        hint = f"name its word, as in `the {symbols.words[word]} {name.text}`"
        raise ResolveError(Diagnostic("error", at, f"the piles called `{name.text}` have no numbers", hint))
    index = indices[0]
    fixed = index.value if isinstance(index, ir.Constant) else 0
    if len(indices) == 1 and 1 <= fixed <= len(piles):
        return _pile(piles[fixed - 1], owner, at)
    if len(indices) > 1 or (isinstance(index, ir.Constant) and not index.name):
        hint = f"they run from `{name.text}.1` to `{name.text}.{len(piles)}`"
        raise ResolveError(Diagnostic("error", at, f"there is no such `{name.text}`", hint))
    numbered = _describe_piles(piles, owner, at).such_that(
        lambda pile: build.boolean("is", at, build.attribute("number", pile, ir.NUMBER, at), index)
    )
    return ir.Summary(at=at, type=numbered.type, how="one", things=numbered.to_things(symbols))


def _own_space(
    areas: list[ir.Area], indices: list[ir.Value], owner: ir.Value, spot: Syntax, symbols: SymbolTable
) -> ir.Value:
    check_index_count(areas[0], len(indices), spot, symbols)
    fixed = [each.value for each in indices if isinstance(each, ir.Constant) and not each.name]
    if len(fixed) == len(indices):
        require_space(areas[0], fixed, spot, symbols)
    return ir.SpaceAt(at=spot.at, type=ir.SPACE, area=areas[0].name, indices=tuple(indices), owner=owner)


def family_attributes(type: ir.Type, symbols: SymbolTable) -> list[str]:
    """What families add to a type: a word's or a card's pile or counter, and a pile's counters, number and word."""
    if type.sort == "pile":
        piles = [each for each in symbols.piles.values() if each.cards == type.of]
        names, words = {each.name for each in piles}, {each.word for each in piles}
        return [
            *(name for name, members in symbols.counter_families.items() if members[0].pile in names),
            *(name for name, kind in symbols.kinds.items() if words.issuperset(kind.words)),
            *["number"] * any(each.number for each in piles),
        ]
    if type.sort not in ("word", "card"):
        return []
    shared: list[tuple[str, set[int | None]]] = [
        *((name, {x.word for x in piles}) for name, piles in symbols.pile_families.items() if not piles[0].per_player),
        *((name, {x.word for x in each}) for name, each in symbols.counter_families.items() if not each[0].per),
    ]
    return [
        name
        for name, words in shared
        if None not in words and (type == ir.WORD or words & words_for_type(type, symbols))
    ]


def lookup_family_attribute(holder: ir.Value, name: Syntax, symbols: SymbolTable) -> ir.Value | None:
    key, at = name_key(name), name.at
    if key not in family_attributes(holder.type, symbols):
        return None
    if holder.type.sort != "pile":
        return member_for_word(name, holder, None, symbols)
    if counters := symbols.counter_families.get(key):
        owner = build.attribute("owner", holder, ir.PLAYER, at) if counters[0].per else None
        return ir.Count(at=at, type=counters[0].type, counter=counters[0].name, holder=owner, key=holder)
    if key in symbols.kinds:
        return build.attribute("name", holder, ir.WORD, at)
    return build.attribute("number", holder, ir.NUMBER, at)


def family_words(name: Syntax, symbols: SymbolTable) -> list[int]:
    """The words that a family has a member for; none if the name is no such family's."""
    piles, counters = symbols.pile_families.get(name_key(name), []), symbols.counter_families.get(name_key(name), [])
    return [word for word in [*(x.word for x in piles), *(x.word for x in counters)] if word is not None]


def member_for_word(name: Syntax, word: ir.Value, holder: ir.Value | None, symbols: SymbolTable) -> ir.Value:
    """A family's pile or counter for a word, or for the word that a card or space bears."""
    words, at = family_words(name, symbols), name.at
    if word.type != ir.WORD:
        thing, choices = word, Description(at, build.constants(words, ir.WORD, at), _kind_with(words, symbols))
        word = build.single(choices.such_that(lambda each: build.marked(thing, each, at)).to_things(symbols), at)
    if isinstance(word, ir.Constant) and word.value not in words:
        message = f"there is no `{name.text}` for `{symbols.words[word.value]}`"
        raise ResolveError(Diagnostic("error", word.at, message, f"use {quoted_list(symbols.spellings(words))}"))
    if counters := symbols.counter_families.get(name_key(name)):
        return ir.Count(at=at, type=counters[0].type, counter=counters[0].name, holder=holder, key=word)
    piles = symbols.pile_families[name_key(name)]
    if isinstance(word, ir.Constant):
        return _pile(piles[words.index(word.value)], holder, at)
    return _pile(piles[0], holder, at).model_copy(update={"key": word})


def _kind_with(words: list[int], symbols: SymbolTable) -> str:
    return next(kind.name for kind in symbols.kinds.values() if list(kind.words) == words)


def which_member_error(name: Syntax, symbols: SymbolTable) -> ResolveError:
    """For a family's counter that is named without its word, its pile or its holder."""
    first = symbols.counter_families[name_key(name)][0]
    if first.word is None:
        pile = symbols.piles[fold_case(first.pile)]
        return make_error(
            name.at, ErrorKind.WHOSE, name=name.text, example=f"the {pile.family or pile.name}'s {name.text}"
        )
    whose = "" if first.per is None else "your " if first.per == ir.PLAYER else f"the {first.per.of or 'space'}'s "
    kind = _kind_with(family_words(name, symbols), symbols)
    example = f"{whose}{first.name}` or `{whose or 'the '}{name.text} of the {kind}"
    return make_error(name.at, ErrorKind.INCOMPLETE, name=name.text, example=example)


def describe_held(counter: ir.Counter, at: Span) -> Description:
    """The piece or card that a counter holds, if it holds any."""
    assert counter.per
    things = Description(at, ir.Every(at=at, type=counter.per), counter.per.of)
    return things.such_that(lambda thing: ir.Count(at=at, type=ir.TRUTH, counter=counter.name, holder=thing))


def holding_counter(name: Syntax | None, scope: Scope) -> ir.Counter | None:
    """The counter of this name, if it holds a piece or a card."""
    counter = scope.symbols.counters.get(name_key(name)) if name and name_key(name) not in scope.names else None
    return counter if counter and counter.holds_one else None


def is_nothing(name: Syntax | None, scope: Scope) -> bool:
    return name is not None and name_key(name) == "nothing" and "nothing" not in scope.names
