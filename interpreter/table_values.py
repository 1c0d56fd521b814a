"""What the rows of tables say of cards, spaces, pieces and words, as the short phrases that players are shown."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from rulesrun.dsl import ir

from .english import without_underscores


class ShownValue(NamedTuple):
    """`text` is `cost 4`, `rent 2, 10, 30`, `blue`, the heading of a column that says yes, or the author's prose."""

    text: str
    sort: Literal["number", "list", "word", "prose"]


def row_values(rules: ir.Rules, of: ir.Type) -> dict[int, list[ShownValue]]:
    """For each space, or each word that names a row: its cells in the order of the columns, with prose last."""
    found: dict[int, list[ShownValue]] = defaultdict(list)
    for cards in (each for each in rules.cards if of.sort == "card" and each.name == of.of):
        for face in (each for each in cards.faces if each.named and each.number is not None):
            found[face.word].append(ShownValue(f"number {face.number}", "number"))
    for column in sorted((each for each in rules.columns if each.of == of), key=lambda each: each.type is None):
        heading = without_underscores(column.name)
        # Where 0 is common, it is how the author wrote that the column does not apply.
        hides_zero = 4 * sum(entry.values == (0,) for entry in column.entries) > len(column.entries)
        for entry in column.entries:
            if column.type is None:
                found[entry.key].append(ShownValue(entry.text, "prose"))
            elif column.type == ir.WORD:
                found[entry.key].append(ShownValue(without_underscores(entry.text).replace("+", ", "), "word"))
            elif column.type == ir.TRUTH:
                found[entry.key] += [ShownValue(heading, "word")] * entry.values[0]
            elif entry.values != (0,) or not hides_zero:
                shown = f"{heading} {entry.text.replace(', ', '/')}"
                found[entry.key].append(ShownValue(shown, "list" if column.holds_lists else "number"))
    return dict(found)


def card_values(rules: ir.Rules) -> dict[tuple[str, str], list[ShownValue]]:
    """By the kind of card and the name of its face."""
    return {
        (cards.name, rules.words[word]): values
        for cards in rules.cards
        for word, values in row_values(rules, ir.Type(sort="card", of=cards.name)).items()
    }


def space_names(rules: ir.Rules) -> dict[int, str]:
    """The name of each space that has one. Those that share a name are numbered, since a name must pick out one."""
    spaces = rules.board.spaces
    counts, seen = Counter(space.word for space in spaces), Counter[int]()
    names = {}
    for index, word in enumerate(space.word for space in spaces):
        if word is not None:
            seen[word] += 1
            names[index] = without_underscores(rules.words[word]) + f" {seen[word]}" * (counts[word] > 1)
    return names


def count_on_named_space(counter: str, value: str) -> str:
    """`2 houses`, since a bare number would be taken for one of the space's own values; or a player's name."""
    if not value.lstrip("-").isdigit():
        return value
    name = without_underscores(counter)
    return f"{value} {name.removesuffix('s') if value == '1' and not name.endswith('ss') else name}"


def in_a_line(values: list[ShownValue]) -> str:
    """`cost 4, blue. Draw three cards.`"""
    brief = ", ".join(each.text for each in values if each.sort != "prose")
    return ". ".join(filter(None, [brief, " ".join(each.text for each in values if each.sort == "prose")]))
