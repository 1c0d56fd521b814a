"""When no world fits what was seen: changes what the seat cannot see in the nearest of them, until one does."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ...codegen.kernels.belief_update import FAR
from ...runtime.view import counter_viewers
from .particles import Luck, Numbers, Rows, Worlds
from .update import Step, Witness

CLIMBERS = 256  # Several changes may be needed before any headway shows, so many worlds wander at once.
CAREFUL, PATIENCE = 8, 60  # After so many rounds with no headway, it meddles with all that is unseen; and it gives up.


def mended(witness: Witness, worlds: Worlds, fits: Numbers, test: Callable[[Worlds], Step], luck: Luck) -> Step | None:
    """What `test` makes of the nearest worlds that pass it, found by climbing; None if there seem to be none."""
    shape, fit, stuck = worlds.shape, int(fits.max()), 0
    nearest = worlds.rows[fits == fit]
    while stuck < PATIENCE:
        rows, place = nearest[(luck.random(CLIMBERS) * len(nearest)).astype(int)], max(0, -(-fit // FAR))
        bold = stuck >= CAREFUL or not worlds.is_pooled
        changes = list(_swaps(witness, rows, place, bold, luck))
        if bold:
            changes += _recounts(worlds, rows, int(witness.tape[place]), place * FAR - fit, luck)
        rows = np.vstack([rows[:1], *changes])
        step = test(Worlds(shape, rows, np.ones(len(rows))))
        if len(step.worlds):
            return step
        best = int(step.fits.max())
        nearest, fit, stuck = rows[step.fits == best], best, 0 if best > fit else stuck + 1
    return None


def _swaps(witness: Witness, before: Rows, place: int, bold: bool, luck: Luck) -> Iterator[Rows]:
    """Copies of some rows in which two unseen cards have traded faces, mostly to bring the face that was wanted."""
    shape, each = witness.shape, np.arange(len(before))
    for deck in shape.decks:
        rows, store = before.copy(), deck.store
        faces, pool = shape.cells(rows, store.face), shape.cells(rows, deck.pool)
        free = ~shape.seen(rows, deck) if bold else pool > 0
        wanted = witness.tape[place] % (store.hidden + 1) if witness.card_at(place) == store.kind.name else -1
        guided = (faces == wanted) & (each % 4 > 0)[:, None]
        one = (free * (1 + guided + luck.random(free.shape))).argmax(axis=1)
        partners = free & (faces != faces[each, one, None]) & (bold | (pool == pool[each, one, None]))
        other = np.where(partners.any(axis=1), (partners * (1 + luck.random(free.shape))).argmax(axis=1), one)
        for cells in (faces, pool, shape.cells(rows, deck.showings)):
            cells[each, one], cells[each, other] = cells[each, other], cells[each, one]
        yield rows


def _recounts(worlds: Worlds, before: Rows, wanted: int, gap: int, luck: Luck) -> Iterator[Rows]:
    """Copies of some rows in which a secret counter is as in another world, or what was seen, or nearer to that."""
    shape, game, each = worlds.shape, worlds.shape.game, np.arange(len(before))
    me = int(shape.cells(before, shape.tracking.me)[0, 0])
    for counter in game.rules.counters:
        field = game.layout.counters[counter.name]
        hidden = [cell for cell in range(len(field.initial)) if not counter_viewers(game, counter, cell) >> me & 1]
        if hidden:
            nth, other, way = (luck.random((3, len(each))) * [[len(hidden)], [len(worlds)], [8]]).astype(int)
            rows, cell = before.copy(), np.array(hidden)[nth]
            old = shape.cells(rows, field)[each, cell].astype(np.int64)
            elsewhere = shape.cells(worlds.rows, field)[other, cell]
            new = np.choose(way, [wanted, old + gap, old - gap, old + 1, old - 1, *[elsewhere] * 3])
            shape.cells(rows, field)[each, cell] = np.where((field.low <= new) & (new <= field.high), new, old)
            yield rows
