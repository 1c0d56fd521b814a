"""Resolves the events of rules, other than a landing, that are about something: a piece passing, a card or a roll."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, as_description
from ..errors import ErrorKind, make_error
from ..expressions.coercions import as_located, type_error
from ..expressions.dispatch import resolve_expression
from ..expressions.modifiers import describe_noun_phrase
from ..expressions.noun_phrases import resolve_noun_phrase
from ..expressions.nouns import is_noun
from ..expressions.walks import resolve_headings
from ..names import fold_case, name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..statements.bindings import bind_description
from ..statements.telling import flatten_blocks
from ..syntax_queries import first_of_kind

_ANY_DIE = ("dice", "die", "spinner")


class Trigger(NamedTuple):
    """The scope of a rule's script, and the fields of `ir.Rule` that its event fills in."""

    scope: Scope
    piece: ir.Local | None = None
    space: ir.Local | None = None
    condition: ir.Value | None = None
    found: tuple[ir.Let, ...] = ()
    subjects: tuple[ir.Local, ...] = ()
    source: str = ""
    going: tuple[ir.Direction, ...] = ()


def describe_subject(event: Syntax, scope: Scope, sort: ir.Sort) -> Description:
    """The piece or card that an event is about. `Sleepy` is short for `a Sleepy dwarf`, and so for a card's mark."""
    symbols, words = scope.symbols, event.child("words")
    last = words.children("words")[-1]
    word = symbols.word_ids.get(name_key(last))
    if sort == "piece":
        kinds = [each.name for each in symbols.pieces.values() if word in each.names]
    else:
        kinds = [each.name for each in symbols.cards.values() if any(word in face.marks for face in each.faces)]
    if len(kinds) == 1 and not is_noun(last, symbols):
        words = replace(words, parts=(*words.children("words"), replace(last, text=kinds[0])))
    alias = event.optional("alias")
    phrase = NounPhrase(words.at, Syntax("a", words.at, (words,)), [], [alias] if alias else [])
    subject = describe_noun_phrase(phrase, scope)
    if subject.type.sort != sort:
        raise type_error(words.at, subject.type, f"a {sort}")
    return subject


def all_that_can_fail(tests: list[ir.Value], event: Syntax) -> ir.Value | None:
    tests = [each for each in tests if not isinstance(each, ir.Constant)]
    return build.all_of(tests, event.at) if tests else None


def resolve_passing(event: Syntax, scope: Scope) -> Trigger:
    mover = describe_subject(event, scope, "piece")
    piece, scope = bind_description(mover, scope)
    phrase = NounPhrase.from_syntax(event.child("place"))
    going = None if first_of_kind(phrase.relations, "between") else first_of_kind(phrase.relations, "going")
    place = as_located(as_description(resolve_noun_phrase(phrase.without(going), scope, nouns_first=True)), scope)
    if place.type != ir.SPACE:
        advice = f"write it like `passes a space where a {place.noun} is on it`"
        raise make_error(place.at, ErrorKind.WRONG_TYPE, found=f"a {place.type.sort}", wanted="a space", advice=advice)
    space, after = bind_description(place, scope)
    ways = resolve_headings(going.child("heading"), build.singleton(space), scope)[0][1].directions if going else ()
    condition = all_that_can_fail([mover.matches(piece), place.matches(space)], event)
    return Trigger(after, condition=condition, subjects=(piece, space), going=ways)


def resolve_played(event: Syntax, scope: Scope) -> Trigger:
    played = describe_subject(event, scope, "card")
    card, after = bind_description(played, scope)
    return Trigger(after, condition=all_that_can_fail([played.matches(card)], event), subjects=(card,))


def resolve_arrival(event: Syntax, scope: Scope) -> Trigger:
    moved = describe_subject(event, scope, "card")
    card, scope = bind_description(moved, scope)
    place = as_description(resolve_expression(event.child("place"), scope, nouns_first=True))
    if place.type not in (ir.SPACE, ir.Type(sort="pile", of=card.type.of)):
        raise type_error(place.at, place.type, f"a space, or a pile of {card.type.of}s")
    there, after = bind_description(place, scope)
    condition = all_that_can_fail([moved.matches(card), place.matches(there)], event)
    pile = scope.symbols.piles.get(fold_case(place.noun)) if place.type.sort == "pile" else None
    return Trigger(
        replace(after, it=card), condition=condition, subjects=(card, there), source=pile.name if pile else ""
    )


def resolve_rolling(rule: Syntax, scope: Scope, scripts: list[Syntax]) -> Trigger:
    """The rule's subjects are those of its names that some throw in `scripts` gives to an outcome."""
    symbols, die = scope.symbols, rule.child("event").child("name")
    spinner = symbols.spinners.get(name_key(die))
    if spinner is None and name_key(die) not in _ANY_DIE:
        advice = "write `when the dice are rolled` for any of them"
        raise scope.diagnostics.unknown_name(die, "die or spinner", symbols.spinners, advice)
    types: dict[str, ir.Type] = {}
    for throw in (throw for script in scripts for throw in _throws(script)):
        rolled = [(roll, symbols.spinners.get(name_key(roll.child("name")))) for roll in throw]
        if spinner is None or any(each is spinner for _, each in rolled):
            for roll, each in rolled:
                names = map(name_key, roll.child("names").children("names"))
                types = dict(zip(names, each.columns if each else (), strict=False)) | types
    subjects = []
    for name in _free_names(rule):
        if name_key(name) in types and name_key(name) not in scope.names:
            subjects.append(local := symbols.new_local(name.text, types[name_key(name)], name.at))
            scope = replace(scope.with_name(name, local), settable=scope.settable | {local.id})
    return Trigger(scope, subjects=tuple(subjects), source=spinner.name if spinner else "")


def _throws(script: Syntax) -> Iterator[list[Syntax]]:
    """Each run of rolls on lines that follow one another."""
    for block in (each for each in script.walk() if each.kind == "block"):
        lines = (line for line, _ in flatten_blocks(block.children("statements")) if line.kind != "explain")
        for is_roll, run in groupby(lines, lambda line: line.kind in ("roll", "spin", "roll_again")):
            if is_roll:
                yield list(run)


def _free_names(rule: Syntax) -> Iterator[Syntax]:
    """The names that a rule uses before any line of its own gives them a meaning."""
    bound: set[str] = set()
    for node in (each for part in (rule.optional("condition"), rule.child("body")) if part for each in part.walk()):
        if node.kind in ("roll", "spin"):
            bound.update(map(name_key, node.child("names").children("names")))
        elif node.kind in ("let", "alias"):
            bound.add(name_key(node.child("name")))
        elif node.kind == "NAME" and name_key(node) not in bound:
            yield node
