"""Finds labelled actions that are offered even when the choice inside them has no option, and so act as a pass."""

from collections.abc import Iterator

from .. import ir
from ..diagnostics import Edit, Fix, Span
from .expressions import bindings_of, local_ids, parts_of, stores_in
from .findings import Finding
from .source_text import SourceText, line_reference
from .space_analysis import SpaceAnalysis
from .traversal import child_scripts, scripts_of, statements_in


def find_empty_actions(rules: ir.Rules, source: SourceText) -> Iterator[Finding]:
    actions = [pair for script in scripts_of(rules) for pair in _labelled_actions(script, [])]
    if not actions:
        return
    supply = _Supply(rules)
    for offer, tests in actions:
        choice = _first_choice(offer.body, rules)
        if choice is None or choice.otherwise is not None or not all(each.operands for each in choice.offers):
            continue
        descriptions = [operand.things for operand in choice.offers[0].operands]
        if all(map(supply.is_never_empty, descriptions)) or any(_may_guard(test, choice) for test in tests):
            continue
        message = f'"{offer.label}" is offered even when {line_reference(choice.at, offer.at)} has nothing to choose'
        fixes = _add_test(offer, choice, source)
        advice = fixes[0].title if fixes else "give the action an `if there is …`"
        hint = f"taking it then skips the rest, like a pass; {advice}, or give the choice an `otherwise:`"
        yield Finding(offer.at, message, hint, fixes=fixes)


def _labelled_actions(script: ir.Script, tests: list[ir.Value]) -> Iterator[tuple[ir.Offer, list[ir.Value]]]:
    """Each labelled action, with the tests that play has passed on the way to it."""
    for statement in script:
        if isinstance(statement, ir.If):
            tests = [*tests[-20:], statement.condition]
        for offer in statement.offers if isinstance(statement, ir.Choose) else ():
            if offer.label and not offer.operands:
                yield offer, [*tests, offer.condition] if offer.condition else tests
        for child in child_scripts(statement):
            yield from _labelled_actions(child, tests)


def _first_choice(script: ir.Script, rules: ir.Rules) -> ir.Choose | None:
    """The choice that an action comes to before anything has been rolled or moved."""
    for statement in script:
        if isinstance(statement, ir.Choose):
            return statement
        if isinstance(statement, ir.Do):
            return _first_choice(
                next(each.body for each in rules.procedures if each.name == statement.procedure), rules
            )
        if not isinstance(statement, ir.Let | ir.Change | ir.Say | ir.Show):
            break
    return None


def _may_guard(test: ir.Value, choice: ir.Choose) -> bool:
    """Whether a test asks about what is to be chosen, so that it may well rule out an empty choice."""
    asked, chosen = list(test.walk()), list(parts_of(choice))
    types = {each.type for each in bindings_of(choice)}
    return bool(stores_in(asked) & stores_in(chosen) or local_ids(asked) & local_ids(chosen)) or any(
        isinstance(each, ir.Defined)
        or (isinstance(each, ir.Summary) and each.how != "one" and each.things.type in types)
        for each in asked
    )


def _add_test(offer: ir.Offer, choice: ir.Choose, source: SourceText) -> tuple[Fix, ...]:
    operand, *others = choice.offers[0].operands
    text = source.text(operand.at)
    header = source.edit(offer.at, r'"[^"]*"(?=\s*:)', r"\g<0>")
    is_plain = text.lower().startswith(("a ", "an ")) and " as " not in text and operand.at.line == operand.at.end_line
    if others or header is None or not is_plain or offer.body[0] is not choice:
        return ()
    end = Span(offer.at.file, offer.at.line, header.at.end_column, offer.at.line, header.at.end_column)
    return (Fix(f"write `{header.text} if there is {text}:`", (Edit(end, f" if there is {text}"),)),)


class _Supply:
    """Tells the descriptions that always match something from those that may not. In doubt, it takes them to match."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules, self.spaces = rules, SpaceAnalysis(rules)
        in_play = [each for script in scripts_of(rules)[1:] for each in statements_in(script)]
        self.taken = {each.thing.type for each in in_play if isinstance(each, ir.Take)}
        self.taken |= {each.piece.type for each in in_play if isinstance(each, ir.Give | ir.Become)}
        self.moved = self.taken | {each.thing.type for each in in_play if isinstance(each, ir.Move)}
        self.moved |= {each.cards.type for each in in_play if isinstance(each, ir.Deal)}
        tests = [each.condition for each in in_play if isinstance(each, ir.If)] + [each.guard for each in rules.rules]
        # A game that asks whether a pile is empty has its own answer, such as to end or to refill it.
        self.watched = stores_in(part for test in tests if test for part in test.walk())

    def is_never_empty(self, things: ir.Things) -> bool:
        if things.type == ir.SPACE and self.spaces.of_things(things).must:
            return True
        match things:
            case ir.Every():
                return things.type not in self.taken
            case ir.Numbers():
                return isinstance(things.high, ir.Constant) or (
                    isinstance(things.low, ir.Constant) and things.low.value <= 0
                )
            case ir.Best():
                return self.is_never_empty(things.things)
            case ir.AnyOf():
                return any(map(self.is_never_empty, things.choices))
            case ir.DefinedThings() if meaning := self.rules.definitions[things.definition].things:
                return self.is_never_empty(meaning)
            case ir.Where(condition=ir.Lies(places=ir.Listed(values=(ir.PileOf() as pile,)))):
                return self.is_never_empty(things.things) and (
                    things.type not in self.moved or pile.pile in self.watched
                )
            case ir.Where():
                fixed = ir.Operation | ir.Local | ir.You | ir.Constant | ir.Marked | ir.Type
                asks_identity = all(
                    isinstance(each, fixed) or (isinstance(each, ir.Attribute) and each.name == "owner")
                    for each in things.condition.walk()
                )
                return asks_identity and self.is_never_empty(things.things)
        return isinstance(things, ir.Listed | ir.Piles)
