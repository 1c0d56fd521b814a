"""Statements that bind names for the rest of their block: `let`, `find`, `roll`, `spin` and `dial`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from .. import ir
from ..syntax.tree import Syntax
from . import attributes, coercions, phrases
from .description import Description
from .faults import Fault, counted, refuse
from .names import key
from .scope import Scope
from .trees import part, parts


def introduce(found: Description, scope: Scope) -> tuple[ir.Local, Scope]:
    """A name for one of the things described, and the scope in which `the` refers back to it."""
    local = found.local(scope.box)
    return local, scope.introducing(found.referent(local), found.alias)


def _let(node: Syntax, scope: Scope) -> tuple[ir.Statement, Scope]:
    name, value = part(node), phrases.value(part(node, 1), scope)
    local = scope.box.local(name.text, value.type, name.at)
    after = replace(scope.naming(name, local), settable=scope.settable | {local.id})
    return ir.Let(at=node.at, local=local, value=value), after


def _find(node: Syntax, scope: Scope) -> tuple[ir.Statement, Scope]:
    found = phrases.description(part(node), scope)
    value = coercions.as_value(found, scope)
    local, after = introduce(found, scope)
    return ir.Let(at=node.at, local=local, value=value), after


def _roll(node: Syntax, scope: Scope) -> tuple[ir.Statement, Scope]:
    box, name = scope.box, part(node)
    spinner = box.spinners.get(key(name))
    if spinner is None:
        advice = (
            f"a wheel is not random: `dial {name.text}`" if key(name) in box.wheels else f"declare `die {name.text}: …`"
        )
        raise box.unknown(name, "die or spinner", box.spinners, advice)
    locals, after = _shown(part(node, 1), spinner.name, spinner.columns, spinner.outcomes, scope)
    return ir.Roll(at=node.at, spinner=spinner.name, locals=locals), after


def _dial(node: Syntax, scope: Scope) -> tuple[ir.Statement, Scope]:
    wheel = phrases.value(part(node), scope, ir.WHEEL)
    if node.parts[1] is None:
        return ir.Dial(at=node.at, wheel=wheel, locals=()), scope
    columns, wheels = attributes.wheel_columns(wheel, scope.box), attributes.wheels_meant(wheel, scope.box)
    pictures = [picture for each in wheels for picture in each.pictures]
    locals, after = _shown(part(node, 1), wheels[0].name, columns, pictures, scope)
    return ir.Dial(at=node.at, wheel=wheel, locals=locals), after


def _shown(
    names: Syntax, source: str, columns: tuple[ir.Type, ...], outcomes: Sequence[ir.Outcome], scope: Scope
) -> tuple[tuple[ir.Local, ...], Scope]:
    if len(names.parts) != len(columns):
        raise refuse(names.at, Fault.PART_COUNT, name=source, count=counted(len(columns), "thing"))
    locals: dict[str, ir.Local] = {}
    for column, name in enumerate(parts(names)):
        if key(name) in locals:
            raise refuse(name.at, Fault.REPEATED, name=name.text)
        local = locals[key(name)] = scope.box.local(name.text, columns[column], name.at)
        if local.type == ir.WORD:
            scope.box.may_hold[local.id] = {outcome.values[column] for outcome in outcomes}
        scope = scope.naming(name, local)
    return tuple(locals.values()), scope


STATEMENTS: dict[str, Callable[[Syntax, Scope], tuple[ir.Statement, Scope]]] = {
    "let": _let, "find": _find, "roll": _roll, "spin": _roll, "dial": _dial,
}  # fmt: skip
