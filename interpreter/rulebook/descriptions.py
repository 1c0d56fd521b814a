"""Words a description as a noun phrase. The resolver made every adjective a test; this turns them back."""

from __future__ import annotations

from dataclasses import replace
from typing import assert_never

from rulesrun.dsl import ir

from .conditions import describe_place
from .events import describe_arguments
from .families import describe_family
from .grammar import counted, join, number_runs, shortened
from .noun_phrase import NounPhrase
from .scope import Name, Scope, chained, is_small, mentions
from .values import describe_along, describe_heading, kind_of, measure_of, pile_noun

_ADJECTIVES = {
    ("occupied", True): "occupied", ("occupied", False): "unoccupied", ("faceup", True): "face-up",
    ("faceup", False): "face-down", ("empty", True): "empty", ("top", True): "top", ("bottom", True): "bottom",
    ("turned", True): "turned", ("turned", False): "unturned", ("flipped", True): "flipped",
    ("flipped", False): "unflipped",
}  # fmt: skip
_RELATIVES = (
    ("it ", "that "), ("its ", "whose "), ("they are ", "who is "), ("they have ", "who has "), ("their ", "whose "),
)  # fmt: skip
_STRAIGHT_LINES = ("orthogonally", "diagonally", "around")


def describe_things(things: ir.Things, scope: Scope) -> NounPhrase:
    vocabulary = scope.vocabulary
    noun = vocabulary.noun(things.type)
    if family := describe_family(things, scope):
        return family
    match things:
        case ir.Every():
            is_only = any(
                each.name == things.type.of and each.copies == 1 and not each.names and not each.per_player
                for each in scope.rules.pieces
            )
            return NounPhrase(noun, definite=is_only)
        case ir.Listed():
            return _listed(things, noun, scope)
        case ir.Numbers():
            return NounPhrase(noun, tails=(f"from {scope.value(things.low)} to {scope.value(things.high)}",))
        case ir.Piles():
            is_shared = not any(each.name == things.pile and each.per_player for each in scope.rules.piles)
            name = pile_noun(things.pile, scope)
            return NounPhrase(name, proper=f"the {name}") if is_shared else NounPhrase(name, ("player's",))
        case ir.Where():
            return _narrowed(scope.things(things.things), things, scope)
        case ir.Best():
            return _best(things, scope)
        case ir.AnyOf(type=ir.PLAYER, choices=(_, ir.Where(things=ir.Reach(first=first), condition=way))) if (
            first and isinstance(way, ir.Quality) and way.name == "reversed"
        ):
            match = scope.things(first)
            tails = (*match.tails, "in the order of play")
            return replace(match, adjectives=("next", *match.adjectives), tails=tails, definite=True)
        case ir.AnyOf():
            choices = tuple(dict.fromkeys(scope.things(each) for each in things.choices))
            return choices[0] if len(choices) == 1 else NounPhrase(noun, alternatives=choices)
        case ir.Places():
            inner = scope.things(things.things)
            if things.things.type == ir.PLACING:
                return NounPhrase(noun, tails=(f"under {inner.one()}",))
            if inner.proper or inner.definite:
                return NounPhrase(noun, proper=f"the space of {inner.one()}")
            return NounPhrase(noun, tails=(f"with {inner.one()} on it",))
        case ir.Reach():
            return _reach(things, noun, scope)
        case ir.Between():
            ends = f"between {_landmark(things.origin, scope)} and {_landmark(things.goal, scope)}"
            if things.type == ir.LINK:
                return NounPhrase(noun, tails=(ends,))
            return NounPhrase(noun, tails=(f"{ends} ({_way(things.heading, scope)})",))
        case ir.DefinedThings():
            name = scope.own_word(things.definition)
            tails = (describe_arguments(things, scope).strip(),) * bool(things.arguments)
            if things.argument is None:
                return NounPhrase(name, tails=tails)
            return NounPhrase(name, tails=tails, owner=scope.value(things.argument))
        case _:
            assert_never(things)


def _listed(things: ir.Listed, noun: str, scope: Scope) -> NounPhrase:
    vocabulary = scope.vocabulary
    known = [value for each in things.values if (value := scope.fixed(each)) is not None]
    if len(known) == len(things.values) > 1:
        if kind := kind_of(things, scope):
            return NounPhrase(kind)
        if things.type == ir.SPACE:
            for area in scope.rules.board.areas:
                if set(area.cells) - {None} == set(known):
                    is_all = len(scope.rules.board.areas) == 1
                    return NounPhrase(noun, tails=() if is_all else (f"of {vocabulary.area(area.name)}",))
            spaces = scope.rules.board.spaces
            if set(known) == {index for index, space in enumerate(spaces) if space.number is not None}:
                return NounPhrase(noun, ("numbered",))
        if things.type == ir.NUMBER:
            return NounPhrase(noun, proper=join(number_runs(known), "or"))
    names = shortened([scope.value(each) for each in things.values], 30)
    if len(names) > 1:
        return NounPhrase(noun, alternatives=tuple(NounPhrase(noun, proper=name) for name in names))
    return NounPhrase(noun, proper=join(names))


def _landmark(things: ir.Things, scope: Scope) -> str:
    """A piece stands for its space."""
    return scope.things(things.things if isinstance(things, ir.Places) else things).one()


def _way(heading: ir.Heading, scope: Scope, is_one_step: bool = False) -> str:
    way = describe_heading(heading, scope)
    if is_one_step:
        return way
    if heading.pointer:
        return way
    if heading.freely:
        return f"{way} (turning as you like)"
    return f"in a straight line {way}" if any(each.route in _STRAIGHT_LINES for each in heading.directions) else way


def _reach(reach: ir.Reach, noun: str, scope: Scope) -> NounPhrase:
    if reach.type != reach.origin.type:
        return NounPhrase(
            noun, tails=(f"leading {_way(reach.heading, scope, True)} from {_landmark(reach.origin, scope)}",)
        )
    step = "seat" if reach.type == ir.PLAYER else "step"
    start = f"{_way(reach.heading, scope, scope.fixed(reach.exactly) == 1)} from {_landmark(reach.origin, scope)}"

    def steps(value: ir.Value) -> str:
        count = scope.fixed(value)
        return f"({scope.value(value)}) {step}s" if count is None else counted(count, step)

    if reach.exactly and scope.fixed(reach.exactly) is None:
        tail = f"that is as many {step}s {start} as {scope.value(reach.exactly)}"
    elif reach.exactly:
        tail = f"{steps(reach.exactly)} {start}"
    else:
        bounds = [f"at least {steps(reach.least)}"] if reach.least and scope.fixed(reach.least) else []
        bounds += [f"at most {steps(reach.most)}"] if reach.most else []
        tail = f"{join(bounds)} {start}" if bounds else start
        tail += " (counting that one too)" if scope.fixed(reach.least) == 0 else ""
    if reach.through:
        over = reach.through.things if isinstance(reach.through, ir.Places) else reach.through
        tail += f", passing over nothing but {scope.things(over).many()}"
    tail += describe_along(reach.heading, scope)
    if reach.first is None:
        return NounPhrase(noun, tails=(tail,))
    first = scope.things(reach.first)
    if first.proper or first.alternatives or first.owner:
        return NounPhrase(noun, ("next",), tails=(tail,), clauses=(f"that is {first.one()}",), definite=True)
    return replace(first, adjectives=("next", *first.adjectives), tails=(*first.tails, tail), definite=True)


def _best(best: ir.Best, scope: Scope) -> NounPhrase:
    phrase, extreme = _open(scope.things(best.things)), "highest" if best.most else "lowest"
    if isinstance(best.things, ir.Best):
        phrase = phrase.with_tail("and, among those,")
    elif phrase.clauses:  # They narrow the things first, so they must not come after `with the most`.
        phrase = replace(phrase, clauses=(), tails=(*phrase.tails, f"(among those {phrase.plural_clauses()})"))
    if measure := measure_of(best.amount, best.each, scope):
        if measure.startswith("number of "):
            return phrase.with_tail(
                f"with the {'most' if best.most else 'fewest'} {measure.removeprefix('number of ')}"
            )
        return phrase.with_tail(f"with the {extreme} {measure}")
    amount = scope.about(best.each, phrase.noun).value(best.amount)
    return phrase.with_tail(f"for {'whom' if best.type == ir.PLAYER else 'which'} {amount} is {extreme}")


def _open(phrase: NounPhrase) -> NounPhrase:
    """The same things in a form that can take more adjectives and clauses."""
    if phrase.proper or phrase.alternatives:
        return NounPhrase(phrase.noun, clauses=(f"that is {phrase.one()}",))
    return phrase


def _narrowed(phrase: NounPhrase, where: ir.Where, scope: Scope) -> NounPhrase:
    phrase = _open(phrase)
    for test in chained(scope.settled(where.condition), "and"):
        if scope.fixed(test):
            continue
        if not is_small(test) and not isinstance(test, ir.Lies):
            phrase = _with_proviso(phrase, test, where.each, scope)
            continue
        if shorter := _as_modifier(phrase, test, where.each, scope):
            phrase = shorter
            continue
        clause = scope.about(where.each, phrase.noun).condition(test)
        is_simple = not (isinstance(test, ir.Operation) and test.operator == "or") or " it " not in clause
        relative = next((new + clause.removeprefix(old) for old, new in _RELATIVES if clause.startswith(old)), "")
        if relative and is_simple and mentions([test], where.each):
            phrase = replace(phrase, clauses=(*phrase.clauses, relative))
        elif clause.startswith(("there is a", "there is no ")) and clause.endswith(" on it") and is_simple:
            phrase = phrase.with_tail(f"with {clause.removeprefix('there is ')}")
        else:
            phrase = _with_proviso(phrase, test, where.each, scope)
    is_one = _is_one_for_each_seat(phrase, scope) or _is_only_one_of_its_army(phrase, where.type, scope)
    return replace(phrase, definite=True) if is_one else phrase


def _with_proviso(phrase: NounPhrase, test: ir.Value, each: ir.Local, scope: Scope) -> NounPhrase:
    """An `it` would seem to be the thing described, so the outer thing goes by its noun."""
    proviso = replace(scope.named(each, Name("", f"this {phrase.noun}")), it=None).condition(test)
    return replace(phrase, provisos=(*phrase.provisos, proviso))


def _is_only_one_of_its_army(phrase: NounPhrase, type: ir.Type, scope: Scope) -> bool:
    """Whether it is of a piece such as `your king`."""
    if type.sort != "piece" or not phrase.owner or phrase.owner.startswith(("a ", "an ", "one of ")):
        return False
    vocabulary, names = scope.vocabulary, (name for kind in scope.rules.pieces for name in kind.names)
    return any(vocabulary.word(name) == phrase.noun and vocabulary.army_count(type, name) == 1 for name in names)


def _is_one_for_each_seat(phrase: NounPhrase, scope: Scope) -> bool:
    """Whether it is of a space such as `your start space`."""
    if phrase.noun != "space" or not phrase.owner or not scope.rules.colours:
        return False
    spaces = [x for x in scope.rules.board.spaces if set(phrase.adjectives) <= set(map(scope.vocabulary.word, x.marks))]
    return all(sum(colour in space.marks for space in spaces) == 1 for colour in scope.rules.colours)


def _as_modifier(phrase: NounPhrase, test: ir.Value, each: ir.Local, scope: Scope) -> NounPhrase | None:
    """The phrase with a test as an adjective, an owner or a place; None if the test needs a clause."""
    vocabulary, holds = scope.vocabulary, True
    if isinstance(test, ir.Operation) and test.operator == "not":
        test, holds = test.operands[0], False
    if mentions([test], each) != 1 and not (isinstance(test, ir.Quality) and test.among):
        return None
    match test:
        case ir.Count(counter=ir.CLOSED, holder=ir.Local(id=each.id)):
            return phrase.with_adjective("closed" if holds else "open")
        case ir.Quality(name="touching", of=ir.Local(id=each.id), among=ir.Typed() as others) if holds:
            return phrase.with_tail(f"{'of' if each.type == ir.LINK else 'at an end of'} {_landmark(others, scope)}")
        case ir.Operation(
            operator="is", operands=(ir.Count(counter=ir.LINK_OWNER, holder=ir.Local(id=each.id)), owner)
        ) if holds:
            whose = scope.value(owner)
            return phrase.with_adjective("unclaimed") if whose == "nobody" else _with_owner(phrase, whose, each, scope)
        case ir.Quality(of=ir.Local(id=each.id)) if adjective := _ADJECTIVES.get((test.name, holds)):
            return replace(phrase.with_adjective(adjective), definite=phrase.definite or test.name in ("top", "bottom"))
        case ir.Operation(operator="is", operands=(ir.Local(id=each.id), ir.You())) if not holds:
            if phrase.is_bare and scope.rules.players == 2:
                return NounPhrase("opponent", owner="you", definite=True)
            return replace(phrase, noun="opponent")
        case ir.Operation(operator="is", operands=(ir.Local(id=each.id), other)) if not holds:
            if each.type == ir.PLAYER and phrase.is_bare:
                return NounPhrase("opponent", owner=scope.value(other), definite=scope.rules.players == 2)
            if scope.value(other) == "it":
                return phrase.with_adjective("other")
            return phrase.with_tail(f"other than {scope.value(other)}")
        case ir.Quality(name="spare", of=ir.Local(id=each.id)) if each.type.sort == "die":
            return phrase.with_tail("set aside") if holds else phrase.with_adjective("remaining")
        case ir.Operation(operator="in", operands=(ir.Local(id=each.id), whole)):
            if scope.value(whole).startswith("the chosen "):
                return phrase.with_adjective("chosen" if holds else "other")
            return phrase.with_tail(f"{'' if holds else 'not '}in {scope.value(whole)}")
        case _ if not holds:
            return None
        case ir.Quality(name="spare", of=ir.Local(id=each.id)):
            return phrase.with_tail("in the supply")
        case ir.Quality(name="corridor", of=ir.Local(id=each.id)):
            return replace(phrase, noun="corridor")
        case ir.Marked(thing=ir.Local(id=each.id)):
            word = scope.fixed(test.word)
            if word is None:
                return phrase.with_tail(f"matching {scope.value(test.word)}")
            if phrase.noun == vocabulary.noun(each.type) and vocabulary.army_count(each.type, word) is not None:
                return replace(phrase, noun=vocabulary.word(word))
            if each.type.sort in ("piece", "player"):
                return phrase.with_tail(f"called {vocabulary.word(word)}")
            is_only = each.type == ir.SPACE and sum(word in space.marks for space in scope.rules.board.spaces) == 1
            marked = phrase.with_adjective(vocabulary.word(word, each.type.of))
            return replace(marked, definite=phrase.definite or is_only)
        case ir.Defined(argument=ir.Local(id=each.id), arguments=()):
            return phrase.with_adjective(scope.own_word(test.definition))
        case ir.Count(holder=ir.Local(id=each.id), key=None):
            return phrase.with_adjective(vocabulary.label(test.counter))
        case ir.Lies(thing=ir.Local(id=each.id, type=ir.PLACING)):
            return phrase.with_tail(f"wholly on {scope.things(test.places).many()}")
        case ir.Among(thing=ir.Attribute(name="name", of=ir.Local(id=each.id, type=ir.PLACING))):
            return phrase.with_tail(f"of {scope.things(_shape_bearers(test.things)).one()}")
        case ir.Operation(
            operator="is", operands=(ir.Attribute(name="name", of=ir.Local(id=each.id, type=ir.PLACING)), shape)
        ):
            return phrase.with_tail(f"of {scope.value(shape)}")
        case ir.Operation(
            operator="is",
            operands=(ir.Attribute(name="row" | "column" as line, of=ir.Local(id=each.id)), ir.Constant(value=number)),
        ):
            return phrase.with_tail(f"in {line} {number}")
        case ir.Summary(
            how="any", things=ir.Where(condition=ir.Among(thing=ir.Local(id=each.id)) as of) as holders
        ) if isinstance(of.things, ir.DefinedThings) and _is_of_just(of.things, holders.each) and phrase.is_bare:
            name = scope.own_word(of.things.definition)
            return NounPhrase(name, tails=(f"of {scope.things(holders.things).one()}",))
        case ir.Lies(thing=ir.Local(id=each.id)):
            return phrase.with_tail(describe_place(test.places, scope))
        case ir.Operation(operator="is", operands=(ir.Attribute(name="owner", of=ir.Local(id=each.id)), owner)):
            return _with_owner(phrase, scope.value(owner), each, scope)
        case ir.Among(thing=ir.Attribute(name="owner", of=ir.Local(id=each.id))):
            return _with_owner(phrase, scope.things(test.things).one(), each, scope)
        case ir.Among(thing=ir.Local(id=each.id)):
            inner = scope.things(test.things)
            if inner.noun == vocabulary.noun(each.type) and not (inner.proper or inner.alternatives or inner.owner):
                return replace(
                    phrase,
                    adjectives=(*inner.adjectives, *phrase.adjectives),
                    tails=(*phrase.tails, *inner.tails),
                    clauses=(*phrase.clauses, *inner.clauses),
                    provisos=(*phrase.provisos, *inner.provisos),
                    definite=phrase.definite or inner.definite,
                )
    return None


def _is_of_just(related: ir.DefinedThings, holder: ir.Local) -> bool:
    return isinstance(related.argument, ir.Local) and related.argument.id == holder.id and not related.arguments


def _shape_bearers(shapes: ir.Things) -> ir.Things:
    """`a placing of a tile` is resolved to the shapes that such a tile bears. This gives the tiles again."""
    match shapes:
        case ir.Where(condition=ir.Summary(how="any", things=ir.Where() as bearers)):
            *tests, last = chained(bearers.condition, "and")
            if isinstance(last, ir.Marked) and mentions([last.word], shapes.each):
                found = bearers.things
                for test in tests:
                    found = bearers.model_copy(update={"things": found, "condition": test})
                return found
    return shapes


def _with_owner(phrase: NounPhrase, owner: str, each: ir.Local, scope: Scope) -> NounPhrase | None:
    if phrase.owner:
        return None
    if phrase.adjectives == ("player's",):  # A pile, of which each player has one.
        return replace(phrase, adjectives=(), owner=owner, definite=True)
    is_only = any(kind.name == each.type.of and kind.copies == 1 and not kind.names for kind in scope.rules.pieces)
    return replace(phrase, owner=owner, definite=phrase.definite or (is_only and each.type.sort == "piece"))
