"""Lowers an offer's legal actions to nested bit sets, in a form that can be counted without being listed."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, replace

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    at_most,
    both,
    clamp,
    equal,
    fault_unless,
    full_set,
    is_zero,
    load,
    maximum,
    mul,
    num,
    var,
)
from ..core.expressions import Expr, Fault, Field, Links, Var, members
from ..core.filters import as_walk_terms, filter_set
from ..core.sets import bit, count, first, hoisted_fold, intersect, minus, only_if, union_of, union_over, walk_ends
from . import descriptions
from .card_options import CardAddresses, card_options
from .cards import CardLowering
from .matches import MatchPart
from .scope import Scope

MAX_OFFSETS = 24
MAX_LEGAL_ACTIONS = 100_000


@dataclass(frozen=True)
class ActionOperand:
    """One operand of an action: its value, its code in the action number, and all the cards that a code stands for."""

    value: Expr
    code: Expr
    alike: Expr | None = None
    is_distinct: bool = False  # Whether it is sure to need no draw from among those.
    pile: Expr | None = None  # The unordered pile that those are sure to be in.


@dataclass(frozen=True)
class ActionSet:
    """Some of an offer's legal actions: if `when` holds, one for each binding of the levels."""

    when: Expr
    weight: Expr
    levels: tuple[tuple[Var, Expr], ...] = ()
    chosen: tuple[ActionOperand, ...] = ()
    parts: tuple[MatchPart, ...] = ()


def action_sets(scope: Scope, offer: ir.Offer, at_random: bool) -> list[ActionSet]:
    found = [ActionSet(descriptions.value(scope, offer.condition) if offer.condition else ONE, ONE)]
    for operand in offer.operands:
        found = [
            more
            for so_far in found
            for more in _add_operand(
                with_operands(scope, offer, so_far), so_far, operand, at_random, len(offer.operands) == 1
            )
        ]
    if not at_random and [operand.local.type.sort for operand in offer.operands] in (["piece", "space"], ["space"] * 2):
        found = [part for each in found for part in _split_by_offset(each) or [each]]
    return [_limit_count(each, offer.at) for each in found if not is_zero(each.when)]


def _limit_count(action_set: ActionSet, at: Span) -> ActionSet:
    """Add a run-time check of the number of actions, if that could be more than `MAX_LEGAL_ACTIONS`."""
    most = math.prod(level.width for _, level in action_set.levels)
    if most <= MAX_LEGAL_ACTIONS:
        return action_set
    *outer, (_, last) = action_set.levels
    found = count(last)
    for each, level in reversed(outer):
        total = var(0, most)
        found = hoisted_fold(level, ZERO, each, total, add(total, found))
    message = f"this choice has more than the limit of {MAX_LEGAL_ACTIONS:,} options"
    fault = Fault(at, message, "split it into several choices, one after another")
    return replace(
        action_set, when=both(action_set.when, fault_unless(at_most(found, num(MAX_LEGAL_ACTIONS)), fault, ONE))
    )


def with_operands(scope: Scope, offer: ir.Offer, action_set: ActionSet) -> Scope:
    for operand, chosen in zip(offer.operands, action_set.chosen, strict=False):
        scope = scope.with_value(operand.local, chosen.value)
    return scope


def _add_operand(
    scope: Scope, so_far: ActionSet, operand: ir.Operand, at_random: bool, is_alone: bool
) -> list[ActionSet]:
    if operand.local.type == ir.PLACING:
        found = descriptions.placing_levels(scope, operand.things)
        loops = (found.orientation, found.orientations), (found.anchor, found.anchors)
        placing = ActionOperand(found.placing, found.placing)
        return [replace(so_far, levels=(*so_far.levels, *loops), chosen=(*so_far.chosen, placing))]
    extended = []
    for part in descriptions.lower_parts(scope, operand.things):
        if is_zero(part.members):
            continue
        if operand.local.type.sort == "card":
            addresses = CardAddresses(
                CardLowering(scope, operand.local.type, operand.at), None if at_random else scope.you
            )
            each, level, card, address, copies, alike, is_distinct, pile = card_options(
                addresses, part.members, is_lone_draw=at_random and is_alone
            )
            chosen = ActionOperand(card, address, alike, is_distinct, pile)
        elif operand.local.type.sort == "die":
            asks_for_aside = any(isinstance(x, ir.Quality) and x.name == "spare" for x in operand.things.walk())
            level, each, alike = _dice_by_face(scope.layout.dice[operand.local.type.of], part.members, asks_for_aside)
            chosen, copies = ActionOperand(first(alike), each), count(alike)
        else:
            level, each = part.members, var(0, part.members.width - 1)
            chosen, copies = ActionOperand(part.value(each), part.value(each)), part.copies(each)
        weight = mul(so_far.weight, maximum(copies, ONE)) if at_random else ONE
        levels = (*so_far.levels, (each, level))
        extended.append(ActionSet(so_far.when, weight, levels, (*so_far.chosen, chosen), (*so_far.parts, part)))
    return extended


def _dice_by_face(faces: Field, dice: Expr, with_aside: bool) -> tuple[Expr, Var, Expr]:
    """What some dice show, a variable for one of those faces, and the dice that show it. One set aside shows 0."""
    width, each = faces.high + 1, var(0, faces.high)
    shown = union_over(dice, width, lambda die: bit(load(faces, die), width))
    shown = shown if with_aside else minus(shown, bit(ZERO, width))
    return shown, each, filter_set(dice, lambda die: equal(load(faces, die), each))


def _split_by_offset(pairs: ActionSet) -> list[ActionSet] | None:
    """Turn (start, space one link on) pairs into one flat bit set of destinations for each link offset.

    This is bitboard move generation. It returns None for actions of any other shape.
    """
    (start, starts), (_, ends) = pairs.levels
    width = ends.width
    found = as_walk_terms(ends, start) if starts.width == width and not starts.faults else None
    if not found or any(walk is None or walk.least != ONE or walk.most != ONE for _, walk, _ in found):
        return None
    by_offset: dict[int, list[tuple[Expr, Expr]]] = defaultdict(list)
    for when, walk, mask in found:
        assert walk
        for seat, links in enumerate(walk.links):
            for offset, tails in links.shifts.items():
                straight = Links(links.size, tuple((tail, tail + offset) for tail in members(tails)))
                reached = intersect(walk_ends((straight,), ZERO, starts, full_set(width), ONE, ONE), mask)
                by_offset[offset].append((both(when, equal(walk.which, num(seat))), reached))
    if len(by_offset) > MAX_OFFSETS:
        return None
    split = []
    for offset, sets in sorted(by_offset.items()):
        when, level = sets[0] if len(sets) == 1 else (ONE, union_of((only_if(*each) for each in sets), width))
        end = var(0, width - 1)
        origin = pairs.parts[0].value(clamp(add(end, num(-offset)), 0, width - 1))
        chosen = ActionOperand(origin, origin), ActionOperand(end, end)
        split.append(replace(pairs, when=both(pairs.when, when), levels=((end, level),), chosen=chosen))
    return split
