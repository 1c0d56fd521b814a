"""Phrases that speak of a set which the script already has: `kept`, `the cubes`, `them` and `their total number`."""

from __future__ import annotations

from ... import ir
from ..description import Description
from ..errors import ErrorKind, make_error, quoted_list
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..sets import members_of
from .modifiers import apply_modifiers
from .patterns import resolve_set_attribute


def resolve_set_phrase(phrase: NounPhrase, scope: Scope) -> ir.Value | Description | None:
    """None if the phrase is about anything else."""
    latest = scope.names.get("they")
    if latest is None or latest.type.sort != "set" or phrase.head.kind not in ("bare", "the"):
        return None
    symbols, (*before, last) = scope.symbols, phrase.words
    if before and name_key(before[0]) == "their":
        members = members_of(latest.model_copy(update={"at": before[0].at}), symbols)
        found = resolve_set_attribute(members, phrase.words[1:], phrase.at, scope)
        if found is None or not phrase.is_head_only:
            own = [name for type, name in symbols.attributes if type == latest.type]
            known = quoted_list(f"their {each}" for each in ("count", "total number", "longest run", *own))
            name = " ".join(word.text for word in phrase.words[1:])
            raise make_error(phrase.at, ErrorKind.NO_ATTRIBUTE, thing="a set", name=name, advice=f"write {known}")
        return found
    whole = scope.names.get(name_key(last))
    if whole is None and phrase.head.kind == "the":
        whole = scope.lookup_referent(name_key(last), frozenset(), None)
    if whole is None or whole.type.sort != "set":
        return None
    return apply_modifiers(members_of(whole.model_copy(update={"at": phrase.at}), symbols), before, phrase, scope)
