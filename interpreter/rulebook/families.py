"""Words for all the piles of one family, and for the one with some number."""

from __future__ import annotations

from rulesrun.dsl import ir

from .grammar import owned
from .noun_phrase import NounPhrase
from .scope import Scope


def describe_family(things: ir.Things, scope: Scope) -> NounPhrase | None:
    """`a factory` or `your line 2`, where a list of the piles would be long. None for any other description."""
    match things:
        case ir.Where(
            condition=ir.Operation(operator="is", operands=(ir.Attribute(name="number", of=ir.Local() as pile), index))
        ) if pile.id == things.each.id and (family := _family(things.things, scope)):
            name, owner = family
            which = f"{name} numbered {scope.value(index)}".replace("numbered the number on", "with the number on")
            return NounPhrase(name, proper=owned(scope.value(owner), which) if owner else f"the {which}")
    if family := _family(things, scope):
        return NounPhrase(family[0], owner=scope.value(family[1])) if family[1] else NounPhrase(family[0])
    return None


def _family(things: ir.Things, scope: Scope) -> tuple[str, ir.Value | None] | None:
    """The name of the family that some things are all of, and whose they are if that is said."""
    members = things.values if isinstance(things, ir.Listed) else things.choices if isinstance(things, ir.AnyOf) else ()
    first, names = next(iter(members), None), [x.pile for x in members if isinstance(x, ir.PileOf | ir.Piles)]
    family = next((pile.family for pile in scope.rules.piles if [pile.name] == names[:1]), "")
    if not family or len(names) < 2 or names != [pile.name for pile in scope.rules.piles if pile.family == family]:
        return None
    return scope.vocabulary.label(family), first.owner if isinstance(first, ir.PileOf) else None
