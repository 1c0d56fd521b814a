"""Statements that bind names for the rest of their block: `let`, `find`, `roll`, `spin` and `dial`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ... import ir
from ...syntax.tree import Syntax
from ..description import Description
from ..errors import ErrorKind, make_error, pluralize
from ..expressions.attributes import possible_wheels, wheel_columns
from ..expressions.coercions import as_value, type_error
from ..expressions.subexpressions import resolve_description, resolve_value
from ..names import name_key
from ..scope import Scope


def bind_description(found: Description, scope: Scope) -> tuple[ir.Local, Scope]:
    """A new local for one of the things described, and the scope in which `the` refers back to it."""
    local = found.new_local(scope.symbols)
    return local, scope.with_referent(found.referent(local), found.alias)


def _resolve_let(node: Syntax, scope: Scope) -> tuple[ir.Statement, Scope]:
    name, value = node.child("name"), resolve_value(node.child("value"), scope)
    local = scope.symbols.new_local(name.text, value.type, name.at)
    after = replace(scope.with_name(name, local), settable=scope.settable | {local.id})
    return ir.Let(at=node.at, local=local, value=value), after


def _resolve_find(node: Syntax, scope: Scope) -> tuple[ir.Statement, Scope]:
    found = resolve_description(node.child("description"), scope)
    value = as_value(found, scope)
    local, after = bind_description(found, scope)
    return ir.Let(at=node.at, local=local, value=value), after


def _resolve_roll(node: Syntax, scope: Scope) -> tuple[ir.Roll, Scope]:
    symbols, name = scope.symbols, node.child("name")
    spinner = symbols.spinners.get(name_key(name))
    if spinner is None:
        advice = (
            f"a wheel is not random: `dial {name.text}`"
            if name_key(name) in symbols.wheels
            else f"declare `die {name.text}: …`"
        )
        raise scope.diagnostics.unknown_name(name, "die or spinner", symbols.spinners, advice)
    if spinner.copies:
        raise make_error(node.at, ErrorKind.HANDFUL, name=spinner.name)
    locals, after = _bind_outcome(node.child("names"), spinner.name, spinner.columns, spinner.outcomes, scope)
    return ir.Roll(at=node.at, spinner=spinner.name, locals=locals), after


def resolve_roll_again(node: Syntax, scope: Scope) -> ir.Script:
    """A roll into new locals, which are then copied to the names that the script already has."""
    roll, _ = _resolve_roll(node, scope)
    changes = []
    for name, outcome in zip(node.child("names").children("names"), roll.locals, strict=True):
        earlier = scope.names.get(name_key(name))
        if not isinstance(earlier, ir.Local):
            advice = "leave out `again` to make a new name; for an extra turn, write `you play next`"
            raise scope.diagnostics.unknown_name(name, "earlier outcome", scope.names, advice)
        if earlier.type != outcome.type:
            raise type_error(name.at, earlier.type, outcome.type)
        if earlier.id in scope.symbols.possible_words:
            scope.symbols.possible_words[earlier.id] |= scope.symbols.possible_words[outcome.id]
        target = earlier.model_copy(update={"at": name.at})
        changes.append(ir.Change(at=node.at, how="set", target=target, value=outcome))
    return roll, *changes


def _resolve_dial(node: Syntax, scope: Scope) -> tuple[ir.Statement, Scope]:
    wheel = resolve_value(node.child("wheel"), scope, ir.WHEEL)
    names = node.optional("names")
    if names is None:
        return ir.Dial(at=node.at, wheel=wheel, locals=()), scope
    columns, wheels = wheel_columns(wheel, scope.symbols), possible_wheels(wheel, scope.symbols)
    pictures = [picture for each in wheels for picture in each.pictures]
    locals, after = _bind_outcome(names, wheels[0].name, columns, pictures, scope)
    return ir.Dial(at=node.at, wheel=wheel, locals=locals), after


def _bind_outcome(
    names: Syntax, source: str, columns: tuple[ir.Type, ...], outcomes: Sequence[ir.Outcome], scope: Scope
) -> tuple[tuple[ir.Local, ...], Scope]:
    if len(names.children("names")) != len(columns):
        raise make_error(names.at, ErrorKind.PART_COUNT, name=source, count=pluralize(len(columns), "thing"))
    locals: dict[str, ir.Local] = {}
    for column, name in enumerate(names.children("names")):
        if name_key(name) in locals:
            raise make_error(name.at, ErrorKind.REPEATED, name=name.text)
        local = locals[name_key(name)] = scope.symbols.new_local(name.text, columns[column], name.at)
        if local.type == ir.WORD:
            scope.symbols.possible_words[local.id] = {outcome.values[column] for outcome in outcomes}
        scope = replace(scope.with_name(name, local), settable=scope.settable | {local.id})
    return tuple(locals.values()), scope


BINDING_RESOLVERS: dict[str, Callable[[Syntax, Scope], tuple[ir.Statement, Scope]]] = {
    "let": _resolve_let, "find": _resolve_find, "roll": _resolve_roll, "spin": _resolve_roll, "dial": _resolve_dial,
}  # fmt: skip
