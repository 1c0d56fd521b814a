"""What a variant changes in its base: on the board, and in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rulesrun.dsl import ir

from ...runtime.labels import spoken
from ..layout.links import Link, links_of
from .board import Overlay
from .source_quotes import Quotes
from .styles import Looks

_MOST_LISTED = 12


@dataclass(frozen=True)
class Changes:
    """`parts` names the declarations that are new or differ."""

    overlay: Overlay
    parts: frozenset[str]
    sentences: tuple[str, ...]


def changes_of(rules: ir.Rules, base: ir.Rules) -> Changes:
    """Spaces and declarations are matched by name."""
    now, before = _marks(rules), _marks(base)
    index = {name: place for place, name in enumerate(now)}
    links, old_links = _links(rules), _links(base)
    added = [key for key in links if key not in old_links]
    gone = [key for key in old_links if key not in links and key[1] in now and key[2] in now]
    ghosts = [Link(index[a], index[b], (route,), True) for route, a, b in gone]
    parts, old_parts = _parts(rules), _parts(base)
    differing = [key for key in parts if parts[key] != old_parts.get(key)]
    touched = {name for name in now if now[name] != before.get(name)}
    for each, names in ((rules, differing), (base, [key for key in old_parts if old_parts[key] != parts.get(key)])):
        touched.update(_set_off(each, [name for sort, name in names if sort == "rule"]))
    touched.update(start for _, start, _ in (*added, *gone))
    overlay = Overlay(
        (), frozenset(index[name] for name in touched if name in index), frozenset(links[key] for key in added), ghosts
    )
    sentences = [
        *_listed("New spaces", [name for name in now if name not in before]),
        *_listed("Spaces removed", [name for name in before if name not in now]),
        *_listed(
            "Marks",
            [_remarked(name, now[name], before[name]) for name in now if now[name] != before.get(name, now[name])],
        ),
        *_listed("New links", [f"{route} {a} → {b}" for route, a, b in added]),
        *_listed("Links removed (dashed)", [f"{route} {a} → {b}" for route, a, b in gone]),
        *(f"Removed: {' '.join(key).strip()}" for key in old_parts if key not in parts),
        *(f"{'Changed' if key in old_parts else 'New'}: {parts[key]}" for key in differing),
    ]
    return Changes(overlay, frozenset(name for _, name in differing), tuple(map(spoken, sentences)))


def _set_off(rules: ir.Rules, names: list[str]) -> Iterator[str]:
    """The spaces whose marks or names set off some rules."""
    looks = Looks(rules)
    triggers = {trigger for name in names for trigger in looks.triggers[name]}
    return (space.name for n, space in enumerate(rules.board.spaces) if triggers & {n, *looks.marks_of(n)})


def _marks(rules: ir.Rules) -> dict[str, set[str]]:
    return {
        space.name: {rules.words[mark] for mark in space.marks} | ({str(space.number)} - {"None"})
        for space in rules.board.spaces
    }


def _links(rules: ir.Rules) -> dict[tuple[str, str, str], Link]:
    names = [space.name for space in rules.board.spaces]
    return {(route, names[link.start], names[link.end]): link for link in links_of(rules) for route in link.routes}


def _remarked(name: str, now: set[str], before: set[str]) -> str:
    moves = (("gains", now - before), ("loses", before - now))
    return f"{name} " + " and ".join(f"{verb} {'+'.join(sorted(marks))}" for verb, marks in moves if marks)


def _listed(heading: str, items: list[str]) -> Iterator[str]:
    if items:
        more = f" and {len(items) - _MOST_LISTED:,} more" * (len(items) > _MOST_LISTED)
        yield f"{heading}: {', '.join(items[:_MOST_LISTED])}{more}"


def _parts(rules: ir.Rules) -> Mapping[tuple[str, str], str]:
    """Every declaration but the board, by its sort and its name, as the author wrote it."""
    quotes = Quotes(rules)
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
    parts = {("option", option.name): f"option {option.name} = {_said(option.value)}" for option in rules.options}
    parts["players", ""] = f"players: {', '.join(map(str, rules.player_counts))}"
    parts["limit", ""] = f"limit {rules.turn_limit} turns"
    for sort, declarations in sorts.items():
        for each in declarations:
            assert isinstance(each, ir.Node)
            body = getattr(each, "body", None)
            said = quotes.whole(each.at) if body is None else f"{quotes.line(each.at)}: {quotes.told(body)}"
            parts[sort, getattr(each, "name", "")] = said
    return parts | {
        (name, ""): f"{name}: {quotes.told(script)}"
        for name, script in (("setup", rules.setup), ("turn", rules.turn))
        if script
    }


def _said(value: bool | int | str) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)
