"""Taint analysis: refuses a strategy or a question that reads information hidden from its seat.

Secrets (hidden faces, private counters and choices made in secret) flow into locals by assignment, by parameters and by
the conditions that control an assignment. The scripts are analysed to a fixed point, and then each `prefer` is checked
with what its seat knows at that choice. When in doubt, a value counts as secret.
"""

from collections.abc import Iterator
from typing import NamedTuple, assert_never

from .. import ir
from ..diagnostics import Diagnostic
from .secret_reads import Secret, SecretReads, Secrets
from .traversal import scripts_of, statements_in
from .visibility import EVERYBODY, NOBODY, Facts, Knowledge, Seats, value_key

_YOU = "you"


class _Context(NamedTuple):
    """The analysis state at a point in a script. `control_secrets` decide whether play gets there."""

    knowledge: Knowledge
    in_secret: bool
    control_secrets: Secrets

    def with_facts(self, facts: Facts) -> "_Context":
        return self._replace(knowledge=self.knowledge.with_facts(facts))

    def controlled_by(self, secrets: Secrets) -> "_Context":
        return self._replace(control_secrets=self.control_secrets | secrets)


def find_information_leaks(rules: ir.Rules) -> Iterator[Diagnostic]:
    """An error for each `prefer` or `asking` that depends on something its seat may not know."""
    statements = (each for script in scripts_of(rules) for each in statements_in(script))
    choices = (each for each in statements if isinstance(each, ir.Choose))
    named = [(choice.id, part) for choice in choices for part in choice.asking if not isinstance(part, str)]
    if not named and not any(strategy.preferences for strategy in rules.strategies):
        return
    analysis = _TaintAnalysis(rules)
    for choice, part in named:
        if knowledge := analysis.knowledge_at_choices.get(choice):
            secrets = analysis.reads.of(part, knowledge)
            yield from (_leak_error(None, secret) for seat, secret in secrets.items() if seat != knowledge.you)
    for strategy in rules.strategies:
        for preference in strategy.preferences:
            for knowledge in analysis.knowledge_at(preference):
                secrets = analysis.reads.of(preference.score, knowledge)
                yield from (_leak_error(strategy, secret) for seat, secret in secrets.items() if seat != knowledge.you)


def find_secret_locals(rules: ir.Rules) -> frozenset[int]:
    """The ids of the scripts' names whose values some seat may not know."""
    return frozenset(local for local, secrets in _TaintAnalysis(rules).reads.locals.items() if secrets)


def _leak_error(strategy: ir.Strategy | None, secret: Secret) -> Diagnostic:
    """With no strategy, the leak is in a question."""
    reader = "strategy" if strategy else "question"
    what, hint = {
        "card": (
            f"the face of a {secret.name} that its seat may not have seen",
            f"ask first whether it is `known`, as in `a known {secret.name}`, or keep to your own piles",
        ),
        "counter": (f"a `{secret.name}` that its seat cannot see", "a seat sees only its own, if `seen by its owner`"),
        "choice": (f"`{secret.name}`, which came up in another seat's secret", f"leave it out of the {reader}"),
    }[secret.sort]
    at = secret.at
    if secret.through:
        name, at = secret.through
        where = f"line {secret.at.line}" + (f" of {secret.at.file}" if secret.at.file != at.file else "")
        hint = f"`{name}` depends on it, at {where}; {hint}"
    subject = f"the strategy `{strategy.name}` reads" if strategy else "this question would tell"
    return Diagnostic("error", at, f"{subject} a secret: {what}", hint)


class _TaintAnalysis:
    """Visits the scripts until no local gains a secret, and records what is known at every offer."""

    def __init__(self, rules: ir.Rules) -> None:
        self.reads = SecretReads(rules)
        self.visibility = self.reads.visibility
        self.procedures = {each.name: each for each in rules.procedures}
        self.knowledge_at_offers: dict[int, list[Knowledge]] = {}
        self.knowledge_at_choices: dict[int, Knowledge] = {}
        self.binding_seats: dict[int, object] = {}  # Who `you` was where each local was bound.
        self.parameter_seats: dict[int, Seats] = {}  # Who knows it, at every call.
        self.called_in_secret: set[str] = set()
        self.reassigned: set[int] = set()
        self.not_cards: set[object] = set()
        inside = (each for procedure in rules.procedures for each in statements_in(procedure.body))
        self.shuffling_procedures = any(isinstance(each, ir.Shuffle) for each in inside)
        before = None
        while before != (now := self._progress()):
            before = now
            start = _Context(Knowledge(_YOU, {}), False, {})
            self._visit_script(rules.setup, start)
            self._visit_script(rules.turn, start)
            for rule in rules.rules:
                facts = self.visibility.facts_if(rule.guard, True, start.knowledge)
                facts = {**facts, rule.subjects[0].id: EVERYBODY} if rule.event == "play" else facts
                self._visit_script((*rule.found, *rule.body), start.with_facts(facts))
            for each in rules.procedures:
                context = start._replace(in_secret=each.name in self.called_in_secret)
                for local in each.parameters:
                    context = self._bind(local, {}, self.parameter_seats.get(local.id, EVERYBODY), context)
                self._visit_script(each.body, context)

    def knowledge_at(self, preference: ir.Preference) -> list[Knowledge]:
        offers = self.knowledge_at_offers.get(preference.choice, [])
        return offers if preference.offer is None else offers[preference.offer : preference.offer + 1]

    def _progress(self) -> object:
        return (
            sum(map(len, self.reads.locals.values())),
            dict(self.parameter_seats),
            len(self.called_in_secret),
            len(self.reassigned),
        )

    def _taint(self, local: ir.Local, secrets: Secrets) -> None:
        self.reads.locals[local.id] = secrets | self.reads.locals.get(local.id, {})

    def _bind(self, local: ir.Local, secrets: Secrets, seats: Seats, context: _Context) -> _Context:
        self.binding_seats[local.id] = context.knowledge.you
        self._taint(local, secrets)
        if "card" not in (local.type.sort, local.type.sort == "set" and local.type.member.sort):
            self.not_cards.add(local.id)
        return context if local.id in self.reassigned or not seats else context.with_facts({local.id: seats})

    def _secrets_of_choice(self, local: ir.Local, context: _Context) -> Secrets:
        """What is chosen or rolled is seen by all, unless that happens in secret."""
        return {context.knowledge.you: Secret(local.at, "choice", local.name)} if context.in_secret else {}

    def _visit_script(self, script: ir.Script, context: _Context) -> None:
        for statement in script:
            if isinstance(statement, ir.Repeat | ir.ForEach) and self._may_shuffle(statement):
                context = self._forget_cards(context)
            context = self._visit_statement(statement, context)
            if self._may_shuffle(statement):
                context = self._forget_cards(context)

    def _may_shuffle(self, statement: ir.Statement) -> bool:
        inside = list(statements_in((statement,)))
        calls = self.shuffling_procedures and any(isinstance(each, ir.Do) for each in inside)
        return calls or any(isinstance(each, ir.Shuffle) for each in inside)

    def _forget_cards(self, context: _Context) -> _Context:
        """A shuffle wipes out what was seen of cards, but not who owns which piece."""
        facts = {name: seats for name, seats in context.knowledge.facts.items() if name in self.not_cards}
        return context._replace(knowledge=Knowledge(context.knowledge.you, facts))

    def _visit_statement(self, statement: ir.Statement, context: _Context) -> _Context:
        reads, visibility, knowledge = self.reads, self.visibility, context.knowledge
        match statement:
            case ir.Let(local=local, value=value):
                return self._bind(local, reads.of(value, knowledge), visibility.of_value(value, knowledge), context)
            case ir.Change(target=ir.Local() as local):
                self.reassigned.add(local.id)
                secrets = reads.of(statement.value, knowledge) | context.control_secrets
                # A name that outlives an `acting as` block is read by the next seat too.
                mine = self.binding_seats.get(local.id, _YOU) == knowledge.you
                self._taint(local, secrets if mine or not secrets else {None: next(iter(secrets.values()))})
            case ir.Roll() | ir.Dial():
                for local in statement.locals:
                    context = self._bind(local, self._secrets_of_choice(local, context), NOBODY, context)
            case ir.If(condition=condition):
                inner = context.controlled_by(reads.of(condition, knowledge))
                for script, truth in ((statement.then, True), (statement.otherwise, False)):
                    self._visit_script(script, inner.with_facts(visibility.facts_if(condition, truth, knowledge)))
            case ir.Repeat():
                self._visit_script(statement.body, context.controlled_by(reads.of(statement.times, knowledge)))
            case ir.ForEach(things=things):
                secrets = reads.of(things, knowledge)
                inner = self._bind(statement.each, secrets, visibility.of_things(things, knowledge), context)
                self._visit_script(statement.body, inner.controlled_by(secrets))
            case ir.Acting():
                acting = Knowledge(value_key(statement.player, knowledge.you), knowledge.facts)
                in_secret = statement.secret or context.in_secret
                self._visit_script(statement.body, _Context(acting, in_secret, context.control_secrets))
            case ir.Choose():
                self._visit_choose(statement, context)
            case ir.Do():
                self._visit_call(statement, context)
            case ir.Show(cards=ir.Listed(values=cards)):
                seats = visibility.of_things(statement.to, knowledge) if statement.to else EVERYBODY
                return context.with_facts(
                    {value_key(card, knowledge.you): seats for card in cards if isinstance(card, ir.Local)}
                )
            case ir.Flip(card=ir.Local() as card, faceup=True):
                return context.with_facts({card.id: EVERYBODY})
            case ir.Move(thing=ir.Local() as card) if statement.to.type.sort == "pile":
                return context.with_facts({card.id: visibility.of_value(statement.to, knowledge)})
            case (
                ir.Change() | ir.Leave() | ir.Move() | ir.Take() | ir.Give() | ir.Become() | ir.Swap() | ir.Shuffle()
                | ir.Deal() | ir.Show() | ir.Flip() | ir.Order() | ir.Score() | ir.Finish() | ir.Say()
            ):  # fmt: skip
                pass
            case _:
                assert_never(statement)
        return context

    def _visit_choose(self, choice: ir.Choose, context: _Context) -> None:
        self.knowledge_at_offers[choice.id], self.knowledge_at_choices[choice.id] = [], context.knowledge
        for offer in choice.offers:
            inner = context
            if context.in_secret and len(choice.offers) > 1:
                inner = context.controlled_by({context.knowledge.you: Secret(offer.at, "choice", offer.label)})
            for operand in offer.operands:
                # The list of legal actions is shown to the chooser, so it is no secret, whatever went into it.
                secrets = self.reads.of(operand.things, inner.knowledge) if choice.at_random else {}
                seats = self.visibility.of_things(operand.things, inner.knowledge)
                inner = self._bind(
                    operand.local, secrets | self._secrets_of_choice(operand.local, context), seats, inner
                )
            self.knowledge_at_offers[choice.id].append(inner.knowledge)
            self._visit_script(offer.body, inner)
        self._visit_script(choice.otherwise or (), context)

    def _visit_call(self, call: ir.Do, context: _Context) -> None:
        you = context.knowledge.you
        if context.in_secret:
            self.called_in_secret.add(call.procedure)
        for local, argument in zip(self.procedures[call.procedure].parameters, call.arguments, strict=True):
            secrets = self.reads.of(argument, context.knowledge)
            self._taint(local, {_YOU if seat == you else None: secret for seat, secret in secrets.items()})
            seats = self.visibility.of_value(argument, context.knowledge)
            seats = EVERYBODY | {_YOU} if seats >= EVERYBODY else frozenset({_YOU}) if you in seats else NOBODY
            self.parameter_seats[local.id] = self.parameter_seats.get(local.id, seats) & seats
