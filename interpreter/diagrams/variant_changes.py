"""The difference between a variant and its base, as highlights on the board and as sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rulesrun.dsl import ir

from ..rulebook.changes import describe_changes
from ..rulebook.document import as_paragraph
from ..rulebook.entries import Entries
from ..rulebook.vocabulary import Vocabulary
from .layout.links import Link, classify_links
from .paint.board import Overlay
from .paint.styles import Stylesheet


@dataclass(frozen=True)
class VariantChanges:
    """`declarations` names the rules, dice and wheels that are new or differ."""

    overlay: Overlay
    declarations: frozenset[str]
    sentences: tuple[str, ...]


def diff_variant(rules: ir.Rules, base: ir.Rules) -> VariantChanges:
    """Spaces and declarations are matched by name."""
    now, before = _marks_by_space(rules), _marks_by_space(base)
    index = {name: place for place, name in enumerate(now)}
    links, old_links = _links_by_name(rules), _links_by_name(base)
    added = [key for key in links if key not in old_links]
    gone = [key for key in old_links if key not in links and key[1] in now and key[2] in now]
    removed_links = [Link(index[a], index[b], (route,), True) for route, a, b in gone]
    parts, old_parts = _declarations(rules), _declarations(base)
    differing = [key for key in parts if parts[key] != old_parts.get(key)]
    touched = {name for name in now if now[name] != before.get(name)}
    for each, names in ((rules, differing), (base, [key for key in old_parts if old_parts[key] != parts.get(key)])):
        touched.update(_trigger_spaces(each, [name for sort, name in names if sort == "rule"]))
    touched.update(start for _, start, _ in (*added, *gone))
    overlay = Overlay(
        (),
        frozenset(index[name] for name in touched if name in index),
        frozenset(links[key] for key in added),
        removed_links,
    )
    sentences = [as_paragraph([each]) for each in describe_changes(rules, base)]
    sentences += ["On the board, a link that is gone is dashed."] * bool(removed_links)
    return VariantChanges(overlay, frozenset(name for _, name in differing), tuple(sentences))


def _trigger_spaces(rules: ir.Rules, names: list[str]) -> Iterator[str]:
    """The spaces whose marks or names trigger the named rules."""
    styles = Stylesheet(rules)
    triggers = {trigger for name in names for trigger in styles.triggers[name]}
    return (space.name for n, space in enumerate(rules.board.spaces) if triggers & {n, *styles.marks_of(n)})


def _marks_by_space(rules: ir.Rules) -> dict[str, set[str]]:
    return {
        space.name: {rules.words[mark] for mark in space.marks} | ({str(space.number)} - {"None"})
        for space in rules.board.spaces
    }


def _links_by_name(rules: ir.Rules) -> dict[tuple[str, str, str], Link]:
    names = [space.name for space in rules.board.spaces]
    return {
        (route, names[link.start], names[link.end]): link for link in classify_links(rules) for route in link.routes
    }


def _declarations(rules: ir.Rules) -> Mapping[tuple[str, str], object]:
    """The rules, dice and wheels by their sort and name, as the rulebook words them."""
    entries, vocabulary = Entries(rules, "none"), Vocabulary(rules)
    parts: dict[tuple[str, str], object] = {}
    for rule in rules.rules:
        parts["rule", rule.name] = (entry := entries.rule(rule)) and as_paragraph(entry.passages)
    dials = [(x.name, x.columns, x.outcomes) for x in rules.spinners]
    for name, columns, outcomes in dials + [(x.name, x.columns, x.pictures) for x in rules.wheels]:
        parts["dial", name] = [(*map(vocabulary.constant, columns, each.values), each.weight) for each in outcomes]
    return parts
