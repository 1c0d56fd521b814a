"""Blocks, and the statements that steer a script: tests, loops, choices and calls."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from .. import ir
from ..syntax.tree import Syntax
from . import actions, bindings, build, chains, coercions, conditions, nouns, phrases
from .box import Box, Pending
from .description import Description, described
from .faults import Fault, Refusal, a, counted, refuse
from .names import fold, key
from .scope import Decision, Referent, Scope
from .trees import part, parts


def block(node: Syntax | None, scope: Scope) -> ir.Script:
    return _statements(parts(node), scope)


def _statements(nodes: list[Syntax], scope: Scope) -> ir.Script:
    box = scope.box
    script: list[ir.Statement] = []
    for index, node in enumerate(nodes):
        try:
            with box.deeper(node.at):
                if node.kind in ("choose", "pick"):
                    return (*script, _choose(node, nodes[index + 1 :], scope))
                if node.kind in bindings.STATEMENTS:
                    statement, scope = bindings.STATEMENTS[node.kind](node, scope)
                    script.append(statement)
                else:
                    script += _statement(node, scope)
        except Refusal as refusal:
            box.report(refusal)
            box.spoilt.add(scope.script)
            if refusal.fault in (Fault.TOO_DEEP, Fault.TOO_LONG):
                break
            scope = _recover(node, scope)
    return tuple(script)


def _recover(node: Syntax, scope: Scope) -> Scope:
    """Checks the blocks under a line that is at fault, and returns the scope of the lines after it."""
    inner = replace(scope.doubting(node), in_loop=scope.in_loop or node.kind in ("repeat", "for_each"))
    for each in parts(node):
        if each.kind == "if":
            _statements([each], scope)
        for body in [each] if each.kind == "block" else parts(each) if each.kind in ("otherwise", "action") else []:
            if body.kind == "block":
                block(body, inner)
    binds = node.kind in ("choose", "pick", *bindings.STATEMENTS)
    return scope.doubting(node) if binds else scope


def _statement(node: Syntax, scope: Scope) -> ir.Script:
    at = node.at
    match node.kind:
        case "if":
            return (_if(node, scope),)
        case "repeat":
            times = phrases.value(part(node), scope, ir.NUMBER) if node.parts[0] else None
            return (ir.Repeat(at=at, times=times, body=block(node.parts[1], replace(scope, in_loop=True))),)
        case "for_each":
            found = _several(phrases.phrase(part(node), scope, nouns_first=True), scope)
            things, (each, inner) = found.things(scope.box), bindings.introduce(found, scope)
            return (
                ir.ForEach(at=at, each=each, things=things, body=block(node.parts[1], replace(inner, in_loop=True))),
            )
        case "acting":
            player = phrases.value(part(node), scope, ir.PLAYER)
            return (
                ir.Acting(at=at, player=player, secret=node.parts[1] is not None, body=block(node.parts[2], scope)),
            )
        case "choose_one":
            return (_choose_one(node, scope),)
        case "do":
            return _do(node, scope)
        case "stop" | "end":
            return (ir.Leave(at=at, what=_leave(node, scope)),)
    return (actions.STATEMENTS[node.kind](node, scope),)


def _several(meaning: ir.Value | Description, scope: Scope) -> Description:
    """What is chosen from or run over. One pile stands for its cards."""
    if isinstance(meaning, Description):
        return meaning
    if meaning.type.sort == "pile":
        return coercions.as_cards(meaning, scope)
    if meaning.type.sort in ("number", "truth", "word"):
        raise coercions.wrong_type(meaning.at, meaning.type, "a description")
    return described(meaning)


def _if(node: Syntax, scope: Scope) -> ir.If:
    test, rest = part(node), node.parts[2]
    if test.kind == "there_is" and part(test).kind != "none":
        condition, then = _if_there_is(test, part(node, 1), scope)
    else:
        condition = phrases.value(test, scope, ir.TRUTH)
        then = block(node.parts[1], scope)
    otherwise = _statements([rest], scope) if rest and rest.kind == "if" else block(rest, scope)
    return ir.If(at=node.at, condition=condition, then=then, otherwise=otherwise)


def _if_there_is(test: Syntax, body: Syntax, scope: Scope) -> tuple[ir.Value, ir.Script]:
    box, found = scope.box, conditions.existing(test, scope)
    condition = build.exists(found.things(box), test.at)
    if found.alias:
        local, inner = bindings.introduce(found, scope)
    else:
        local = found.local(box)
        inner = scope.mentioning(found.referent(local))
    decided = len(box.decisions)
    then = block(body, inner)
    if any(isinstance(each, ir.Local) and each.id == local.id for statement in then for each in statement.walk()):
        return condition, (ir.Let(at=test.at, local=local, value=build.only(found.things(box), test.at)), *then)
    # Several may match, which is a fault only where the block needs one.
    box.decisions[decided:] = [replace(each, scope=each.scope.without(local)) for each in box.decisions[decided:]]
    return condition, then


def _otherwise(node: Syntax, scope: Scope) -> ir.Script | None:
    last = node.parts[-1]
    return block(part(last), scope) if last else None


def _choose(node: Syntax, rest: list[Syntax], scope: Scope) -> ir.Choose:
    box, inner, at_random = scope.box, scope, node.kind == "pick"
    operands, referents = [], []
    for line in filter(None, node.parts[:-1]):
        with box.deeper(line.at):
            found = _several(chains.meaning(chains.Chain.of(line), inner, nouns_first=True), inner)
        things = found.things(box)
        local, inner = bindings.introduce(found, inner)
        operands.append(ir.Operand(at=line.at, local=local, things=things))
        referents.append(inner.referents[-1])
    decision = Decision(len(box.decisions), inner, at_random, operands=tuple(referents))
    box.decisions.append(decision)
    otherwise = _otherwise(node, scope)
    offer = ir.Offer(at=node.at, operands=tuple(operands), body=_statements(rest, inner))
    return ir.Choose(at=node.at, id=decision.id, at_random=at_random, offers=(offer,), otherwise=otherwise)


def _choose_one(node: Syntax, scope: Scope) -> ir.Choose:
    box, lines = scope.box, [each for each in parts(node) if each.kind == "action"]
    labels = tuple(part(line).text for line in lines)
    seen: set[str] = set()
    for line in lines:
        if fold(part(line).text) in seen:
            raise refuse(part(line).at, Fault.REPEATED, name=part(line).text)
        if not part(line).text.strip():
            raise refuse(part(line).at, Fault.INCOMPLETE, name='""', example='"hold":')
        seen.add(fold(part(line).text))
    tests = [phrases.value(part(line, 1), scope, ir.TRUTH) if line.parts[1] else None for line in lines]
    decision = Decision(len(box.decisions), scope, labels=labels)
    box.decisions.append(decision)
    offers = tuple(
        ir.Offer(at=line.at, label=label, condition=test, body=block(line.parts[2], scope))
        for line, label, test in zip(lines, labels, tests, strict=True)
    )
    return ir.Choose(at=node.at, id=decision.id, offers=offers, otherwise=_otherwise(node, scope))


def _leave(node: Syntax, scope: Scope) -> Literal["loop", "script", "turn"]:
    if node.kind == "stop":
        if not scope.in_loop:
            advice = "it must stand under `repeat` or `for each`"
            raise refuse(node.at, Fault.OUTSIDE, what="loop", verb="stop", advice=advice)
        return "loop"
    name = part(node)
    if key(name) == "turn" and scope.place != "setup":
        return "turn"
    if key(name) == scope.place:
        return "script"
    if key(name) == "game":
        raise refuse(
            node.at, Fault.INCOMPLETE, name="end the game", example="you win`, `nobody wins` or `the game is drawn"
        )
    raise refuse(name.at, Fault.OUTSIDE, what=name.text, verb="end", advice=f"write `end the {scope.place}`")


def _do(node: Syntax, scope: Scope) -> ir.Script:
    box, name, given = scope.box, part(node), parts(node, 1)
    pending = box.procedures.get(key(name))
    if pending is None:
        if key(name) == "nothing" and not given:
            return ()
        raise box.unknown(name, "procedure", [*box.procedures, "nothing"], f"declare it with `to {name.text}:`")
    called = box.demand(pending, name.at, procedure)
    if len(given) != len(called.parameters):
        wanted = ", ".join(a(each.type) for each in called.parameters)
        example = f"{called.name}({wanted})" if wanted else called.name
        count = counted(len(called.parameters), "value")
        raise refuse(node.at, Fault.ARGUMENTS, name=called.name, count=count, example=example)
    arguments = tuple(phrases.value(each, scope, to.type) for each, to in zip(given, called.parameters, strict=True))
    return (ir.Do(at=node.at, procedure=called.name, arguments=arguments),)


def procedure(pending: Pending[ir.Procedure], box: Box) -> ir.Procedure:
    node = pending.node
    scope = Scope(box, "procedure", key(pending.name))
    parameters: list[ir.Local] = []
    for each in parts(node.parts[1]):
        noun, alias = part(each), each.parts[1] and part(part(each, 1))
        local = box.local((alias or noun).text, nouns.type_called(noun, box), each.at)
        if any(fold(earlier.name) == fold(local.name) for earlier in parameters):
            raise refuse(each.at, Fault.REPEATED, name=local.name)
        parameters.append(local)
        scope = scope.introducing(Referent(local, key(noun)), alias)
    body = block(node.parts[2], scope)
    return ir.Procedure(at=node.at, name=pending.name.text, parameters=tuple(parameters), body=body)
