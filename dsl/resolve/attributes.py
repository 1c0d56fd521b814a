"""What follows `your`, `its` and `'s`: a counter, a pile, an attribute, or things that a player owns."""

from __future__ import annotations

from dataclasses import replace

from .. import ir
from ..syntax.tree import Syntax
from . import adjectives, build, chains, coercions, definitions, descriptions, nouns, phrases
from .box import Box
from .description import Description, described
from .faults import Fault, Refusal, a, advise, refuse
from .names import fold, key, listing, singular
from .scope import Scope
from .trees import part

_BUILT_IN = {
    "space": ("number", "row", "column", "owner", "colour"),
    "piece": ("space", "owner", "name", "colour", "number", "row", "column"),
    "card": ("face", "number", "owner", "space", "colour", "row", "column"),
    "player": ("number", "colour", "name"),
    "pile": ("owner",),
    "wheel": ("picture",),
}


def is_attribute(name: Syntax, box: Box) -> bool:
    """Whether `the NAME of X` asks for an attribute of X, and not for things that X owns."""
    text = key(name)
    if singular(text, {each for _, each in box.attributes}) or text in box.counters or text in box.kinds:
        return True
    if nouns.is_noun(name, box):
        return nouns.noun_key(name, box) in ("number", "opponent") and text not in box.declared
    return text == "color" or any(text in names for names in _BUILT_IN.values())


def owned(chain: chains.Chain, scope: Scope) -> ir.Value | Description:
    head = chain.head
    if head.kind == "owned":
        return _belonging(phrases.phrase(part(head), scope), chain, scope)
    return _belonging(build.you(head.at) if head.kind == "your" else phrases.it(head, scope), chain, scope)


def attribute_of(chain: chains.Chain, of: Syntax, scope: Scope) -> ir.Value | Description:
    """`the number of the top card in deck`, and `a target of the pawn where …`."""
    if chain.head.kind not in ("the", "bare") or len(chain.words) > 1 or chain.filters:
        return _belonging(phrases.phrase(part(of), scope), chain.without(of), scope)
    with scope.box.deeper(chain.at):
        holder = chains.meaning(chain.inside(of), scope)
    if key(chain.words[0]) == "number" and isinstance(holder, Description) and holder.several:
        raise refuse(chain.at, Fault.NUMBER_OF)
    return _belonging(holder, replace(chain, relations=[]), scope)


def _belonging(holder: ir.Value | Description, chain: chains.Chain, scope: Scope) -> ir.Value | Description:
    box = scope.box
    *before, name = chain.words
    if holder.type == ir.WORD:
        word = coercions.as_value(holder, scope)
        holder = coercions.named(word, scope, ir.PLAYER if _is_players(word, name, box) else None)
    pile = box.piles.get(key(name))
    several_piles = pile and isinstance(holder, Description)
    if _has(holder.type, name, box) and not several_piles and not (before and key(name) == "space"):
        found = lookup(coercions.as_value(holder, scope), name, scope)
        assert found is not None
        if isinstance(found, Description) or before or not chain.is_short:
            return descriptions.narrow(described(found), before, chain, scope)
        return found.model_copy(update={"at": chain.at})
    if holder.type != ir.PLAYER or not nouns.is_noun(name, box):
        raise no_attribute(holder.type, name, scope)
    if nouns.noun_key(name, box) == "opponent" and key(name) not in box.declared:
        return descriptions.narrow(nouns.opponents(coercions.as_value(holder, scope), name), before, chain, scope)
    things = nouns.things_called(name, scope)
    if (pile and not pile.per_player) or not adjectives.is_ownable(things.type, scope):
        raise refuse(chain.head.at, Fault.UNOWNED, thing=f"`{things.noun}`" if pile else a(things.type))
    owners = described(holder)
    things = things.such_that(descriptions.owned_by(owners, things.type, chain.head.at, scope))
    return descriptions.narrow(replace(things, several=things.several or owners.several), before, chain, scope)


def _is_players(word: ir.Value, name: Syntax, box: Box) -> bool:
    """Whether the word in `red's …` stands for a player, and not for a piece or a space."""
    if isinstance(word, ir.Constant):
        return word.value in box.colours
    held = box.may_hold.get(word.id) if isinstance(word, ir.Local) else None
    if held is not None:
        return bool(held & box.colours.keys()) and not any(held & set(kind.names) for kind in box.pieces.values())
    named = [ir.Type(sort="piece", of=kind.name) for kind in box.pieces.values() if kind.names]
    return not any(_has(type, name, box) for type in named)


def _names(type: ir.Type, box: Box) -> list[str]:
    """All the attributes of a type of thing. Those of a space are also those of what is on it."""
    holders = (type, ir.SPACE) if type.sort in ("piece", "card") else (type,)
    names = [name for name, counter in box.counters.items() if counter.per in holders]
    names += [name for of, name in box.attributes if of in holders]
    names += [name for name, pile in box.piles.items() if pile.per_player and type == ir.PLAYER]
    if type.sort in ("space", "card") and box.kinds:
        marks = coercions.words_of(type, box)
        names += [name for name, kind in box.kinds.items() if marks.intersection(kind.words)]
    missing = set() if box.colours else {"colour"} | ({"name"} if type == ir.PLAYER else set())
    if type.sort == "piece":
        kind = box.pieces[fold(type.of)]
        missing |= (set() if kind.per_player else {"owner", "colour"}) | (set() if kind.names else {"name"})
    return names + [name for name in _BUILT_IN.get(type.sort, ()) if name not in missing]


def _attribute_key(type: ir.Type, name: Syntax, box: Box) -> str | None:
    names = _names(type, box)
    if key(name) in names:
        return key(name)
    if key(name) == "color" and "colour" in names:
        return "colour"
    return singular(key(name), [each for of, each in box.attributes if of == type])


def _has(type: ir.Type, name: Syntax, box: Box) -> bool:
    return _attribute_key(type, name, box) is not None


def lookup(holder: ir.Value, name: Syntax, scope: Scope) -> ir.Value | Description | None:
    box, type, at = scope.box, holder.type, name.at
    text = _attribute_key(type, name, box)
    if text is None:
        return None
    if pending := box.attributes.get((type, text)):
        found = definitions.use(pending, holder, at, box)
        return replace(found, several=text != key(name)) if isinstance(found, Description) else found
    counter = box.counters.get(text)
    if counter and counter.per == type:
        return ir.Count(at=at, type=counter.type, counter=counter.name, holder=holder)
    if type == ir.PLAYER and (pile := box.piles.get(text)) and pile.per_player:
        return ir.PileOf(at=at, type=ir.Type(sort="pile", of=pile.cards), pile=pile.name, owner=holder)
    kind = box.kinds.get(text)
    if type.sort in ("space", "card") and (kind or text == "colour"):
        words = Description(at, build.constants(kind.words if kind else box.colours, ir.WORD, at), text)
        return build.only(words.such_that(lambda word: build.marked(holder, word, at)).things(box), at)
    of_space = (counter and counter.per == ir.SPACE) or (ir.SPACE, text) in box.attributes
    if type.sort in ("piece", "card") and (
        of_space or text in ("row", "column") or (type.sort, text) == ("piece", "number")
    ):
        return lookup(build.fact("space", holder, ir.SPACE, at), name, scope)
    if type == ir.WHEEL:
        return build.fact("picture", holder, wheel_columns(holder, box)[0], at)
    return _built_in(holder, text, name)


def wheel_columns(wheel: ir.Value, box: Box) -> tuple[ir.Type, ...]:
    shapes = {each.columns for each in wheels_meant(wheel, box)}
    if len(shapes) != 1:
        raise refuse(wheel.at, Fault.WHICH_WHEEL)
    return shapes.pop()


def wheels_meant(wheel: ir.Value, box: Box) -> list[ir.Wheel]:
    wheels = list(box.wheels.values())
    return [wheels[wheel.value]] if isinstance(wheel, ir.Constant) else wheels


def _built_in(holder: ir.Value, text: str, name: Syntax) -> ir.Value:
    at = name.at
    if text == "colour":
        player = holder if holder.type == ir.PLAYER else build.fact("owner", holder, ir.PLAYER, at)
        return build.fact("name", player, ir.WORD, at)
    facts: dict[build.Fact, ir.Type] = {
        "number": ir.NUMBER, "row": ir.NUMBER, "column": ir.NUMBER, "face": ir.WORD, "name": ir.WORD,
        "owner": ir.PLAYER, "space": ir.SPACE,
    }  # fmt: skip
    return next(build.fact(fact, holder, type, at) for fact, type in facts.items() if fact == text)


def no_attribute(type: ir.Type, name: Syntax, scope: Scope) -> Refusal:
    box = scope.box
    if box.is_broken(name):
        return Refusal()
    names = _names(type, box)
    if type.sort == "pile" and _has(ir.Type(sort="card", of=type.of), name, box):
        advice = f"`'s` goes with the word before it: write `the {name.text} of the top {type.of} in …`"
    elif "owner" in names and (nouns.is_noun(name, box) or _has(ir.PLAYER, name, box)):
        advice = f"for its player's, write `its owner's … {name.text}`"
    elif key(name) in box.counters and not box.counters[key(name)].per:
        advice = f"it is shared, so write just `{name.text}`"
    else:
        owned = [*box.pieces, *box.cards, "space"] if type == ir.PLAYER else []
        advice = advise(
            name.text, names + owned, f"it has {listing(names, 'and')}" if names else "it has no attributes"
        )
    return refuse(name.at, Fault.NO_ATTRIBUTE, thing=a(type), name=name.text, advice=advice)
