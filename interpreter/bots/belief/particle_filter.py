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
from ..rng import Rng
from . import card_pools
from .history import is_own_choice
from .particles import Particles
from .repair import repair_particles
from .update import BeliefUpdater, UpdateResult, compile_update_kernel

MAX_PARTICLES = 4096
DEALS_PER_STEP = 256  # Worlds with pools are dealt so many times in all, before each step.
EFFORT_FACTORS = (1, 16)  # How many times those two figures are used at the first try, and if that finds no world.
NEGLIGIBLE_WEIGHT = (
    1e-6  # Worlds that are still under way are dropped when they weigh this little beside those that arrived.
)
MAX_UNOBSERVED_STEPS = 2000  # The most steps in a row that a world may take with nothing to be seen.


@dataclass(frozen=True)
class Belief:
    """What a seat believes at one decision, after these `sights` and its own actions `taken`.

    It is the same however it was come by. There are no `particles` if the seat has lost track of the game. `chanceless_history` has
    each of its decisions since it last saw luck: the `fingerprint` of the belief there, and the action.
    """

    seat: int
    sights: tuple[Sight, ...]
    taken: tuple[int, ...]
    particles: Particles
    chanceless_history: tuple[tuple[int, int], ...] = ()

    @property
    def fingerprint(self) -> int:
        """The same for beliefs in the same worlds."""
        return int(self.particles.schema.hashes(self.particles.rows).sum())

    def is_prefix_of(self, view: View) -> bool:
        earlier = view.seat, view.sights[: len(self.sights)], view.taken[: len(self.taken)]
        return earlier == (self.seat, self.sights, self.taken)


def update_belief(view: View, earlier: Belief | None = None) -> Belief:
    """The belief of a seat that has to decide. An `earlier` one from the same game only saves time."""
    game, seat = view.game, view.seat
    assert seat is not None and seat == view.deciding
    belief = earlier if earlier and earlier.particles.schema.game is game and earlier.is_prefix_of(view) else None
    ends = list(_decision_offsets(view, len(belief.sights) if belief else 0))
    if belief is None:
        particles = _advance_to_decision(
            game, compile_update_kernel(game)[0].initial_particles(seat - 1), ANY, view.sights[: ends[0]], 0
        )
        belief = Belief(seat, view.sights[: ends[0]], (), particles)
    for end in ends[1:]:
        action, sights = view.taken[len(belief.taken)], view.sights[len(belief.sights) : end]
        saw_chance = any(game.program.events[each.event].kind in ("roll", "pick", "shuffle") for each in sights)
        history = () if saw_chance else (*belief.chanceless_history, (belief.fingerprint, action))
        particles = _advance_to_decision(game, belief.particles, action, sights, end)
        belief = Belief(seat, view.sights[:end], (*belief.taken, action), particles, history)
    return belief


def sample_determinizations(view: View, particles: Particles, count: int, rng: Rng) -> Particles:
    """Up to so many whole worlds, drawn by their weights, that offer the seat just the actions that it has."""
    if len(particles) < 2 and not particles.has_pools:
        return particles
    updater = BeliefUpdater(view.game, offered=view.actions)
    if not particles.has_pools and len(fitting := updater.filter_by_actions(particles).particles):
        return fitting.resample(count, rng)
    drawn = particles.resample(count, rng)
    card_pools.redeal(drawn.schema, drawn.rows, rng)
    step = updater.filter_by_actions(drawn)
    return (
        step
        if len(step.particles)
        else repair_particles(updater, drawn, step.fits, updater.filter_by_actions, rng) or step
    ).particles


def _decision_offsets(view: View, start: int) -> Iterator[int]:
    """How many sights the seat had had at each of its decisions, this one included."""
    for number, sight in enumerate(view.sights[start:], start):
        if is_own_choice(view, sight):
            yield number
    yield len(view.sights)


def _advance_to_decision(
    game: Game, particles: Particles, action: int, sights: Sequence[Sight], number: int
) -> Particles:
    """The worlds at the seat's next decision. The luck is fixed, so that they depend on what was seen alone."""
    updater, found = BeliefUpdater(game, sights), particles
    for effort in EFFORT_FACTORS if len(particles) else ():
        if len(found := _run_filter(updater, particles, action, effort, np.random.default_rng(number))):
            found.schema.cells(found.rows, found.schema.lazy.cursor)[:] = 0
            return replace(found, weights=found.weights / found.weights.sum())
    return found


def _run_filter(updater: BeliefUpdater, particles: Particles, action: int, effort: int, rng: Rng) -> Particles:
    arrived = particles[np.arange(0)]
    for _ in range(len(updater.tape) + MAX_UNOBSERVED_STEPS):
        step = _step(updater, particles, action, DEALS_PER_STEP * effort, not len(arrived), rng)
        action, particles = ANY, step.particles[~step.arrived].merge_duplicates()
        if step.arrived.any():
            arrived = (arrived + step.particles[step.arrived]).merge_duplicates()
        total = particles.weights.sum() + arrived.weights.sum()
        if particles.weights.sum() <= NEGLIGIBLE_WEIGHT * total:
            break
        particles, arrived = (replace(each, weights=each.weights / total) for each in (particles, arrived))
        if not _is_shuffling(particles).any():
            particles = card_pools.expand_pools(particles)
        particles = particles.downsample((DEALS_PER_STEP if particles.has_pools else MAX_PARTICLES) * effort, rng)
    return card_pools.expand_pools(arrived).downsample(DEALS_PER_STEP if arrived.has_pools else MAX_PARTICLES, rng)


def _step(
    updater: BeliefUpdater, particles: Particles, action: int, deals: int, needed: bool, rng: Rng
) -> UpdateResult:
    """Take the worlds one stop on. If some are `needed` and none fits, one is mended."""
    schema, test = particles.schema, partial(updater.step, action=action)
    if _is_shuffling(particles).all():
        step, cursor = test(particles), schema.cells(particles.rows, schema.lazy.cursor)[0]
        midway = _is_shuffling(step.particles) & (schema.cells(step.particles.rows, schema.lazy.cursor) == cursor)[:, 0]
        if midway.sum() == len(particles):
            return step
        if not midway.any():  # The last card has joined the pool, and nothing has come of the shuffle yet.
            particles = card_pools.expand_pools(particles)
    if particles.has_pools:
        copies = -(-deals // len(particles))
        particles = Particles(schema, particles.rows.repeat(copies, axis=0), particles.weights.repeat(copies) / copies)
        card_pools.redeal(schema, particles.rows, rng)
    step = test(particles)
    return (
        step
        if len(step.particles) or not needed
        else repair_particles(updater, particles, step.fits, test, rng) or step
    )


def _is_shuffling(particles: Particles) -> NDArray[np.bool_]:
    return particles.schema.shuffle_blocks[particles.schema.blocks(particles.rows)]
