"""Possessives (`your …`, `its …`, `X's …`, `the … of X`): an attribute of X, or things that a player owns."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, as_description, describe_all
from ..errors import ErrorKind, make_error, with_article
from ..names import name_key, singular
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..sets import set_behind
from ..symbols import SymbolTable
from .adjectives import is_ownable, lookup_word
from .attributes import has_attribute, lookup_attribute, no_attribute_error
from .coercions import as_value, dereference_word
from .columns import lookup_column
from .families import family_attributes, family_words, member_for_word, which_member_error
from .links import touching_predicate
from .modifiers import apply_modifiers
from .nesting import following_ofs, nested
from .nouns import describe_opponents, is_ambiguous, is_noun, noun_key, resolve_noun, type_of_noun
from .patterns import as_several, resolve_set_attribute
from .relations import owner_predicate
from .subexpressions import resolve_it, resolve_value


def resolve_possessive(phrase: NounPhrase, scope: Scope) -> ir.Value | Description:
    head = phrase.head
    if head.kind == "owned":
        return _resolve_member(scope.context.resolve_expression(head.child("owner"), scope), phrase, scope)
    return _resolve_member(build.you(head.at) if head.kind == "your" else resolve_it(head, scope), phrase, scope)


def resolve_attribute_of(phrase: NounPhrase, of: Syntax, scope: Scope) -> ir.Value | Description:
    """`the number of the top card in deck`, and `a target of the pawn where …`."""
    if phrase.head.kind not in ("the", "bare") or len(phrase.words) > 1 or phrase.filters:
        return _resolve_member(*_holder_and_rest(phrase, of, scope), scope)
    holder = scope.context.resolve_expression(phrase.object_of(of), scope)
    if name_key(phrase.words[0]) == "number" and isinstance(holder, Description) and holder.several:
        raise make_error(phrase.at, ErrorKind.NUMBER_OF)
    return _resolve_member(holder, replace(phrase, relations=[]), scope)


def _holder_and_rest(phrase: NounPhrase, of: Syntax, scope: Scope) -> tuple[ir.Value | Description, NounPhrase]:
    """In `a target of a man of yours`, where `a man` cannot be just one, it is any man, and the man is yours."""
    written, rest = of.child("object"), phrase.without(of)
    holder = scope.context.resolve_expression(written, scope)
    if not isinstance(holder, Description) or not _is_relation(holder.type, phrase.words[-1], scope):
        return holder, rest
    if not holder.several and not (written.kind == "a" and is_ambiguous(holder, scope)):
        return holder, rest
    further = following_ofs(phrase.relations[phrase.relations.index(of) + 1 :])
    if further and is_ownable(holder.type, scope):
        holder = as_description(scope.context.resolve_expression(nested(of, further).child("object"), scope))
        rest = rest.without(*further)
    return replace(holder, several=True), rest


def resolve_by_word(holder: ir.Value | Description | None, phrase: NounPhrase, scope: Scope) -> ir.Value | None:
    """One of a family, named by its word: `red tokens`, `your red tokens`, `your tokens of the gem`."""
    symbols = scope.symbols
    *before, name = phrase.words
    if not family_words(name, symbols):
        return None
    counters, piles = symbols.counter_families.get(name_key(name)), symbols.pile_families.get(name_key(name), [])
    per = counters[0].per if counters else ir.PLAYER if piles[0].per_player else None
    word = lookup_word(before[0], scope) if len(before) == 1 and phrase.is_head_only else None
    if holder and not before and not phrase.filters and [each.kind for each in phrase.relations] == ["of"]:
        word = resolve_value(phrase.relations[0].child("object"), scope)
        word = word if word.type.sort in ("word", "card", "space") else None
    if word and (holder is None) == (per is None) and not (isinstance(holder, Description) and holder.several):
        found = member_for_word(name, word, as_value(holder, scope, per) if holder else None, symbols)
        return found.model_copy(update={"at": phrase.at})
    if counters and holder and name_key(name) not in family_attributes(holder.type, symbols):
        raise which_member_error(name, symbols)
    return None


def _resolve_member(holder: ir.Value | Description, phrase: NounPhrase, scope: Scope) -> ir.Value | Description:
    symbols = scope.symbols
    *before, name = phrase.words
    if member := resolve_by_word(holder, phrase, scope):
        return member
    is_of_sets = any(type.sort == "set" and each == name_key(name) for type, each in symbols.attributes)
    is_several = holder.type.sort == "pile" or (isinstance(holder, Description) and holder.several)
    is_about_all = (is_of_sets and is_several) or (isinstance(holder, Description) and set_behind(holder))
    if is_about_all and (whole := resolve_set_attribute(as_several(holder, scope), phrase.words, phrase.at, scope)):
        return whole if phrase.is_head_only else apply_modifiers(as_description(whole), [], phrase, scope)
    if holder.type == ir.WORD and name_key(name) not in family_attributes(ir.WORD, symbols):
        word = as_value(holder, scope)
        if not before and phrase.is_head_only and (cell := lookup_column(word, name, symbols)):
            return cell.model_copy(update={"at": phrase.at})
        holder = dereference_word(word, scope, ir.PLAYER if _word_names_player(word, name, symbols) else None)
        # The attribute of the thing that the word names comes first, and then the word's own.
        if has_attribute(ir.WORD, name, symbols) and not has_attribute(holder.type, name, symbols):
            holder = word
    pile = symbols.piles.get(name_key(name))
    several_piles = pile and isinstance(holder, Description)
    if isinstance(holder, Description) and holder.several and _is_relation(holder.type, name, scope):
        return apply_modifiers(_related_to_any(holder, name, scope), before, phrase, scope)
    if has_attribute(holder.type, name, symbols) and not several_piles and not (before and name_key(name) == "space"):
        found = lookup_attribute(as_value(holder, scope), name, scope)
        assert found is not None
        if isinstance(found, Description) or before or not phrase.is_head_only:
            return apply_modifiers(as_description(found), before, phrase, scope)
        return found.model_copy(update={"at": phrase.at})
    if is_noun(name, symbols) and holder.type != ir.PLAYER and ir.LINK in (holder.type, type_of_noun(name, symbols)):
        ends = resolve_noun(name, scope)
        if touches := touching_predicate(holder, ends.type, phrase.at, scope):
            return apply_modifiers(ends.such_that(touches), before, phrase, scope)
    if holder.type != ir.PLAYER or not is_noun(name, symbols):
        raise no_attribute_error(holder.type, name, scope)
    if noun_key(name, symbols) == "opponent" and name_key(name) not in symbols.declared:
        return apply_modifiers(describe_opponents(as_value(holder, scope), name), before, phrase, scope)
    things = resolve_noun(name, scope)
    pile = pile or next(iter(symbols.pile_families.get(noun_key(name, symbols) or "", [])), None)
    if (pile and not pile.per_player) or not is_ownable(things.type, scope):
        raise make_error(
            phrase.head.at, ErrorKind.UNOWNED, thing=f"`{things.noun}`" if pile else with_article(things.type)
        )
    owners = as_description(holder)
    things = things.such_that(owner_predicate(owners, things.type, phrase.head.at, scope))
    return apply_modifiers(replace(things, several=things.several or owners.several), before, phrase, scope)


def _is_relation(type: ir.Type, name: Syntax, scope: Scope) -> bool:
    """Whether a name is the author's word for some things on the board, as in `a pawn's target is a space …`."""
    symbols = scope.symbols
    key = singular(name_key(name), [each for of, each in symbols.attributes if of == type])
    if key is None or type.sort not in ("piece", "space"):
        return False
    things = symbols.definitions[scope.context.force(symbols.attributes[type, key], name.at)].things
    return things is not None and things.type.sort in ("space", "piece")


def _related_to_any(holders: Description, name: Syntax, scope: Scope) -> Description:
    """`a target of your pawns`: whatever is a target of at least one of them."""
    symbols, holder = scope.symbols, holders.new_local(scope.symbols)
    related = lookup_attribute(holder, name, scope)
    assert isinstance(related, Description)
    all_holders = holders.to_things(symbols)

    def of_some_holder(thing: ir.Value) -> ir.Value:
        return build.exists(build.where(all_holders, holder, related.matches(thing), name.at), name.at)

    everything = replace(describe_all(related.type, name.at), noun=related.noun, several=related.several)
    return everything.such_that(of_some_holder)


def _word_names_player(word: ir.Value, name: Syntax, symbols: SymbolTable) -> bool:
    """Whether the word in `red's …` stands for a player, and not for a piece or a space."""
    if isinstance(word, ir.Constant):
        return word.value in symbols.colours
    possible = symbols.possible_words.get(word.id) if isinstance(word, ir.Local) else None
    if possible is not None:
        return bool(possible & symbols.colours.keys()) and not any(
            possible & set(kind.names) for kind in symbols.pieces.values()
        )
    named = [ir.Type(sort="piece", of=kind.name) for kind in symbols.pieces.values() if kind.names]
    return not any(has_attribute(type, name, symbols) for type in named)
