"""Strategies: each `prefer` line becomes scores at the decisions where its words make sense."""

from __future__ import annotations

from dataclasses import replace

from .. import ir
from ..syntax.tree import Syntax
from . import adjectives, build, chains, conditions, descriptions, nouns, phrases
from .box import Box
from .description import Description, described
from .faults import Fault, Refusal, advise, refuse
from .names import fold, key, listing
from .scope import Decision, Referent, Scope
from .trees import first, lone_name, part, parts


def strategy(node: Syntax, scripts: dict[str, Syntax], inherited: bool, box: Box) -> ir.Strategy:
    """`inherited` is for a strategy of a base file, whose advice lapses where a variant has changed the script."""
    preferences: list[ir.Preference] = []
    for advice in parts(node, 1):
        name = part(advice)
        script = scripts.get(key(name))
        if script is None:
            if not inherited:
                box.report(box.unknown(name, "script", scripts, "use `setup`, `turn`, a rule or a procedure"))
            continue
        decisions = [each for each in box.decisions if each.scope.script == key(name) and not each.at_random]
        changed = inherited and any(each.at.file != node.at.file for each in script.walk())
        for line in parts(advice, 1):
            try:
                box.size = 0
                preferences += _prefer(line, decisions, name)
            except Refusal as refusal:
                if not changed and key(name) not in box.spoilt:
                    box.report(refusal)
    return ir.Strategy(at=node.at, name=part(node).text, preferences=tuple(preferences))


def _prefer(line: Syntax, decisions: list[Decision], script: Syntax) -> list[ir.Preference]:
    found: list[ir.Preference] = []
    refusals = []
    for decision in decisions:
        try:
            found += _at(line, decision)
        except Refusal as refusal:
            refusals.append(refusal)
    if found:
        return found
    if refusals:
        raise refusals[0]
    labels = [f'"{label}"' for each in decisions for label in each.labels]
    operands = [operand.noun for each in decisions for operand in each.operands]
    advice = f"its decisions are about {listing(dict.fromkeys(labels + operands), 'and')}"
    advice = advise(f'"{part(line).text}"', labels, advice) if decisions else "it has no `choose`"
    raise refuse(part(line).at, Fault.NO_DECISION, script=script.text, advice=advice)


def _at(line: Syntax, decision: Decision) -> list[ir.Preference]:
    at, wish, scope = line.at, part(line), replace(decision.scope, place="strategy")
    offer, amount = None, None
    tests: list[ir.Value] = []
    if wish.kind == "STRING":
        labels = [fold(label) for label in decision.labels]
        if fold(wish.text) not in labels:
            return []
        offer = labels.index(fold(wish.text))
    elif (name := lone_name(wish)) and key(name) == "untried":
        tests.append(adjectives.untried(at, scope))
    elif weighed := _weigh(wish, decision, scope):
        scope, tests, amount = weighed
    else:
        return []
    if line.parts[1]:
        tests.insert(0, phrases.value(part(line, 1), scope, ir.TRUTH))
    tests = [each for each in tests if not (isinstance(each, ir.Constant) and each.value)]
    test = build.all_of(tests, at)
    scores = [test] if tests or amount is None else []
    if amount and tests:  # Where no option passes the test, the number must not decide either.
        amount = ir.Operation(at=at, type=ir.NUMBER, operator="if", operands=(test, amount, build.number(0, at)))
    scores += [amount] if amount else []
    return [ir.Preference(at=at, choice=decision.id, offer=offer, score=score) for score in scores]


def _weigh(wish: Syntax, decision: Decision, scope: Scope) -> tuple[Scope, list[ir.Value], ir.Value | None] | None:
    """A description as tests and a number about the option's own thing, and the scope in which that is `it`."""
    box, chain = scope.box, chains.Chain.of(wish)
    best = first(chain.filters, "best")
    chain = replace(chain, filters=[each for each in chain.filters if each is not best])
    last = chain.words[-1] if chain.words else None
    operands = list(reversed(decision.operands))
    named = [each for each in operands if last and scope.names.get(key(last)) is each.value]
    if last and named:
        operand = named[0]
        found = descriptions.narrow(described(operand.value), chain.words[:-1], chain, scope)
    elif last and (nouns.is_noun(last, box) or any(each.noun == key(last) for each in operands)):
        same = [each for each in operands if each.noun in (key(last), nouns.noun_key(last, box))]
        if same and chain.head.kind in ("a", "bare", "the"):
            operand = same[0]
            found = descriptions.narrow(_like(operand), chain.words[:-1], chain, scope)
        else:
            found = described(chains.meaning(chain, scope, nouns_first=True))
            fitting = same or [each for each in operands if each.value.type == found.type]
            if not fitting:
                return None
            operand = fitting[0]
    elif best or (last and key(last) in scope.names and not chain.is_short):
        return None
    else:
        return _match(wish, operands, scope)
    scope = descriptions.about(found, operand.value, scope)
    own = isinstance(found.base, ir.Listed) and found.base.values == (operand.value,)
    tests = [test(operand.value) for test in found.tests] if own else [found.holds(operand.value)]
    amount = descriptions.measure(part(best, 1), scope) if best else None
    if best and amount and part(best).kind == "least":
        amount = ir.Operation(at=best.at, type=ir.NUMBER, operator="-", operands=(build.number(0, best.at), amount))
    return scope, tests, amount


def _like(operand: Referent) -> Description:
    return replace(described(operand.value), noun=operand.noun)


def _match(wish: Syntax, operands: list[Referent], scope: Scope) -> tuple[Scope, list[ir.Value], None] | None:
    """`prefer grid.(2, 2)`, `prefer red`: the latest of the option's things that can be that."""
    refusals = []
    for operand in operands:
        try:
            return replace(scope, it=operand.value), [conditions.matches(operand.value, wish, wish.at, scope)], None
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return None
