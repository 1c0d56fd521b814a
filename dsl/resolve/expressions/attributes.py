"""Looks up an attribute of a value: a built-in one, a counter, a player's pile or one that the author defined."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description
from ..errors import ErrorKind, ResolveError, make_error, quoted_list, suggest, with_article
from ..names import fold_case, name_key, singular
from ..scope import Scope
from ..symbols import SymbolTable
from .coercions import words_for_type
from .columns import column_names, lookup_column
from .families import family_attributes, lookup_family_attribute
from .nouns import is_noun, noun_key, use_definition

_BUILT_IN_ATTRIBUTES = {
    "space": ("number", "row", "column", "owner", "colour"),
    "piece": ("space", "owner", "name", "colour", "number", "row", "column"),
    "card": ("face", "number", "owner", "space", "colour", "row", "column"),
    "player": ("number", "colour", "name"),
    "pile": ("owner",),
    "die": ("number", "face"),
    "wheel": ("picture",),
    "placing": ("shape",),
    "link": ("number", "owner", "colour"),
}


def is_attribute(name: Syntax, symbols: SymbolTable) -> bool:
    """Whether `the NAME of X` asks for an attribute of X, and not for things that X owns."""
    text = name_key(name)
    if singular(text, {each for _, each in symbols.attributes}) or text in symbols.counters or text in symbols.kinds:
        return True
    if text in symbols.counter_families or text in family_attributes(ir.WORD, symbols):
        return True
    if any(text == each for _, each in symbols.columns):
        return True
    if is_noun(name, symbols):
        return noun_key(name, symbols) in ("number", "opponent") and text not in symbols.declared
    built_in = (names for sort, names in _BUILT_IN_ATTRIBUTES.items() if sort != "placing")  # `shape` is a kind.
    return text == "color" or any(text in names for names in built_in)


def _attribute_names(type: ir.Type, symbols: SymbolTable) -> list[str]:
    """All the attributes of a type of thing. Those of a space are also those of what is on it."""
    holders = (type, ir.SPACE) if type.sort in ("piece", "card") else (type,)
    names = [name for name, counter in symbols.counters.items() if counter.per in holders]
    names += [name for of, name in symbols.attributes if of in holders]
    names += [name for of in holders for name in column_names(of, symbols) if name != "name" or of == type]
    names += family_attributes(type, symbols)
    names += [name for name, pile in symbols.piles.items() if pile.per_player and type == ir.PLAYER]
    if type.sort in ("space", "card", "link") and symbols.kinds:
        marks = words_for_type(type, symbols)
        names += [name for name, kind in symbols.kinds.items() if marks.intersection(kind.words)]
    missing = set() if symbols.colours else {"colour"} | ({"name"} if type == ir.PLAYER else set())
    if type.sort == "die":
        columns = symbols.dice[fold_case(type.of)].columns
        missing |= {name for name, column in (("number", ir.NUMBER), ("face", ir.WORD)) if column not in columns}
    if type.sort == "piece":
        kind = symbols.pieces[fold_case(type.of)]
        missing |= (set() if kind.per_player else {"owner", "colour"}) | (set() if kind.names else {"name"})
    return names + [name for name in _BUILT_IN_ATTRIBUTES.get(type.sort, ()) if name not in missing]


def _attribute_key(type: ir.Type, name: Syntax, symbols: SymbolTable) -> str | None:
    names = _attribute_names(type, symbols)
    if name_key(name) in names:
        return name_key(name)
    if name_key(name) == "color" and "colour" in names:
        return "colour"
    return singular(name_key(name), [each for of, each in symbols.attributes if of == type])


def has_attribute(type: ir.Type, name: Syntax, symbols: SymbolTable) -> bool:
    return _attribute_key(type, name, symbols) is not None


def lookup_attribute(holder: ir.Value, name: Syntax, scope: Scope) -> ir.Value | Description | None:
    symbols, type, at = scope.symbols, holder.type, name.at
    text = _attribute_key(type, name, symbols)
    if text is None:
        return None
    if deferred := symbols.attributes.get((type, text)):
        found = use_definition(deferred, holder, name, scope)
        return replace(found, several=text != name_key(name)) if isinstance(found, Description) else found
    counter = symbols.counters.get(text)
    if counter and counter.per == type:
        return ir.Count(at=at, type=counter.type, counter=counter.name, holder=holder)
    if type == ir.PLAYER and (pile := symbols.piles.get(text)) and pile.per_player:
        return ir.PileOf(at=at, type=ir.Type(sort="pile", of=pile.cards), pile=pile.name, owner=holder)
    if cell := lookup_family_attribute(holder, name, symbols) or lookup_column(holder, name, symbols):
        return cell
    kind = symbols.kinds.get(text)
    if type.sort == "card" and (type, text) not in symbols.columns and (ir.SPACE, text) in symbols.columns:
        kind = kind if kind and words_for_type(type, symbols).intersection(kind.words) else None
    if (type.sort in ("space", "card") and (kind or text == "colour")) or (type == ir.LINK and kind):
        words = Description(at, build.constants(kind.words if kind else symbols.colours, ir.WORD, at), text)
        return build.single(words.such_that(lambda word: build.marked(holder, word, at)).to_things(symbols), at)
    of_space = (counter and counter.per == ir.SPACE) or (ir.SPACE, text) in symbols.attributes
    of_space = of_space or (ir.SPACE, text) in symbols.columns
    if type.sort in ("piece", "card") and (
        of_space or text in ("row", "column") or (type.sort, text) == ("piece", "number")
    ):
        return lookup_attribute(build.attribute("space", holder, ir.SPACE, at), name, scope)
    if type == ir.WHEEL:
        return build.attribute("picture", holder, wheel_columns(holder, symbols)[0], at)
    return _built_in_attribute(holder, text, name)


def wheel_columns(wheel: ir.Value, symbols: SymbolTable) -> tuple[ir.Type, ...]:
    shapes = {each.columns for each in possible_wheels(wheel, symbols)}
    if len(shapes) != 1:
        raise make_error(wheel.at, ErrorKind.WHICH_WHEEL)
    return shapes.pop()


def possible_wheels(wheel: ir.Value, symbols: SymbolTable) -> list[ir.Wheel]:
    wheels = list(symbols.wheels.values())
    return [wheels[wheel.value]] if isinstance(wheel, ir.Constant) else wheels


def _built_in_attribute(holder: ir.Value, text: str, name: Syntax) -> ir.Value:
    at = name.at
    if text == "shape":
        return build.attribute("name", holder, ir.WORD, at)
    if text == "colour":
        player = holder if holder.type == ir.PLAYER else build.attribute("owner", holder, ir.PLAYER, at)
        return build.attribute("name", player, ir.WORD, at)
    facts: dict[build.AttributeName, ir.Type] = {
        "number": ir.NUMBER, "row": ir.NUMBER, "column": ir.NUMBER, "face": ir.WORD, "name": ir.WORD,
        "owner": ir.PLAYER, "space": ir.SPACE,
    }  # fmt: skip
    return next(build.attribute(fact, holder, type, at) for fact, type in facts.items() if fact == text)


def _is_a_players(name: Syntax, symbols: SymbolTable) -> bool:
    """Whether it is something that only a player would have."""
    noun = noun_key(name, symbols) or ""
    if kind := symbols.pieces.get(noun) or symbols.piece_nouns.get(noun):
        return kind.per_player
    return bool(noun) or (has_attribute(ir.PLAYER, name, symbols) and name_key(name) != "name")


def no_attribute_error(type: ir.Type, name: Syntax, scope: Scope) -> ResolveError:
    symbols = scope.symbols
    if scope.diagnostics.has_failed(name):
        return ResolveError()
    names = _attribute_names(type, symbols)
    if type.sort == "pile" and has_attribute(ir.Type(sort="card", of=type.of), name, symbols):
        advice = f"`'s` goes with the word before it: write `the {name.text} of the top {type.of} in …`"
    elif "owner" in names and _is_a_players(name, symbols):
        advice = f"for its player's, write `its owner's … {name.text}`"
    elif name_key(name) in symbols.counters and not symbols.counters[name_key(name)].per:
        advice = f"it is shared, so write just `{name.text}`"
    else:
        owned = [*symbols.pieces, *symbols.cards, "space"] if type == ir.PLAYER else []
        advice = suggest(
            name.text, names + owned, f"it has {quoted_list(names, 'and')}" if names else "it has no attributes"
        )
    return make_error(name.at, ErrorKind.NO_ATTRIBUTE, thing=with_article(type), name=name.text, advice=advice)
