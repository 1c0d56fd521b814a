"""Particle repair (reinvigoration) by stochastic hill climbing, for when no particle fits the observations.

In: the failed particles, and a score of how nearly each one fitted. Out: particles that fit, or None. Only what the
seat cannot see is changed: the faces of unseen cards, and secret counters.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ...codegen.kernels.belief_update import FIT_SCALE
from ...runtime.view import counter_viewers
from ..rng import Rng
from .particles import Numbers, Particles, Rows
from .update import BeliefUpdater, UpdateResult

CANDIDATES = 256  # The score may improve only after several changes, so many candidates are mutated at once.
WIDEN_AFTER, GIVE_UP_AFTER = (
    8,
    60,
)  # Rounds without improvement before all that is unseen may change, and before giving up.


def repair_particles(
    updater: BeliefUpdater, particles: Particles, fits: Numbers, test: Callable[[Particles], UpdateResult], rng: Rng
) -> UpdateResult | None:
    """Mutate the best-fitting particles until some pass `test`, and return its result; None if none is found."""
    schema, fit, stuck = particles.schema, int(fits.max()), 0
    nearest = particles.rows[fits == fit]
    while stuck < GIVE_UP_AFTER:
        rows, place = nearest[(rng.random(CANDIDATES) * len(nearest)).astype(int)], max(0, -(-fit // FIT_SCALE))
        is_widened = stuck >= WIDEN_AFTER or not particles.has_pools
        changes = list(_swap_cards(updater, rows, place, is_widened, rng))
        if is_widened:
            changes += _perturb_counters(particles, rows, int(updater.tape[place]), place * FIT_SCALE - fit, rng)
        rows = np.vstack([rows[:1], *changes])
        step = test(Particles(schema, rows, np.ones(len(rows))))
        if len(step.particles):
            return step
        best = int(step.fits.max())
        nearest, fit, stuck = rows[step.fits == best], best, 0 if best > fit else stuck + 1
    return None


def _swap_cards(updater: BeliefUpdater, before: Rows, place: int, is_widened: bool, rng: Rng) -> Iterator[Rows]:
    """Copies of the rows with the faces of two unseen cards swapped, usually to bring in the face that was observed."""
    schema, each = updater.schema, np.arange(len(before))
    for deck in schema.decks:
        rows, store = before.copy(), deck.store
        faces, pool = schema.cells(rows, store.face), schema.cells(rows, deck.pool)
        free = ~schema.seen(rows, deck) if is_widened else pool > 0
        wanted = updater.tape[place] % (store.hidden_face + 1) if updater.card_kind_at(place) == store.kind.name else -1
        guided = (faces == wanted) & (each % 4 > 0)[:, None]
        one = (free * (1 + guided + rng.random(free.shape))).argmax(axis=1)
        partners = free & (faces != faces[each, one, None]) & (is_widened | (pool == pool[each, one, None]))
        other = np.where(partners.any(axis=1), (partners * (1 + rng.random(free.shape))).argmax(axis=1), one)
        for cells in (faces, pool, schema.cells(rows, deck.showings)):
            cells[each, one], cells[each, other] = cells[each, other], cells[each, one]
        yield rows


def _perturb_counters(particles: Particles, before: Rows, wanted: int, gap: int, rng: Rng) -> Iterator[Rows]:
    """Copies of the rows with a secret counter set to the observed value, nearer to it, or as in another particle."""
    schema, game, each = particles.schema, particles.schema.game, np.arange(len(before))
    me = int(schema.cells(before, schema.lazy.me)[0, 0])
    for counter in game.rules.counters:
        field = game.layout.counters[counter.name]
        hidden = [cell for cell in range(len(field.initial)) if not counter_viewers(game, counter, cell) >> me & 1]
        if hidden:
            nth, other, way = (rng.random((3, len(each))) * [[len(hidden)], [len(particles)], [8]]).astype(int)
            rows, cell = before.copy(), np.array(hidden)[nth]
            old = schema.cells(rows, field)[each, cell].astype(np.int64)
            elsewhere = schema.cells(particles.rows, field)[other, cell]
            new = np.choose(way, [wanted, old + gap, old - gap, old + 1, old - 1, *[elsewhere] * 3])
            schema.cells(rows, field)[each, cell] = np.where((field.low <= new) & (new <= field.high), new, old)
            yield rows
