"""Proposes the declaration of a name that a script uses as though it had one."""

import re
from collections.abc import Iterator, Sequence

from ..diagnostics import Diagnostic, Edit, Fix, Span
from .rows import heading_above, indent_of, is_code


def propose_declarations(diagnostic: Diagnostic, rows: Sequence[str]) -> Iterator[Fix]:
    """Only where the use says all that the declaration needs: a counter that is changed, a mark, a die like `d8`."""
    at = diagnostic.at
    row, heading = rows[at.line - 1], heading_above(rows, at.line - 1)
    name = row[at.column - 1 : at.end_column - 1]
    if not re.fullmatch(r"\w+", name) or f"`{name}`" not in diagnostic.message:
        return

    def inserting(index: int, indent: str, line: str) -> Fix:
        return Fix("declare it, by adding", (Edit(Span(at.file, index + 1, 1, index + 1, 1), f"{indent}{line}\n"),))

    margin, before, after = indent_of(rows[heading]), row[: at.column - 1].lower(), row[at.end_column - 1 :].lower()
    if diagnostic.message.startswith("no mark") and re.search(r"(?i)\bboard\s*:", rows[heading]):
        first = next(each for each in rows[heading + 1 :] if is_code(each))
        yield inserting(heading + 1, indent_of(first), f"marks: {name}")
    elif (sides := re.fullmatch(r"[dD](\d{1,3})", name)) and before.split()[-1:] == ["roll"]:
        yield inserting(heading, margin, f"die {name}: 1 to {sides[1]}")
    elif use := re.fullmatch(r"\s*(?:set|add .* to|subtract .* from) (your |.*'s )?", before):
        start = "no" if re.match(r" to (yes|no)\b", after) else "0"
        holder = re.match(r"an? (\w+) has no", diagnostic.message)
        if holder or not use[1]:
            yield inserting(heading, margin, f"counter {name}{f' per {holder[1]}' if holder else ''} = {start}")
