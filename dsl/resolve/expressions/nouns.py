"""Nouns: the things that each stands for before any modifier narrows them, and the errors for unknown names."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..areas import spaces_of
from ..description import Description, as_description, describe_all
from ..errors import ErrorKind, ResolveError, make_error, quoted_list, with_article
from ..link_table import board_links
from ..names import fold_case, name_key, singular
from ..scope import Context, Scope
from ..sides import describe_corridors
from ..symbols import Deferred, SymbolTable
from ..syntax_queries import first_subset, is_set_definition
from .arguments import resolve_arguments
from .directions import describe_directions
from .families import describe_family, which_member_error

_BUILT_IN_TYPES = {"space": ir.SPACE, "player": ir.PLAYER, "number": ir.NUMBER, "wheel": ir.WHEEL}
# English function words that parse as names. Without these hints the error would point at the next word.
_STRAY_WORD_HINTS = {
    **dict.fromkeys(("each", "all"), "write `every`"),
    **{word: f"a noun is missing before it, as in `a 5 card {word} …`" for word in ("in", "on")},
    **dict.fromkeys(("into", "onto"), "`move` things `to` a place, on a line of its own"),
    **dict.fromkeys(("odd", "even"), "write it like `pips mod 2 is 0`"),
    "back": "leave it out, or write `from X going backward`",
    "after": "write `the next player from X going clockwise`",
    "board": "write `on a space`",
}


class _NounTable:
    """A view of all the tables that hold nouns, as one container for `singular`."""

    def __init__(self, symbols: SymbolTable) -> None:
        self.tables = (
            symbols.pieces,
            symbols.cards,
            symbols.dice,
            symbols.piles,
            symbols.pile_families,
            symbols.area_families,
            symbols.kinds,
            symbols.areas,
            symbols.nouns,
            _built_in_nouns(symbols),
            symbols.piece_nouns,
        )

    def __contains__(self, name: object) -> bool:
        return any(name in table for table in self.tables)


def _built_in_nouns(symbols: SymbolTable) -> list[str]:
    """With one kind of piece or card in the game, `piece` or `card` is a noun for it."""
    general = ["piece"] * (len(symbols.pieces) == 1) + ["card"] * (len(symbols.cards) == 1)
    general += ["corridor"] * (symbols.sides is not None and "corridor" not in symbols.word_ids)
    general += ["placing"] * bool(symbols.shapes)
    # These came later, and give way to any other use of their names.
    general += [each for each in ("link", "direction") if not symbols.is_authors(each)]
    return [*_BUILT_IN_TYPES, "opponent", *general, *["die"] * (len(symbols.dice) == 1)]


def noun_key(name: Syntax, symbols: SymbolTable) -> str | None:
    return singular(name_key(name), _NounTable(symbols))


def is_noun(name: Syntax, symbols: SymbolTable) -> bool:
    return noun_key(name, symbols) is not None


def reject_stray_word(name: Syntax, scope: Scope) -> None:
    symbols, text = scope.symbols, name_key(name)
    if text not in _STRAY_WORD_HINTS or any(text == each for _, each in symbols.adjectives):
        return
    if not any(
        text in names
        for names in (
            symbols.declared,
            symbols.word_ids,
            scope.names,
            scope.maybe_bound,
            scope.diagnostics.failed_names,
        )
    ):
        raise make_error(name.at, ErrorKind.STRAY_WORD, name=name.text, advice=_STRAY_WORD_HINTS[text])


def type_of_noun(name: Syntax, symbols: SymbolTable, plurals: bool = True) -> ir.Type | None:
    """The type that a noun names as a whole, such as `pawn` or `space`; None for any other name."""
    noun = noun_key(name, symbols)
    if noun is None or (noun != name_key(name) and not plurals):
        return None
    if noun in symbols.pile_families or noun in symbols.area_families:
        return None
    if noun in symbols.piles or noun in symbols.kinds or noun in symbols.areas or noun in symbols.nouns:
        return None
    if noun in symbols.dice or (noun == "die" and noun not in symbols.pieces and noun not in symbols.cards):
        return ir.Type(sort="die", of=(symbols.dice.get(noun) or next(iter(symbols.dice.values()))).name)
    if noun in symbols.pieces or (noun == "piece" and noun not in symbols.cards):
        return ir.Type(sort="piece", of=(symbols.pieces.get(noun) or next(iter(symbols.pieces.values()))).name)
    if noun in symbols.cards or noun == "card":
        return ir.Type(sort="card", of=(symbols.cards.get(noun) or next(iter(symbols.cards.values()))).name)
    if noun == "link":
        board_links(symbols, name.at)
        return ir.LINK
    return ir.PLACING if noun == "placing" else _BUILT_IN_TYPES.get(noun)


def parameter_type(name: Syntax, context: Context) -> ir.Type:
    """The type of the thing in `a pawn is home if …` or `to shove(a wheel)`."""
    if name_key(name) in ("word", "truth") and not is_noun(name, context.symbols):
        return ir.WORD if name_key(name) == "word" else ir.TRUTH
    own = context.symbols.nouns.get(name_key(name))
    if own and is_set_definition(own.node, context.symbols.is_own_word):
        return ir.set_type(member_type_of(own.node, context))
    if deferred := context.symbols.nouns.get(name_key(name)):
        definition = context.symbols.definitions[context.force(deferred, name.at)]
        if meaning := definition.things or definition.value:
            return meaning.type
    return type_of_noun(name, context.symbols) or resolve_noun(name, Scope(context, "definition")).type


def member_type_of(definition: Syntax, context: Context) -> ir.Type:
    """The type of the things in the author's kind of set. The rest of its definition may use its own attributes."""
    subset = first_subset(definition)
    assert subset
    noun = subset.child("words").children("words")[-1]
    return type_of_noun(noun, context.symbols) or resolve_noun(noun, Scope(context, "definition")).type


def resolve_noun(name: Syntax, scope: Scope) -> Description:
    symbols, at = scope.symbols, name.at
    noun = noun_key(name, symbols)
    if noun is None:
        raise _unknown_noun_error(name, scope)
    if noun in symbols.nouns:
        if scope.section == "constant":
            raise make_error(at, ErrorKind.NOT_FIXED)
        found = replace(
            as_description(use_definition(symbols.nouns[noun], None, name, scope)),
            noun=symbols.nouns[noun].name.text,
        )
    elif pile := symbols.piles.get(noun):
        type = ir.Type(sort="pile", of=pile.cards)
        shared = build.singleton(ir.PileOf(at=at, type=type, pile=pile.name))
        found = Description(at, ir.Piles(at=at, type=type, pile=pile.name) if pile.per_player else shared, pile.name)
    elif family := describe_family(noun, at, symbols):
        found = family
    elif kind := symbols.kinds.get(noun):
        found = Description(at, build.constants(kind.words, ir.WORD, at), kind.name)
    elif area := symbols.areas.get(noun):
        found = Description(at, build.constants(spaces_of(area), ir.SPACE, at), "space")
    elif noun == "direction" and not type_of_noun(name, symbols):
        found = describe_directions(at, symbols)
    elif general := type_of_noun(name, symbols):
        found = describe_all(general, at)
        if general == ir.WHEEL:
            found = replace(found, base=build.constants(range(len(symbols.wheels)), general, at))
    elif noun != "opponent" and (army := symbols.piece_nouns.get(noun)):
        word = ir.Constant(at=at, type=ir.WORD, value=symbols.word_ids[noun])
        pieces = replace(describe_all(ir.Type(sort="piece", of=army.name), at), noun=symbols.words[word.value])
        found = pieces.such_that(lambda piece: build.marked(piece, word, at))
    elif noun == "corridor":
        found = describe_corridors(symbols, at)
    else:
        found = describe_opponents(build.you(at), name)
    return replace(found, several=noun != name_key(name))


def describe_opponents(player: ir.Value, name: Syntax) -> Description:
    others = replace(describe_all(ir.PLAYER, name.at), noun="opponent", several=name_key(name) != "opponent")
    return others.such_that(lambda each: build.negate(build.boolean("is", name.at, each, player), name.at))


def _all_nouns(symbols: SymbolTable) -> list[str]:
    return [name for table in _NounTable(symbols).tables for name in table]


def _unknown_noun_error(name: Syntax, scope: Scope) -> ResolveError:
    symbols, text = scope.symbols, name_key(name)
    if singular(text, scope.maybe_bound) or scope.diagnostics.has_failed(name):
        return ResolveError()
    if whose := _missing_holder_error(name, symbols):
        return whose
    if scope.section == "constant" and singular(text, symbols.declared):
        return make_error(name.at, ErrorKind.NOT_FIXED)
    if text in symbols.word_ids or any(text == adjective for _, adjective in symbols.adjectives):
        faces = (
            kind.name
            for kind in symbols.cards.values()
            for face in kind.faces
            if symbols.word_ids.get(text) in face.marks
        )
        return make_error(
            name.at, ErrorKind.NO_NOUN, name=name.text, example=f"{with_article(name.text)} {next(faces, 'space')}"
        )
    for general, kinds in (("piece", symbols.pieces), ("card", symbols.cards)):
        if kinds and singular(text, [general]):
            advice = f"say which kind: {quoted_list(each.name for each in kinds.values())}"
            return scope.diagnostics.unknown_name(
                name, "noun", [], advice + "; a space with any piece is `occupied`" * (general == "piece")
            )
    if singular(text, ("line", "row", "column", "block")) and any(area.columns for area in symbols.areas.values()):
        advice = "write `a space in row 2`; for several spaces at once, draw a `shape` and choose `a placing of` it"
        return scope.diagnostics.unknown_name(name, "noun", [], advice)
    known = [*_all_nouns(symbols), *(each.noun for each in scope.referents)]
    return scope.diagnostics.unknown_name(
        name, "noun", known, "use `space`, `player`, a component, or a noun of your own"
    )


def _missing_holder_error(name: Syntax, symbols: SymbolTable) -> ResolveError | None:
    if name_key(name) in symbols.counter_families:
        return which_member_error(name, symbols)
    counter = symbols.counters.get(name_key(name))
    holders = (
        [counter.per]
        if counter and counter.per
        else [type for type, each in symbols.attributes if each == name_key(name)]
    )
    if not holders:
        return None
    owner = "your" if holders[0] == ir.PLAYER else f"the {holders[0].of or holders[0].sort}'s"
    return make_error(name.at, ErrorKind.WHOSE, name=name.text, example=f"{owner} {name.text}")


def unknown_name_error(name: Syntax, scope: Scope) -> ResolveError:
    symbols = scope.symbols
    if name_key(name) in scope.maybe_bound:
        return ResolveError()
    reject_stray_word(name, scope)
    if spinner := symbols.spinners.get(name_key(name)):
        verb = "roll" if spinner.shape == "die" else "spin"
        return make_error(name.at, ErrorKind.INCOMPLETE, name=name.text, example=f"{verb} {name.text} as result")
    known = [
        *scope.names,
        *(each.text for each in symbols.declared.values()),
        *symbols.words,
        *_all_nouns(symbols),
        "nobody",
    ]
    advice = "declare it, or make it first with `let` or `as`"
    return _missing_holder_error(name, symbols) or scope.diagnostics.unknown_name(name, "value or thing", known, advice)


def use_definition(
    deferred: Deferred[int], argument: ir.Value | None, word: Syntax, scope: Scope
) -> ir.Value | Description:
    at, index = word.at, scope.context.force(deferred, word.at)
    definition = scope.symbols.definitions[index]
    if argument is None and definition.parameter and definition.parameter.type.sort == "set":
        raise make_error(at, ErrorKind.STRAY_SET, name=with_article(definition.name))
    arguments = resolve_arguments(word, definition, scope)
    if definition.things:
        things = ir.DefinedThings(
            at=at, type=definition.things.type, definition=index, argument=argument, arguments=arguments
        )
        return Description(at, things, definition.name)
    assert definition.value
    return ir.Defined(at=at, type=definition.value.type, definition=index, argument=argument, arguments=arguments)


def is_ambiguous(description: Description, scope: Scope) -> bool:
    """Whether `the space`, with nothing to refer back to, certainly matches more than one thing."""
    symbols, type = scope.symbols, description.type
    if description.several or description.tests or not isinstance(description.base, ir.Every | ir.Piles):
        return False
    if isinstance(description.base, ir.Piles) and not symbols.piles[fold_case(description.base.pile)].per_player:
        return False
    if type.sort == "piece":
        kind = symbols.pieces[fold_case(type.of)]
        return len(kind.names) > 1 or kind.copies > 1 or (kind.per_player and symbols.player_counts[-1] > 1)
    if type == ir.LINK:
        return len(symbols.links) > 1
    if type.sort == "card":
        return sum(face.copies for face in symbols.cards[fold_case(type.of)].faces) > 1
    return len(symbols.spaces) > 1 if type == ir.SPACE else symbols.player_counts[-1] > 1 and not symbols.can_drop_out
