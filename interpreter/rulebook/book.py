"""Puts the passages of one game into the sections of its rulebook."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import refusing_deep_recursion

from .board import describe_board
from .changes import describe_changes, option_name, option_value
from .components import describe_components
from .document import Passage, Rulebook, Section
from .entries import Entries, Entry, ending_passage
from .grammar import counted, join, number_runs, sentence
from .vocabulary import Vocabulary


def write_rulebook(rules: ir.Rules, base: ir.Rules | None = None) -> Rulebook:
    """The rules in plain English. Given the base of a variant, they open with what is different."""
    with refusing_deep_recursion(rules.at.file, {each.file: each.text for each in rules.sources}):
        sections = [*([_changes(rules, base)] if base else []), *_sections(rules, is_variant=base is not None)]
    return Rulebook(rules.title, _subtitle(Vocabulary(rules)), tuple(each for each in sections if each.passages))


def _changes(rules: ir.Rules, base: ir.Rules) -> Section:
    about = [Passage(rules.about)] if rules.about else []
    changes = describe_changes(rules, base) or (Passage("Nothing: it plays the same."),)
    return Section("changes", f"What is different from {base.title}", (*about, *changes))


def _subtitle(vocabulary: Vocabulary) -> str:
    rules = vocabulary.rules
    text = f"The rules for {counted(rules.players, 'player')}."
    if len(rules.player_counts) > 1:
        text += f" The game can be played by {join(number_runs(rules.player_counts), 'or')}."
    options = [f"{option_name(x, vocabulary)} is {option_value(x)}" for x in rules.options if x.value != x.default]
    return text + (f" In this game, {join(options)}." if options else "")


def _sections(rules: ir.Rules, is_variant: bool) -> Iterator[Section]:
    entries = Entries(rules)
    setup, turn = entries.setup(), entries.turn()
    by_rule = [(rule, entry) for rule in rules.rules if (entry := entries.rule(rule))]
    final = [entry for rule, entry in by_rule if _only_ends_the_game(rule)]
    scripts = [setup, turn, *(entry for _, entry in by_rule)]
    actions: dict[str, Entry] = {}
    for name in (name for entry in scripts for name in entry.calls):
        if name not in actions:
            actions[name] = entries.procedure(next(each for each in rules.procedures if each.name == name))
            scripts.append(actions[name])

    def on(*events: str) -> list[Passage]:
        return [entry.passages[0] for rule, entry in by_rule if rule.event in events and entry not in final]

    endings = [
        passage
        for entry in scripts
        for passage in (entry.passages if entry in final else [ending_passage(entry.lead, x) for x in entry.endings])
    ]
    landings = on("passing", "reaching", "landing")
    endings += on("game_end")
    yield Section("aim", "The aim", _aim(rules, endings, is_variant))
    yield Section("box", "What is in the box", tuple(_box(entries.vocabulary)))
    yield Section("setup", "Setting up", (*setup.passages, *_order_of_play(entries.vocabulary)), ordered=True)
    steps = (*on("round_start"), *on("turn_start"), *turn.passages, *on("roll"), *on("turn_end"), *on("round_end"))
    yield Section("turn", "A turn", steps or (Passage("Do nothing."),), ordered=True)
    in_order = " If several apply to one move, follow them in this order." * _may_overlap(landings)
    order = [Passage(f"These rules apply as soon as a piece lands, to the player who moved it.{in_order}")] * (
        len(landings) > 1
    )
    yield Section("spaces", "Special spaces", (*landings, *order))
    yield Section("cards", "What the cards do", tuple(on("play", "arrival")))
    yield Section("actions", "Steps used above", tuple(entry.passages[0] for entry in actions.values()))
    yield Section(
        "ending", "How it ends", (*(endings or [Passage("These rules give no way to win.")]), *_finale(rules))
    )
    words = entries.definitions(word for entry in scripts for word in entry.words)
    yield Section("words", "What the words mean", tuple(words.values()))


def _only_ends_the_game(rule: ir.Rule) -> bool:
    """Whether a rule belongs under `How it ends`: the game is over whenever it has run, or it does nothing else."""

    def does_nothing_else(script: ir.Script) -> bool:
        return all(
            isinstance(each, ir.Finish)
            or (isinstance(each, ir.If) and does_nothing_else((*each.then, *each.otherwise)))
            for each in script
        )

    return bool(rule.body) and (isinstance(rule.body[-1], ir.Finish) or does_nothing_else(rule.body))


def _may_overlap(landings: list[Passage]) -> bool:
    return len(landings) > 1 and not all(each.targets for each in landings)


def _aim(rules: ir.Rules, endings: list[Passage], is_variant: bool) -> tuple[Passage, ...]:
    """The `about` line, and unless that says how to win, the ways to win. A variant's only says what it changes."""
    about = [Passage(rules.about)] if rules.about and not is_variant else []
    if about and re.search(r"(?i)\b(wins?|first|most|race to|way to|before|home)\b", rules.about):
        return tuple(about)
    winning = [each for each in endings if any(re.search(r"(?i)\bwins?\b", part.text) for part in each.walk())]
    return (*about, *(replace(each, title="", targets=(), picture="") for each in (winning or endings)[:2]))


def _box(vocabulary: Vocabulary) -> Iterator[Passage]:
    board = tuple(passage for _, passage in describe_board(vocabulary))
    if len(board) > 1 and not board[0].text.startswith("The board"):
        yield Passage("The board:", board)
    else:
        yield from board
    yield from (passage for _, _, passage in describe_components(vocabulary))


def _order_of_play(vocabulary: Vocabulary) -> Iterator[Passage]:
    rules = vocabulary.rules
    if rules.players > 1:
        order = join(map(vocabulary.player, range(rules.players)), "and then")
        yield Passage(
            sentence(
                f"take turns in this order: {order}" if rules.colours else "take turns round the table, from player 1"
            )
        )


def _finale(rules: ir.Rules) -> Iterator[Passage]:
    if ending := rules.drawing.ending:
        yield Passage(ending.words, picture=ending.picture)
