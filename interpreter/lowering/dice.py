"""Lowers a handful of dice. They are kept sorted by what they show, so that equal throws are equal positions.

A die is an index into its handful's field, which holds 0 for one that is set aside, and else 1 more than its side.
Sorting moves dice to other indices, so every name for some of them is tracked and renumbered.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rulesrun.dsl import ir

from ..core.algebra import ONE, ZERO, add, both, cond, equal, less, load, num, sub
from ..core.expressions import Expr
from ..core.program import SETS_ASIDE
from ..core.sets import bit, count, first, is_nonempty, minus, union_over
from .properties import event_detail
from .scope import Scope
from .stops import roll_once


def lower_throw(scope: Scope, node: ir.Roll, dice: Expr) -> None:
    """Picks up some dice, and rolls them one at a time."""
    code, faces = scope.code, scope.layout.dice[node.spinner]
    if scope.secret:
        hint = (
            "roll them outside `in secret`; for a secret roll use a `die`, and keep it in a counter `seen by its owner`"
        )
        raise scope.game.make_error(node.at, "a handful of dice lies open for all to see", hint)
    last, dice = len(faces.initial) - 1, code.snapshot(dice)
    left = code.new_variable("unrolled", count(dice), 0, last + 1, clamped=True)
    with code.for_each(dice) as die:  # Each goes to the front, which leaves the later ones where they are.
        _set_aside(scope, node.spinner, die)
    with code.repeat(less(ZERO, load(left))):
        code.store(left, sub(load(left), ONE))
        shown = add(roll_once(scope, node, equal(load(left), ZERO))[0], ONE)
        gap = code.new_variable("gap", ZERO, 0, last, clamped=True)
        following = add(load(gap), ONE)
        with code.repeat(both(less(load(gap), num(last)), less(load(faces, following), shown))):
            code.store(faces, load(faces, following), load(gap))
            code.store(gap, following)
        code.store(faces, shown, load(gap))
        _renumber(scope, node.spinner, lambda n: cond(equal(n, ZERO), load(gap), sub(n, less(n, following))))


def lower_set_aside(scope: Scope, node: ir.Take, die: Expr) -> None:
    """Says which die, while it still shows something."""
    type, die = node.thing.type, scope.code.snapshot(die)
    with scope.code.when(less(ZERO, load(scope.layout.dice[type.of], die))):
        scope.emit("say", node.at, event_detail(scope.layout, type, die), name="deed", texts=(SETS_ASIDE, ""))
    _set_aside(scope, type.of, die)


def _set_aside(scope: Scope, kind: str, die: Expr) -> None:
    """The die shows nothing, and goes to the front."""
    code, faces = scope.code, scope.layout.dice[kind]
    die = code.snapshot(die)
    gap = code.new_variable("gap", die, 0, len(faces.initial) - 1, clamped=True)
    with code.repeat(less(ZERO, load(gap))):
        code.store(faces, load(faces, sub(load(gap), ONE)), load(gap))
        code.store(gap, sub(load(gap), ONE))
    code.store(faces, ZERO)
    _renumber(scope, kind, lambda n: cond(equal(n, die), ZERO, add(n, less(n, die))))


def _renumber(scope: Scope, kind: str, moved: Callable[[Expr], Expr]) -> None:
    for field in (field for of, field in scope.tracked_dice if of == kind):
        old, width = load(field), field.width
        scope.code.store(field, _moved_set(old, moved) if width else moved(old))


def _moved_set(dice: Expr, moved: Callable[[Expr], Expr]) -> Expr:
    return union_over(dice, dice.width, lambda die: bit(moved(die), dice.width))


@contextmanager
def for_each_die(scope: Scope, kind: str, dice: Expr) -> Iterator[tuple[Scope, Expr]]:
    """Loop over some dice, lowest first, though the body may roll them."""
    code = scope.code
    left = code.new_variable("remaining", dice)
    with code.repeat(is_nonempty(load(left))):
        die = code.snapshot(first(load(left)))
        code.store(left, minus(load(left), bit(die, left.width)))
        yield replace(scope, tracked_dice=(*scope.tracked_dice, (kind, left))), die
