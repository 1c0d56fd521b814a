"""Warns of a table's column that looks meant to say how many copies there are."""

from collections.abc import Iterator

from .. import ir
from .findings import Finding

_COUNTS = ("count", "quantity", "qty", "amount", "copy", "how_many", "number_of_copies", "number_of_cards")


def find_misnamed_copies(rules: ir.Rules) -> Iterator[Finding]:
    """Such a column is an attribute like any other, so there is one of each card."""
    single = {kind.name for kind in rules.cards if all(face.copies == 1 for face in kind.faces)}
    for index, column in enumerate(rules.columns):
        if (
            column.name in _COUNTS
            and column.type == ir.NUMBER
            and column.of.of in single
            and not any(isinstance(node, ir.Attribute) and node.column == index for node in rules.walk())
        ):
            message = f"there is one of each {column.of.of}, whatever the column `{column.heading}` says"
            yield Finding(column.at, message, "if it says how many there are, call it `copies`")
