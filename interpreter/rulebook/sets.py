"""Words what is said of sets and handfuls of dice: choosing a set, its patterns, and the author's nouns for sets."""

from __future__ import annotations

from rulesrun.dsl import ir

from .document import Passage
from .grammar import is_plural, join, plural, sentence, with_article
from .noun_phrase import NounPhrase
from .scope import Name, Scope, chained


def describe_set_choice(operand: ir.Operand, scope: Scope) -> tuple[str, Scope]:
    """What follows `choose`, and the scope in which the set has a name."""
    things = scope.things(operand.things)
    inner = scope.named(operand.local, Name("", f"the chosen {plural(scope.vocabulary.noun(operand.things.type))}"))
    tests = chained(operand.condition, "and") if operand.condition else []
    match tests:
        case [ir.Defined(argument=ir.Local(id=operand.local.id)) as noun, *tests] if is_set_noun(noun, scope):
            text = with_article(scope.own_word(noun.definition))
            text += "" if things.is_bare else f" from the {things.words(True)}"
        case _:
            tests = chained(operand.condition, "and") if operand.condition else []
            is_one = scope.fixed(operand.most or operand.least) == 1
            text = f"{_size(operand.least, operand.most, scope)} {things.words(not is_one)}"
    return text + _provisos(tests, inner), inner


def is_set_noun(use: ir.Defined, scope: Scope) -> bool:
    definition = scope.rules.definitions[use.definition]
    return bool(
        definition.parameter
        and definition.parameter.type.sort == "set"
        and definition.parameter.name == definition.name
    )


def _size(least: ir.Value | None, most: ir.Value | None, scope: Scope) -> str:
    amount = most or least
    if amount is None:
        return "any number of"
    number = scope.value(amount) if scope.fixed(amount) is not None else f"({scope.value(amount)})"
    return number if least and most else f"up to {number}" if most else f"at least {number}"


def _provisos(tests: list[ir.Value], scope: Scope) -> str:
    """`with the same suit`, and then whatever else must hold."""
    alike = [each for each in tests if isinstance(each, ir.Total) and each.how == "same"]
    text = f" with the same {join(_measure(each, scope) for each in alike)}" if alike else ""
    rest = [
        "their numbers are consecutive" if _run_of(each) else scope.condition(each)
        for each in tests
        if each not in alike
    ]
    return text + (f", such that {join(rest)}" if rest else "")


def _measure(total: ir.Total, scope: Scope) -> str:
    return _attribute_name(total.amount, total.each, scope)


def _attribute_name(amount: ir.Value, each: ir.Local, scope: Scope) -> str:
    return scope.about(each).value(amount).removeprefix("its ")


def _run_of(test: ir.Value) -> ir.Total | None:
    match test:
        case ir.Operation(operator="is", operands=(ir.Total(how="run") as run, ir.Summary(how="count"))):
            return run
    return None


def _together(things: ir.Things, scope: Scope) -> str:
    text = scope.things(things).many()
    return text if text.startswith(("your ", "their ", "its ", "the ", "that ")) else f"the {text}"


def describe_set_value(value: ir.Value, scope: Scope) -> str | None:
    """None for a value that is no set, and no pattern."""
    match value:
        case ir.Summary(how="set"):
            return _together(value.things, scope)
        case ir.Total(how="run"):
            return f"the length of the longest run of consecutive numbers among {_together(value.things, scope)}"
        case ir.Total(how="left", melds=melds) if melds:
            taken = f"separate {plural(scope.own_word(melds.definition))} out of {_together(value.things, scope)}"
            return f"the least total {_measure(value, scope)} that can be left by taking {taken}"
    return None


def describe_set_test(test: ir.Value, scope: Scope, holds: bool) -> str | None:
    """None for a test that is not about a set, or several alike things."""
    match test:
        case ir.Total(how="same"):
            return (
                f"{_together(test.things, scope)} {'' if holds else 'do not '}all have the same {_measure(test, scope)}"
            )
        case ir.Defined(argument=argument) if argument and argument.type.sort == "set":
            word = scope.own_word(test.definition)
            word = with_article(word) if is_set_noun(test, scope) else word
            subject = scope.value(argument)
            is_several = subject != "it" and (is_plural(subject.split()[-1]) or argument.node == "summary")
            return f"{subject} {'are' if is_several else 'is'} {'' if holds else 'not '}{word}"
        case ir.Quality(name="spare", of=die) if die and die.type.sort == "die":
            return f"{scope.value(die)} is {'' if holds else 'not '}set aside"
        case ir.Summary(how="any", things=ir.Where() as outer):
            return _alike(outer, scope, holds)
        case ir.Operation(operator="is", operands=(ir.Total(how="left", melds=melds) as left, ir.Constant(value=0))):
            if melds and isinstance(left.amount, ir.Attribute) and left.things.type.sort == "die":
                kinds = plural(scope.own_word(melds.definition))
                return f"{_together(left.things, scope)} {'can' if holds else 'cannot'} all be split into {kinds}"
    run = _run_of(test)
    return f"{_together(run.things, scope)} are {'' if holds else 'not '}consecutive" if run else None


def _alike(outer: ir.Where, scope: Scope, holds: bool) -> str | None:
    """`there are 3 cubes with the same number` is resolved as a cube that has 3 like it."""
    *filters, last = chained(outer.condition, "and")
    match last:
        case ir.Operation(operands=(ir.Summary(how="count", things=ir.Where() as inner), size)) if (
            last.at == last.operands[0].at
        ):
            measured = (
                each for each in chained(inner.condition, "and")[len(filters)].walk() if _is_of(each, inner.each)
            )
            amount = next(measured, None)
        case _:
            return None
    if not isinstance(amount, ir.Attribute | ir.Defined | ir.Count | ir.Where):
        return None
    if isinstance(amount, ir.Where):  # A kind, such as a suit, is a search among its words.
        amount = ir.Summary(at=amount.at, type=ir.WORD, how="one", things=amount)
    things = outer.things
    for test in filters:
        things = outer.model_copy(update={"things": things, "condition": test})
    count = f"{'exactly' if last.operator == 'is' else 'at least'} {scope.value(size)}"
    name = _attribute_name(amount, inner.each, scope)
    return f"there are {'' if holds else 'not '}{count} {scope.things(things).words(True)} with the same {name}"


def _is_of(node: ir.Model, each: ir.Local) -> bool:
    match node:
        case (
            ir.Attribute(of=ir.Local(id=each.id)) | ir.Defined(argument=ir.Local(id=each.id))
            | ir.Count(holder=ir.Local(id=each.id)) | ir.Where(condition=ir.Marked(thing=ir.Local(id=each.id)))
        ):  # fmt: skip
            return True
    return False


def _members_that_fit(noun: str, tests: list[ir.Value], scope: Scope) -> tuple[NounPhrase, list[ir.Value]]:
    """What each member must be is resolved as there being none that is not. Returns it, and the other tests."""
    match tests:
        case [ir.Operation(operator="not", operands=(ir.Summary(things=ir.Where() as misfits),)), *rest]:
            if isinstance(wrong := misfits.condition, ir.Operation) and wrong.operator == "not":
                every = ir.Every(at=misfits.at, type=misfits.type)
                return scope.things(misfits.model_copy(update={"things": every, "condition": wrong.operands[0]})), rest
    return NounPhrase(noun), tests


def define_set(definition: ir.Definition, scope: Scope) -> Passage | None:
    """The author's noun for a set, such as a meld. None for any other word."""
    whole = definition.parameter
    if not (whole and definition.value and whole.type.sort == "set" and whole.name == definition.name):
        return None
    label = scope.vocabulary.label(definition.name)
    scope, ways = scope.named(whole, Name("", f"the {label}")), []
    for way in chained(definition.value, "or"):
        tests, size = [each for each in chained(way, "and") if not scope.fixed(each)], "any number of"
        match tests:
            case [
                ir.Operation(operator=">=" | "<=" | "is" as how, operands=(ir.Summary(how="count") as count, n)),
                *rest,
            ] if count.at == way.at:
                tests, size = rest, _size(None if how == "<=" else n, None if how == ">=" else n, scope)
        noun = scope.vocabulary.noun(whole.type.member)
        things, tests = _members_that_fit(noun, tests, scope)
        ways.append(f"{size} {things.words(not size.endswith(' 1') and size != '1')}{_provisos(tests, scope)}")
    term = f"{with_article(label).split()[0]} “{label}”"
    if len(ways) == 1:
        return Passage(sentence(f"{term} is {ways[0]}"))
    return Passage(sentence(f"{term} is any of these", ":"), tuple(Passage(sentence(each)) for each in ways))
