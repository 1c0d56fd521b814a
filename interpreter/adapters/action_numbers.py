"""The numbers that a library sees for actions: the game's own, or compact ones that leave out what cannot happen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl import ir

from ..core.expressions import Expr
from ..core.program import ActionRange
from ..runtime.game import Game
from ..runtime.state import State
from .card_sources import piles_holding
from .possible_actions import action_families

_tables: WeakKeyDictionary[Game, NDArray[np.int32]] = WeakKeyDictionary()


class ActionNumbers:
    """Numbers below `count`. If they are compact, `table` has each seat's number for each of the game's, or -1."""

    def __init__(self, game: Game, compact: bool) -> None:
        if compact and game not in _tables:
            _tables[game] = np.array([_compact_numbers(game, seat) for seat in range(game.players)], np.int32)
        self.table = _tables[game] if compact else None
        self.count = max(game.action_count if self.table is None else int(self.table.max(initial=0)) + 1, 1)

    def legal(self, state: State) -> list[int]:
        """The numbers of `state.actions()`, in the same order. Chance's are never changed."""
        if self.table is None or not (seat := state.seat):
            return state.actions()
        numbers: list[int] = self.table[seat - 1, state.actions()].tolist()
        return numbers

    def action(self, state: State, number: int) -> int:
        """The game's own action for a number that is legal in a state."""
        if self.table is None or not state.seat:
            return number
        if number not in (legal := self.legal(state)):
            raise ValueError(f"{number!r} is not one of this state's actions: {legal}")
        return state.actions()[legal.index(number)]

    def meanings(self, seat: int, number: int) -> list[int]:
        """The game's own actions that a number can stand for, for a seat counted from 1."""
        return [number] if self.table is None else np.flatnonzero(self.table[seat - 1] == number).tolist()


def _compact_numbers(game: Game, seat: int) -> list[int]:
    """Count off the actions that a seat may have. Those that differ only in a forced last operand share a number."""
    runs = game.program.decisions
    stems = [
        action - (action - run.first) % (run.operands[-1][1] if len(run.operands) > 1 else 1)
        for run in runs
        for action in range(run.first, run.first + run.count)
    ]
    # The numbers of sets and of cards depend wholly on the state, so the analysis would learn nothing of them.
    skipped = (run for run in runs if run.subsets or _starts_with_card(run))
    unknown = {action for run in skipped for action in range(run.first, run.first + run.count)}
    possible, branching = set(unknown), set(unknown)  # `branching` has the stems with several legal actions at once.
    for stop in (each for each in game.machine.stops.values() if each.source is None):
        at_once: Counter[int] = Counter()
        groups = tuple(each for each in stop.groups if not unknown.issuperset(_bounds(each.action)))
        for actions, most in action_families(replace(stop, groups=groups), seat):
            actions = {each for each in actions if 0 <= each < len(stems)}
            possible |= actions
            at_once.update(dict.fromkeys({stems[each] for each in actions}, most))
        branching.update(stem for stem, most in at_once.items() if most > 1)
    possible.difference_update(*(_cards_elsewhere(game, run, seat) for run in runs))
    numbers: dict[int, int] = {}
    return [
        numbers.setdefault(action if stem in branching else stem, len(numbers)) if action in possible else -1
        for action, stem in enumerate(stems)
    ]


def _starts_with_card(run: ActionRange) -> bool:
    return not run.subsets and bool(run.operands) and run.operands[0][0].sort == "card"


def _bounds(action: Expr) -> range:
    return range(action.low, action.high + 1)


def _cards_elsewhere(game: Game, run: ActionRange, seat: int) -> Iterable[int]:
    """For a choice that starts with a card from some piles: the actions for the cards in all other places."""
    layout = game.layout
    if not _starts_with_card(run):
        return ()
    choices = (node for node in layout.nodes if isinstance(node, ir.Choose) and node.at == run.at)
    offers = [offer for node in choices for offer in node.offers if offer.label == run.name and offer.operands]
    if len(offers) != 1 or not (piles := piles_holding(offers[0].operands[0].things)):
        return ()
    places = {
        layout.stride + index
        for index, at in enumerate(layout.piles)
        if any(at.pile.name == pile and (at.owner == seat or not is_yours) for pile, is_yours in piles)
    }
    addresses = layout.card_addresses(run.operands[0][0].of)
    each = run.count // len(addresses)
    return (run.first + n for n in range(run.count) if addresses[n // each].place not in places)
