"""What all IR nodes share: they are frozen, and they know where they were written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, cast

from pydantic import BaseModel, ConfigDict

from ..diagnostics import Span

Sort = Literal[
    "number", "truth", "word", "player", "space", "piece", "card", "pile", "wheel", "placing", "link", "die", "set",
]  # fmt: skip


class Model(BaseModel):
    """A frozen record. Reading one from JSON validates it fully.

    Building or copying one in code checks the names of its fields, and leaves their types to the type checker.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    if not TYPE_CHECKING:
        # Each model's validator would hold the whole recursive IR, and building them all takes seconds.
        def __init__(self, /, **fields):
            defaults, required = _fields_of(type(self))
            values = defaults | fields
            if len(values) != len(defaults) or not required <= fields.keys():
                raise _field_error(type(self), fields.keys() - defaults.keys(), required - fields.keys())
            object.__setattr__(self, "__dict__", values)
            object.__setattr__(self, "__pydantic_fields_set__", set(fields))
            object.__setattr__(self, "__pydantic_extra__", None)
            object.__setattr__(self, "__pydantic_private__", None)

        __init__.__pydantic_base_init__ = True

        def model_copy(self, *, update=None, deep=False):
            """A copy with some fields changed. Pydantic's own would accept a misspelt field."""
            if update and (unknown := update.keys() - self.__dict__.keys()):
                raise _field_error(type(self), unknown, ())
            return super().model_copy(update=update, deep=deep)

    def walk(self) -> Iterator[Model]:
        """This record and every record inside it, in the order written."""
        waiting: list[object] = [self]
        while waiting:
            item = waiting.pop()
            if isinstance(item, Model):
                yield item
                waiting.extend(reversed(item.__dict__.values()))
            elif type(item) is tuple:
                waiting.extend(reversed(item))


@cache
def _fields_of(model: type[BaseModel]) -> tuple[dict[str, Any], frozenset[str]]:
    """Every field in order with its default, and the names of those that have none."""
    fields = model.model_fields
    required = frozenset(name for name, field in fields.items() if field.is_required())
    return {name: field.default for name, field in fields.items()}, required


def _field_error(model: type[BaseModel], unknown: Iterable[str], missing: Iterable[str]) -> TypeError:
    problems = [f"has no field `{name}`" for name in sorted(unknown)]
    problems += [f"needs the field `{name}`" for name in sorted(missing)]
    return TypeError(f"ir.{model.__name__} {', '.join(problems)}")


class Node(Model):
    """A record with the span of the rule text that it came from."""

    at: Span


class Type(Model):
    """What a value is. `of` names the kind of piece or card; for a pile, the kind of card that it holds.

    For a die, `of` names its handful. For a set, it is the sort of its members and then their own `of`.
    """

    sort: Sort
    of: str = ""

    @property
    def member(self) -> Type:
        """The type of the things in a set."""
        sort, _, of = self.of.partition(" ")
        return Type(sort=cast("Sort", sort), of=of)


def set_type(member: Type) -> Type:
    return Type(sort="set", of=f"{member.sort} {member.of}".strip())


NUMBER = Type(sort="number")
TRUTH = Type(sort="truth")
WORD = Type(sort="word")
PLAYER = Type(sort="player")
SPACE = Type(sort="space")
WHEEL = Type(sort="wheel")
PLACING = Type(sort="placing")
LINK = Type(sort="link")
