"""When no world fits what was seen: changes what the seat cannot see in the best of them, until it does."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ..native.following import FAR
from ..view import counter_viewers
from .witness import Step, Witness
from .worlds import Luck, Numbers, Rows, Shape, Worlds

TRIES = 192  # Changes of each sort that are tried at once.
CAREFUL, PATIENCE = 6, 60  # After so many rounds with no headway, it meddles with all that is unseen; and it gives up.


def mended(witness: Witness, worlds: Worlds, fits: Numbers, test: Callable[[Worlds], Step], luck: Luck) -> Step | None:
    """What `test` makes of the nearest world that passes it, found by climbing; None if there seems to be none."""
    shape, row, fit, stuck = worlds.shape, worlds.rows[fits.argmax()], int(fits.max()), 0
    while stuck < PATIENCE:
        place = max(0, -(-fit // FAR))
        bold = stuck >= CAREFUL or not Worlds(shape, row[None], np.ones(1)).is_pooled
        changes = list(_swaps(witness, row, place, bold, luck))
        if bold:
            changes += _recounts(worlds, row, [int(witness.tape[place]), place * FAR - fit], luck)
        rows = np.vstack([row[None], *changes])
        step = test(Worlds(shape, rows, np.ones(len(rows))))
        if len(step.worlds):
            return step
        best = int((step.fits + luck.random(len(rows)) / 2).argmax())
        stuck = 0 if step.fits[best] > fit else stuck + 1
        row, fit = rows[best], int(step.fits[best])
    return None


def _swaps(witness: Witness, row: Rows, place: int, bold: bool, luck: Luck) -> Iterator[Rows]:
    """Copies of a row in which two unseen cards have traded faces, most of them to bring the face that was wanted."""
    shape = witness.shape
    for deck in shape.decks:
        store = deck.store
        faces, pool = shape.cells(row[None], store.face)[0], shape.cells(row[None], deck.pool)[0]
        unseen = ~shape.seen(row[None], deck)[0]
        pairs = (faces[:, None] < faces) & unseen[:, None] & unseen
        if not bold:
            pairs &= (pool[:, None] == pool) & (pool > 0)
        ones, others = pairs.nonzero()
        rank = luck.random(len(ones))
        if witness.card_at(place) == store.kind.name:
            wanted = witness.tape[place] % (store.hidden + 1)
            rank *= np.where((faces[ones] == wanted) | (faces[others] == wanted), 1 / store.size, 1)
        chosen = rank.argsort()[:TRIES]
        rows, each, one, other = np.tile(row, (len(chosen), 1)), np.arange(len(chosen)), ones[chosen], others[chosen]
        for field in (store.face, deck.pool, deck.showings):
            cells = shape.cells(rows, field)
            cells[each, one], cells[each, other] = cells[each, other], cells[each, one]
        yield rows


def _recounts(worlds: Worlds, row: Rows, clues: list[int], luck: Luck) -> Iterator[Rows]:
    """Copies of a row in which a secret counter is as in another world, or is what was seen, or has moved that way."""
    shape, (wanted, gap) = worlds.shape, clues
    for counter in shape.game.rules.counters:
        field, hidden = shape.game.layout.counters[counter.name], _hidden_cells(shape, row, counter.name)
        if len(hidden):
            rows, each = np.tile(row, (TRIES, 1)), np.arange(TRIES)
            cell, other, way = (luck.random((3, TRIES)) * [[len(hidden)], [len(worlds)], [8]]).astype(int)
            old = shape.cells(rows, field)[each, hidden[cell]].astype(np.int64)
            elsewhere = shape.cells(worlds.rows, field)[other, hidden[cell]]
            new = np.choose(way, [wanted, old + gap, old - gap, old + 1, old - 1, *[elsewhere] * 3])
            shape.cells(rows, field)[each, hidden[cell]] = np.where((field.low <= new) & (new <= field.high), new, old)
            yield rows


def _hidden_cells(shape: Shape, row: Rows, name: str) -> Numbers:
    game, me = shape.game, int(shape.cells(row[None], shape.tracking.me)[0, 0])
    counter = next(each for each in game.rules.counters if each.name == name)
    cells = range(len(game.layout.counters[name].initial))
    return np.array([cell for cell in cells if not counter_viewers(game, counter, cell) >> me & 1], int)
