"""Indented blocks, and the statements that direct control: conditionals, loops, choices and calls.

The statements after a `choose` or `pick` become its body. After an error, resolution resumes at the next statement.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..budget import BUDGET_ERRORS
from ..description import Description, Referent, as_description
from ..errors import ErrorKind, ResolveError, make_error
from ..expressions.coercions import as_cards, type_error
from ..expressions.conditions import describe_existential
from ..expressions.dispatch import resolve_expression
from ..expressions.noun_phrases import resolve_noun_phrase
from ..expressions.subexpressions import resolve_value
from ..expressions.subsets import Subsets, as_operand, read_choice
from ..expressions.trials import resolve_call
from ..names import fold_case, name_key
from ..noun_phrase import NounPhrase
from ..scope import Decision, Scope
from ..syntax_queries import all_children, children_of, first_of_kind
from .bindings import BINDING_RESOLVERS, bind_description, resolve_roll_again
from .card_play import resolve_pass, resolve_play
from .effects import EFFECT_RESOLVERS
from .telling import Line, flatten_blocks, resolve_wording


def resolve_block(node: Syntax | None, scope: Scope) -> ir.Script:
    return _resolve_statements(children_of(node, "statements"), scope)


def _resolve_statements(nodes: list[Syntax], scope: Scope) -> ir.Script:
    return _resolve_lines(list(flatten_blocks(nodes)), scope)


def _resolve_lines(lines: list[Line], scope: Scope) -> ir.Script:
    script: list[ir.Statement] = []
    for index, (node, told) in enumerate(lines):
        try:
            with scope.budget.nested(node.at):
                if node.kind in ("choose", "pick"):
                    return (*script, _told(_resolve_choose(node, lines[index + 1 :], scope), told))
                if node.kind in BINDING_RESOLVERS:
                    statement, scope = BINDING_RESOLVERS[node.kind](node, scope)
                    script.append(_told(statement, told))
                else:
                    script += (_told(each, told) for each in _resolve_statement(node, scope))
        except ResolveError as error:
            scope.diagnostics.report(error)
            scope.diagnostics.failed_scripts.add(scope.script)
            if error.kind in BUDGET_ERRORS:
                break
            scope = scope if node.kind == "deed" else _recover(node, scope)
    return tuple(script)


def _told(statement: ir.Statement, told: ir.Told) -> ir.Statement:
    return statement if told == "fully" or statement.told == "quietly" else statement.model_copy(update={"told": told})


def _recover(node: Syntax, scope: Scope) -> Scope:
    """Checks the blocks under a statement that has an error, and returns the scope of the lines after it."""
    inner = replace(scope.after_error(node), in_loop=scope.in_loop or node.kind in ("repeat", "for_each"))
    for each in all_children(node):
        if each.kind == "if":
            _resolve_statements([each], scope)
        elif each.kind in ("block", "otherwise", "action"):
            resolve_block(each if each.kind == "block" else each.child("body"), inner)
    binds = node.kind in ("choose", "pick", *BINDING_RESOLVERS)
    return scope.after_error(node) if binds else scope


def _resolve_statement(node: Syntax, scope: Scope) -> ir.Script:
    at = node.at
    match node.kind:
        case "if":
            return (_resolve_if(node, scope),)
        case "repeat":
            count = node.optional("times")
            times = resolve_value(count, scope, ir.NUMBER) if count else None
            body = resolve_block(node.child("body"), replace(scope, in_loop=True))
            return (ir.Repeat(at=at, times=times, body=body),)
        case "for_each":
            wanted = _with_listed_places(node) if node.optional("besides") else node.child("description")
            found = _as_candidates(resolve_expression(wanted, scope, nouns_first=True), scope)
            things, (each, inner) = found.to_things(scope.symbols), bind_description(found, scope)
            body = resolve_block(node.child("body"), replace(inner, in_loop=True))
            return (ir.ForEach(at=at, each=each, things=things, body=body),)
        case "acting":
            player = resolve_value(node.child("player"), scope, ir.PLAYER)
            body = resolve_block(node.child("body"), scope)
            return (ir.Acting(at=at, player=player, secret=node.optional("secret") is not None, body=body),)
        case "choose_one" | "pick_one":
            return (_resolve_choose_one(node, scope),)
        case "explain":
            scope.context.sentences[at] = resolve_wording(node, scope)
            return ()
        case "roll_again":
            return resolve_roll_again(node, scope)
        case "deed":
            return (ir.Say(at=at, parts=resolve_wording(node, scope), is_deed=True),)
        case "do":
            return _resolve_call(node, scope)
        case "play":
            return resolve_play(node, scope)
        case "pass":
            return resolve_pass(node, scope)
        case "end" if name_key(node.child("name")) == "game" and scope.symbols.has_final_rules:
            return (ir.Finish(at=at, winners=None, is_open=True),)
        case "stop" | "end":
            return (ir.Leave(at=at, what=_leave_target(node, scope)),)
    return (EFFECT_RESOLVERS[node.kind](node, scope),)


def _with_listed_places(node: Syntax) -> NounPhrase:
    """`for each space in a4, d1, g1`, with all the places as one object of the `in` or `on`."""
    phrase, besides = NounPhrase.from_syntax(node.child("description")), node.optional("besides")
    assert besides
    if phrase.filters or not phrase.relations or (last := phrase.relations[-1]).kind not in ("in", "on"):
        raise make_error(besides.at, ErrorKind.STRAY_RELATION, relation=",", example="for each space in a4, d1, g1:")
    places = Syntax("besides", besides.at, (last.child("object"), *besides.children("places")))
    return replace(phrase, relations=[*phrase.relations[:-1], replace(last, parts=(places,))])


def _as_candidates(meaning: ir.Value | Description, scope: Scope) -> Description:
    """The things that `choose`, `pick` or `for each` ranges over. One pile stands for its cards."""
    if isinstance(meaning, Description):
        return meaning
    if meaning.type.sort == "pile":
        return as_cards(meaning, scope)
    if meaning.type.sort in ("number", "truth", "word"):
        raise type_error(meaning.at, meaning.type, "a description")
    return as_description(meaning)


def _resolve_if(node: Syntax, scope: Scope) -> ir.If:
    test, rest = node.child("condition"), node.optional("otherwise")
    if test.kind == "there_is" and test.child("quantity").kind != "none":
        condition, then = _resolve_if_there_is(test, node.child("body"), scope)
    else:
        condition = resolve_value(test, scope, ir.TRUTH)
        then = resolve_block(node.child("body"), scope)
    otherwise = _resolve_statements([rest], scope) if rest and rest.kind == "if" else resolve_block(rest, scope)
    return ir.If(at=node.at, condition=condition, then=then, otherwise=otherwise)


def _resolve_if_there_is(test: Syntax, body: Syntax, scope: Scope) -> tuple[ir.Value, ir.Script]:
    symbols, found = scope.symbols, describe_existential(test, scope)
    condition = build.exists(found.to_things(symbols), test.at)
    if found.alias:
        local, inner = bind_description(found, scope)
    else:
        local = found.new_local(symbols)
        inner = scope.with_weak_referent(found.referent(local))
    decisions = scope.context.decisions
    start = len(decisions)
    then = resolve_block(body, inner)
    if any(isinstance(each, ir.Local) and each.id == local.id for statement in then for each in statement.walk()):
        binding = ir.Let(at=test.at, local=local, value=build.single(found.to_things(symbols), test.at))
        return condition, (binding, *then)
    # Several may match, which is an error in play only where the block needs one.
    decisions[start:] = [each.without_local(local) for each in decisions[start:]]
    return condition, then


def _resolve_otherwise(node: Syntax, scope: Scope) -> ir.Script | None:
    clause = node.optional("otherwise")
    return resolve_block(clause.child("body"), scope) if clause else None


def _resolve_operands(
    lines: list[Syntax], scope: Scope, is_alone: bool
) -> tuple[tuple[ir.Operand, ...], tuple[Referent, ...], Scope]:
    """A set can be chosen only if it `is_alone`, with no other action on offer."""
    operands, referents = [], []
    for line in lines:
        read = line if line.kind == "drawn" else read_choice(line, scope)
        if isinstance(read, Subsets):
            if len(lines) > 1 or not is_alone:
                raise make_error(line.at, ErrorKind.STRAY_SET, name="such a thing")
            return (as_operand(read, line),), read.scope.referents[-1:], read.scope
        with scope.budget.nested(line.at):
            found = _as_candidates(resolve_noun_phrase(NounPhrase.from_syntax(read), scope, nouns_first=True), scope)
        things = found.to_things(scope.symbols)
        local, scope = bind_description(found, scope)
        operands.append(ir.Operand(at=line.at, local=local, things=things))
        referents.append(scope.referents[-1])
    return tuple(operands), tuple(referents), scope


def _resolve_choose(node: Syntax, rest: list[Line], scope: Scope) -> ir.Choose:
    at_random, id = node.kind == "pick", len(scope.context.decisions)
    lines = [node.child("drawn")] if at_random else node.children("choices")
    asking, instead = resolve_wording(first_of_kind(lines, "asking"), scope), first_of_kind(lines, "instead")
    wanted = [each for each in lines if each.kind not in ("asking", "instead")]
    operands, referents, inner = _resolve_operands(wanted, scope, is_alone=instead is None)
    decision = Decision(id, inner, at_random, operands=referents)
    if instead:
        _check_labels([instead.child("label")])
        decision = Decision(id, scope, labels=("", instead.child("label").text), parts=(replace(decision, offer=0),))
    scope.context.decisions.append(decision)
    otherwise = _resolve_otherwise(node, scope)
    offers = [ir.Offer(at=node.at, operands=operands, body=_resolve_lines(rest, inner))]
    if instead:  # To take the label is to choose nothing.
        body = (ir.Leave(at=instead.at, what="script"),) if otherwise is None else otherwise
        offers, otherwise = [*offers, ir.Offer(at=instead.at, label=instead.child("label").text, body=body)], None
    return ir.Choose(at=node.at, id=id, at_random=at_random, offers=tuple(offers), otherwise=otherwise, asking=asking)


def _check_labels(labels: list[Syntax]) -> None:
    seen: set[str] = set()
    for name in labels:
        if fold_case(name.text) in seen:
            raise make_error(name.at, ErrorKind.REPEATED, name=name.text)
        if not name.text.strip():
            raise make_error(name.at, ErrorKind.INCOMPLETE, name='""', example='"hold":')
        seen.add(fold_case(name.text))


def _resolve_choose_one(node: Syntax, scope: Scope) -> ir.Choose:
    lines, id, at_random = node.children("actions"), len(scope.context.decisions), node.kind == "pick_one"
    written = [label for line in lines if (label := line.optional("label"))]
    if at_random and written:
        raise make_error(written[0].at, ErrorKind.LABELLED_PICK)
    _check_labels(written)
    labels = tuple(label.text if (label := line.optional("label")) else "" for line in lines)
    guards = [line.optional("condition") for line in lines]
    tests = [resolve_value(guard, scope, ir.TRUTH) if guard else None for guard in guards]
    asking = resolve_wording(None if at_random else node.optional("asking"), scope)
    wanted = [_resolve_operands(children_of(line.optional("wanted"), "choices"), scope, False) for line in lines]
    unlabelled: dict[tuple[ir.Type, ...], Syntax] = {}
    for line, text, (operands, _, _) in zip(lines, labels, wanted, strict=True):
        if not text and (twin := unlabelled.setdefault(tuple(x.local.type for x in operands), line)) is not line:
            raise make_error(line.at, ErrorKind.ALIKE_ACTIONS, line=twin.at.line)
    parts = tuple(Decision(id, inner, operands=named, offer=n) for n, (_, named, inner) in enumerate(wanted) if named)
    scope.context.decisions.append(Decision(id, scope, at_random, labels=labels, parts=parts))
    offers = tuple(
        ir.Offer(
            at=line.at, label=label, condition=test, operands=operands, body=resolve_block(line.child("body"), inner)
        )
        for line, label, test, (operands, _, inner) in zip(lines, labels, tests, wanted, strict=True)
    )
    otherwise = _resolve_otherwise(node, scope)
    return ir.Choose(
        at=node.at, id=id, at_random=at_random, offers=offers, otherwise=otherwise, asking=asking, is_menu=True
    )


def _leave_target(node: Syntax, scope: Scope) -> Literal["loop", "script", "turn"]:
    if node.kind == "stop":
        if not scope.in_loop:
            advice = "it must stand under `repeat` or `for each`"
            raise make_error(node.at, ErrorKind.OUTSIDE, what="loop", verb="stop", advice=advice)
        return "loop"
    name = node.child("name")
    if name_key(name) == "turn" and scope.section != "setup":
        return "turn"
    if name_key(name) == scope.section:
        return "script"
    if name_key(name) == "game":
        raise make_error(
            node.at, ErrorKind.INCOMPLETE, name="end the game", example="you win`, `nobody wins` or `the game is drawn"
        )
    raise make_error(name.at, ErrorKind.OUTSIDE, what=name.text, verb="end", advice=f"write `end the {scope.section}`")


def _resolve_call(node: Syntax, scope: Scope) -> ir.Script:
    name = name_key(node.child("name"))
    if name == "nothing" and name not in scope.symbols.procedures and not node.children("arguments"):
        return ()
    procedure, arguments = resolve_call(node, scope, built_in=("nothing",))
    return (ir.Do(at=node.at, procedure=procedure, arguments=arguments),)
