"""When no world fits what was seen: changes what the seat cannot see in the nearest of them, until one does."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ...codegen.kernels.belief_update import FAR
from ...runtime.view import counter_viewers
from ..rng import Rng
from .particles import Numbers, Particles, Rows
from .update import BeliefUpdater, UpdateResult

CANDIDATES = 256  # Several changes may be needed before any headway shows, so many worlds wander at once.
WIDEN_AFTER, GIVE_UP_AFTER = (
    8,
    60,
)  # After so many rounds with no headway, it meddles with all that is unseen; and it gives up.


def repair_particles(
    updater: BeliefUpdater, particles: Particles, fits: Numbers, test: Callable[[Particles], UpdateResult], rng: Rng
) -> UpdateResult | None:
    """What `test` makes of the nearest worlds that pass it, found by climbing; None if there seem to be none."""
    schema, fit, stuck = particles.schema, int(fits.max()), 0
    nearest = particles.rows[fits == fit]
    while stuck < GIVE_UP_AFTER:
        rows, place = nearest[(rng.random(CANDIDATES) * len(nearest)).astype(int)], max(0, -(-fit // FAR))
        is_widened = stuck >= WIDEN_AFTER or not particles.has_pools
        changes = list(_swap_cards(updater, rows, place, is_widened, rng))
        if is_widened:
            changes += _perturb_counters(particles, rows, int(updater.tape[place]), place * FAR - fit, rng)
        rows = np.vstack([rows[:1], *changes])
        step = test(Particles(schema, rows, np.ones(len(rows))))
        if len(step.particles):
            return step
        best = int(step.fits.max())
        nearest, fit, stuck = rows[step.fits == best], best, 0 if best > fit else stuck + 1
    return None


def _swap_cards(updater: BeliefUpdater, before: Rows, place: int, is_widened: bool, rng: Rng) -> Iterator[Rows]:
    """Copies of some rows in which two unseen cards have traded faces, mostly to bring the face that was wanted."""
    schema, each = updater.schema, np.arange(len(before))
    for deck in schema.decks:
        rows, store = before.copy(), deck.store
        faces, pool = schema.cells(rows, store.face), schema.cells(rows, deck.pool)
        free = ~schema.seen(rows, deck) if is_widened else pool > 0
        wanted = updater.tape[place] % (store.hidden + 1) if updater.card_kind_at(place) == store.kind.name else -1
        guided = (faces == wanted) & (each % 4 > 0)[:, None]
        one = (free * (1 + guided + rng.random(free.shape))).argmax(axis=1)
        partners = free & (faces != faces[each, one, None]) & (is_widened | (pool == pool[each, one, None]))
        other = np.where(partners.any(axis=1), (partners * (1 + rng.random(free.shape))).argmax(axis=1), one)
        for cells in (faces, pool, schema.cells(rows, deck.showings)):
            cells[each, one], cells[each, other] = cells[each, other], cells[each, one]
        yield rows


def _perturb_counters(particles: Particles, before: Rows, wanted: int, gap: int, rng: Rng) -> Iterator[Rows]:
    """Copies of some rows in which a secret counter is as in another world, or what was seen, or nearer to that."""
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
