"""Resolves a `strategy`: each `prefer` line becomes scores at those decisions where it type-checks."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, Referent, as_description
from ..errors import ErrorKind, ResolveError, make_error, quoted_list, suggest
from ..expressions.adjectives import resolve_untried
from ..expressions.conditions import resolve_predicate
from ..expressions.modifiers import apply_modifiers, filter_scope, resolve_ranking
from ..expressions.noun_phrases import resolve_noun_phrase
from ..expressions.nouns import is_noun, noun_key
from ..expressions.subexpressions import resolve_value
from ..names import fold_case, name_key
from ..noun_phrase import NounPhrase
from ..scope import Context, Decision, Scope
from ..syntax_queries import first_of_kind, lone_name
from .set_preferences import prefer_set


def resolve_strategy(node: Syntax, scripts: dict[str, Syntax], file: str, context: Context) -> ir.Strategy:
    """Advice from a base of `file` is silently dropped where it no longer fits a changed script."""
    preferences: list[ir.Preference] = []
    for advice in node.children("advice"):
        name = advice.child("name")
        inherited = name.at.file != file
        script = scripts.get(name_key(name))
        if script is None:
            if not inherited:
                fallback = "use `setup`, `turn`, a rule or a procedure"
                context.diagnostics.report(context.diagnostics.unknown_name(name, "script", scripts, fallback))
            continue
        decisions = [each for each in context.decisions if each.scope.script == name_key(name) and not each.at_random]
        decisions = [each for whole in decisions for each in (whole, *whole.parts)]
        changed = inherited and any(each.at.file != name.at.file for each in script.walk())
        for line in advice.children("preferences"):
            try:
                context.budget.reset_size()
                preferences += _resolve_prefer(line, decisions, name)
            except ResolveError as error:
                if not changed and name_key(name) not in context.diagnostics.failed_scripts:
                    context.diagnostics.report(error)
    return ir.Strategy(at=node.at, name=node.child("name").text, preferences=tuple(preferences))


def _resolve_prefer(line: Syntax, decisions: list[Decision], script: Syntax) -> list[ir.Preference]:
    found: list[ir.Preference] = []
    errors = []
    for decision in decisions:
        try:
            found += _preferences_at(line, decision)
        except ResolveError as error:
            errors.append(error)
    if found:
        return found
    if errors:
        raise errors[0]
    labels = [f'"{label}"' for each in decisions for label in each.labels if label]
    operands = [operand.noun for each in decisions for operand in each.operands]
    advice = f"its decisions are about {quoted_list(dict.fromkeys(labels + operands), 'and')}"
    advice = suggest(f'"{line.child("choice").text}"', labels, advice) if decisions else "it has no `choose`"
    raise make_error(line.child("choice").at, ErrorKind.NO_DECISION, script=script.text, advice=advice)


def _preferences_at(line: Syntax, decision: Decision) -> list[ir.Preference]:
    at, preferred, scope = line.at, line.child("choice"), replace(decision.scope, section="strategy")
    offer, amounts = decision.offer, list[ir.Value]()
    tests: list[ir.Value] = []
    if preferred.kind == "STRING":
        labels = [fold_case(label) for label in decision.labels]
        if not preferred.text or fold_case(preferred.text) not in labels:
            return []
        offer = labels.index(fold_case(preferred.text))
        scope = next((replace(x.scope, section="strategy") for x in decision.parts if x.offer == offer), scope)
    elif (name := lone_name(preferred)) and name_key(name) == "untried":
        if offer is not None:  # The whole decision has it.
            return []
        tests.append(resolve_untried(at, scope))
    elif (decision.operands or not decision.parts) and (resolved := _resolve_preferred(preferred, decision, scope)):
        scope, tests, amounts = resolved
    else:
        return []
    if condition := line.optional("condition"):
        tests.insert(0, resolve_value(condition, scope, ir.TRUTH))
    tests = [each for each in tests if not (isinstance(each, ir.Constant) and each.value)]
    test = build.all_of(tests, at)
    # Actions of other offers score 0, so they are put behind before any number is compared.
    scores = [test] if tests or not amounts or offer is not None else []
    for amount in amounts:  # Where no action passes the test, the number must not decide either.
        guarded = ir.Operation(at=at, type=ir.NUMBER, operator="if", operands=(test, amount, build.number(0, at)))
        scores.append(guarded if tests else amount)
    return [ir.Preference(at=at, choice=decision.id, offer=offer, score=score) for score in scores]


def _resolve_preferred(
    preferred: Syntax, decision: Decision, scope: Scope
) -> tuple[Scope, list[ir.Value], list[ir.Value]] | None:
    """A preferred description as tests and scores on one operand, with the scope in which that operand is `it`."""
    if decision.operands and decision.operands[0].value.type.sort == "set":
        of_set = prefer_set(preferred, decision.operands[0], scope)
        return of_set and (of_set[0], of_set[1], [of_set[2]] if of_set[2] else [])
    symbols, phrase = scope.symbols, NounPhrase.from_syntax(preferred)
    best = first_of_kind(phrase.filters, "best")
    phrase = replace(phrase, filters=[each for each in phrase.filters if each is not best])
    last = phrase.words[-1] if phrase.words else None
    operands = list(reversed(decision.operands))
    named = [each for each in operands if last and scope.names.get(name_key(last)) is each.value]
    if last and named:
        operand = named[0]
        found = apply_modifiers(as_description(operand.value), phrase.words[:-1], phrase, scope)
    elif last and (is_noun(last, symbols) or any(each.noun == name_key(last) for each in operands)):
        same = [each for each in operands if each.noun in (name_key(last), noun_key(last, symbols))]
        if same and phrase.head.kind in ("a", "bare", "the"):
            operand = same[0]
            found = apply_modifiers(_describe_operand(operand), phrase.words[:-1], phrase, scope)
        else:
            found = as_description(resolve_noun_phrase(phrase, scope, nouns_first=True))
            fitting = same or [each for each in operands if each.value.type == found.type]
            if not fitting:
                return None
            operand = fitting[0]
    elif best or (last and name_key(last) in scope.names and not phrase.is_head_only):
        return None
    else:
        return _match_operand(preferred, operands, scope)
    scope = filter_scope(found, operand.value, scope)
    own = isinstance(found.base, ir.Listed) and found.base.values == (operand.value,)
    tests = [test(operand.value) for test in found.tests] if own else [found.matches(operand.value)]
    amounts = []
    while best:
        amount = resolve_ranking(best.child("measure"), scope)
        if best.child("extreme").kind == "least":
            amount = ir.Operation(at=best.at, type=ir.NUMBER, operator="-", operands=(build.number(0, best.at), amount))
        amounts.append(amount)
        best = best.optional("tie_break")
    return scope, tests, amounts


def _describe_operand(operand: Referent) -> Description:
    return replace(as_description(operand.value), noun=operand.noun)


def _match_operand(
    preferred: Syntax, operands: list[Referent], scope: Scope
) -> tuple[Scope, list[ir.Value], list[ir.Value]] | None:
    """`prefer grid.(2, 2)`, `prefer red`: tests the last operand that can be compared with it."""
    errors = []
    for operand in operands:
        try:
            test = resolve_predicate(operand.value, preferred, preferred.at, scope)
            return replace(scope, it=operand.value), [test], []
        except ResolveError as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return None
