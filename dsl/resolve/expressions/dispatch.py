"""The entry point for expressions: resolves literals and operators, and dispatches on all other kinds of node."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...ir.values import Operator
from ...syntax.tree import Syntax
from .. import build
from ..areas import check_index_count, find_space, lookup_area, require_space
from ..description import Description
from ..errors import ErrorKind, make_error
from ..literals import parse_integer
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..syntax_queries import as_plain_description, lone_name, unwrap_chain
from .cases import resolve_cases
from .coercions import as_value
from .columns import resolve_entry
from .conditions import resolve_is, resolve_there_is
from .families import is_indexed_family, resolve_indexed_member
from .noun_phrases import resolve_noun_phrase
from .patterns import resolve_leftover
from .subexpressions import resolve_it, resolve_value
from .subsets import resolve_there_are
from .trials import resolve_occurred, resolve_trial

_ARITHMETIC: dict[str, Operator] = {
    "plus": "+", "less": "-", "times": "*", "over": "/", "mod": "mod", "at_least": "max", "at_most": "min",
}  # fmt: skip
_COMPARISONS: dict[str, Operator] = {"<": "<", "<=": "<=", ">": ">", ">=": ">="}


def resolve_expression(
    node: Syntax | NounPhrase, scope: Scope, wanted: ir.Type | None = None, nouns_first: bool = False
) -> ir.Value | Description:
    """Resolves any expression. `wanted` and `nouns_first` only disambiguate a name: they do not check the type."""
    with scope.budget.nested(node.at):
        if isinstance(node, NounPhrase):
            return resolve_noun_phrase(node, scope, nouns_first)
        node = unwrap_chain(node)
        at = node.at
        match node.kind:
            case "NUMBER":
                return build.number(parse_integer(node), at)
            case "yes" | "no":
                return build.truth(node.kind == "yes", at)
            case "you" | "yours":
                return build.you(at)
            case "it":
                return resolve_it(node, scope)
            case "spot":
                return _resolve_indexed(node, scope)
            case "bracket":
                return resolve_expression(node.child("value"), scope, wanted, nouns_first)
            case "besides":
                places = tuple(resolve_value(each, scope, ir.SPACE) for each in node.children("places"))
                return Description(at, ir.Listed(at=at, type=ir.SPACE, values=places), "space", several=True)
            case "conditional":
                return _resolve_conditional(node, scope, wanted)
            case "cases":
                return resolve_cases(node, scope, wanted)
            case "entry" | "its_entry" | "your_entry":
                return _resolve_owned_index(node, scope)
            case "negative":
                return _resolve_negative(node, scope)
            case "and" | "or":
                left = resolve_value(node.child("left"), scope, ir.TRUTH)
                right = _resolve_right_operand(node.child("right"), scope)
                return build.boolean("and" if node.kind == "and" else "or", at, left, right)
            case "negation":
                return build.negate(resolve_value(node.child("operand"), scope, ir.TRUTH), at)
            case "compare":
                left = resolve_value(node.child("left"), scope, ir.NUMBER)
                right = resolve_value(node.child("right"), scope, ir.NUMBER)
                return build.boolean(_COMPARISONS[node.child("operator").text], at, left, right)
            case "is":
                return resolve_is(node, scope)
            case "there_are":
                return resolve_there_are(node, scope)
            case "leftover":
                return resolve_leftover(node, scope)
            case "subset" if plain := as_plain_description(node, scope.symbols.is_own_word):
                return resolve_expression(plain, scope, wanted, nouns_first)
            case "subset":
                raise make_error(at, ErrorKind.STRAY_SET, name="such a thing")
            case "trial":
                return resolve_trial(node, scope, wanted)
            case "occurred":
                return resolve_occurred(node, scope)
            case "there_is":
                return resolve_there_is(node, scope)
            case kind if kind in _ARITHMETIC:
                operands = tuple(resolve_value(node.child(side), scope, ir.NUMBER) for side in ("left", "right"))
                return ir.Operation(at=at, type=ir.NUMBER, operator=_ARITHMETIC[kind], operands=operands)
        if (name := lone_name(node)) and (word := _prefer_word(name, scope, wanted)):
            return word
        return resolve_noun_phrase(NounPhrase.from_syntax(node), scope, nouns_first)


def _resolve_right_operand(node: Syntax, scope: Scope) -> ir.Value:
    found = resolve_expression(node, scope, ir.TRUTH)
    if found.type in (ir.NUMBER, ir.WORD):
        raise make_error(node.at, ErrorKind.HALF_A_TEST)
    return as_value(found, scope, ir.TRUTH)


def _prefer_word(name: Syntax, scope: Scope, wanted: ir.Type | None) -> ir.Value | None:
    """Where a word is wanted, reads a name as a word even if a component has that name too."""
    symbols, text = scope.symbols, name_key(name)
    if wanted != ir.WORD or text not in symbols.word_ids or text in scope.names:
        return None
    if text in symbols.options or text in symbols.counters:
        return None
    return ir.Constant(at=name.at, type=ir.WORD, value=symbols.word_ids[text])


def _resolve_negative(node: Syntax, scope: Scope) -> ir.Value:
    inner = unwrap_chain(node.child("operand"))
    if inner.kind == "NUMBER":
        return build.number(parse_integer(replace(node, kind="minus", parts=(inner,))), node.at)
    operands = build.number(0, node.at), resolve_value(inner, scope, ir.NUMBER)
    return ir.Operation(at=node.at, type=ir.NUMBER, operator="-", operands=operands)


def _resolve_conditional(node: Syntax, scope: Scope, wanted: ir.Type | None) -> ir.Value:
    then = resolve_value(node.child("then"), scope, wanted)
    condition = resolve_value(node.child("condition"), scope, ir.TRUTH)
    otherwise = resolve_value(node.child("otherwise"), scope, wanted or (None if then.type == ir.WORD else then.type))
    then = as_value(then, scope, otherwise.type)
    return ir.Operation(at=node.at, type=then.type, operator="if", operands=(condition, then, otherwise))


def _resolve_owned_index(node: Syntax, scope: Scope) -> ir.Value:
    """A player's numbered pile or space, or else a number from a table's cell."""
    spot = node.child("spot")
    if not is_indexed_family(spot.child("name"), scope.symbols):
        if node.kind == "your_entry":
            advice = "`your NAME.1` is for piles declared with `x`, and for paths and grids `per player`"
            raise scope.diagnostics.unknown_name(spot.child("name"), "numbered thing of a player's", [], advice)
        return resolve_entry(node, scope)
    if node.kind == "entry":
        owner = resolve_value(node.child("owner"), scope, ir.PLAYER)
    else:
        owner = build.you(node.at) if node.kind == "your_entry" else as_value(resolve_it(node, scope), scope, ir.PLAYER)
    indices = [resolve_value(each, scope, ir.NUMBER) for each in spot.children("indices")]
    return resolve_indexed_member(spot, indices, owner, scope).model_copy(update={"at": node.at})


def _resolve_indexed(node: Syntax, scope: Scope) -> ir.Value:
    symbols, name = scope.symbols, node.child("name")
    indices = [resolve_value(each, scope, ir.NUMBER) for each in node.children("indices")]
    known = [each.value for each in indices if isinstance(each, ir.Constant)]
    if is_indexed_family(name, symbols):
        return resolve_indexed_member(node, indices, None, scope)
    if name_key(name) == "player" and name_key(name) not in symbols.areas:
        return _resolve_seat(indices, node, scope)
    area = lookup_area(name, scope.context)
    check_index_count(area, len(indices), node, symbols)
    # An option may put a space off the board in a branch that is then never taken.
    by_option = any(isinstance(each, ir.Constant) and each.name for each in indices)
    if len(known) == len(indices) and not (by_option and find_space(area, known) is None):
        return ir.Constant(at=node.at, type=ir.SPACE, value=require_space(area, known, node, symbols))
    return ir.SpaceAt(at=node.at, type=ir.SPACE, area=area.name, indices=tuple(indices))


def _resolve_seat(indices: list[ir.Value], node: Syntax, scope: Scope) -> ir.Value:
    symbols, at, index = scope.symbols, node.at, indices[0]
    most = symbols.player_counts[-1]
    if len(indices) > 1 or (isinstance(index, ir.Constant) and not 1 <= index.value <= most):
        name = Syntax("NAME", at, text="player." + ", ".join(str(getattr(each, "value", "…")) for each in indices))
        raise scope.diagnostics.unknown_name(name, "seat", [], f"the seats run from `player.1` to `player.{most}`")
    if isinstance(index, ir.Constant):
        return ir.Constant(at=at, type=ir.PLAYER, value=min(index.value - 1, symbols.players))
    seats = Description(at, build.constants(range(symbols.players), ir.PLAYER, at), "player")
    numbered = seats.such_that(
        lambda seat: build.boolean("is", at, build.attribute("number", seat, ir.NUMBER, at), index)
    )
    return build.single(numbered.to_things(symbols), at)
