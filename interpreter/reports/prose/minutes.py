"""Says how many minutes a game takes, and at what pace."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...english import join_with_and
from ...runtime.pace import Pace, minute_range
from ..statistics.estimates import GameSummary


def format_minutes(low: float, high: float) -> str:
    """`8 to 17 minutes`, `under a minute`, `2 to 5 hours`."""
    if high < 1:
        return "under a minute"
    unit, size = ("hour", 60) if low >= 120 else ("minute", 1)
    least, most = (_round_time(end / size) for end in (low, high))
    amount = f"{most:,} {unit}{'s' * (most != 1)}"
    return amount if least == most else f"{least:,} to {amount}" if least else f"up to {amount}"


def format_minute_range(mean: float) -> str:
    """From a brisk table to a slow one."""
    return format_minutes(*minute_range(mean))


def describe_minutes(sides: Sequence[GameSummary]) -> str:
    """How long to allow for the shortest and the longest of some games."""
    means = {side.name: side.minutes.value for side in sides if side.minutes}
    ends = {min(means, key=means.__getitem__), max(means, key=means.__getitem__)} if means else set()
    ranges = {name: format_minute_range(mean) for name, mean in means.items() if name in ends}
    if len(set(ranges.values())) == 1 and len(means) == len(sides):
        return f"At the table, allow {next(iter(ranges.values()))} for a game."
    return f"At the table, allow {' and '.join(f'{n} for {name}' for name, n in ranges.items())}." if ranges else ""


def describe_pace(pace: Mapping[str, float]) -> str:
    (first, seconds), *rest = pace.items()
    amounts = [f"{seconds:g} second{'s' * (seconds != 1)} a {first}", *(f"{n:g} a {name}" for name, n in rest)]
    return f"Minutes allow {join_with_and(amounts)}; --pace changes that."


def pace_flags(pace: Pace | None) -> list[str]:
    """The flag that sets a pace, unless it is the usual one."""
    usual = Pace()._asdict()
    changed = [f"{name}={n:.12g}" for name, n in (pace or Pace())._asdict().items() if n != usual[name]]
    return ["--pace", ",".join(changed)] if changed else []


def _round_time(time: float) -> int:
    return round(time) if time < 30 else 5 * round(time / 5)
