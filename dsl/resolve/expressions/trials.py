"""Values about other positions than the present one: what a procedure would lead to, and what came before."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...diagnostics import Diagnostic
from ...syntax.tree import Syntax
from .. import build
from ..errors import ErrorKind, ResolveError, make_error, pluralize, with_article
from ..names import name_key
from ..scope import Scope
from ..syntax_queries import children_of
from .subexpressions import resolve_value


def resolve_call(node: Syntax, scope: Scope, built_in: tuple[str, ...] = ()) -> tuple[str, tuple[ir.Value, ...]]:
    """The name of the procedure that `do` or `after` calls, as declared, and the arguments."""
    symbols, name, given = scope.symbols, node.child("name"), node.children("arguments")
    deferred = symbols.procedures.get(name_key(name))
    if deferred is None:
        raise scope.diagnostics.unknown_name(
            name, "procedure", [*symbols.procedures, *built_in], f"declare it with `to {name.text}:`"
        )
    called = scope.context.force(deferred, name.at)
    if len(given) != len(called.parameters):
        wanted = ", ".join(with_article(each.type) for each in called.parameters)
        example = f"{called.name}({wanted})" if wanted else called.name
        count = pluralize(len(called.parameters), "value")
        raise make_error(node.at, ErrorKind.ARGUMENTS, name=called.name, count=count, example=example)
    arguments = tuple(resolve_value(each, scope, to.type) for each, to in zip(given, called.parameters, strict=True))
    return called.name, arguments


def resolve_trial(node: Syntax, scope: Scope, wanted: ir.Type | None) -> ir.Value:
    _require_play(node, scope, "after")
    procedure, arguments = resolve_call(node, scope)
    value = resolve_value(node.child("value"), replace(scope, in_trial=True), wanted)
    if value.type.sort in ("piece", "card"):
        message = f"{with_article(value.type)} cannot be brought back from what `{procedure}` would lead to"
        hint = "ask something about it instead, such as its `space` or its `number`"
        raise ResolveError(Diagnostic("error", value.at, message, hint))
    return ir.Trial(at=node.at, type=value.type, value=value, procedure=procedure, arguments=arguments)


def resolve_occurred(node: Syntax, scope: Scope) -> ir.Value:
    _require_play(node, scope, "this position")
    known = {key: counter.name for key, counter in scope.symbols.counters.items()} | {"turn": "turn"}
    apart = set()
    for name in children_of(node.optional("names"), "names"):
        if name_key(name) not in known:
            raise scope.diagnostics.unknown_name(
                name, "counter", known, "name a counter, or `turn` for whose turn it is"
            )
        apart.add(known[name_key(name)])
    count = ir.Occurrences(at=node.at, type=ir.NUMBER, apart_from=tuple(sorted(apart)))
    return build.boolean(">=", node.at, count, resolve_value(node.child("times"), scope, ir.NUMBER))


def _require_play(node: Syntax, scope: Scope, words: str) -> None:
    # Procedures are known only once the components are, and until then a word is wanted for a size or a start.
    if scope.section == "constant" or not scope.symbols.has_components:
        raise make_error(node.at, ErrorKind.ONLY_IN, name=words, where="what is worked out during play")
