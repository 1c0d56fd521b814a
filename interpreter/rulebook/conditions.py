"""Words a test as a clause: `your hand is empty`. A negation goes to the verb, and never stands in front."""

from __future__ import annotations

from typing import assert_never

from rulesrun.dsl import ir

from .grammar import does, is_plural, is_so, join, owned, plural, with_article
from .scope import Scope, chained
from .values import describe_line

_COMPARISONS = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least", "is": "exactly"}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
QUALITIES = {
    "occupied": ("occupied", "unoccupied"), "faceup": ("face up", "face down"), "empty": ("empty", "not empty"),
    "spare": ("in the supply", "not in the supply"), "known": ("known to you", "unknown to you"),
    "out": ("out of the game", "still in the game"), "winning": ("a winner", "not a winner"),
    "top": ("on top of its pile", "not on top of its pile"),
    "bottom": ("at the bottom of its pile", "not at the bottom of its pile"),
    "untried": ("untried", "tried"), "over": ("over", "not over"), "drawn": ("drawn", "not drawn"),
    "reversed": ("reversed", "not reversed"),
}  # fmt: skip


def describe_condition(value: ir.Value, scope: Scope, holds: bool) -> str:
    """That the test holds, or that it does not."""
    value = scope.settled(value)
    match value:
        case ir.Constant():
            return "always" if bool(value.value) == holds else "never"
        case ir.Operation():
            return _operation(value, scope, holds)
        case ir.Quality():
            subject = "the order of play" if value.name == "reversed" else "the game"
            among = f" among {scope.things(value.among).many()}" if value.among else ""
            return is_so(scope.value(value.of) if value.of else subject, QUALITIES[value.name][not holds] + among)
        case ir.Marked():
            return _marked(value, scope, holds)
        case ir.Lies():
            return is_so(scope.value(value.thing), describe_place(value.places, scope), holds)
        case ir.Among():
            return is_so(scope.value(value.thing), scope.things(value.things).one(), holds)
        case ir.Summary(how="any"):
            return _existence(value.things, scope, holds)
        case ir.Count():
            name = scope.vocabulary.label(value.counter)
            if value.holder:
                return is_so(scope.value(value.holder), name, holds)
            return f"the “{name}” marker is {'on' if holds else 'off'}"
        case ir.Defined() if value.argument:
            return is_so(scope.value(value.argument), scope.own_word(value.definition), holds)
        case ir.Defined() if meaning := scope.rules.definitions[value.definition].value:
            return scope.condition(meaning, holds)
        case (
            ir.Local() | ir.You() | ir.Attribute() | ir.PileOf() | ir.SpaceAt() | ir.Summary() | ir.Total()
            | ir.Distance() | ir.Line() | ir.Defined()
        ):  # fmt: skip
            return is_so(scope.value(value), "yes" if holds else "no")
        case _:
            assert_never(value)


def describe_place(places: ir.Things, scope: Scope) -> str:
    """`in your hand`, `on a goal space`."""
    if isinstance(places, ir.Places):
        return f"on the same space as {scope.things(places.things).one()}"
    phrase = scope.things(places)
    if places.type.sort == "pile":
        return f"in {phrase.one()}"
    return "on the board" if phrase.is_bare and phrase.noun == "space" else f"on {phrase.one()}"


def _existence(things: ir.Things, scope: Scope, holds: bool) -> str:
    match things:
        # `every X is Y` is resolved as `there is no X that is not Y`.
        case ir.Where(things=base, condition=ir.Operation(operator="not", operands=(test,))) if not holds and (
            isinstance(base, ir.Where) or base.type == ir.PLAYER
        ):
            inner = scope.about(things.each).condition(test)
            for start, verb in (("it ", ""), ("they are ", "is "), ("they have ", "has ")):
                if inner.startswith(start):
                    subject = scope.things(base).every("each" if scope.things(base).owner else "every")
                    return f"{subject} {verb}{inner.removeprefix(start)}"
        case ir.DefinedThings(argument=argument) if argument:
            name = scope.own_word(things.definition)
            return does(scope.value(argument), "have", with_article(name) if holds else f"no {name}")
    phrase = scope.things(things)
    if phrase.is_bare and things.type.sort in ("piece", "card"):
        return f"there is {'a' if holds else 'no'} {phrase.noun} left in the game"
    return f"there is {with_article(phrase.words()) if holds else f'no {phrase.words()}'}"


def _marked(value: ir.Marked, scope: Scope, holds: bool) -> str:
    thing, word, vocabulary = scope.value(value.thing), scope.settled(value.word), scope.vocabulary
    if not isinstance(word, ir.Constant):
        return (
            does(thing, "match" + "e" * (thing not in ("you", "them")), scope.value(word))
            if holds
            else (does(thing, "do", f"not match {scope.value(word)}"))
        )
    if value.thing.type.sort in ("space", "card"):
        mark = vocabulary.word(word.value, value.thing.type.of)
        return is_so(thing, with_article(f"{mark} {vocabulary.noun(value.thing.type)}"), holds)
    return is_so(thing, vocabulary.word(word.value), holds)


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
        case "is":
            return _equality(*value.operands, scope=scope, holds=holds)  # type: ignore[misc]
        case "<" | "<=" | ">" | ">=":
            left, right = value.operands
            return _comparison(left, value.operator if holds else _NEGATED[value.operator], right, scope)
        case "+" | "-" | "*" | "/" | "mod" | "min" | "max":
            return is_so(scope.value(value), "0", not holds)
        case _:
            assert_never(value.operator)


def _junction(value: ir.Operation, scope: Scope, holds: bool) -> str:
    joint = "and" if (value.operator == "and") == holds else "or"
    parts = chained(value, value.operator)
    clauses = [scope.condition(each, holds) for each in parts]
    is_mixed = [isinstance(each, ir.Operation) and each.operator in ("and", "or") for each in parts]
    if any(is_mixed):
        return join((f"({text})" if mixed else text for text, mixed in zip(clauses, is_mixed, strict=True)), joint)
    # Say a shared subject once: `it is home or unoccupied`.
    subject, verb, _ = clauses[0].partition(" is ")
    start = subject + verb
    if verb and subject != "there" and all(each.startswith(start) and " not " not in each for each in clauses):
        return start + join((each.removeprefix(start) for each in clauses), joint)
    return join(clauses, joint)


def _equality(left: ir.Value, right: ir.Value, *, scope: Scope, holds: bool) -> str:
    if left.type == ir.TRUTH and (wanted := scope.fixed(right)) is not None:
        return scope.condition(left, holds == bool(wanted))
    if left.type == ir.NUMBER and holds:
        return _comparison(left, "is", right, scope)
    match left, right:
        case ir.Attribute(name="owner"), ir.You():
            return is_so(scope.value(left.of), "yours", holds)  # type: ignore[union-attr]
        case ir.Attribute(name="face"), ir.Attribute(name="face"):
            same = "the same face" if holds else "a different face"
            return f"{scope.value(left.of)} has {same} {'as' if holds else 'from'} {scope.value(right.of)}"  # type: ignore[union-attr]
        case ir.Attribute(name="face"), _:
            return f"{scope.value(left.of)} {'shows' if holds else 'does not show'} {scope.value(right)}"  # type: ignore[union-attr]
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
    quantity = {(">", 0): "at least 1", ("is", 0): "no", ("<=", 0): "no"}.get((operator, bound))  # type: ignore[arg-type]
    quantity = quantity or f"{counting} {amount}"
    is_one = quantity.endswith(" 1")
    match left:
        case ir.Summary(how="count") if bound is not None:
            things = scope.things(left.things)
            left_in = (
                " still in the game" if isinstance(left.things, ir.Every) and left.things.type == ir.PLAYER else ""
            )
            return f"there {'is' if is_one else 'are'} {quantity} {things.words(not is_one)}{left_in}"
        case ir.Count(holder=holder) if holder and bound is not None:
            name = scope.vocabulary.label(left.counter)
            if is_plural(name):
                first, *rest = name.split()
                one = first.removesuffix("s")
                name = " ".join([one if is_one and plural(one) == first else first, *rest])
                return does(scope.value(holder), "have", f"{quantity} {name}")
        case ir.Line() if operator == ">=" and bound is not None:
            return f"there is an unbroken line of {amount} or more of {describe_line(left, scope)}"
        case ir.Attribute(name="number", of=of) if of.type == ir.PLAYER and bound == scope.rules.players:
            if operator == "is":
                return is_so(scope.value(of), "the last player in the order of play")
            return is_so(owned(scope.value(of), "place in the order of play"), quantity)
    return f"{scope.value(left)} is {amount if operator == 'is' else f'{_COMPARISONS[operator]} {amount}'}"
