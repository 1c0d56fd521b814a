"""The settings that `balance` chooses from. There may be far too many to list, so each is a tuple of indices."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import whole_file_span

from ...runtime.command_line import format_option_value
from ...runtime.game import Game
from ..errors import ReportArgumentError
from ..statistics.estimates import OptionValue
from ..statistics.sample_matrix import FloatArray

Point = tuple[int, ...]  # For each option, the index of its value.
Points = NDArray[np.int64]  # A point in each row.
Vary = Mapping[str, Iterable[OptionValue] | None] | Sequence[str] | None
MAX_LISTED_VALUES = 1_000_000
_LOG_SCALE_FROM = 50  # A range whose ends are so many times apart is searched by ratios, not by differences.


class Axis:
    """One option and the values to try: numbers in rising order, or else words or `no` and `yes`."""

    def __init__(self, option: ir.Option, values: Sequence[OptionValue]) -> None:
        self.name, self.values, self._own_value = option.name, values, option.value
        self.is_ordered = not isinstance(option.value, str)
        numeric = type(option.value) is int
        low, high = (int(values[0]), int(values[-1])) if numeric else (0, 0)
        is_wide = isinstance(values, range) and low >= 0 and high >= _LOG_SCALE_FROM * (low + 1)
        self._offset = (low + 1) / values.step if isinstance(values, range) and is_wide else None

    @property
    def own_index(self) -> int:
        """The index of the game's own value, or of the nearest to it."""
        if self._own_value in self.values:
            return self.values.index(self._own_value)
        return 0 if not self.is_ordered or int(self._own_value) < int(self.values[0]) else len(self.values) - 1

    def to_unit(self, indices: Points) -> FloatArray:
        """Where some values lie, from 0 to 1."""
        last = max(len(self.values) - 1, 1)
        if self._offset is None:
            return indices / last
        return np.asarray(np.log1p(indices / self._offset) / math.log1p(last / self._offset))

    def from_unit(self, places: FloatArray) -> Points:
        size = len(self.values)
        spread = places * size if self._offset is None else np.expm1(places * math.log1p(size / self._offset))
        return np.minimum(spread * (self._offset or 1), size - 1).astype(np.int64)


class SettingSpace:
    """Every combination of the values of some options. With no `vary`, of all that the game has not had set."""

    def __init__(self, game: Game, vary: Vary) -> None:
        self.axes = [Axis(option, _values_of(option, values)) for option, values in _options_to_vary(game, vary)]
        self.size = math.prod(len(axis.values) for axis in self.axes)
        if self.size < 2:
            raise ReportArgumentError("`vary` gives only one setting, so there is nothing to choose")
        self.own: Point = tuple(axis.own_index for axis in self.axes)

    def setting(self, point: Point) -> dict[str, OptionValue]:
        return {axis.name: axis.values[index] for axis, index in zip(self.axes, point, strict=True)}

    def name(self, point: Point) -> str:
        return " ".join(f"{name}={format_option_value(value)}" for name, value in self.setting(point).items())

    def all_points(self) -> Iterator[Point]:
        return product(*(range(len(axis.values)) for axis in self.axes))

    def from_unit(self, places: FloatArray) -> Points:
        """The points at some places in the unit cube."""
        return np.column_stack([axis.from_unit(column) for axis, column in zip(self.axes, places.T, strict=True)])

    def features(self, points: Points) -> FloatArray:
        """Coordinates from 0 to 1. Words have no order, so each gets a column of its own."""
        columns = [
            axis.to_unit(column) if axis.is_ordered else np.eye(len(axis.values))[column]
            for axis, column in zip(self.axes, points.T, strict=True)
        ]
        return np.column_stack(columns)

    def changes_from_own(self, points: Points) -> FloatArray:
        """How unlike the game's own setting each is. Moving one option across its whole range counts 1."""
        return np.asarray(np.abs(self.features(points) - self.features(np.array([self.own]))).sum(axis=1))


def _options_to_vary(game: Game, vary: Vary) -> list[tuple[ir.Option, Iterable[OptionValue] | None]]:
    declared, at = {each.name.casefold(): each for each in game.rules.options}, whole_file_span(game.source.file)
    if not declared:
        hint = "declare one in the file or in a variant, as in `option head_start = 0 from 0 to 10`"
        raise game.error(at, "this game has no options, so there is nothing to balance it with", hint)
    if not vary:
        fixed = {name.casefold() for name in game.explicit_options}
        if declared.keys() <= fixed:
            raise ReportArgumentError("every option has been set, so there is nothing to choose; name some in `vary`")
        return [(option, None) for name, option in declared.items() if name not in fixed]
    asked = vary if isinstance(vary, Mapping) else dict.fromkeys([vary] if isinstance(vary, str) else vary)
    found: dict[str, tuple[ir.Option, Iterable[OptionValue] | None]] = {}
    for name, values in asked.items():
        if (key := name.casefold()) == "players" and key not in declared:
            raise ReportArgumentError("`vary` takes only options here; say how many play with `players`")
        if key not in declared:
            names = ", ".join(each.name for each in declared.values())
            raise game.error(at, f"this game has no option called `{name}`", f"choose from {names}")
        if key in found:
            raise ReportArgumentError(f"`vary` names {declared[key].name} twice")
        found[key] = declared[key], values
    return list(found.values())


def _values_of(option: ir.Option, asked: Iterable[OptionValue] | None) -> Sequence[OptionValue]:
    if type(option.value) is int:
        return _numbers_of(option, option.value, asked)
    allowed: Sequence[OptionValue] = (False, True) if isinstance(option.value, bool) else option.words or [option.value]
    if asked is None:
        return allowed
    by_text = {format_option_value(each).casefold(): each for each in allowed}
    texts = [format_option_value(each).casefold() for each in _listed(option, asked)]
    if wrong := [text for text in texts if text not in by_text]:
        raise ReportArgumentError(f"`vary` can give {option.name} only {', '.join(by_text)}, not {wrong[0]}")
    return [value for text, value in by_text.items() if text in texts]


def _numbers_of(option: ir.Option, own: int, asked: Iterable[OptionValue] | None) -> Sequence[int]:
    if asked is None:
        # With no bounds to go by: from about half the game's own value to twice it.
        low, high = option.bounds or (min(own // 2, 2 * own), max(own // 2, 2 * own, own + 5))
        return range(low, high + 1)
    numbers: Sequence[int]
    if isinstance(asked, range) and asked:
        numbers = asked if asked.step > 0 else asked[::-1]
    else:
        listed = _listed(option, asked)
        if wrong := [each for each in listed if isinstance(each, bool) or not hasattr(each, "__index__")]:
            raise ReportArgumentError(f"`vary` needs whole numbers for {option.name}, not {wrong[0]!r}")
        numbers = sorted(set(map(int, listed)))
        even = range(numbers[0], numbers[-1] + 1, numbers[1] - numbers[0] if len(numbers) > 1 else 1)
        numbers = even if len(even) == len(numbers) and list(even) == numbers else numbers
    if option.bounds and not option.bounds[0] <= numbers[0] <= numbers[-1] <= option.bounds[1]:
        raise ReportArgumentError(f"`vary` can give {option.name} only {option.bounds[0]} to {option.bounds[1]}")
    return numbers


def _listed(option: ir.Option, asked: Iterable[OptionValue]) -> list[OptionValue]:
    listed = [asked] if isinstance(asked, str | int) else list(islice(asked, MAX_LISTED_VALUES + 1))
    if not listed:
        raise ReportArgumentError(f"`vary` gives no values for {option.name}")
    if len(listed) > MAX_LISTED_VALUES:
        raise ReportArgumentError(f"`vary` gives {option.name} over {MAX_LISTED_VALUES:,} values; take larger steps")
    return list(listed)
