"""Words a value as a noun phrase: `your score`, `the number of cards in your hand`."""

from __future__ import annotations

from typing import assert_never

from rulesrun.dsl import ir

from .events import describe_arguments
from .grammar import is_plural, join, owned
from .scope import Scope, chained, mentions
from .sets import describe_set_value

_PRECEDENCE = {"if": 0, "min": 0, "max": 0, "+": 1, "-": 1, "*": 2, "/": 2, "mod": 0}
_SIGNS = {"+": "plus", "-": "minus", "*": "times"}


def describe_value(value: ir.Value, scope: Scope) -> str:
    vocabulary = scope.vocabulary
    value = scope.settled(value)
    if of_set := describe_set_value(value, scope):
        return of_set
    match value:
        case ir.Constant():
            return vocabulary.constant(value.type, value.value)
        case ir.Local():
            return scope.name_of(value)
        case ir.You():
            return "you"
        case ir.Operation() if value.operator in _PRECEDENCE:
            return _arithmetic(value, scope)
        case ir.Count():
            return describe_counter(value, scope)
        case ir.Attribute():
            return _attribute(value, scope)
        case ir.PileOf():
            pile = next(each for each in scope.rules.piles if each.name == value.pile)
            name = pile_noun(pile.family if value.key else pile.name, scope)
            name += f" for {scope.value(value.key)}" if value.key else ""
            return owned(scope.value(value.owner), name) if value.owner else name if pile.number else f"the {name}"
        case ir.SpaceAt() if value.owner:
            area = next(each for each in scope.rules.board.areas if each.name == value.area)
            where = zip(("the space in row", "column") if area.columns else ("space",), value.indices, strict=True)
            own = owned(scope.value(value.owner), vocabulary.label(area.family))
            return f"{', '.join(f'{word} {scope.value(index)}' for word, index in where)} of {own}"
        case ir.SpaceAt():
            return _space_at(value, scope)
        case ir.Summary(how="one"):
            return _the_one(value.things, scope)
        case ir.Summary(how="count", things=ir.Every(type=ir.PLAYER)):
            return "the number of players still in the game"
        case ir.Summary(how="count"):
            return f"the number of {scope.things(value.things).many()}"
        case ir.Total(how="same"):
            return f"whether {scope.condition(value)}"
        case ir.Total():
            things, measure = scope.things(value.things), measure_of(value.amount, value.each, scope)
            if (value.how, measure) == ("total", "number"):  # `the total number of dice` would be their count.
                return f"the sum of the numbers on {_all(things.many())}"
            if measure:
                return f"the {value.how} {measure} {'of' if value.how == 'total' else 'among'} {_all(things.many())}"
            amount = scope.about(value.each).value(value.amount)
            return f"the {value.how}, over {things.every()}, of {amount}"
        case ir.Distance():
            going = f", going {describe_heading(value.heading, scope)}" if value.heading.directions else ""
            going += describe_along(value.heading, scope)
            over = f" over {scope.things(value.through).many()} only" if value.through else ""
            ends = f"from {scope.things(value.origin).one()} to {scope.things(value.goal).one()}"
            return f"the fewest steps {ends}{going}{over}"
        case ir.Line():
            return f"the length of the longest unbroken line of {describe_line(value, scope)}"
        case ir.Trial() if value.type != ir.TRUTH:
            return f"{scope.value(value.value)} {describe_trial(value, scope)}"
        case ir.Occurrences():
            return f"the number of times that {describe_position(value, scope)} has come up"
        case ir.Defined() if value.type != ir.TRUTH:
            name = scope.own_word(value.definition)
            name = f"number of {name}" if value.type == ir.NUMBER and is_plural(name) else name
            name += describe_arguments(value, scope)
            return owned(scope.value(value.argument), name) if value.argument else f"the {name}"
        case (
            ir.Operation()
            | ir.Quality()
            | ir.Marked()
            | ir.Lies()
            | ir.Among()
            | ir.Summary()
            | ir.Defined()
            | ir.Trial()
        ):
            return f"whether {scope.condition(value)}"
        case _:
            assert_never(value)


def describe_heading(heading: ir.Heading, scope: Scope) -> str:
    """Which way to go, as an adverb."""
    if heading.pointer is None:
        return scope.vocabulary.directions(heading)
    way = scope.value(heading.pointer)
    way = way if way.endswith("direction") else f"the direction given by {way}"
    return f"opposite to {way}" if heading.directions[0].against else f"in {way}"


def describe_along(heading: ir.Heading, scope: Scope) -> str:
    return f", by {scope.things(heading.along).many()} only" if heading.along else ""


def _all(things: str) -> str:
    return things if things.startswith(("your ", "their ", "its ", "the ", "that ")) else f"all {things}"


def pile_noun(name: str, scope: Scope) -> str:
    """`hand`, `deck` and `discards` are nouns already; `played` or `aside` needs one."""
    label = scope.vocabulary.label(name)
    is_adjective = label.endswith(("ed", "en", "aid")) or label in ("aside", "out", "won", "lost", "kept", "drawn")
    return f"{label} pile" if is_adjective else label


def describe_counter(count: ir.Count, scope: Scope, as_target: bool = False) -> str:
    """Something is added to `your coins`, but it is `your number of coins` that is compared."""
    if count.key:
        family = next(each.family for each in scope.rules.counters if each.name == count.counter)
        plain = count.model_copy(update={"counter": family, "key": None})
        if count.key.type.sort == "pile":
            return describe_counter(plain.model_copy(update={"holder": count.key}), scope, as_target)
        return f"{describe_counter(plain, scope, as_target)} for {scope.value(count.key)}"
    name = "owner" if count.counter == ir.LINK_OWNER else scope.vocabulary.label(count.counter)
    is_of_things = count.type == ir.NUMBER and is_plural(name)
    if count.type == ir.NUMBER and name.endswith(("left", "due")) and not is_of_things:
        name = f"number {name}"
    if count.type == ir.WORD and name.endswith("ed"):
        initial = next(each.initial for each in scope.rules.counters if count.counter in (each.name, each.family))
        name = f"{scope.vocabulary.noun_for_words([initial], 'word')} {name}"
    name = f"number of {name}" if is_of_things and not as_target else name
    if count.holder is None:
        return f"the {name}"
    holder = scope.value(count.holder)
    return f"the {name} on {holder}" if is_of_things and count.holder.type == ir.SPACE else owned(holder, name)


def measure_of(amount: ir.Value, each: ir.Local, scope: Scope) -> str:
    """The name of what is measured of each thing, such as `score`; empty if it takes more than a name to say."""
    match amount:
        case ir.Count(holder=ir.Local(id=each.id), key=None):
            return describe_counter(amount.model_copy(update={"holder": None}), scope).removeprefix("the ")
        case ir.Defined(argument=ir.Local(id=each.id), arguments=()):
            name = scope.own_word(amount.definition)
            return f"number of {name}" if is_plural(name) else name
        case ir.Attribute(name="number" | "row" | "column", of=ir.Local(id=each.id)):
            return amount.name
    return ""


def describe_trial(trial: ir.Trial, scope: Scope) -> str:
    given = f" with {join([scope.value(each) for each in trial.arguments])}" if trial.arguments else ""
    return f"after an imagined “{scope.vocabulary.label(trial.procedure)}”{given}"


def describe_position(count: ir.Occurrences, scope: Scope) -> str:
    apart = ["whose turn it is" if x == "turn" else f"the {scope.vocabulary.label(x)}" for x in count.apart_from]
    return "the same position" + f" (apart from {join(apart)})" * bool(apart)


def describe_line(line: ir.Line, scope: Scope) -> str:
    things = line.spaces.things if isinstance(line.spaces, ir.Places) else line.spaces
    going = f", running {describe_heading(line.heading, scope)}" if line.heading.directions else ""
    return f"{scope.things(things).many()} through {scope.value(line.through)}{going}"


def _is_previous_player(value: ir.Operation) -> bool:
    """Whether a choice between two players is what `the previous player` became: it has no parts that were written."""
    asks_the_way = any(isinstance(x, ir.Quality) and x.name == "reversed" for x in value.operands[0].walk())
    return asks_the_way and len({each.at for each in value.operands}) == 1


def _the_one(things: ir.Things, scope: Scope) -> str:
    """Of interchangeable pieces or cards any will do, so they take `a`."""
    if (borne := kind_borne(things, scope)) and not borne[2]:
        return owned(scope.value(borne[0]), borne[1])
    phrase = scope.things(things)
    if isinstance(things, ir.DefinedThings):
        return phrase.the()
    pieces = [each for each in scope.rules.pieces if things.type == ir.Type(sort="piece", of=each.name)]
    faces = [face for each in scope.rules.cards if each.name == things.type.of for face in each.faces]
    words = {node.value for node in things.walk() if isinstance(node, ir.Constant) and node.type == ir.WORD}
    is_found_by_face = any(isinstance(node, ir.Attribute) and node.name == "face" for node in things.walk())
    faces = [face for face in faces if words & set(face.marks) or not (words or is_found_by_face)]
    copies = [each.copies for each in pieces] + [each.copies for each in faces]
    copies += [2] * (things.type.sort == "die")
    return phrase.one() if max(copies, default=1) > 1 else phrase.the()


def _arithmetic(value: ir.Operation, scope: Scope) -> str:
    def operand(index: int, least: int) -> str:
        inner = value.operands[index]
        text = scope.value(inner)
        is_loose = isinstance(inner, ir.Operation) and _PRECEDENCE.get(inner.operator, 0) < least
        return f"({text})" if is_loose else text

    match value.operator:
        case "if" if value.type == ir.PLAYER and _is_previous_player(value):
            return "the previous player in the order of play"
        case "if":
            return f"{operand(1, 1)} if {scope.condition(value.operands[0])}, or else {operand(2, 1)}"
        case "min" | "max":
            return f"{operand(0, 1)} (but {'at most' if value.operator == 'min' else 'at least'} {operand(1, 1)})"
        case "mod":
            return f"the remainder when {operand(0, 1)} is divided by {operand(1, 3)}"
        case "/":
            return f"{operand(0, 2)} divided by {operand(1, 3)} (rounded down)"
        case "-" if scope.fixed(value.operands[0]) == 0:
            return f"minus {operand(1, 3)}"
    level, right = _PRECEDENCE[value.operator], value.operands[1]
    rounds = value.operator == "*" and any(isinstance(x, ir.Operation) and x.operator == "/" for x in right.walk())
    return f"{operand(0, level)} {_SIGNS[value.operator]} {operand(1, level + (value.operator == '-' or rounds))}"


def _attribute(value: ir.Attribute, scope: Scope) -> str:
    inner = scope.settled(value.of)
    of = scope.value(inner)
    match value.name:
        case "piece" | "player":
            return of.replace("the picture ", f"the {scope.vocabulary.noun(value.type)} ")
        case "name" if inner.type == ir.PLACING:
            return f"the shape of {of}"
        case "name":
            return owned(of, "colour") if inner.type == ir.PLAYER else of
        case "space":
            return (
                "its space"
                if of == "it"
                else f"the space where {of} {'lies' if inner.type.sort == 'card' else 'stands'}"
            )
        case "number" if inner.type == ir.PLAYER:
            return owned(of, "place in the order of play")
        case "number" | "row" | "column" if isinstance(inner, ir.Attribute) and inner.name == "space":
            return f"the {value.name} of {of}"
        case "number" if inner.type.sort == "card" and of != "it":
            return f"the number on {of}"
        case "owner" if inner.type.sort == "card" and any(each.per_player for each in scope.rules.piles):
            is_coloured = any(set(f.marks) & set(scope.rules.colours) for c in scope.rules.cards for f in c.faces)
            return owned(of, "owner") if is_coloured else f"the player who holds {of}"
        case "cell":
            return _cell(value, of, scope)
        case "picture":
            return f"the picture that {of} shows"
        case "number" | "row" | "column" | "face" | "owner":
            return owned(of, value.name)
        case _:
            assert_never(value.name)


def _cell(value: ir.Attribute, of: str, scope: Scope) -> str:
    heading = scope.rules.columns[value.column or 0].name.replace("_", " ")
    if value.position is None:
        return owned(of, heading)
    if (position := scope.fixed(value.position)) is not None:
        return f"entry no. {position} of {owned(of, heading)}"
    return f"entry no. ({scope.value(value.position)}) of {owned(of, heading)}"


def _space_at(value: ir.SpaceAt, scope: Scope) -> str:
    vocabulary = scope.vocabulary
    of = "" if len(scope.rules.board.areas) == 1 else f" of {vocabulary.area(value.area)}"
    parts = ("number",) if len(value.indices) == 1 else ("row", "column")
    if all(scope.fixed(each) is not None for each in value.indices):
        numbers = [scope.value(each) for each in value.indices]
        return (
            f"space {numbers[0]}{of}"
            if len(numbers) == 1
            else f"the space in row {numbers[0]}, column {numbers[1]}{of}"
        )
    clauses = (f"whose {part} is {scope.value(each)}" for part, each in zip(parts, value.indices, strict=True))
    return f"the space{of} {join(clauses)}"


def is_unchanging(value: ir.Value, changing: list[ir.Local]) -> bool:
    """Whether a value means the same wherever in its script it is said. `changing` are the locals that get set."""
    fixed_facts = ("number", "row", "column", "name", "piece", "player", "cell")
    return not any(mentions([value], each) for each in changing) and all(
        isinstance(node, ir.Constant | ir.Local | ir.Operation | ir.Type)
        or (isinstance(node, ir.Attribute) and node.name in fixed_facts)
        for node in value.walk()
    )


def kind_of(things: ir.Things, scope: Scope) -> str:
    """The name of a kind, if the things are all of its words."""
    if not isinstance(things, ir.Listed) or things.type != ir.WORD:
        return ""
    words = {scope.fixed(each) for each in things.values}
    routes = {"backward", *(each.name for each in scope.rules.routes)}
    is_direction = all(word is not None and scope.rules.words[word] in routes for word in words) and len(words) > 1
    kinds = (scope.vocabulary.label(each.name) for each in scope.rules.kinds if set(each.words) == words)
    return next(kinds, "direction" * is_direction)


def kind_borne(things: ir.Things, scope: Scope) -> tuple[ir.Value, str, list[ir.Value]] | None:
    """For `the card's suit`, which is resolved as a search among suits: the card, `suit`, and any further tests."""
    tests: list[ir.Value] = []
    while isinstance(things, ir.Where):
        tests, each, things = chained(things.condition, "and") + tests, things.each, things.things
    if tests and (kind := kind_of(things, scope)):
        match tests[0]:
            case ir.Marked(word=ir.Local(id=each.id), thing=thing):
                return thing, kind, tests[1:]
    return None
