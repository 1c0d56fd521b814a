"""Evidence about pooled cards: past steps whose outcome depended on faces that the seat has still not seen.

A pool stands for every deal of its cards, so by itself it forgets "two pegs are right" and "these cards are red". The
filter therefore keeps such steps, and each particle points to its ancestor in the latest. A card keeps its index, so a
deal can be put into an ancestor and the step run again. Deals that pass every step are found by a population of hill
climbers, and then mixed by Metropolis moves, as in resample-move (Gilks and Berzuini, 2001).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...codegen.kernels.belief_update import FIT_SCALE
from ...runtime.game import Game
from ..rng import Rng
from . import card_pools
from .particles import Numbers, Particles, ParticleSchema, Rows
from .update import BeliefUpdater, UpdateResult

PROBES = 48  # So many other deals are tried, to find whether a step was evidence.
CHAINS = 192
# Only the latest so many steps that rule out some deal are heeded: fewer with unordered hands.
MAX_STEPS, MAX_LOOSE_STEPS = 32, 12
CLIMBS, MIXES = 120, 24  # The most rounds spent on finding deals that fit, and the rounds that then vary them.


class Evidence(NamedTuple):
    """A step: what the seat saw of it, the action taken, and the particles before it."""

    updater: BeliefUpdater
    action: int
    parents: Rows


def note_evidence(log: list[Evidence], updater: BeliefUpdater, action: int, step: UpdateResult) -> None:
    """Log a step, and point its survivors to it, if other deals of the cards that are still pooled would fail it."""
    schema, children = updater.schema, step.particles.rows
    if not len(children) or not step.particles.has_pools or len(np.unique(step.parent)) == len(step.before):
        return
    some = np.arange(PROBES) * len(children) // PROBES
    parents, redealt = step.before[step.parent[some]], children[some]
    if not _is_same_shuffle(schema, parents, redealt).all():
        return
    if (step.actions == step.actions[0]).all():  # The seat saw what a rival did, so no other action need be tried.
        action = int(step.actions[0])
    elif updater.has_sets:  # Trying every set again for each deal would cost too much.
        return
    card_pools.redeal(schema, redealt, np.random.default_rng(len(log)))
    if (_misfit(Evidence(updater, action, parents), parents, redealt) > 0).any():
        kept, index = np.unique(step.parent, return_inverse=True)
        log.append(Evidence(updater, action, step.before[kept]))
        schema.cells(children, schema.lazy.ancestor)[:] = np.column_stack([np.full(len(index), len(log)), index])


def has_ordered_hands(game: Game) -> bool:
    """When a card leaves an unordered hand, the filter settles which one it was, and so how long it had been there.

    That can contradict a clue in the ordinary course of a game.
    """
    return all(each.ordered for each in game.rules.piles if each.per_player and each.seen_by != "all")


def fit_to_evidence(particles: Particles, log: Sequence[Evidence], rng: Rng) -> tuple[Particles, bool]:
    """As many dealt particles, which fit the evidence as well as could be found; and whether they fit it all."""
    schema, count = particles.schema, len(particles)
    chains = _Chains(schema, particles.rows[np.arange(max(count, CHAINS)) % count], log)
    if (chains.misfit == 0).sum() < min(count, CHAINS) / 2 and particles.has_pools:
        chains.keep(chains.misfit.argsort(kind="stable")[:CHAINS])
        # With unordered hands the steps can seldom all be fitted, so they share the rounds.
        share = 1 if has_ordered_hands(schema.game) else 1 / max(chains.step_count, 1)
        for _ in range(int(CLIMBS * share)):
            if (chains.misfit == 0).all():
                break
            chains.move(rng)
            best = chains.misfit.argsort(kind="stable")
            chains.keep(np.concatenate([best[: -CHAINS // 8], best[: CHAINS // 8]]))
        for _ in range(int(MIXES * share)):
            chains.move(rng)
    least = chains.misfit.min()
    rows = chains.rows[chains.misfit == least]
    chains = _Chains(schema, rows[np.arange(count) % len(rows)], log)
    chains.accept_if_no_worse(_redeal_largest(schema, chains.rows, rng))
    return replace(particles, rows=chains.rows), bool(least == 0)


class _Chains:
    """Deals, each with the total of how far it falls short of the steps among its ancestors."""

    def __init__(self, schema: ParticleSchema, rows: Rows, log: Sequence[Evidence]) -> None:
        self.schema, self.rows = schema, rows
        self._steps: list[tuple[Evidence, Numbers]] = []  # With each row's ancestor there, or -1.
        links = schema.cells(rows, schema.lazy.ancestor).astype(np.int64)
        unbiased, most = rows.copy(), MAX_STEPS if has_ordered_hands(schema.game) else MAX_LOOSE_STEPS
        card_pools.redeal(schema, unbiased, np.random.default_rng(len(log)))
        while (number := int(links[:, 0].max())) and len(self._steps) < most:
            step, here = log[number - 1], np.flatnonzero(links[:, 0] == number)
            parents, ancestors = step.parents[links[here, 1]], np.full(len(rows), -1)
            holds = _is_same_shuffle(schema, parents, rows[here])
            ancestors[here[holds]] = links[here[holds], 1]
            links[here] = schema.cells(parents, schema.lazy.ancestor) * holds[:, None]
            if self._misfit_at(step, ancestors[:CHAINS], unbiased[:CHAINS]).any():  # Else its cards have all been seen.
                self._steps.append((step, ancestors))
        self.misfit = self._total_misfit(rows)

    @property
    def step_count(self) -> int:
        return len(self._steps)

    def keep(self, which: Numbers) -> None:
        self.rows, self.misfit = self.rows[which], self.misfit[which]
        self._steps = [(step, ancestors[which]) for step, ancestors in self._steps]

    def move(self, rng: Rng) -> None:
        """Propose a swap for most rows, and for the rest a new deal, which can leave a local optimum."""
        proposed = _swap_two(self.schema, self.rows, rng)
        afresh = rng.random(len(proposed)) < 0.25
        dealt = proposed[afresh]
        card_pools.redeal(self.schema, dealt, rng)
        proposed[afresh] = dealt
        self.accept_if_no_worse(proposed)

    def accept_if_no_worse(self, proposed: Rows) -> None:
        misfit = self._total_misfit(proposed)
        taken = misfit <= self.misfit
        self.rows[taken], self.misfit[taken] = proposed[taken], misfit[taken]

    def _total_misfit(self, rows: Rows) -> Numbers:
        return sum((self._misfit_at(*each, rows) for each in self._steps), np.zeros(len(rows)))

    def _misfit_at(self, step: Evidence, ancestors: Numbers, rows: Rows) -> Numbers:
        misfit, has_one = np.zeros(len(rows)), ancestors >= 0
        misfit[has_one] = _misfit(step, step.parents[ancestors[has_one]], rows[has_one])
        return misfit


def _misfit(step: Evidence, parents: Rows, deals: Rows) -> Numbers:
    """0 where a parent passes the step with the faces of a deal. Otherwise from 1 to 2, less the more of it matched."""
    schema, rows = step.updater.schema, parents.copy()
    for deck in schema.decks:
        schema.cells(rows, deck.store.face)[:] = schema.cells(deals, deck.store.face)
    result = step.updater.step(Particles(schema, rows, np.ones(len(rows))), step.action)
    misfit: Numbers = 2 - np.ceil(result.fits / FIT_SCALE).clip(0) / len(step.updater.tape)
    misfit[result.parent] = 0
    return misfit


def _is_same_shuffle(schema: ParticleSchema, earlier: Rows, later: Rows) -> Numbers:
    """A shuffle gives cards' indices new faces, so steps before it cannot be run again."""
    same = [schema.cells(earlier, deck.shuffles) == schema.cells(later, deck.shuffles) for deck in schema.decks]
    return np.asarray(np.hstack(same).all(axis=1))


def _crowding(pool: Numbers, place: Numbers) -> Numbers:
    """For each pooled card, how many pooled cards share its place; 0 for the others."""
    keys = place.astype(np.int64) + np.arange(len(place))[:, None] * (int(place.max()) + 1)
    crowding: Numbers = np.bincount(keys.ravel(), (pool > 0).ravel())[keys] * (pool > 0)
    return crowding


def _swap_two(schema: ParticleSchema, before: Rows, rng: Rng) -> Rows:
    """Swap the faces of two cards of a pool. The first tends to be in a small pile, as evidence is seldom of a deck."""
    rows, each = before.copy(), np.arange(len(before))
    decks = [deck for deck in schema.decks if schema.cells(rows, deck.pool).any()]
    deck = decks[int(rng.random() * len(decks))]
    faces, pool = schema.cells(rows, deck.store.face), schema.cells(rows, deck.pool)
    crowding = _crowding(pool, schema.cells(rows, deck.store.place))
    one = np.where(pool > 0, rng.exponential(size=pool.shape) * crowding**2, np.inf).argmin(axis=1)
    partners = (pool == pool[each, one, None]) & (pool > 0)
    other = np.where(partners.any(axis=1), (partners * (1 + rng.random(pool.shape))).argmax(axis=1), one)
    faces[each, one], faces[each, other] = faces[each, other], faces[each, one]
    return rows


def _redeal_largest(schema: ParticleSchema, before: Rows, rng: Rng) -> Rows:
    """Redeal the pile with the most pooled cards, whose order a few swaps would leave nearly alike in every row."""
    rows = before.copy()
    for deck in schema.decks:
        pool = schema.cells(rows, deck.pool)
        crowding = _crowding(pool, schema.cells(rows, deck.store.place))
        pool[crowding < crowding.max(axis=1, keepdims=True)] = 0
    card_pools.redeal(schema, rows, rng)
    for deck in schema.decks:
        schema.cells(rows, deck.pool)[:] = schema.cells(before, deck.pool)
    return rows
