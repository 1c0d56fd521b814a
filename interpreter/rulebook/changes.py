"""What a variant changes in its base, in sentences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rulesrun.dsl import ir

from ..english import capitalise
from .board import describe_board, describe_links, links_of
from .components import describe_components
from .document import Passage
from .entries import Entries, Entry
from .explanations import line_of, reachable_nodes
from .grammar import is_plural, join, number_runs, sentence, shortened
from .tables import changed_rows
from .vocabulary import Vocabulary

_MOST_LISTED = 12


def describe_changes(rules: ir.Rules, base: ir.Rules) -> tuple[Passage, ...]:
    """Both games must be for the same number of players, where the base allows it."""
    now, before = Vocabulary(rules), Vocabulary(base)
    return (
        *_settings(now, before),
        *_components(now, before),
        *_board(now, before),
        *_ScriptChanges(rules, base).all(),
    )


def option_name(option: ir.Option, vocabulary: Vocabulary) -> str:
    name = vocabulary.label(option.name)
    return f"the number of {name}" if type(option.value) is int and is_plural(name) else f"the setting “{name}”"


def option_value(option: ir.Option) -> str:
    return ("off", "on")[option.value] if isinstance(option.value, bool) else str(option.value).replace("_", " ")


def _settings(now: Vocabulary, before: Vocabulary) -> Iterator[Passage]:
    if now.rules.player_counts != before.rules.player_counts:
        new, old = (join(number_runs(each.rules.player_counts), "or") for each in (now, before))
        yield Passage(f"The number of players is {new} instead of {old}.")
    old_options = {each.name: each for each in before.rules.options}
    for option in now.rules.options:
        usual = old_options.get(option.name, option)
        if usual.value != option.value:
            yield Passage(
                sentence(f"{option_name(option, now)} is {option_value(option)} instead of {option_value(usual)}")
            )
    if now.rules.turn_limit != before.rules.turn_limit:
        yield Passage(
            f"A game is given up after {now.rules.turn_limit:,} turns instead of {before.rules.turn_limit:,}."
        )


def _components(now: Vocabulary, before: Vocabulary) -> Iterator[Passage]:
    """A die that gains a companion gains a name too, which is no change to the die."""
    old = {name: (called, passage) for name, called, passage in describe_components(before)}
    new = {}
    for name, called, passage in describe_components(now):
        old_called, old_passage = old.get(name, (called, passage))
        is_renamed = (
            called != old_called and passage.text.partition(" show")[2] == old_passage.text.partition(" show")[2]
        )
        new[old_called] = old_passage if is_renamed else passage
    return _listed_changes(new, dict(old.values()))


def _listed_changes(new: dict[str, Passage], old: dict[str, Passage]) -> Iterator[Passage]:
    if gone := [name for name in old if name not in new]:
        yield Passage(sentence(f"you play without {join(shortened(gone, _MOST_LISTED))}"))
    for name, passage in new.items():
        if name not in old:
            yield replace(passage, text=f"This is new: {_lower(passage.text)}")
        elif passage.is_table and old[name].is_table and (rows := [*changed_rows(passage, old[name])]):
            yield from rows
        elif _texts([passage]) != _texts([old[name]]):
            yield replace(passage, text=f"This has changed: {_lower(passage.text)}")


def _lower(text: str) -> str:
    return text[:1].lower() + text[1:]


def _texts(passages: Sequence[Passage]) -> list[str]:
    return [each.text for passage in passages for each in passage.walk()]


def _board(now: Vocabulary, before: Vocabulary) -> Iterator[Passage]:
    """Where the spaces are the same, each changed mark and link; otherwise each changed path, grid and route."""
    spaces, old_spaces = now.rules.board.spaces, before.rules.board.spaces
    new, old = dict(describe_board(now)), dict(describe_board(before))
    if [(each.name, each.number) for each in spaces] != [(each.name, each.number) for each in old_spaces]:
        found = list(_listed_changes(new, old))
        yield from found or [Passage("The spaces of the board are laid out differently.")]
        return
    for name in (name for name in new if new[name].is_table and name in old and old[name].is_table):
        yield from changed_rows(new[name], old[name])
    marks = []
    for index in range(len(spaces)):
        has, had = (_plain_marks(each, index) for each in (now, before))
        gained, lost = [x for x in has if x not in had], [x for x in had if x not in has]
        parts = [f"{verb} marked {join(words)}" for verb, words in (("now", gained), ("no longer", lost)) if words]
        marks += [f"{now.space(index)} is {join(parts)}"] if parts else []
    yield from (Passage(sentence(each)) for each in marks[:_MOST_LISTED])
    if len(marks) > _MOST_LISTED:
        yield Passage(f"The marks of {len(marks) - _MOST_LISTED:,} more spaces have changed.")
    old_routes = {each.name: each for each in before.rules.routes if not each.built_in}
    routes = {each.name: each for each in now.rules.routes if not each.built_in}
    for name in dict.fromkeys([*old_routes, *routes]):
        called = now.route(name)
        if name in routes and name in old_routes and len({*routes[name].ways, *old_routes[name].ways}) == 2:
            links, old_links = links_of(routes[name].ways[0]), links_of(old_routes[name].ways[0])
            if len(set(routes[name].ways)) == 1:
                for verb, differing in (("no longer leads", old_links - links), ("now leads", links - old_links)):
                    if differing:
                        yield Passage(sentence(f"{called} {verb} {'; '.join(describe_links(differing, now))}"))
                continue
        yield from _listed_changes(*({called: each[called]} if called in each else {} for each in (new, old)))


def _plain_marks(vocabulary: Vocabulary, index: int) -> list[str]:
    """A space's marks, but for those that its row of a table shows."""
    space, columns = vocabulary.rules.board.spaces[index], vocabulary.rules.columns
    entries = (entry for x in columns if (x.of, x.type) == (ir.SPACE, ir.WORD) for entry in x.entries)
    shown = {space.word, *(word for entry in entries if entry.key == index for word in entry.values)}
    return [vocabulary.word(mark) for mark in space.marks if mark not in shown]


class _ScriptChanges:
    """A script has changed if it has other lines that say something else. An option's new value is no change."""

    def __init__(self, rules: ir.Rules, base: ir.Rules) -> None:
        self.rules, self.base = rules, base
        self.told, self.old_told = Entries(rules), Entries(base)
        self.plain, self.old_plain = Entries(rules, "none"), Entries(base, "none")
        self.words: set[int] = set()
        self.calls: list[str] = []

    def all(self) -> Iterator[Passage]:
        yield from self._script("setting up", Entries.setup, self.rules.setup, self.base.setup)
        yield from self._script("a turn", Entries.turn, self.rules.turn, self.base.turn)
        yield from self._rules()
        old = self.old_plain.definitions(range(len(self.base.definitions)))
        played = reachable_nodes(self.rules, (*self.rules.setup, *self.rules.turn, *self.rules.rules))
        old_lines = {line_of(each.at) for each in self.base.definitions}
        changed = [x.definition for x in played if isinstance(x, ir.Defined | ir.DefinedThings)]
        changed = [index for index in changed if line_of(self.rules.definitions[index].at) not in old_lines]
        for key, passage in self.plain.definitions(changed).items():
            if key not in old:
                yield passage
            elif _texts([passage]) != _texts([old[key]]):
                yield replace(passage, text=f"This has changed: {_lower(passage.text)}")
        for procedure in self.rules.procedures:
            if procedure.name in self.calls:
                yield from self.told.procedure(procedure).passages

    def _differs(self, new: Sequence[ir.Model], old: Sequence[ir.Model], entry: Entry, old_entry: Entry) -> bool:
        def lines(rules: ir.Rules, roots: Sequence[ir.Model]) -> set[tuple[str, int]]:
            return {line_of(node.at) for node in reachable_nodes(rules, roots) if isinstance(node, ir.Node)} - {
                line_of(node.at) for each in rules.definitions for node in each.walk() if isinstance(node, ir.Node)
            }

        if lines(self.rules, new) == lines(self.base, old):
            return False
        self.calls += entry.calls
        return _texts(entry.passages) != _texts(old_entry.passages) or bool(entry.calls)

    def _script(self, name: str, get: Callable[[Entries], Entry], new: ir.Script, old: ir.Script) -> Iterator[Passage]:
        if not self._differs(new, old, get(self.plain), get(self.old_plain)):
            return
        for entries, old_entries in ((self.told, self.old_told), (self.plain, self.old_plain)):
            steps, old_steps = get(entries).passages, get(old_entries).passages
            if len(steps) > len(old_steps) and steps[: len(old_steps)] == old_steps:
                yield Passage(f"At the end of {name}, also do this:", steps[len(old_steps) :])
                return
        steps = get(self.told).passages
        yield (
            Passage(f"{capitalise(name)} now goes like this:", steps)
            if steps
            else Passage(f"Nothing is done in {name}.")
        )

    def _rules(self) -> Iterator[Passage]:
        old_rules = {each.name: each for each in self.base.rules}
        for rule in self.rules.rules:
            entry, plain = self.told.rule(rule), self.plain.rule(rule)
            old = old_rules.get(rule.name)
            old_plain = old and self.old_plain.rule(old)
            if entry and plain:
                old_rules.pop(rule.name, None)
                passage = entry.passages[0]
                if not (old and old_plain):
                    later = self.rules.rules[self.rules.rules.index(rule) + 1 :]
                    rivals = [x for each in later if each.event == rule.event and (x := self.told.rule(each))]
                    first = f", which comes before the one for {rivals[0].lead}" if rivals else ""
                    yield replace(passage, text=f"There is a new rule{first}. {passage.text}")
                elif self._differs([rule], [old], plain, old_plain):
                    yield replace(passage, text=f"This replaces the usual rule. {passage.text}")
        for old in old_rules.values():
            if entry := self.old_told.rule(old):
                title = entry.passages[0].title
                yield Passage(sentence(f"the usual rule for what happens {entry.lead} no longer applies"), title=title)
