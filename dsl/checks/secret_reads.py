"""The expression half of the taint analysis: which secrets a value depends on, and which seat knows each."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple, TypeAlias, assert_never, cast

from .. import ir
from ..diagnostics import Span
from .expressions import bindings_of
from .traversal import statements_in
from .trials import scripts_tried
from .visibility import EVERYBODY, NOBODY, Knowledge, Qualified, Seat, Seats, Visibility, rivals_in


class Secret(NamedTuple):
    """Where a secret is read. `through` is the local or definition that carries it from there, and its span."""

    at: Span
    sort: Literal["card", "counter", "choice"]
    name: str
    through: tuple[str, Span] | None = None


# For each seat, the first secret read that only it knows. The key None is for secrets that no seat is sure to know.
Secrets = dict[Seat | None, Secret]

_Expression: TypeAlias = "ir.Value | ir.Things | ir.Heading"


class SecretReads:
    """Finds the secrets in expressions. `locals` holds those that have flowed into each local, by its id."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.visibility = Visibility(rules)
        self.counters = {each.name: each for each in rules.counters}
        self.locals: dict[int, Secrets] = {}
        self._open_trials: set[Span] = set()
        self._defined: dict[Hashable, Secrets] = {}

    def of(self, node: _Expression | None, knowledge: Knowledge, kept: Seats = NOBODY) -> Secrets:
        """The secrets in a value or description. A description's caller will use only matches that `kept` know."""
        found: Secrets = {}
        for secrets in self._secrets_of_parts(node, knowledge, kept) if node else ():
            found = secrets | found
        return found

    def _secrets_of_parts(self, node: _Expression, knowledge: Knowledge, kept: Seats) -> Iterator[Secrets]:
        visibility = self.visibility
        match node:
            case ir.Local():
                yield _carried_by(self.locals.get(node.id, {}), node.name, node.at)
            case ir.Operation(operator="and" | "or"):
                # Neither side matters unless the other lets it, so each may assume the other's facts.
                truth = node.operator == "and"
                for side, other in (node.operands, node.operands[::-1]):
                    yield self.of(side, knowledge.with_facts(visibility.facts_if(other, truth, knowledge)))
            case ir.Operation(operator="if", operands=(test, then, otherwise)):
                yield self.of(test, knowledge)
                yield self.of(then, knowledge.with_facts(visibility.facts_if(test, True, knowledge)))
                yield self.of(otherwise, knowledge.with_facts(visibility.facts_if(test, False, knowledge)))
            case ir.Where():
                tested = visibility.facts_if(node.condition, True, knowledge).get(node.each.id, NOBODY)
                yield self.of(node.things, knowledge, kept | tested)
                seats = kept | visibility.of_things(node.things, knowledge)
                yield self.of(node.condition, knowledge.with_facts({node.each.id: seats}))
            case ir.Best() | ir.Total():
                yield self.of(node.things, knowledge)
                seats = visibility.of_things(node.things, knowledge)
                yield self.of(node.amount, knowledge.with_facts({node.each.id: seats}))
                if isinstance(node, ir.Total) and node.melds:
                    meld = self.rules.definitions[node.melds.definition]
                    inside = Knowledge(knowledge.you, {meld.parameter.id: seats} if meld.parameter else {})
                    yield _carried_by(self.of(meld.value, inside), meld.name, node.at)
            case ir.AnyOf():
                yield from (self.of(choice, knowledge, kept) for choice in node.choices)
            case ir.Among():
                yield self.of(node.thing, knowledge)
                yield self.of(node.things, knowledge, visibility.of_value(node.thing, knowledge))
            case ir.Defined() | ir.DefinedThings():
                yield from (self.of(each, knowledge) for each in (node.argument, *node.arguments))
                meaning, inside = self.rules.definitions[node.definition], visibility.inside_definition(node, knowledge)
                key = node.definition, knowledge.you, kept, *inside.facts.values()
                if key not in self._defined:
                    self._defined[key] = self.of(meaning.value or meaning.things, inside, kept)
                yield _carried_by(self._defined[key], meaning.name, node.at)
            case ir.Trial():
                yield from self._of_trial(node, knowledge)
            case ir.Occurrences():
                unseen = [Secret(node.at, "card", kind) for kind in sorted(visibility.hidden)]
                hidden = (x.name for x in self.rules.counters if x.seen_by != "all" and x.name not in node.apart_from)
                unseen += (Secret(node.at, "counter", name) for name in hidden)
                yield from (_secret_known_to(NOBODY, secret, knowledge) for secret in unseen)
            case ir.Marked(thing=card) | ir.Attribute(name="face" | "number" | "owner" | "cell", of=card):
                by_pile = isinstance(node, ir.Attribute) and node.name == "owner"
                if card.type.sort == "card" and (not by_pile or card.type.of in visibility.player_coloured):
                    seats = visibility.of_value(card, knowledge)
                    seats |= {x.seat for x in seats if isinstance(x, Qualified) and self._reads_only(node, x.part)}
                    yield _secret_known_to(seats, Secret(node.at, "card", card.type.of), knowledge)
                yield from self._of_operands(node, knowledge)
            case ir.Count() if (seen_by := self.counters[node.counter].seen_by) != "all":
                seats = visibility.of_value(node.holder, knowledge) if node.holder and seen_by != "nobody" else NOBODY
                seats = rivals_in(seats) if seen_by == "others" else seats
                yield _secret_known_to(seats, Secret(node.at, "counter", node.counter), knowledge)
                yield from self._of_operands(node, knowledge)
            case (
                ir.Constant() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf() | ir.SpaceAt()
                | ir.Quality() | ir.Lies() | ir.Summary() | ir.Distance() | ir.Line() | ir.Every() | ir.Listed()
                | ir.Numbers() | ir.Piles() | ir.Places() | ir.Reach() | ir.Between() | ir.Heading()
            ):  # fmt: skip
                yield from self._of_operands(node, knowledge)
            case _:
                assert_never(node)

    def _of_trial(self, trial: ir.Trial, knowledge: Knowledge) -> Iterator[Secrets]:
        """All that a trial's scripts read, and the face of any card that they handle, which may come into sight."""
        yield from self._of_operands(trial, knowledge)
        if trial.at in self._open_trials:  # The lowering refuses a trial that sets itself off.
            return
        self._open_trials.add(trial.at)
        for script in scripts_tried(trial, self.rules):
            inside = Knowledge(knowledge.you, {})
            if isinstance(script, ir.Rule):
                yield self.of(script.condition, inside) | self.of(script.guard, inside)
            elif script.name == trial.procedure:
                given = zip(script.parameters, trial.arguments, strict=True)
                inside = inside.with_facts({x.id: self.visibility.of_value(value, knowledge) for x, value in given})
            for secrets in self._of_script(script.body, inside):
                yield _carried_by(secrets, trial.procedure, trial.at)
        self._open_trials.remove(trial.at)

    def _of_script(self, script: ir.Script, knowledge: Knowledge) -> Iterator[Secrets]:
        if any(isinstance(each, ir.Acting) for each in statements_in(script)):
            knowledge = Knowledge("somebody", knowledge.facts)
        for statement in statements_in(script):
            seats = EVERYBODY
            for part in (x for x in statement.__dict__.values() if isinstance(x, ir.Typed)):
                expression = cast("ir.Value | ir.Things", part)
                if part is not getattr(statement, "each", None) and part is not getattr(statement, "local", None):
                    yield self.of(expression, knowledge)
                    seats = self.visibility.of(expression, knowledge)
                    if part.type.sort == "card" and not isinstance(statement, ir.Let | ir.ForEach):
                        yield _secret_known_to(seats, Secret(part.at, "card", part.type.of), knowledge)
            if isinstance(statement, ir.Do):
                yield from (self.of(each, knowledge) for each in statement.arguments)
            elif isinstance(statement, ir.Let | ir.ForEach):
                knowledge = knowledge.with_facts({each.id: seats for each in bindings_of(statement)})

    def _reads_only(self, node: ir.Marked | ir.Attribute, part: str) -> bool:
        """Whether a test of a card's face reads just one part. A word worked out in play is taken to be of its kind."""
        if isinstance(node, ir.Attribute):
            return part == (node.name if node.column is None else self.rules.columns[node.column].name)
        words = [word for kind in self.rules.kinds if kind.name == part for word in kind.words]
        return node.word.value in words if isinstance(node.word, ir.Constant) else bool(words)

    def _of_operands(self, node: _Expression, knowledge: Knowledge) -> Iterator[Secrets]:
        for field in node.__dict__.values():
            for inner in field if type(field) is tuple else (field,):
                if isinstance(inner, ir.Node):
                    yield self.of(cast("_Expression", inner), knowledge)


def _secret_known_to(seats: Seats, secret: Secret, knowledge: Knowledge) -> Secrets:
    if seats >= EVERYBODY:
        return {}
    seats = frozenset(each for each in seats if not isinstance(each, Qualified))
    return {knowledge.you if knowledge.you in seats else min(seats, key=repr, default=None): secret}


def _carried_by(secrets: Secrets, name: str, at: Span) -> Secrets:
    return {seat: secret._replace(through=(name, at)) for seat, secret in secrets.items()}
