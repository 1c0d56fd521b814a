"""The author's own adjectives, nouns and attributes."""

from __future__ import annotations

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import coercions, nouns, phrases
from .box import Box, Pending
from .description import Description, described
from .faults import Fault, refuse
from .names import key
from .scope import Referent, Scope
from .trees import part, parts


def declare(node: Syntax, box: Box) -> None:
    """Notes an adjective or attribute under the type of thing that it is about."""
    name, type = part(node, 1), nouns.type_called(part(node), box)
    table = box.adjectives if node.kind == "adjective" else box.attributes
    counter, pile = box.counters.get(key(name)), box.piles.get(key(name))
    earlier: Pending[int] | ir.Node | None = table.get((type, key(name)))
    if counter and counter.per == type:
        earlier = counter
    elif pile and pile.per_player and type == ir.PLAYER and table is box.attributes:
        earlier = pile
    if earlier:
        line = (earlier.node if isinstance(earlier, Pending) else earlier).at.line
        raise refuse(name.at, Fault.TWICE, what=f"`{name.text}`", line=line)
    table[type, key(name)] = Pending(name, node)


def use(pending: Pending[int], argument: ir.Value | None, at: Span, box: Box) -> ir.Value | Description:
    index = box.demand(pending, at, resolve)
    definition = box.definitions[index]
    if definition.things:
        things = ir.DefinedThings(at=at, type=definition.things.type, definition=index, argument=argument)
        return Description(at, things, definition.name)
    assert definition.value
    return ir.Defined(at=at, type=definition.value.type, definition=index, argument=argument)


def resolve(pending: Pending[int], box: Box) -> int:
    """Adds a definition to the game, after any that it uses, and returns its index."""
    node, body = pending.node, part(pending.node, -1)
    scope, parameter = Scope(box, "definition"), None
    if node.kind != "noun":
        noun = part(node)
        parameter = box.local(noun.text, nouns.type_called(noun, box), noun.at)
        scope = scope.introducing(Referent(parameter, key(noun)))
    meaning: ir.Value | Description
    if node.kind == "adjective":
        meaning = phrases.value(body, scope, ir.TRUTH)
    else:
        meaning = _any_of(body, scope) if body.kind == "any_of" else phrases.phrase(body, scope)
    value, things = (None, meaning.things(box)) if isinstance(meaning, Description) else (meaning, None)
    box.definitions.append(
        ir.Definition(at=node.at, name=pending.name.text, parameter=parameter, value=value, things=things)
    )
    return len(box.definitions) - 1


def _any_of(node: Syntax, scope: Scope) -> Description:
    choices = [described(phrases.phrase(each, scope, nouns_first=True)) for each in parts(node)]
    type = choices[0].type
    for choice in choices:
        if choice.type != type:
            raise coercions.wrong_type(choice.at, choice.type, type)
    things = ir.AnyOf(at=node.at, type=type, choices=tuple(choice.things(scope.box) for choice in choices))
    return Description(node.at, things, choices[0].noun)
