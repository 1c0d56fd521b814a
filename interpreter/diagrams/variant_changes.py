"""The difference between a variant and its base, as highlights on the board and as sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rulesrun.dsl import ir

from ..english import without_underscores
from .layout.links import Link, classify_links
from .paint.board import Overlay
from .paint.source_quotes import SourceQuoter
from .paint.styles import Stylesheet

_MAX_LISTED = 12


@dataclass(frozen=True)
class VariantChanges:
    """`declarations` names those that are new or differ."""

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
    parts, old_parts = _declaration_texts(rules), _declaration_texts(base)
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
    sentences = [
        *_list_sentence("New spaces", [name for name in now if name not in before]),
        *_list_sentence("Spaces removed", [name for name in before if name not in now]),
        *_list_sentence(
            "Marks",
            [
                _describe_mark_change(name, now[name], before[name])
                for name in now
                if now[name] != before.get(name, now[name])
            ],
        ),
        *_list_sentence("New links", [f"{route} {a} → {b}" for route, a, b in added]),
        *_list_sentence("Links removed (dashed)", [f"{route} {a} → {b}" for route, a, b in gone]),
        *(f"Removed: {' '.join(key).strip()}" for key in old_parts if key not in parts),
        *(f"{'Changed' if key in old_parts else 'New'}: {parts[key]}" for key in differing),
    ]
    return VariantChanges(overlay, frozenset(name for _, name in differing), tuple(map(without_underscores, sentences)))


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


def _describe_mark_change(name: str, now: set[str], before: set[str]) -> str:
    moves = (("gains", now - before), ("loses", before - now))
    return f"{name} " + " and ".join(f"{verb} {'+'.join(sorted(marks))}" for verb, marks in moves if marks)


def _list_sentence(heading: str, items: list[str]) -> Iterator[str]:
    if items:
        more = f" and {len(items) - _MAX_LISTED:,} more" * (len(items) > _MAX_LISTED)
        yield f"{heading}: {', '.join(items[:_MAX_LISTED])}{more}"


def _declaration_texts(rules: ir.Rules) -> Mapping[tuple[str, str], str]:
    """Every declaration but the board, by its sort and its name, as the author wrote it."""
    quoter = SourceQuoter(rules)
    sorts = {
        "kind": rules.kinds,
        "pieces": rules.pieces,
        "cards": rules.cards,
        "pile": rules.piles,
        "counter": rules.counters,
        "die or spinner": rules.spinners,
        "wheel": rules.wheels,
        "word": rules.definitions,
        "procedure": rules.procedures,
        "rule": rules.rules,
        "strategy": rules.strategies,
    }
    parts = {
        ("option", option.name): f"option {option.name} = {_format_option_value(option.value)}"
        for option in rules.options
    }
    parts["players", ""] = f"players: {', '.join(map(str, rules.player_counts))}"
    parts["limit", ""] = f"limit {rules.turn_limit} turns"
    for sort, declarations in sorts.items():
        for each in declarations:
            assert isinstance(each, ir.Node)
            body = getattr(each, "body", None)
            said = quoter.block_text(each.at) if body is None else f"{quoter.line(each.at)}: {quoter.script_text(body)}"
            parts[sort, getattr(each, "name", "")] = said
    return parts | {
        (name, ""): f"{name}: {quoter.script_text(script)}"
        for name, script in (("setup", rules.setup), ("turn", rules.turn))
        if script
    }


def _format_option_value(value: bool | int | str) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)
