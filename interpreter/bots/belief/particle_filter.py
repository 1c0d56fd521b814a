"""A seat's belief: the worlds that fit all it has seen, carried forward from each of its decisions to the next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...codegen.kernels.belief_update import ANY
from ...runtime.game import Game
from ...runtime.view import Sight, View
from ..decision import is_own_choice
from . import shuffled_cards
from .particles import Luck, Worlds
from .repair import mended
from .update import Step, Witness, follower

MOST_WORLDS = 4096
DEALS = 256  # Worlds with pools are dealt so many times in all, before each step.
THOROUGHNESS = (1, 16)  # How many times those two figures are used at the first try, and if that finds no world.
UNLIKELY = 1e-6  # Worlds that are still under way are dropped when they weigh this little beside those that arrived.
SILENCE = 2000  # The most steps in a row that a world may take with nothing to be seen.


@dataclass(frozen=True)
class Belief:
    """What a seat believes at one decision, after these `sights` and its own actions `taken`.

    It is the same however it was come by. There are no `worlds` if the seat has lost track of the game. `rut` has
    each of its decisions since it last saw luck: the `mark` of the belief there, and the action.
    """

    seat: int
    sights: tuple[Sight, ...]
    taken: tuple[int, ...]
    worlds: Worlds
    rut: tuple[tuple[int, int], ...] = ()

    @property
    def mark(self) -> int:
        """The same for beliefs in the same worlds."""
        return int(self.worlds.shape.keys(self.worlds.rows).sum())

    def leads_to(self, view: View) -> bool:
        earlier = view.seat, view.sights[: len(self.sights)], view.taken[: len(self.taken)]
        return earlier == (self.seat, self.sights, self.taken)


def believe(view: View, earlier: Belief | None = None) -> Belief:
    """The belief of a seat that has to decide. An `earlier` one from the same game only saves time."""
    game, seat = view.game, view.seat
    assert seat is not None and seat == view.deciding
    belief = earlier if earlier and earlier.worlds.shape.game is game and earlier.leads_to(view) else None
    ends = list(_decisions(view, len(belief.sights) if belief else 0))
    if belief is None:
        worlds = _carried(game, follower(game)[0].first(seat - 1), ANY, view.sights[: ends[0]], 0)
        belief = Belief(seat, view.sights[: ends[0]], (), worlds)
    for end in ends[1:]:
        action, sights = view.taken[len(belief.taken)], view.sights[len(belief.sights) : end]
        lucky = any(game.program.events[each.event].kind in ("roll", "pick", "shuffle") for each in sights)
        rut = () if lucky else (*belief.rut, (belief.mark, action))
        worlds = _carried(game, belief.worlds, action, sights, end)
        belief = Belief(seat, view.sights[:end], (*belief.taken, action), worlds, rut)
    return belief


def sampled(view: View, worlds: Worlds, count: int, luck: Luck) -> Worlds:
    """Up to so many whole worlds, drawn by their weights, that offer the seat just the actions that it has."""
    if len(worlds) < 2 and not worlds.is_pooled:
        return worlds
    witness = Witness(view.game, offered=view.actions)
    if not worlds.is_pooled and len(fitting := witness.check(worlds).worlds):
        return fitting.drawn(count, luck)
    drawn = worlds.drawn(count, luck)
    shuffled_cards.deal_again(drawn.shape, drawn.rows, luck)
    step = witness.check(drawn)
    return (step if len(step.worlds) else mended(witness, drawn, step.fits, witness.check, luck) or step).worlds


def _decisions(view: View, start: int) -> Iterator[int]:
    """How many sights the seat had had at each of its decisions, this one included."""
    for number, sight in enumerate(view.sights[start:], start):
        if is_own_choice(view, sight):
            yield number
    yield len(view.sights)


def _carried(game: Game, worlds: Worlds, action: int, sights: Sequence[Sight], number: int) -> Worlds:
    """The worlds at the seat's next decision. The luck is fixed, so that they depend on what was seen alone."""
    witness, found = Witness(game, sights), worlds
    for thoroughness in THOROUGHNESS if len(worlds) else ():
        if len(found := _followed(witness, worlds, action, thoroughness, np.random.default_rng(number))):
            found.shape.cells(found.rows, found.shape.tracking.cursor)[:] = 0
            return replace(found, weights=found.weights / found.weights.sum())
    return found


def _followed(witness: Witness, worlds: Worlds, action: int, thoroughness: int, luck: Luck) -> Worlds:
    arrived = worlds[np.arange(0)]
    for _ in range(len(witness.tape) + SILENCE):
        step = _step(witness, worlds, action, DEALS * thoroughness, not len(arrived), luck)
        action, worlds = ANY, step.worlds[~step.arrived].merged()
        if step.arrived.any():
            arrived = (arrived + step.worlds[step.arrived]).merged()
        total = worlds.weights.sum() + arrived.weights.sum()
        if worlds.weights.sum() <= UNLIKELY * total:
            break
        worlds, arrived = (replace(each, weights=each.weights / total) for each in (worlds, arrived))
        if not _shuffling(worlds).any():
            worlds = shuffled_cards.spelt_out(worlds)
        worlds = worlds.thinned((DEALS if worlds.is_pooled else MOST_WORLDS) * thoroughness, luck)
    return shuffled_cards.spelt_out(arrived).thinned(DEALS if arrived.is_pooled else MOST_WORLDS, luck)


def _step(witness: Witness, worlds: Worlds, action: int, deals: int, needed: bool, luck: Luck) -> Step:
    """Take the worlds one stop on. If some are `needed` and none fits, one is mended."""
    shape, test = worlds.shape, partial(witness.step, action=action)
    if _shuffling(worlds).all():
        step, cursor = test(worlds), shape.cells(worlds.rows, shape.tracking.cursor)[0]
        midway = _shuffling(step.worlds) & (shape.cells(step.worlds.rows, shape.tracking.cursor) == cursor)[:, 0]
        if midway.sum() == len(worlds):
            return step
        if not midway.any():  # The last card has joined the pool, and nothing has come of the shuffle yet.
            worlds = shuffled_cards.spelt_out(worlds)
    if worlds.is_pooled:
        copies = -(-deals // len(worlds))
        worlds = Worlds(shape, worlds.rows.repeat(copies, axis=0), worlds.weights.repeat(copies) / copies)
        shuffled_cards.deal_again(shape, worlds.rows, luck)
    step = test(worlds)
    return step if len(step.worlds) or not needed else mended(witness, worlds, step.fits, test, luck) or step


def _shuffling(worlds: Worlds) -> NDArray[np.bool_]:
    return worlds.shape.shuffling[worlds.shape.blocks(worlds.rows)]
