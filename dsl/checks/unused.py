"""Finds names that are declared and never used."""

from collections import Counter
from collections.abc import Iterator
from typing import assert_never, cast

from .. import ir
from ..resolve.names import fold_case, singular
from ..syntax.table_rows import words_in
from ..syntax.tree import Rulebook, Syntax
from .findings import Finding
from .traversal import scripts_of, statements_in


def find_unused_names(rules: ir.Rules, rulebook: Rulebook) -> Iterator[Finding]:
    """Only in the file itself: a variant that removes a rule need not tidy up after it in the base."""
    used = _used_names(rules)
    # Options, kinds and marks leave no uses in the IR, nor do examples for other numbers of players: count tokens.
    mentions = Counter(
        fold_case(name.text) for each in rulebook.declarations for name in each.walk() if name.kind == "NAME"
    )
    spellings = set(mentions)
    for word in list(spellings):
        spellings.remove(word)
        mentions[singular(word, spellings) or ""] += 1
        spellings.add(word)
    used_outside_scripts = _names_used_outside_scripts(rulebook)
    declared: list[tuple[str, str, ir.Node]] = [
        *(("counter", name, each) for name, each in {x.family or x.name: x for x in rules.counters}.items()),
        *(("pile", name, each) for name, each in {x.family or x.name: x for x in rules.piles}.items()),
        *((each.shape, each.name, each) for each in rules.spinners),
        *(("wheel", each.name, each) for each in rules.wheels),
        *(("piece", each.name, each) for each in rules.pieces),
        *(("card", each.name, each) for each in rules.cards),
        *(("procedure", each.name, each) for each in rules.procedures),
        *(("word", each.name, each) for each in rules.definitions),
        *(("route", each.name, each) for each in rules.routes if not each.built_in and ("route", "") not in used),
    ]
    unused = [
        (sort, name, node.at)
        for sort, name, node in declared
        if (sort, name) not in used and fold_case(name) not in used_outside_scripts
    ]
    carried = used_outside_scripts & {each.name.casefold() for each in rules.options}
    carried |= {column.name for column in rules.columns}
    carried |= {fold_case(rules.words[mark]) for space in rules.board.spaces for mark in space.marks}
    for node in (node for each in rulebook.declarations for node in (each, *each.parts) if node):
        for name in _names_declared_by(node):
            word = fold_case(name.text)
            if mentions[word] == 1 and word not in carried and not _has_used_word(word, rules, mentions):
                unused.append((node.kind.removesuffix("s"), name.text, name.at))
    lets = (each for script in scripts_of(rules) for each in statements_in(script) if isinstance(each, ir.Let))
    for let in lets:
        if mentions[fold_case(let.local.name)] == 1 and ("local", str(let.local.id)) not in used:
            unused.append(("name", let.local.name, let.at))
    for sort, called, at in unused:
        if at.file == rulebook.file:
            yield Finding(at, f"the {sort} `{called}` is never used", "use it, or delete it", is_dead_code=True)


def find_unread_settings(rulebook: Rulebook) -> Iterator[Finding]:
    """An option of the base that a variant sets, though the lines that read it are gone."""
    for option in (each for each in rulebook.declarations if each.kind == "option"):
        name, value = option.child("name"), option.child("default")
        if value.at.file == rulebook.file != name.at.file:
            others = (node for each in rulebook.declarations if each is not option for node in each.walk())
            if not any(
                node.kind == "NAME" and singular(fold_case(node.text), [fold_case(name.text)]) for node in others
            ):
                hint = f"no line reads `{name.text}` any more; use it in the lines that you replaced, or delete this"
                yield Finding(value.at, f"setting `{name.text}` changes nothing", hint, is_dead_code=True)


def _names_used_outside_scripts(rulebook: Rulebook) -> set[str]:
    """Examples may be for other players, and sizes, lists and routes are worked out before there is any IR."""
    parts: list[Syntax] = []
    for each in rulebook.declarations:
        if each.kind in ("example", "limit"):
            parts.append(each)
        elif each.kind in ("pieces", "cards", "pile", "counter", "die", "spinner", "wheel", "option"):
            parts += [part for part in each.parts if part and part is not each.child("name")]
        elif each.kind in ("board", "drawing"):
            parts += [
                node
                for node in each.walk()
                if node.kind in ("ways", "cells", "size", "spots", "hint_values")
                and (each.kind, node.kind) != ("drawing", "spots")
            ]
    names = {fold_case(node.text) for part in parts for node in part.walk() if node.kind == "NAME"}
    return names.union(*map(words_in, rulebook.declarations))


def _names_declared_by(node: Syntax) -> list[Syntax]:
    """The names of an option, a kind or some marks."""
    if node.kind == "marks":
        return node.child("names").children("names")
    return [node.child("name")] if node.kind in ("option", "kind") else []


def _has_used_word(kind: str, rules: ir.Rules, mentions: Counter[str]) -> bool:
    """Whether a kind declares a word that is used. If so it is needed, even if its own name is not."""
    words = (rules.words[word] for each in rules.kinds if fold_case(each.name) == kind for word in each.words)
    return any(mentions[fold_case(word)] > 1 for word in words)


def _used_names(rules: ir.Rules) -> set[tuple[str, str]]:
    """The sort and name of all that scripts, strategies, examples and the author's words refer to."""
    used: set[tuple[str, str]] = set()
    for script in (*scripts_of(rules), *(example.given for example in rules.examples)):
        for statement in statements_in(script):
            used.update(_statement_uses(statement, rules))
    for each in rules.definitions:  # Scoreboards and endings read a player's `score` or `points`.
        if each.parameter and each.parameter.type == ir.PLAYER and fold_case(each.name) in ("score", "points"):
            used.add(("word", each.name))
    # A noun for sets may be there only to say what an attribute is of, as in `a holding's deadwood`.
    for each in rules.definitions:
        if each.parameter and each.parameter.type.sort == "set" and each.parameter.name != each.name:
            used.add(("word", each.parameter.name))
    locals_seen: set[int] = set()
    roots = (*rules.setup, *rules.turn, *rules.rules, *rules.procedures, *rules.definitions, *rules.strategies)
    for node in (
        node
        for root in (*roots, *rules.measures, *rules.examples, *rules.explanations, *rules.drawing.highlights)
        for node in root.walk()
    ):
        if isinstance(node, ir.Typed):
            used.update(_expression_uses(cast("ir.Value | ir.Things", node), rules, locals_seen))
        elif isinstance(node, ir.Heading):
            # A heading with no directions follows every route.
            used |= {("route", each.route) for each in node.directions} or {("route", "")}
    if rules.board.links:
        used.add(("route", ""))
    return used


def _statement_uses(statement: ir.Statement, rules: ir.Rules) -> Iterator[tuple[str, str]]:
    """What a statement names itself, apart from the values inside it."""
    match statement:
        case ir.Roll():
            yield from ((each.shape, each.name) for each in rules.spinners if each.name == statement.spinner)
        case ir.Do():
            yield "procedure", statement.procedure
        case (
            ir.Let() | ir.Change() | ir.If() | ir.Repeat() | ir.ForEach() | ir.Leave() | ir.Choose() | ir.Dial()
            | ir.Move() | ir.Take() | ir.Give() | ir.Become() | ir.Swap() | ir.Shuffle() | ir.Deal() | ir.Show()
            | ir.Flip() | ir.Acting() | ir.Order() | ir.Score() | ir.Finish() | ir.Say()
        ):  # fmt: skip
            pass
        case _:
            assert_never(statement)


def _expression_uses(node: ir.Value | ir.Things, rules: ir.Rules, locals_seen: set[int]) -> Iterator[tuple[str, str]]:
    """What a value or description names itself. A local's first occurrence is its binding, and is not a use."""
    if node.type.of:
        yield "piece" if node.type.sort == "piece" else "card", node.type.of
    match node:
        case ir.Count():
            yield from (("counter", each.family or each.name) for each in rules.counters if each.name == node.counter)
        case ir.Attribute(column=int(column)):
            yield rules.columns[column].of.sort, rules.columns[column].of.of
        case ir.PileOf() | ir.Piles():
            yield from (("pile", each.family or each.name) for each in rules.piles if each.name == node.pile)
        case ir.Every() if node.type.sort == "pile":
            yield from (("pile", each.family or each.name) for each in rules.piles if each.cards == node.type.of)
        case ir.Constant() if node.type.sort == "wheel":
            yield "wheel", rules.wheels[node.value].name
        case ir.Defined() | ir.DefinedThings():
            yield "word", rules.definitions[node.definition].name
        case ir.Trial():
            yield "procedure", node.procedure
        case ir.Local():
            if node.id in locals_seen:
                yield "local", str(node.id)
            locals_seen.add(node.id)
        case (
            ir.Constant() | ir.You() | ir.Operation() | ir.Attribute() | ir.SpaceAt() | ir.Quality() | ir.Marked()
            | ir.Lies() | ir.Among() | ir.Summary() | ir.Total() | ir.Distance() | ir.Line() | ir.Occurrences()
            | ir.Every() | ir.Listed() | ir.Numbers() | ir.Where() | ir.Best() | ir.AnyOf() | ir.Places() | ir.Reach()
            | ir.Between()
        ):  # fmt: skip
            pass
        case _:
            assert_never(node)
