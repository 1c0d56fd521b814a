"""Reads the actions of a choice among sets. Their numbers count slots, so their meaning depends on the position."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..core.program import ActionRange

# For each choice among sets at a stop: its first action number, and the operand code of the thing in each slot.
Offered = tuple[tuple[int, tuple[int, ...]], ...]
_Part = TypeVar("_Part")


def chosen_things(run: ActionRange, action: int, offered: Offered) -> list[int] | None:
    """The operand codes of the things in an action's set; None if it is not an action of this position."""
    assert run.subsets
    codes, slots = dict(offered).get(run.first), run.subsets.decode(action - run.first)
    return None if codes is None or any(slot >= len(codes) for slot in slots) else [codes[slot] for slot in slots]


def names_all(parts: Sequence[_Part], things: Sequence[int], fits: Callable[[_Part, int], bool], most: int) -> bool:
    """Whether some parts name just these things, in any order. Up to `most` parts in a row may describe one thing."""
    if not parts or not things:
        return not parts and not things
    for thing in dict.fromkeys(things):
        rest = list(things)
        rest.remove(thing)
        for used, part in enumerate(parts[:most], 1):
            if not fits(part, thing) or part in parts[: used - 1]:
                break
            if names_all(parts[used:], rest, fits, most):
                return True
    return False
