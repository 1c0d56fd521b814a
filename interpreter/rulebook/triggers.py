"""When a rule applies: in words, and as the marks and spaces that set it off."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.dsl import ir

from .events import describe_event, matching
from .grammar import join
from .scope import Name, Scope, chained, mentions


def describe_trigger(rule: ir.Rule, scope: Scope) -> tuple[str, Scope] | None:
    """A clause such as `when a pawn lands on a trap space`, and the scope of the rule's script.

    None if the options or the number of players keep the rule from ever applying.
    """
    if scope.fixed(rule.guard) == 0 or scope.fixed(rule.condition) == 0:
        return None
    when, scope = (
        _landing(rule, rule.piece, rule.space, scope) if rule.piece and rule.space else describe_event(rule, scope)
    )
    if rule.guard and scope.fixed(rule.guard) is None:
        when += f"{' and' if rule.piece or rule.subjects else ', if'} {scope.condition(rule.guard)}"
    return when, scope


def _landing(rule: ir.Rule, piece: ir.Local, space: ir.Local, scope: Scope) -> tuple[str, Scope]:
    tests = chained(scope.settled(rule.condition), "and") if rule.condition else []
    noun = scope.vocabulary.noun(piece.type)
    mover = scope.things(matching(piece, [each for each in tests if not mentions([each], space)]))
    scope = scope.named(piece, Name(noun, f"the {noun} that moved"))
    on_space = [each for each in tests if mentions([each], space)]
    match on_space:
        case [ir.Among(thing=ir.Local(id=space.id), things=things)]:
            place = scope.things(things).one()
        case [ir.Summary(how="any", things=ir.Where(condition=condition) as things)] if things.type != ir.SPACE:
            # What is landed on is there, and is not the piece that moved: neither needs saying.
            rest = [each for each in chained(condition, "and") if not _is_implied(each, things.each, piece, space)]
            phrase = scope.named(space, Name("space")).things(matching(things.each, rest, things.things))
            is_alike = things.type == piece.type and phrase.is_bare
            place = (phrase.with_adjective("other") if is_alike else phrase).one()
        case _:
            place = scope.things(matching(space, on_space)).one()
    if mentions([*rule.body, *filter(None, [rule.guard])], space):
        scope = scope.named(space, Name("space", "the space landed on"))
    for found in rule.found:
        landed_on = scope.vocabulary.noun(found.local.type)
        scope = scope.named(found.local, Name(landed_on, f"the {landed_on} that was landed on"))
    called = [each.removeprefix("called ") for each in mover.tails if each.startswith("called ")]
    return f"when {join(called) if called and len(mover.tails) == 1 else mover.one()} lands on {place}", scope


def _is_implied(test: ir.Value, each: ir.Local, piece: ir.Local, space: ir.Local) -> bool:
    match test:
        case ir.Lies(thing=ir.Local(id=each.id), places=ir.Listed(values=(ir.Local(id=space.id),))):
            return True
        case ir.Operation(operator="not", operands=(ir.Operation(operator="is", operands=(_, ir.Local(id=piece.id))),)):
            return True
    return False


def landing_triggers(rules: ir.Rules, rule: ir.Rule) -> Iterator[int | str]:
    """The marks and spaces that a landing rule's condition names. Other kinds of expression name none."""
    waiting: list[ir.Value | ir.Things | None] = [rule.guard, rule.condition] if rule.event == "landing" else []
    while waiting:
        match waiting.pop():
            case ir.Marked(thing=ir.Local(type=ir.SPACE), word=ir.Constant(value=word)):
                yield rules.words[word]
            case ir.Constant(type=ir.SPACE, value=space):
                yield space
            case ir.Operation(
                operator="is",
                operands=(ir.Attribute(name="number", of=ir.Local(type=ir.SPACE)), ir.Constant(value=number)),
            ):
                yield from (index for index, space in enumerate(rules.board.spaces) if space.number == number)
            case ir.Operation(operator="and" | "or" | "is", operands=parts) | ir.Listed(values=parts):
                waiting += reversed(parts)
            case ir.AnyOf(choices=choices):
                waiting += reversed(choices)
            case ir.Among(things=things) | ir.Summary(how="one", things=things):
                waiting.append(things)
            case ir.Where(things=things, condition=condition):
                waiting += [condition, things]
            case ir.Defined(definition=index) | ir.DefinedThings(definition=index):
                waiting += [rules.definitions[index].value, rules.definitions[index].things]
