"""The rows of tables in the rulebook: one line for each card, space, piece or word, and what a variant did to them."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.dsl import ir

from ..english import capitalise
from ..table_values import ShownValue, in_a_line, row_values
from .document import Passage
from .grammar import counted, plural, sentence
from .vocabulary import Vocabulary


def _row(name: str, values: list[ShownValue], picture: str = "") -> Passage:
    text = capitalise(f"{name}: {in_a_line(values)}" if values else name)
    return Passage(text if text.endswith((".", "!", "?")) else text + ".", picture=picture)


def card_rows(cards: ir.Cards, vocabulary: Vocabulary) -> Passage:
    rules = vocabulary.rules
    values = row_values(rules, ir.Type(sort="card", of=cards.name))
    rows = tuple(
        _row(
            vocabulary.word(face.word, cards.name) + f" ({face.copies} copies)" * (face.copies > 1),
            values.get(face.word, []),
            vocabulary.picture(rules.words[face.word]),
        )
        for face in cards.faces
        if face.copies
    )
    total = counted(sum(face.copies for face in cards.faces), vocabulary.label(cards.name))
    return Passage(sentence(total, ":" if rows else "."), rows, picture=vocabulary.picture(cards.name), is_table=True)


def space_rows(area: ir.Area, vocabulary: Vocabulary) -> Passage:
    values, cells = row_values(vocabulary.rules, ir.SPACE), [cell for cell in area.cells if cell is not None]
    count = counted(len(cells), "space")
    shape = f"a path of {count}, in this order" if area.shape == "path" else count
    rows = tuple(_row(vocabulary.space(cell), values.get(cell, [])) for cell in cells)
    return Passage(sentence(f"{vocabulary.area(area.name)}, {shape}", ":"), rows, is_table=True)


def word_rows(vocabulary: Vocabulary) -> Iterator[tuple[str, str, Passage]]:
    """For each table of pieces or words: a name for it, what to call it, and its passage."""
    rules = vocabulary.rules
    groups = [(each.name, each.names, ir.Type(sort="piece", of=each.name)) for each in rules.pieces]
    made_of_cells = {column.name for column in rules.columns}
    groups += [(each.name, each.words, ir.WORD) for each in rules.kinds if each.name not in made_of_cells]
    for name, words, type in groups:
        values = row_values(rules, type)
        if any(word in values for word in words):
            called = f"the {plural(vocabulary.label(name))}"
            rows = tuple(_row(vocabulary.word(word, name), values.get(word, [])) for word in words)
            passage = Passage(sentence(f"{called} are like this", ":"), rows, is_table=True)
            yield f"{name} table", f"the table of {called}", passage


def changed_rows(new: Passage, old: Passage) -> Iterator[Passage]:
    """Only the rows of a table that differ, since a change of one cell would be lost among them all."""
    now, before = ({_name_of(row): row for row in each.details} for each in (new, old))
    for name, row in now.items():
        if name not in before:
            yield Passage(f"This is new: {row.text}", picture=row.picture)
        elif row.text != before[name].text:
            yield Passage(f"This has changed: {row.text} It was: {before[name].text}", picture=row.picture)
    yield from (Passage(sentence(f"you play without {name}")) for name in before if name not in now)


def _name_of(row: Passage) -> str:
    return row.text.removesuffix(".").partition(":")[0].partition(" (")[0]
