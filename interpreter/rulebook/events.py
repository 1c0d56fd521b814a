"""Words for the events of rules, other than a landing."""

from __future__ import annotations

from rulesrun.dsl import ir

from ..english import without_underscores
from .grammar import join, ordinal
from .scope import Name, Scope, chained, mentions

_MOMENTS = {
    "turn_start": "at the start of each turn",
    "turn_end": "at the end of each turn",
    "round_start": "at the start of each round",
    "round_end": "when everybody has had a turn, at the end of each round",
    "game_end": "when the game ends",
}


def describe_event(rule: ir.Rule, scope: Scope) -> tuple[str, Scope]:
    """A clause such as `when a smithy card is played`, and the scope of the rule's script."""
    if rule.event in _MOMENTS:
        return _MOMENTS[rule.event], scope
    if rule.event == "roll":
        return _roll(rule, scope)
    tests = chained(scope.settled(rule.condition), "and") if rule.condition else []
    thing, *places = rule.subjects
    noun = scope.vocabulary.noun(thing.type)
    own = [each for each in tests if not any(mentions([each], place) for place in places)]
    subject = scope.things(matching(thing, own)).one()
    if rule.event == "play":
        return f"when {subject} is played", scope.named(thing, Name(noun, f"the {noun} played"))
    scope = scope.named(thing, Name(noun, f"the {noun} that moved"))
    match [each for each in tests if each not in own]:
        case [ir.Among(thing=ir.Local(id=id), things=things)] if id == places[0].id:
            place = scope.things(things).one()
        case others:
            place = scope.things(matching(places[0], others)).one()
    sort = places[0].type.sort
    scope = scope.named(
        places[0], Name(sort, f"the {sort} {'that it went to' if rule.event == 'arrival' else 'passed'}")
    )
    verb = {"arrival": "goes to", "passing": "passes over", "reaching": "passes over or lands on"}[rule.event]
    going = f", going {join(map(scope.vocabulary.direction, rule.going), 'or')}" if rule.going else ""
    return f"when {subject} {verb} {place}{going}", scope


def _roll(rule: ir.Rule, scope: Scope) -> tuple[str, Scope]:
    spinners = [each for each in scope.rules.spinners if rule.source in ("", each.name)]
    verb = "spun" if spinners and all(each.shape != "die" for each in spinners) else "rolled"
    rolls = [node for top in (*scope.rules.turn, *scope.rules.procedures) for node in top.walk()]
    names = [local.name.casefold() for node in rolls if isinstance(node, ir.Roll) for local in node.locals]
    in_order = sorted(rule.subjects, key=lambda each: [*names, each.name.casefold()].index(each.name.casefold()))
    for position, local in enumerate(in_order, 1):
        which = f"{ordinal(position)} " * (len(in_order) > 1)
        noun = f"{which}number" if local.type == ir.NUMBER else without_underscores(local.name)
        scope = scope.named(local, Name("", f"the {noun} {verb}"))
    if len(spinners) == 1 and len(in_order) < 2:
        return f"when the {scope.vocabulary.apparatus(spinners[0].name, spinners[0].shape)} is {verb}", scope
    return f"when the {'dice' if verb == 'rolled' else 'spinners'} are {verb}", scope


def matching(each: ir.Local, tests: list[ir.Value], among: ir.Things | None = None) -> ir.Things:
    things = among or ir.Every(at=each.at, type=each.type)
    for test in tests:
        things = ir.Where(at=each.at, type=each.type, things=things, each=each, condition=test)
    return things


def describe_arguments(use: ir.Defined | ir.DefinedThings, scope: Scope) -> str:
    """What follows one of the author's words that has parameters: ` (for the number rolled)`."""
    return f" (for {join(map(scope.value, use.arguments))})" if use.arguments else ""
