"""The passages for each script and each of the author's words, from which a rulebook or a legend takes its pick."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rulesrun.dsl import ir

from ..english import capitalise, without_underscores
from .document import Passage
from .grammar import join, ordinal, owned, sentence, with_article
from .phrasing import Phrasing
from .prose import as_passages, led_by
from .scope import Name, Scope
from .scripts import Authored, Ending, ScriptWriter, procedure_title
from .sets import define_set
from .steps import Step
from .triggers import describe_trigger, landing_triggers
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Entry:
    """One script in words. `lead` says when it runs. `words` and `calls` are what its text leaves to be looked up."""

    lead: str
    steps: tuple[Step, ...]
    passages: tuple[Passage, ...]
    endings: tuple[Ending, ...]
    words: frozenset[int]
    calls: tuple[str, ...]
    step_words: frozenset[int]  # Those of `words` that its steps use, as opposed to its lead.


class Entries:
    """Words the scripts of one game. For `authored`, see ScriptWriter. `inlines` tells procedures in place."""

    def __init__(self, rules: ir.Rules, authored: Authored = "all", inlines: bool = True) -> None:
        self.rules, self.vocabulary = rules, Vocabulary(rules)
        self._writer = ScriptWriter(self.vocabulary, authored, inlines)

    def setup(self) -> Entry:
        return self._entry("while setting up", "setup", self.rules.setup, Phrasing(self.vocabulary))

    def turn(self) -> Entry:
        return self._entry("during your turn", "turn", self.rules.turn, Phrasing(self.vocabulary))

    def rule(self, rule: ir.Rule) -> Entry | None:
        """None if in this game the rule does nothing."""
        trigger = describe_trigger(rule, Phrasing(self.vocabulary))
        entry = trigger and self._entry(trigger[0], rule.name, rule.body, trigger[1])
        if not entry or not entry.steps:
            return None
        targets = tuple(dict.fromkeys(landing_triggers(self.rules, rule)))
        passage = replace(
            led_by(entry.lead, entry.steps),
            title=self._title(rule, targets),
            targets=targets,
            picture=next(filter(None, map(self.vocabulary.picture, targets)), ""),
        )
        return replace(entry, passages=(passage,))

    def procedure(self, procedure: ir.Procedure) -> Entry:
        scope: Scope = Phrasing(self.vocabulary)
        nouns = [self.vocabulary.noun(each.type) for each in procedure.parameters]
        for index, (parameter, noun) in enumerate(zip(procedure.parameters, nouns, strict=True), 1):
            which = f"{ordinal(nouns[:index].count(noun))} " if nouns.count(noun) > 1 else ""
            scope = scope.named(parameter, Name("", f"the {which}given {noun}"))
        title = procedure_title(procedure)
        entry = self._entry(f"in the steps under “{title}”", procedure.name, procedure.body, scope)
        given = f"you are given {join(map(with_article, nouns))}, and do this" if nouns else "do this"
        return replace(entry, passages=(replace(led_by(given, entry.steps, ":"), title=title),))

    def definitions(self, used: Iterable[int]) -> dict[str, Passage]:
        """What some of the author's words mean, and then the words that those use, by a key for each."""
        waiting = sorted(set(used), reverse=True)
        found: dict[str, Passage] = {}
        for index in waiting:
            scope, definition = Phrasing(self.vocabulary), self.rules.definitions[index]
            key = f"{definition.parameter.name if definition.parameter else ''} {definition.name}"
            found[key] = self._definition(definition, scope)
            waiting += sorted(scope.words_used - set(waiting), reverse=True)
        return found

    def _entry(self, lead: str, name: str, script: ir.Script, scope: Scope) -> Entry:
        writer = self._writer
        writer.endings, writer.called = [], []
        in_lead, scope = scope.words_used, replace(scope, words_used=set())
        steps = writer.write(name, script, scope)
        endings = tuple(dict.fromkeys(writer.endings))
        words = frozenset(scope.words_used)
        return Entry(lead, steps, as_passages(steps), endings, words | in_lead, tuple(writer.called), words)

    def _title(self, rule: ir.Rule, targets: tuple[int | str, ...]) -> str:
        """The name of the space, which the rule's name may give in full: `poison_apple` for `apple`."""
        marks = [each for each in targets if isinstance(each, str)]
        labels = [self.vocabulary.label(mark) for mark in marks]
        if len(marks) == 1 and labels[0] == marks[0] and marks[0].casefold() in rule.name.casefold().split("_"):
            return capitalise(without_underscores(rule.name))
        return capitalise(join(labels)) if 0 < len(marks) == len(targets) <= 3 else ""

    def _definition(self, definition: ir.Definition, scope: Scope) -> Passage:
        if of_set := define_set(definition, scope):
            return of_set
        name, parameter = f"“{self.vocabulary.label(definition.name)}”", definition.parameter
        subject = with_article(without_underscores(parameter.name)) if parameter else ""
        nouns = [without_underscores(each.name) for each in definition.parameters]
        for local, noun in zip(definition.parameters, nouns, strict=True):
            scope = scope.named(local, Name("", f"the given {noun}"))
        name += f" (for {join(f'a given {noun}' for noun in nouns)})" if nouns else ""
        if parameter:
            scope = scope.about(parameter, without_underscores(parameter.name))
        if definition.value and definition.value.type == ir.TRUTH and parameter:
            return Passage(sentence(f"{subject} is {name} if {scope.condition(definition.value)}"))
        term = owned(subject, name) if parameter else f"{with_article(name[1:]).split()[0]} {name}"
        if definition.things is None:
            meaning = scope.value(definition.value) if definition.value else "nothing"
            return Passage(sentence(f"{term if parameter else f'the {name}'} means {meaning}"))
        things = scope.things(definition.things)
        if things.alternatives:
            choices = tuple(Passage(sentence(each.one())) for each in things.alternatives)
            return Passage(sentence(f"{term} is any of these", ":"), choices)
        return Passage(sentence(f"{term} is {things.one()}"))


def ending_passage(lead: str, ending: Ending) -> Passage:
    """One way to end, said apart from the script that it is in."""
    if ending.conditions is None:
        return Passage(f"{sentence(lead, ':')} {ending.outcome}" if lead.startswith("when") else ending.outcome)
    if lead == "during your turn" and ending.conditions:
        return Passage(sentence(f"{ending.outcome} if, on your turn, {join(ending.conditions)}"))
    conditions = f", if {join(ending.conditions)}" if ending.conditions else ""
    return Passage(sentence(f"{lead}{conditions}, {ending.outcome}"))
