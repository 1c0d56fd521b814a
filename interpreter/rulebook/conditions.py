"""Words a test as a clause: `your hand is empty`. A negation goes to the verb, and never stands in front."""

from __future__ import annotations

from typing import assert_never

from rulesrun.dsl import ir

from .events import describe_arguments
from .grammar import does, is_plural, is_so, join, owned, singular, with_article
from .scope import Scope, chained, is_small
from .sets import describe_set_test
from .values import describe_line, describe_position, describe_trial, kind_borne

_COMPARISONS = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least", "is": "exactly"}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
QUALITIES = {
    "occupied": ("occupied", "unoccupied"), "faceup": ("face up", "face down"), "empty": ("empty", "not empty"),
    "spare": ("in the supply", "not in the supply"), "known": ("known to you", "unknown to you"),
    "out": ("out of the game", "still in the game"), "winning": ("a winner", "not a winner"),
    "top": ("on top of its pile", "not on top of its pile"),
    "bottom": ("at the bottom of its pile", "not at the bottom of its pile"),
    "untried": ("untried", "tried"), "over": ("over", "not over"), "drawn": ("drawn", "not drawn"),
    "corridor": ("a corridor", "no corridor"),
    "reversed": ("reversed", "not reversed"), "turned": ("turned", "not turned"), "flipped": ("flipped", "not flipped"),
}  # fmt: skip


def describe_condition(value: ir.Value, scope: Scope, holds: bool) -> str:
    """That the test holds, or that it does not."""
    value = scope.settled(value)
    if of_set := describe_set_test(value, scope, holds):
        return of_set
    match value:
        case ir.Constant():
            return "always" if bool(value.value) == holds else "never"
        case ir.Operation():
            return _operation(value, scope, holds)
        case ir.Quality(of=card) if card and value.part:
            part = f"the {scope.vocabulary.label(value.part)} of {scope.value(card)}"
            if value.name == "shown":
                return is_so(part, "shown", holds)
            return f"you {'know' if holds else 'do not know'} {part}"
        case ir.Count() if value.key:
            return is_so(scope.value(value), "yes" if holds else "no")
        case ir.Quality(name="touching", of=ir.Typed() as thing, among=ir.Typed() as others):
            return is_so(scope.value(thing), f"next to {scope.things(others).one()}", holds)
        case ir.Count(counter=ir.CLOSED, holder=ir.Typed() as link):
            return is_so(scope.value(link), "closed" if holds else "open")
        case ir.Quality():
            subject = "the order of play" if value.name == "reversed" else "the game"
            among = f" among {scope.things(value.among).many()}" if value.among else ""
            return is_so(scope.value(value.of) if value.of else subject, QUALITIES[value.name][not holds] + among)
        case ir.Marked():
            return _marked(value, scope, holds)
        case ir.Lies() if value.thing.type == ir.PLACING:
            return is_so(scope.value(value.thing), f"wholly on {scope.things(value.places).many()}", holds)
        case ir.Lies():
            return is_so(scope.value(value.thing), describe_place(value.places, scope), holds)
        case ir.Among(thing=ir.Attribute(name="face", of=card)) if _are_the_numbered_faces(value.things, scope):
            return does(scope.value(card), "have", "a number" if holds else "no number")
        case ir.Among():
            return is_so(scope.value(value.thing), scope.things(value.things).one(), holds)
        case ir.Summary(how="any"):
            return _existence(value.things, scope, holds)
        case ir.Count():
            name = scope.vocabulary.label(value.counter)
            if value.holder:
                return is_so(scope.value(value.holder), name, holds)
            return f"the “{name}” marker is {'on' if holds else 'off'}"
        case ir.Trial():
            return f"{scope.condition(value.value, holds)} {describe_trial(value, scope)}"
        case ir.Defined() if value.argument:
            return is_so(scope.value(value.argument), scope.own_word(value.definition), holds) + describe_arguments(
                value, scope
            )
        case ir.Defined() if value.arguments:
            verb = "holds" if holds else "does not hold"
            return f"“{scope.own_word(value.definition)}” {verb}{describe_arguments(value, scope)}"
        case ir.Defined() if meaning := scope.rules.definitions[value.definition].value:
            return scope.condition(meaning, holds)
        case (
            ir.Local() | ir.You() | ir.Attribute() | ir.PileOf() | ir.SpaceAt() | ir.Summary() | ir.Total()
            | ir.Distance() | ir.Line() | ir.Occurrences() | ir.Defined()
        ):  # fmt: skip
            return is_so(scope.value(value), "yes" if holds else "no")
        case _:
            assert_never(value)


def _are_the_numbered_faces(things: ir.Things, scope: Scope) -> bool:
    words = {scope.fixed(each) for each in things.values} if isinstance(things, ir.Listed) else None
    return any(words == {face.word for face in each.faces if face.number is not None} for each in scope.rules.cards)


def describe_place(places: ir.Things, scope: Scope) -> str:
    """`in your hand`, `on a goal space`."""
    if isinstance(places, ir.Places):
        other = scope.things(places.things).one()
        return "on its space" if other == "it" else f"on the same space as {other}"
    phrase = scope.things(places)
    if places.type.sort == "pile":
        return f"in {phrase.one()}"
    return "on the board" if phrase.is_bare and phrase.noun == "space" else f"on {phrase.one()}"


def _existence(things: ir.Things, scope: Scope, holds: bool) -> str:
    if (borne := kind_borne(things, scope)) and (sameness := _same_kind(*borne, scope, holds)):
        return sameness
    match things:
        case ir.Where() if not holds and is_small(things.condition) and (universal := _universal(things, scope)):
            return universal
        case ir.DefinedThings(argument=argument) if argument:
            name = scope.own_word(things.definition) + describe_arguments(things, scope)
            return does(scope.value(argument), "have", with_article(name) if holds else f"no {name}")
    phrase = scope.things(things)
    if phrase.is_bare and things.type.sort in ("piece", "card"):
        return f"there is {'a' if holds else 'no'} {phrase.noun} left in the game"
    return f"there is {with_article(phrase.words()) if holds else f'no {phrase.words()}'}"


def _same_kind(thing: ir.Value, kind: str, tests: list[ir.Value], scope: Scope, holds: bool) -> str:
    """`it has the same suit as that card`, `its suit is red`; empty for any other test of a kind."""
    match tests:
        case [ir.Summary(how="any", things=inner)] if (other := kind_borne(inner, scope)) and len(other[2]) == 1:
            if isinstance(other[2][0], ir.Operation) and other[2][0].operator == "is":
                same = f"the same {kind} as {scope.value(other[0])}"
                return (
                    does(scope.value(thing), "have", same)
                    if holds
                    else does(scope.value(thing), "do", f"not have {same}")
                )
        case [ir.Operation(operator="is", operands=(wanted, ir.Local()) | (ir.Local(), wanted))]:
            return is_so(owned(scope.value(thing), kind), scope.value(wanted), holds)
    return ""


def _universal(things: ir.Where, scope: Scope) -> str:
    """`every X is Y` is resolved as `there is no X that is not Y`."""
    *others, last = chained(things.condition, "and")
    if not (isinstance(last, ir.Operation) and last.operator == "not"):
        return ""
    base = things.things
    for test in others:
        base = things.model_copy(update={"things": base, "condition": test})
    inner, phrase = scope.about(things.each).condition(last.operands[0]), scope.things(base)
    subject = phrase.every("each" if phrase.owner else "every")
    for start, verb in (("it ", ""), ("they are ", "is "), ("they have ", "has ")):
        if inner.startswith(start):
            return f"{subject} {verb}{inner.removeprefix(start)}"
    return ""


def _marked(value: ir.Marked, scope: Scope, holds: bool) -> str:
    thing, word, vocabulary = scope.value(value.thing), scope.settled(value.word), scope.vocabulary
    if isinstance(word, ir.Attribute) and word.name == "face":
        return f"{scope.value(word.of)} {'shows' if holds else 'does not show'} {thing}"
    if not isinstance(word, ir.Constant):
        return does(thing, "match", scope.value(word)) if holds else does(thing, "do", f"not match {scope.value(word)}")
    if value.thing.type.sort in ("space", "card"):
        mark = vocabulary.word(word.value, value.thing.type.of)
        return is_so(thing, with_article(f"{mark} {vocabulary.noun(value.thing.type)}"), holds)
    name, is_noun = vocabulary.word(word.value), vocabulary.army_count(value.thing.type, word.value) is not None
    return is_so(thing, with_article(name) if is_noun else name, holds)


def _operation(value: ir.Operation, scope: Scope, holds: bool) -> str:
    match value.operator:
        case "not":
            return scope.condition(value.operands[0], not holds)
        case "and" | "or":
            return _junction(value, scope, holds)
        case "if":
            test, then, otherwise = value.operands
            first, second = scope.condition(then, holds), scope.condition(otherwise, holds)
            return f"{first} (when {scope.condition(test)}) or {second} (at other times)"
        case "in":
            return is_so(scope.value(value.operands[0]), f"among {scope.value(value.operands[1])}", holds)
        case "is":
            return _equality(value.operands[0], value.operands[1], scope, holds)
        case "<" | "<=" | ">" | ">=":
            left, right = value.operands
            return _comparison(left, value.operator if holds else _NEGATED[value.operator], right, scope)
        case "+" | "-" | "*" | "/" | "mod" | "min" | "max":
            return is_so(scope.value(value), "0", not holds)
        case _:
            assert_never(value.operator)


def _junction(value: ir.Operation, scope: Scope, holds: bool) -> str:
    joint = "and" if (value.operator == "and") == holds else "or"
    by_text = {scope.condition(each, holds): each for each in chained(value, value.operator)}
    clauses, parts = list(by_text), by_text.values()
    is_mixed = [isinstance(each, ir.Operation) and each.operator in ("and", "or") for each in parts]
    if any(is_mixed):
        return join((f"({text})" if mixed else text for text, mixed in zip(clauses, is_mixed, strict=True)), joint)
    # Say a shared subject once: `it is home or unoccupied`.
    subject, verb, _ = clauses[0].partition(" is ")
    start = subject + verb
    if verb and subject != "there" and all(each.startswith(start) and " not " not in each for each in clauses):
        rests = [each.removeprefix(start) for each in clauses]
        # `more than 3 and the goal` would seem to be one comparison.
        if len({each.startswith(tuple(_COMPARISONS.values())) for each in rests}) == 1:
            return start + join(rests, joint)
    return join(clauses, joint)


def _equality(left: ir.Value, right: ir.Value, scope: Scope, holds: bool) -> str:
    if left.type == ir.TRUTH and (wanted := scope.fixed(right)) is not None:
        return scope.condition(left, holds == bool(wanted))
    if left.type == ir.NUMBER and holds:
        return _comparison(left, "is", right, scope)
    match left, right:
        case ir.Attribute(name="owner", of=thing), ir.You():
            return is_so(scope.value(thing), "yours", holds)
        case ir.Attribute(name="face", of=card), ir.Attribute(name="face", of=other):
            likeness = "the same face as" if holds else "a different face from"
            return f"{scope.value(card)} has {likeness} {scope.value(other)}"
        case ir.Attribute(name="face", of=card), _:
            return f"{scope.value(card)} {'shows' if holds else 'does not show'} {scope.value(right)}"
        case ir.Local(), ir.Attribute(name="name", of=ir.Local(id=scope.it)):
            return f"it {'matches' if holds else 'does not match'} {scope.value(left)}"
        case ir.Attribute(name="piece", of=word), ir.Local(id=scope.it):
            return f"it {'matches' if holds else 'does not match'} {scope.value(word)}"
        case _, ir.Constant(type=ir.WORD) if scope.value(right).islower() and isinstance(left, ir.Local):
            return is_so(scope.value(left), f"“{scope.value(right)}”", holds)
    return is_so(scope.value(left), scope.value(right), holds)


def _comparison(left: ir.Value, operator: str, right: ir.Value, scope: Scope) -> str:
    bound, amount = scope.fixed(right), scope.value(right)
    counting = "fewer than" if operator == "<" else _COMPARISONS[operator]
    quantity = {">": "at least 1", "is": "no", "<=": "no"}.get(operator) if bound == 0 else None
    quantity = quantity or f"{counting} {amount}"
    is_one = quantity.endswith(" 1")
    match left:
        case ir.Summary(how="count") if bound is not None:
            things = scope.things(left.things)
            left_in = (
                " still in the game" if isinstance(left.things, ir.Every) and left.things.type == ir.PLAYER else ""
            )
            return f"there {'is' if is_one else 'are'} {quantity} {things.words(not is_one)}{left_in}"
        case ir.Count(holder=holder, key=None) if holder and bound is not None:
            name = scope.vocabulary.label(left.counter)
            if is_plural(name):
                name = singular(name) if is_one else name
                return does(scope.value(holder), "have", f"{quantity} {name}")
        case ir.Occurrences():
            return f"{describe_position(left, scope)} has come up {counting} {amount} times"
        case ir.Line() if operator == ">=" and bound is not None:
            return f"there is an unbroken line of {amount} or more of {describe_line(left, scope)}"
        case ir.Attribute(name="number", of=of) if of.type == ir.PLAYER and bound == scope.rules.players:
            if operator == "is":
                return is_so(scope.value(of), "the last player in the order of play")
            return is_so(owned(scope.value(of), "place in the order of play"), quantity)
    return f"{scope.value(left)} is {amount if operator == 'is' else f'{_COMPARISONS[operator]} {amount}'}"
