"""What each local is called at one point of a script, and which values are settled before the game starts."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, Self

from rulesrun.dsl import ir

from .grammar import ordinal
from .noun_phrase import NounPhrase
from .vocabulary import Vocabulary

_MOST_REWORDED = 50
_OPERATORS: dict[str, Callable[..., int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "mod": operator.mod,
    "min": min, "max": max, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "is": operator.eq, "and": operator.and_, "or": operator.or_, "not": operator.not_,
}  # fmt: skip


class Name(NamedTuple):
    """A thing is `that noun` while it is the only one. Otherwise it is `apart`, or failing that `the second noun`.

    With no noun it is always `apart`.
    """

    noun: str
    apart: str = ""


@dataclass(frozen=True)
class Scope(ABC):
    """Immutable, but for `words_used`, which gathers the author's definitions that were mentioned."""

    vocabulary: Vocabulary
    words_used: set[int] = field(default_factory=set)
    names: Mapping[int, Name] = field(default_factory=dict)
    substitutes: Mapping[int, ir.Value] = field(default_factory=dict)  # Locals that are said by their values.
    it: int | None = None

    # Values, conditions and descriptions hold each other; through these their modules need not import each other.
    @abstractmethod
    def value(self, value: ir.Value) -> str: ...
    @abstractmethod
    def condition(self, value: ir.Value, holds: bool = True) -> str: ...
    @abstractmethod
    def things(self, things: ir.Things) -> NounPhrase: ...

    @property
    def rules(self) -> ir.Rules:
        return self.vocabulary.rules

    def named(self, local: ir.Local, name: Name) -> Self:
        return replace(self, names={**self.names, local.id: name})

    def substituting(self, local: ir.Local, value: ir.Value) -> Self:
        return replace(self, substitutes={**self.substitutes, local.id: value})

    def about(self, local: ir.Local, noun: str = "") -> Self:
        """The scope in which a local is `it`. Inside a further description it is `that noun`."""
        name = Name("", f"that {noun or self.vocabulary.noun(local.type)}")
        return replace(self.named(local, name), it=local.id)

    def name_of(self, local: ir.Local) -> str:
        if local.id == self.it:
            return "them" if local.type == ir.PLAYER else "it"
        name = self.names.get(local.id, Name("", f"that {self.vocabulary.noun(local.type)}"))
        if not name.noun:
            return name.apart
        rivals = [key for key, other in self.names.items() if other.noun == name.noun]
        if len(rivals) == 1:
            return f"that {name.noun}"
        alike = [key for key in rivals if self.names[key] == name]
        if name.apart and len(alike) == 1:
            return name.apart
        return f"the {ordinal(alike.index(local.id) + 1)} {name.apart.removeprefix('the ') or name.noun}"

    def own_word(self, definition: int) -> str:
        self.words_used.add(definition)
        return self.vocabulary.label(self.rules.definitions[definition].name)

    def settled(self, value: ir.Value) -> ir.Value:
        """The value, with all that the options and the number of players decide at its top worked out."""
        match value:
            case ir.Local() if value.id in self.substitutes:
                return self.settled(self.substitutes[value.id])
            case ir.Summary(how="count", things=ir.Every(type=ir.PLAYER)) if not self.vocabulary.players_drop_out:
                return _constant(value, self.rules.players)
            case ir.Defined(argument=None, arguments=()) if meaning := self.rules.definitions[value.definition].value:
                found = self.settled(meaning)
                return found if isinstance(found, ir.Constant) else value
            case ir.Operation():
                return self._settled_operation(value, [self.settled(each) for each in value.operands])
        return value

    def _settled_operation(self, value: ir.Operation, operands: list[ir.Value]) -> ir.Value:
        known = [each.value if isinstance(each, ir.Constant) else None for each in operands]
        if value.operator == "if":
            if known[0] is not None:
                return operands[1] if known[0] else operands[2]
        elif None not in known and not (value.operator in ("/", "mod") and known[1] == 0):
            return _constant(value, int(_OPERATORS[value.operator](*known)))
        elif value.operator in ("and", "or") and known != [None, None]:
            decisive = int(value.operator == "or")
            return _constant(value, decisive) if decisive in known else operands[known.index(None)]
        elif (value.operator, known[-1]) in (("+", 0), ("-", 0), ("*", 1), ("/", 1)):
            return operands[0]
        return value.model_copy(update={"operands": tuple(operands)})

    def fixed(self, value: ir.Value | None) -> int | None:
        """The number or truth that a value always has in this game, if there is one."""
        found = self.settled(value) if value else None
        return found.value if isinstance(found, ir.Constant) else None


def _constant(like: ir.Value, value: int) -> ir.Constant:
    return ir.Constant(at=like.at, type=like.type, value=value)


def mentions(nodes: Iterable[ir.Model], local: ir.Local) -> int:
    """How often some nodes use a local."""
    return sum(isinstance(node, ir.Local) and node.id == local.id for top in nodes for node in top.walk())


def is_small(node: ir.Model) -> bool:
    """Whether a second wording may be tried. Trying at every level of a deep nest would take exponential time."""
    parts = (each for each in node.walk() if not isinstance(each, ir.Constant | ir.Type))
    return next(islice(parts, _MOST_REWORDED, None), None) is None


def chained(value: ir.Value, operator: str) -> list[ir.Value]:
    """The operands of a run of `and`, or of `or`."""
    if isinstance(value, ir.Operation) and value.operator == operator:
        return [each for operand in value.operands for each in chained(operand, operator)]
    return [value]
