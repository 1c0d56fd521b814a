"""The way into any phrase: it means either one value or a description."""

from __future__ import annotations

from dataclasses import replace

from .. import ir
from ..ir.values import Operator
from ..syntax.tree import Syntax
from . import amounts, build, chains, coercions, conditions, spots
from .description import Description, described
from .faults import Fault, refuse
from .names import key
from .scope import Scope
from .trees import alone, lone_name, part, parts

_ARITHMETIC: dict[str, Operator] = {
    "plus": "+", "less": "-", "times": "*", "over": "/", "mod": "mod", "at_least": "max", "at_most": "min",
}  # fmt: skip
_COMPARISONS: dict[str, Operator] = {"<": "<", "<=": "<=", ">": ">", ">=": ">="}


def value(node: Syntax, scope: Scope, wanted: ir.Type | None = None) -> ir.Value:
    """A phrase that must come to one thing, perhaps of a given type."""
    return coercions.as_value(phrase(node, scope, wanted), scope, wanted)


def description(node: Syntax, scope: Scope) -> Description:
    """A phrase that may match any number of things."""
    return described(phrase(node, scope, nouns_first=True))


def phrase(
    node: Syntax, scope: Scope, wanted: ir.Type | None = None, nouns_first: bool = False
) -> ir.Value | Description:
    """`wanted` and `nouns_first` only settle what a name means where it could mean two things."""
    with scope.box.deeper(node.at):
        node = alone(node)
        at = node.at
        match node.kind:
            case "NUMBER":
                return build.number(amounts.integer(node), at)
            case "yes" | "no":
                return build.truth(node.kind == "yes", at)
            case "you" | "yours":
                return build.you(at)
            case "it":
                return it(node, scope)
            case "spot":
                return _spot(node, scope)
            case "bracket":
                return phrase(part(node), scope, wanted, nouns_first)
            case "conditional":
                return _conditional(node, scope, wanted)
            case "negative":
                return _negative(node, scope)
            case "and" | "or":
                tests = [value(part(node), scope, ir.TRUTH), _second_test(part(node, 1), scope)]
                return build.test("and" if node.kind == "and" else "or", at, *tests)
            case "negation":
                return build.negated(value(part(node), scope, ir.TRUTH), at)
            case "compare":
                left, right = value(part(node), scope, ir.NUMBER), value(part(node, 2), scope, ir.NUMBER)
                return build.test(_COMPARISONS[part(node, 1).text], at, left, right)
            case "is":
                return conditions.is_test(node, scope)
            case "there_is":
                return conditions.there_is(node, scope)
            case kind if kind in _ARITHMETIC:
                operands = tuple(value(each, scope, ir.NUMBER) for each in parts(node))
                return ir.Operation(at=at, type=ir.NUMBER, operator=_ARITHMETIC[kind], operands=operands)
        if (name := lone_name(node)) and (word := _word_first(name, scope, wanted)):
            return word
        return chains.meaning(chains.Chain.of(node), scope, nouns_first)


def _second_test(node: Syntax, scope: Scope) -> ir.Value:
    found = phrase(node, scope, ir.TRUTH)
    if found.type in (ir.NUMBER, ir.WORD):
        raise refuse(node.at, Fault.HALF_A_TEST)
    return coercions.as_value(found, scope, ir.TRUTH)


def _word_first(name: Syntax, scope: Scope, wanted: ir.Type | None) -> ir.Value | None:
    """A word that is also the name of a component, where it is a word that is wanted."""
    box, text = scope.box, key(name)
    if wanted != ir.WORD or text not in box.word_ids or text in scope.names:
        return None
    if text in box.options or text in box.counters:
        return None
    return ir.Constant(at=name.at, type=ir.WORD, value=box.word_ids[text])


def it(node: Syntax, scope: Scope) -> ir.Value:
    if scope.it is None:
        raise chains.unless_doubtful(refuse(node.at, Fault.NO_IT), scope)
    return scope.it.model_copy(update={"at": node.at})


def _negative(node: Syntax, scope: Scope) -> ir.Value:
    inner = alone(part(node))
    if inner.kind == "NUMBER":
        return build.number(amounts.integer(replace(node, kind="minus", parts=(inner,))), node.at)
    operands = build.number(0, node.at), value(inner, scope, ir.NUMBER)
    return ir.Operation(at=node.at, type=ir.NUMBER, operator="-", operands=operands)


def _conditional(node: Syntax, scope: Scope, wanted: ir.Type | None) -> ir.Value:
    then, condition = value(part(node), scope, wanted), value(part(node, 1), scope, ir.TRUTH)
    otherwise = value(part(node, 2), scope, wanted or (None if then.type == ir.WORD else then.type))
    then = coercions.as_value(then, scope, otherwise.type)
    return ir.Operation(at=node.at, type=then.type, operator="if", operands=(condition, then, otherwise))


def _spot(node: Syntax, scope: Scope) -> ir.Value:
    box, name = scope.box, part(node)
    indices = [value(each, scope, ir.NUMBER) for each in parts(node, 1)]
    known = [each.value for each in indices if isinstance(each, ir.Constant)]
    if key(name) == "player" and key(name) not in box.areas:
        return _seat(indices, node, scope)
    area = spots.area_called(name, box)
    spots.check_indices(area, len(indices), node, box)
    # An option may put a space off the board in a branch that is then never taken.
    by_option = any(isinstance(each, ir.Constant) and each.name for each in indices)
    if len(known) == len(indices) and not (by_option and spots.cell(area, known) is None):
        return ir.Constant(at=node.at, type=ir.SPACE, value=spots.space_at(area, known, node, box))
    return ir.SpaceAt(at=node.at, type=ir.SPACE, area=area.name, indices=tuple(indices))


def _seat(indices: list[ir.Value], node: Syntax, scope: Scope) -> ir.Value:
    box, at, index = scope.box, node.at, indices[0]
    most = box.player_counts[-1]
    if len(indices) > 1 or (isinstance(index, ir.Constant) and not 1 <= index.value <= most):
        name = Syntax("NAME", at, text="player." + ", ".join(str(getattr(each, "value", "…")) for each in indices))
        raise box.unknown(name, "seat", [], f"the seats run from `player.1` to `player.{most}`")
    if isinstance(index, ir.Constant):
        return ir.Constant(at=at, type=ir.PLAYER, value=min(index.value - 1, box.players))
    seats = Description(at, build.constants(range(box.players), ir.PLAYER, at), "player")
    numbered = seats.such_that(lambda seat: build.test("is", at, build.fact("number", seat, ir.NUMBER, at), index))
    return build.only(numbered.things(box), at)
