"""Particle filter over hidden state (sequential importance resampling), and determinization from it.

In: a seat's view, and nothing else of the true state. Out: weighted particles, each a whole position that is consistent
with all that the seat has observed. Rivals are assumed to choose uniformly at random. The filter's RNG is seeded from
the observations, so a belief depends on the view alone, whether it was updated step by step or computed from the start.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...codegen.kernels.belief_update import ANY_ACTION
from ...codegen.limits import DEALS_PER_STEP
from ...runtime.game import Game
from ...runtime.observations import Observation
from ...runtime.view import View
from ..rng import Rng
from . import card_pools
from .evidence import Evidence, fit_to_evidence, has_ordered_hands, note_evidence
from .giving_up import report_failed_belief
from .history import decision_offsets, includes_chance
from .lookahead import LookaheadUpdater
from .particles import Particles
from .repair import repair_particles
from .update import BeliefUpdater, UpdateResult, compile_update_kernel

MAX_PARTICLES = 4096
# Tried in turn until a particle survives: how to update, and a multiplier of the limits on particles and deals.
ATTEMPTS = ((BeliefUpdater, 1), (BeliefUpdater, 16), (LookaheadUpdater, 1))
NEGLIGIBLE_WEIGHT = 1e-6  # Particles still on their way are dropped once their share of the weight is this small.
MAX_UNOBSERVED_STEPS = 2000  # How many steps beyond the observed events a particle may take.


@dataclass(frozen=True)
class Belief:
    """A seat's belief at one decision, after it observed `sights` and took the actions `taken`.

    `particles` is empty if the filter has lost track of the game. `chanceless_history` lists the seat's decisions since
    it last saw a chance event, each as the belief's `fingerprint` there and the action taken. `evidence` has the
    steps that the particles' pools would otherwise forget.
    """

    seat: int
    sights: tuple[Observation, ...]
    taken: tuple[int, ...]
    particles: Particles
    chanceless_history: tuple[tuple[int, int], ...] = ()
    evidence: tuple[Evidence, ...] = ()

    @property
    def fingerprint(self) -> int:
        """A hash that is equal for beliefs with the same particles."""
        return int(self.particles.schema.hashes(self.particles.rows).sum())

    def is_prefix_of(self, view: View) -> bool:
        earlier = view.seat, view.observations[: len(self.sights)], view.taken[: len(self.taken)]
        return earlier == (self.seat, self.sights, self.taken)


def update_belief(view: View, earlier: Belief | None = None) -> Belief:
    """The belief of the seat that has to decide. Passing an `earlier` one from the same game only saves time."""
    game, seat = view.game, view.seat
    assert seat is not None and seat == view.deciding
    belief = earlier if earlier and earlier.particles.schema.game is game and earlier.is_prefix_of(view) else None
    ends = list(decision_offsets(view, len(belief.sights) if belief else 0))
    log = list(belief.evidence if belief else ())
    if belief is None:
        particles = _advance_to_decision(
            game,
            compile_update_kernel(game)[0].initial_particles(seat - 1),
            ANY_ACTION,
            view.observations[: ends[0]],
            0,
            log,
        )
        belief = Belief(seat, view.observations[: ends[0]], (), particles, evidence=tuple(log))
    # Deeds and remarks do not count towards the seed, so that adding some changes no bot's play.
    deeds = {n for n, site in enumerate(game.program.events) if site.kind == "say" and site.name in ("deed", "remark")}
    told = sum(each.event in deeds for each in belief.sights) if deeds else 0
    for end in ends[1:]:
        action, sights = view.taken[len(belief.taken)], view.observations[len(belief.sights) : end]
        history = () if includes_chance(game, sights) else (*belief.chanceless_history, (belief.fingerprint, action))
        told += sum(each.event in deeds for each in sights)
        particles = _advance_to_decision(game, belief.particles, action, sights, end - told, log)
        belief = Belief(seat, view.observations[:end], (*belief.taken, action), particles, history, tuple(log))
    return belief


def sample_determinizations(
    view: View, particles: Particles, count: int, rng: Rng, evidence: Sequence[Evidence] = ()
) -> Particles:
    """Up to `count` fully dealt particles, drawn by weight, in which the seat has exactly its real legal actions."""
    if evidence and len(particles):
        drawn = particles.resample(max(count, len(particles)), rng)
        card_pools.redeal(drawn.schema, drawn.rows, rng)
        drawn, fits_all = fit_to_evidence(drawn, evidence, rng)
        if len(fitting := BeliefUpdater(view.game, offered=view.actions).filter_by_actions(drawn).particles):
            if not fits_all and has_ordered_hands(view.game):
                report_failed_belief(view, "it goes by those that come nearest")
            return fitting.resample(count, rng)
    determinizations = _deal_freely(view, particles, count, rng)
    if not len(determinizations):
        report_failed_belief(view, "it plays at random")
    return determinizations


def _deal_freely(view: View, particles: Particles, count: int, rng: Rng) -> Particles:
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


def _advance_to_decision(
    game: Game, particles: Particles, action: int, sights: Sequence[Observation], number: int, log: list[Evidence]
) -> Particles:
    """The particles at the seat's next decision, with normalised weights. `number` seeds the RNG."""
    found = particles
    for updater_class, effort in ATTEMPTS if len(particles) else ():
        updater = updater_class(game, sights)
        if len(found := _run_filter(updater, particles, action, effort, np.random.default_rng(number), log)):
            found.schema.cells(found.rows, found.schema.lazy.cursor)[:] = 0
            return replace(found, weights=found.weights / found.weights.sum())
    return found


def _run_filter(
    updater: BeliefUpdater, particles: Particles, action: int, effort: int, rng: Rng, log: list[Evidence]
) -> Particles:
    """Step and resample until nearly all the weight has arrived at the seat's next decision."""
    arrived = particles[np.arange(0)]
    for _ in range(len(updater.tape) + MAX_UNOBSERVED_STEPS):
        step = _step(updater, particles, action, DEALS_PER_STEP * effort, not len(arrived), rng)
        note_evidence(log, updater, action, step)
        action, particles = ANY_ACTION, step.particles[~step.arrived].merge_duplicates()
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
    """Advance the particles by one stop. If none survives and some are `needed`, try to repair them."""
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
