"""Prints the typed IR for people to read, as `rulesrun show --stage ir` does.

A node is its class with the fields that differ from their defaults, so a new kind of node needs no code here. Indices
of words, spaces and definitions are printed as names, and a local as `name#id`.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from .base import Model, Node, Type
from .components import Outcome, Route, Spinner, Wheel
from .game import Rules
from .line_breaking import INDENT, Bracketed, Doc, affixed, call, lines_of, phrase, quoted, unparenthesised
from .values import Constant, Count, Every, Local, Operation, Typed, Value, You

_HIDDEN_FIELDS = {"at", "turn_at", "node", "sources", "within", "speaks_for", "precedes"}
_WORD_FIELDS = {"word", "words", "marks", "names", "colours"}  # Their numbers are indices into `Rules.words`.
_INLINE_LISTS = {"found", "directions", "parts"}


def format_rules(rules: Rules) -> str:
    """One declaration or statement to a line, with the line of the rules that it comes from."""
    return "".join(f"{line}\n" for line in _Printer(rules).outline(rules, ""))


def _is_outlined(name: str, value: object) -> bool:
    """Whether a field goes in an indented section of its own, not on its node's line."""
    if name in ("board", "drawing"):
        return True
    if type(value) is not tuple or not value or name in _INLINE_LISTS:
        return False
    return all(isinstance(item, Model) and not isinstance(item, Typed | Type | Outcome) for item in value)


def _fields(node: Model) -> Iterator[tuple[str, Any]]:
    for name, field in type(node).model_fields.items():
        value = getattr(node, name)
        if name not in _HIDDEN_FIELDS and value != field.default and not (name == "type" and isinstance(node, Typed)):
            yield name, value


def _type_name(type: Type) -> str:
    return f"{type.sort}<{type.of}>" if type.of else type.sort


class _Printer:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def outline(self, node: Model, indent: str) -> Iterator[str]:
        """A node's own line, and under it a section for each list of statements or declarations."""
        first, *rest = lines_of(self._record(node), indent)
        yield first + self._location(node)
        yield from rest
        for name, value in _fields(node):
            if _is_outlined(name, value):
                inner = indent if node is self.rules else indent + INDENT
                yield from [""] * (node is self.rules)
                yield f"{inner}{name}:"
                for item in [value] if isinstance(value, Model) else value:
                    yield from self.outline(item, inner + INDENT)

    def _location(self, node: Model) -> str:
        if not isinstance(node, Node) or not node.at.line or (isinstance(node, Route) and node.built_in):
            return ""
        return f"  # {PurePath(node.at.file).name}:{node.at.line}"

    def _record(self, node: Model) -> Doc:
        fields = [(name, value) for name, value in _fields(node) if not _is_outlined(name, value)]
        arguments = [affixed(f"{name}=", self._field(node, name, value)) for name, value in fields]
        name = type(node).__name__
        return call(name, *arguments) if arguments else name

    def _field(self, node: Model, name: str, value: Any) -> Doc:
        if name in _WORD_FIELDS and all(isinstance(each, int) for each in _as_tuple(value)):
            words = [self._word(each) for each in _as_tuple(value)]
            return Bracketed("[", words, "]") if isinstance(value, tuple) else words[0]
        if name == "definition":
            return quoted(self.rules.definitions[value].name)
        if name == "axes":
            return f"<{len(value)} axes>"
        if isinstance(node, Route) and name == "ways":
            return self._ways(node)
        if isinstance(node, Spinner | Wheel) and name in ("outcomes", "pictures"):
            return Bracketed("[", (self._outcome(each, node.columns) for each in value), "]")
        if name in ("local", "locals", "each", "parameter", "parameters", "piece", "space"):
            bound = _as_tuple(value)
            if bound and all(isinstance(each, Local) for each in bound):
                typed = [f"{self._doc(each)}: {_type_name(each.type)}" for each in bound]
                return Bracketed("[", typed, "]") if isinstance(value, tuple) else typed[0]
        return self._doc(value)

    def _doc(self, value: object) -> Doc:
        match value:
            case Type():
                return _type_name(value)
            case Constant():
                return self._constant(value.type, value.value) + (f"<{value.name}>" if value.name else "")
            case Local():
                return f"{value.name}#{value.id}"
            case You():
                return "you"
            case Every():
                return f"Every({_type_name(value.type)})"
            case Count():
                holder = [unparenthesised(self._doc(value.holder))] if value.holder else []
                return call("Count", quoted(value.counter), *holder)
            case Operation(operator="and" | "or"):
                first, *rest = map(self._doc, _chained(value, value.operator))
                return phrase(("", first), *((value.operator, doc) for doc in rest))
            case Operation():
                keywords = {"if": ["if", "then", "else"], "not": ["not"]}.get(value.operator, ["", value.operator])
                return phrase(*zip(keywords, map(self._doc, value.operands), strict=True))
            case Model():
                return self._record(value)
            case tuple():
                return Bracketed("[", map(self._doc, value), "]")
            case str():
                return quoted(value)
        return str(value)

    def _constant(self, type: Type, value: int) -> str:
        rules = self.rules
        match type.sort:
            case "truth":
                return str(bool(value))
            case "word":
                return self._word(value)
            case "player":
                return "nobody" if value == rules.players else f"player {value + 1}"
            case "space" if value < len(rules.board.spaces):
                return rules.board.spaces[value].name
            case "wheel":
                return rules.wheels[value].name
            case "piece":
                names = next(kind.names for kind in rules.pieces if kind.name == type.of)
                return self._word(names[value]) if value < len(names) else type.of
        return str(value)

    def _word(self, index: int) -> str:
        return self.rules.words[index] if index < len(self.rules.words) else "<no word>"

    def _outcome(self, outcome: Outcome, columns: tuple[Type, ...]) -> str:
        parts = " ".join(map(self._constant, columns, outcome.values))
        return parts if outcome.weight == 1 else f"{parts} x {outcome.weight}"

    def _ways(self, route: Route) -> Doc:
        if route.built_in:
            return f"<{sum(map(len, route.ways[0]))} links>"
        seats = [
            Bracketed("[", (Bracketed("[", (f"{start}->{end}" for start, end in way), "]") for way in ways), "]")
            for ways in route.ways
        ]
        return affixed("", seats[0], " for every seat") if len(set(route.ways)) == 1 else Bracketed("[", seats, "]")


def _chained(value: Value, operator: str) -> list[Value]:
    """The operands of a run of one associative operator."""
    if isinstance(value, Operation) and value.operator == operator:
        return [each for operand in value.operands for each in _chained(operand, operator)]
    return [value]


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)
