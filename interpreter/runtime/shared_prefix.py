"""A sequence that is extended without being changed or copied, so that a view costs no more late in a long game."""

from __future__ import annotations

from collections.abc import Sequence
from threading import Lock
from typing import Any, Generic, TypeVar

_Item = TypeVar("_Item")
_LOCK = Lock()


class SharedPrefix(Generic[_Item]):
    """The first items of a list that only grows. Only a second, different extension has to copy them."""

    __slots__ = ("_items", "_length")

    def __init__(self, items: list[_Item]) -> None:
        self._items, self._length = items, len(items)

    def extended(self, more: Sequence[_Item]) -> SharedPrefix[_Item]:
        if not more:
            return self
        with _LOCK:
            items = self._items if len(self._items) == self._length else self._items[: self._length]
            items += more
            return SharedPrefix(items)

    def to_tuple(self) -> tuple[_Item, ...]:
        return tuple(self._items[: self._length])


class TupleOnFirstRead:
    """An attribute that may be given a `SharedPrefix`, and always reads as a tuple."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            return self
        held = vars(instance)
        if isinstance(value := held[self._name], SharedPrefix):
            value = held[self._name] = value.to_tuple()
        return value

    def __set__(self, instance: object, value: object) -> None:
        vars(instance)[self._name] = value
