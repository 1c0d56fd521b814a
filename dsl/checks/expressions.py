"""Queries on the expressions of the IR: which ones a statement holds, and whether two say the same."""

from collections.abc import Hashable, Iterable, Iterator, Mapping

from .. import ir
from ..ir.base import Model

_SCRIPT_FIELDS = {"body", "then", "otherwise"}
_BINDING_FIELDS = {"local", "locals"}


def parts_of(statement: Model) -> Iterator[Model]:
    """Every record in a statement's own line: not in the scripts under it, and not the names that it binds."""
    for name, field in statement.__dict__.items():
        if name in _SCRIPT_FIELDS or name in _BINDING_FIELDS:
            continue
        for item in field if type(field) is tuple else (field,):
            if isinstance(item, ir.Offer | ir.Operand):
                yield from parts_of(item)
            elif isinstance(item, Model):
                yield from item.walk()


def bindings_of(statement: ir.Statement) -> list[ir.Local]:
    """The names that a statement introduces."""
    if isinstance(statement, ir.Choose):
        return [operand.local for offer in statement.offers for operand in offer.operands]
    if isinstance(statement, ir.Roll | ir.Dial):
        return list(statement.locals)
    if isinstance(statement, ir.ForEach):
        return [statement.each]
    return [statement.local] if isinstance(statement, ir.Let) else []


def local_ids(parts: Iterable[Model]) -> set[int]:
    return {each.id for each in parts if isinstance(each, ir.Local)}


def stores_in(parts: Iterable[Model]) -> set[str]:
    """The names of the counters and piles among some records."""
    return {
        each.counter if isinstance(each, ir.Count) else each.pile
        for each in parts
        if isinstance(each, ir.Count | ir.PileOf | ir.Piles)
    }


def split(test: ir.Value | None, operator: str = "and") -> list[ir.Value]:
    """The tests that `and`, or another operator, joins."""
    if isinstance(test, ir.Operation) and test.operator == operator:
        return [part for side in test.operands for part in split(side, operator)]
    return [test] if test else []


def normal_form(node: Model, roles: Mapping[int, Hashable] | None = None) -> Hashable:
    """A key that is equal for expressions that differ only in their place, and in the locals that they bind.

    Free locals are equal if they have the same id, or the same role.
    """
    names = dict(roles or {})

    def key(item: object) -> Hashable:
        if isinstance(item, ir.Local):
            return "local", names.get(item.id, item.id)
        if isinstance(item, ir.Where | ir.Best | ir.Total):
            names[item.each.id] = "bound", len(names)
        if isinstance(item, Model):
            return type(item), *(key(field) for name, field in item.__dict__.items() if name != "at")
        return tuple(map(key, item)) if type(item) is tuple else item

    return key(node)
