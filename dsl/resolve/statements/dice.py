"""Statements about a handful of dice: rolling some of them, and setting some aside."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...syntax.tree import Syntax
from ..description import Description, as_description
from ..errors import ErrorKind, make_error, with_article
from ..expressions.coercions import as_value
from ..expressions.noun_phrases import resolve_noun_phrase
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope


def _describe_dice(phrase: NounPhrase, scope: Scope) -> Description:
    found = as_description(resolve_noun_phrase(phrase, scope, nouns_first=True))
    if found.type.sort != "die":
        advice = "declare a handful, as in `dice cube x 5: 1 to 6`, and write `every cube`"
        raise make_error(phrase.at, ErrorKind.WRONG_TYPE, found=with_article(found.type), wanted="dice", advice=advice)
    if phrase.head.kind in ("bare", "the") and found.several and phrase.words and phrase.words[0].kind == "NUMBER":
        count = phrase.words[0]
        example = f"choose exactly {count.text} {phrase.words[-1].text}` first, or `every {count.text} {found.noun}"
        raise make_error(count.at, ErrorKind.NOT_A_COUNT, name=count.text, example=example)
    return found


def resolve_roll_dice(node: Syntax, scope: Scope) -> ir.Statement:
    symbols, where = scope.symbols, node.optional("where")
    phrase = replace(NounPhrase.from_syntax(node.child("dice")), filters=[where] if where else [])
    name = name_key(phrase.words[-1]) if phrase.words else ""
    if name not in symbols.dice and (name in symbols.spinners or not symbols.dice):
        die = symbols.spinners.get(name) or next(iter(symbols.spinners.values()), None)
        example = f"roll {die.name if die else 'd6'} as pips"
        raise make_error(node.at, ErrorKind.INCOMPLETE, name="roll", example=example)
    found = _describe_dice(phrase, scope)
    if phrase.head.kind in ("a", "bare") and not found.several:
        raise make_error(node.at, ErrorKind.WHICH_DICE, noun=found.noun)
    if not found.several and found.tests:
        found = as_description(as_value(found, scope))
    return ir.Roll(at=node.at, spinner=found.type.of, locals=(), dice=found.to_things(symbols))


def resolve_set_aside(node: Syntax, scope: Scope) -> ir.Statement:
    found = _describe_dice(NounPhrase.from_syntax(node.child("dice")), scope)
    if not found.several:  # `a 6 die` is one of them, as `a Wasabi card` is one card.
        return ir.Take(at=node.at, thing=as_value(found, scope), for_good=False)
    things, each = found.to_things(scope.symbols), found.new_local(scope.symbols)
    return ir.ForEach(at=node.at, each=each, things=things, body=(ir.Take(at=node.at, thing=each, for_good=False),))
