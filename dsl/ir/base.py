"""What all IR nodes share: they are frozen, and they know where they were written."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict

from ..diagnostics import Span

Sort = Literal["number", "truth", "word", "player", "space", "piece", "card", "pile", "wheel"]


class Model(BaseModel):
    """A frozen record. Reading one from JSON validates it; building one in code is left to the type checker."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    if not TYPE_CHECKING:
        # Each model's validator would hold the whole recursive IR, and building them all takes seconds.
        def __init__(self, /, **fields):
            object.__setattr__(self, "__dict__", _blank(type(self)) | fields)
            object.__setattr__(self, "__pydantic_fields_set__", set(fields))
            object.__setattr__(self, "__pydantic_extra__", None)
            object.__setattr__(self, "__pydantic_private__", None)

        __init__.__pydantic_base_init__ = True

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
def _blank(model: type[BaseModel]) -> dict[str, Any]:
    return {name: field.default for name, field in model.model_fields.items()}


class Node(Model):
    """A record that stands for a stretch of a rule file."""

    at: Span


class Type(Model):
    """What a value is. `of` names the kind of piece or card; for a pile, the kind of card that it holds."""

    sort: Sort
    of: str = ""


NUMBER = Type(sort="number")
TRUTH = Type(sort="truth")
WORD = Type(sort="word")
PLAYER = Type(sort="player")
SPACE = Type(sort="space")
WHEEL = Type(sort="wheel")
