"""The syntax tree: what a rule file says, before any name is looked up."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..diagnostics import Span
from .children import Arity, slots_of


@dataclass(frozen=True, slots=True)
class Syntax:
    """A rule of grammar.lark (`kind` is its name or alias) or a token (NAME, NUMBER, STRING, ROW or COMPARISON).

    Keywords and punctuation are left out, and a part in `[...]` that is missing is None. A STRING's text has no
    quotes. A ROW's text is what follows the bar, and its span starts there too.

    Read children by the names in children.py; `parts` is for code that treats every kind alike. Asking for a name
    that the kind does not have, or by the wrong method, is a bug in the caller and raises LookupError.
    """

    kind: str
    at: Span
    parts: tuple[Syntax | None, ...] = ()
    text: str = ""
    origin: str = ""  # For a ROW that was read from a sheet: which sheet and row.

    def child(self, name: str) -> Syntax:
        """The child that every node of this kind has."""
        return self._named(name, "one")[0]

    def optional(self, name: str) -> Syntax | None:
        """The child that may be left out. It may also be one that this kind always has."""
        found = self._named(name, "optional", "one")
        return found[0] if found else None

    def children(self, name: str) -> list[Syntax]:
        """The children that repeat, in the order written."""
        return self._named(name, "repeated")

    def named_children(self) -> Iterator[tuple[str, Syntax]]:
        """Every child with its name, in the order written."""
        for name, slot in slots_of(self.kind).items():
            yield from ((name, child) for child in self._named(name, slot.arity))

    def _named(self, name: str, *arities: Arity) -> list[Syntax]:
        slots = slots_of(self.kind)
        if (slot := slots.get(name)) is None or slot.arity not in arities:
            known = ", ".join(f"{each} ({slots[each].arity})" for each in slots) or "none"
            raise LookupError(f"a `{self.kind}` node has no child {name} ({arities[0]}); its children are: {known}")
        return [part for part in self.parts[slot.within] if part and (not slot.kind or part.kind == slot.kind)]

    def walk(self) -> Iterator[Syntax]:
        """This node and all below it, in the order written."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(part for part in reversed(node.parts) if part)


@dataclass(frozen=True)
class Rulebook:
    """The declarations of one game, with any variants merged in: no `variant`, `replace` or `change` is left."""

    file: str
    declarations: tuple[Syntax, ...]
    sources: Mapping[str, str]
    base: Rulebook | None = None
