"""Words with parameters. `landing(pips)` is one word of the syntax tree, whose text is `landing`."""

from __future__ import annotations

from collections.abc import Iterable

from ... import ir
from ...syntax.tree import Syntax
from ..errors import ErrorKind, make_error, pluralize, with_article
from ..names import name_key, singular
from ..noun_phrase import NounPhrase
from ..scope import Context, Scope
from .subexpressions import resolve_value


def bracketed(word: Syntax) -> list[Syntax]:
    """What stands in a word's brackets, if it has any."""
    return word.children("arguments") if word.kind == "applied" else []


def parameters_of(word: Syntax) -> list[tuple[Syntax, Syntax | None]]:
    """The noun and the name of each parameter of a word that is being defined."""
    found = []
    for each in bracketed(word):
        phrase = NounPhrase.from_syntax(each)
        is_named = [clause.kind for clause in phrase.filters] == ["alias"]
        if phrase.head.kind != "a" or len(phrase.words) != 1 or phrase.relations or (phrase.filters and not is_named):
            raise make_error(each.at, ErrorKind.NOT_A_PARAMETER, name=word.text)
        found.append((phrase.words[0], phrase.filters[0].child("name") if is_named else None))
    return found


def resolve_arguments(word: Syntax, definition: ir.Definition, scope: Scope) -> tuple[ir.Value, ...]:
    given, wanted = bracketed(word), definition.parameters
    if len(given) != len(wanted):
        types = ", ".join(with_article(each.type) for each in wanted)
        example = f"{definition.name}({types})" if types else definition.name
        count = pluralize(len(wanted), "value")
        raise make_error(word.at, ErrorKind.WORD_ARGUMENTS, name=definition.name, count=count, example=example)
    return tuple(resolve_value(each, scope, to.type) for each, to in zip(given, wanted, strict=True))


def report_stray_arguments(declarations: Iterable[Syntax], definitions: list[Syntax], context: Context) -> None:
    """Brackets after any word but one that is defined with them would be passed over in silence."""
    takers = {name_key(each.child("name")) for each in definitions if bracketed(each.child("name"))}
    for word in (each for node in declarations for each in node.walk() if each.kind == "applied"):
        if singular(name_key(word), takers) is None:
            context.diagnostics.report(make_error(word.at, ErrorKind.STRAY_ARGUMENTS, name=word.text))
