"""Words for all the piles or areas of one family, and for the one with some number or owner."""

from __future__ import annotations

from rulesrun.dsl import ir

from .grammar import owned, with_article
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
        case ir.Listed() if area := _area_family(things, scope):
            return NounPhrase("space", tails=(f"in {with_article(area)}",))
        case ir.Where() if (area := _area_family(things.things, scope)) and (whose := _owner_in(things, scope)):
            return NounPhrase("space", tails=(f"in {owned(whose, area)}",))
    if family := _family(things, scope):
        return NounPhrase(family[0], owner=scope.value(family[1])) if family[1] else NounPhrase(family[0])
    return None


def _owner_in(where: ir.Where, scope: Scope) -> str:
    """Whose the things are, if that is all that the test asks."""
    match where.condition:
        case ir.Operation(operator="is", operands=(ir.Attribute(name="owner", of=ir.Local(id=where.each.id)), owner)):
            return scope.value(owner)
        case ir.Among(thing=ir.Attribute(name="owner", of=ir.Local(id=where.each.id)), things=owners):
            return scope.things(owners).one()
    return ""


def _area_family(things: ir.Things, scope: Scope) -> str:
    """The name of the area `per player` that some things are all the spaces of, if there is one."""
    if not isinstance(things, ir.Listed) or things.type != ir.SPACE:
        return ""
    spaces, areas = {scope.fixed(each) for each in things.values}, scope.rules.board.areas
    for family in {area.family for area in areas if area.family}:
        if spaces == {cell for area in areas if area.family == family for cell in area.cells} - {None}:
            return scope.vocabulary.label(family)
    return ""


def _family(things: ir.Things, scope: Scope) -> tuple[str, ir.Value | None] | None:
    """The name of the family that some things are all of, and whose they are if that is said."""
    members = things.values if isinstance(things, ir.Listed) else things.choices if isinstance(things, ir.AnyOf) else ()
    first, names = next(iter(members), None), [x.pile for x in members if isinstance(x, ir.PileOf | ir.Piles)]
    family = next((pile.family for pile in scope.rules.piles if [pile.name] == names[:1]), "")
    if not family or len(names) < 2 or names != [pile.name for pile in scope.rules.piles if pile.family == family]:
        return None
    return scope.vocabulary.label(family), first.owner if isinstance(first, ir.PileOf) else None
