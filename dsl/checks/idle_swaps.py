"""Finds a swap of a piece with the one that it has just landed on."""

from collections.abc import Iterator

from .. import ir
from .expressions import split
from .findings import Finding
from .traversal import statements_in


def find_idle_swaps(rules: ir.Rules) -> Iterator[Finding]:
    """Both stand on the same space by then, unless the rule has moved something."""
    for rule in (each for each in rules.rules if each.event == "landing"):
        for statement in statements_in(rule.body):
            if isinstance(statement, ir.Swap) and all(
                _is_on_landing_space(each, rule) for each in (statement.first, statement.second)
            ):
                yield Finding(
                    statement.at,
                    "this swap changes nothing: both pieces stand on the space that was landed on",
                    "to send the other piece to where yours came from, swap them in the turn, in place of the move",
                )
            if isinstance(statement, ir.Move | ir.Swap | ir.Do):
                break


def _is_on_landing_space(thing: ir.Value, rule: ir.Rule) -> bool:
    if isinstance(thing, ir.Local):
        found = next((each.value for each in rule.found if each.local.id == thing.id), None)
        return _is(thing, rule.piece) or (found is not None and _is_on_landing_space(found, rule))
    if not (isinstance(thing, ir.Summary) and isinstance(thing.things, ir.Where)):
        return False
    return any(
        isinstance(test, ir.Lies)
        and _is(test.thing, thing.things.each)
        and isinstance(test.places, ir.Listed)
        and all(_is(place, rule.space) for place in test.places.values)
        for test in split(thing.things.condition)
    )


def _is(value: ir.Value, local: ir.Local | None) -> bool:
    return isinstance(value, ir.Local) and local is not None and value.id == local.id
