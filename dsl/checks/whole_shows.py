"""Warns of `show the suit of the card`, which shows every card of that suit and not a part of one."""

from collections.abc import Iterable, Iterator

from .. import ir
from .findings import Finding


def find_shows_meant_in_part(statements: Iterable[ir.Statement]) -> Iterator[Finding]:
    for statement in statements:
        match statement:
            case ir.Show(
                part="",
                cards=ir.Where(things=ir.Every(), condition=ir.Marked(word=ir.Summary(things=ir.Where() as words))),
            ) if isinstance(words.condition, ir.Marked) and words.condition.thing.type.sort == "card":
                kind = words.each.name
                hint = f"to show no more than its {kind}, write `show only the {kind} of …`"
                yield Finding(statement.at, f"this shows the whole face of every card with that {kind}", hint)
