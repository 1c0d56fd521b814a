"""Weighted sets of particles, stored as an array with a packed position in each row, and their resampling."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...codegen.kernels.belief_update import START
from ...codegen.kernels.search_tree import HASH_MULTIPLIER
from ...codegen.memory import BLOCK_TYPE, PackedLayout, int_type_of
from ...core.expressions import Field
from ...core.program import Stop
from ...runtime.game import Game
from ..rng import Rng
from .lazy_shuffles import LazyShuffleProgram, TrackedDeck

Rows = NDArray[np.uint8]
Numbers = NDArray[Any]


class ParticleSchema:
    """The byte layout of one game's particles, with array views of their fields."""

    def __init__(self, game: Game) -> None:
        self.game, self.lazy = game, LazyShuffleProgram(game)
        self.decks, self.packing = self.lazy.decks, PackedLayout(self.lazy.program)
        stores = [deck.store for deck in self.decks]
        cards = [
            each for s in stores for each in (s.face, s.place, s.height, s.seen, s.faceup, s.contents, s.on) if each
        ]
        self.card_fields = [*cards, *self.lazy.unsorted_flags]
        self._non_card_mask = self.mask(
            [*self.card_fields, self.lazy.ancestor, *(each for deck in self.decks for each in deck.tracking_fields)]
        )
        self.has_card_local = np.array([self._may_hold_card(block.exit) for block in game.program.blocks])
        # By block, with two more at the end for START and OVER.
        self.shuffle_blocks = np.array([n in self.lazy.shuffle_blocks for n in range(len(game.program.blocks) + 2)])
        places = range(game.layout.stride + len(game.layout.piles))
        self.viewers = np.array([game.layout.viewers(place) for place in places])

    def initial_particles(self, seat: int) -> Particles:
        """The single particle before the game begins, for a seat counted from 0."""
        fields = self.lazy.program.fields
        packed = self.packing.pack((START, *(value for field in fields for value in field.initial)))
        rows = np.frombuffer(packed, np.uint8).reshape(1, -1).copy()
        self.cells(rows, self.lazy.me)[:] = seat
        return Particles(self, rows, np.ones(1))

    def cells(self, rows: Rows, field: Field) -> Numbers:
        """A writable view of a numeric field in each row."""
        cell, start = int_type_of(field), self.packing.offsets[field]
        return rows[:, start : start + cell.size * len(field.initial)].view(f"{'ui'[cell.signed]}{cell.size}")

    def blocks(self, rows: Rows) -> Numbers:
        return rows[:, : BLOCK_TYPE.size].view(np.int32)[:, 0]

    def seen(self, rows: Rows, deck: TrackedDeck) -> NDArray[np.bool_]:
        """Which cards the seat has seen where they lie."""
        return (self.cells(rows, deck.store.seen) >> self.cells(rows, self.lazy.me) & 1).astype(bool)

    def mask(self, fields: list[Field]) -> Rows:
        """A row with all its bits set but those of some fields."""
        mask = np.full(self.packing.size, 255, np.uint8)
        for field in fields:
            mask[self.packing.offsets[field] :][: int_type_of(field).size * len(field.initial)] = 0
        return mask

    def hashes(self, rows: Rows) -> NDArray[np.uint64]:
        """A hash of each row that ignores what rivals have seen, and the order of the faces within a pool."""
        words = (rows & self._non_card_mask).view(np.uint64)
        keys: NDArray[np.uint64] = mix_hash(words + _salts(words.shape[1])).sum(axis=1)
        for kind, deck in enumerate(self.decks):
            store, pool = deck.store, self.cells(rows, deck.pool).astype(np.uint64)
            # While a local may refer to a card by its index, the indices matter too.
            code = self.has_card_local[self.blocks(rows), None] * _salts(store.size) + np.uint64(kind)
            face = np.where(pool, pool + np.uint64(store.hidden_face), self.cells(rows, store.face))
            place, height, faceup = (self.cells(rows, each) for each in (store.place, store.height, store.faceup))
            for part in (face, place, height, faceup * 2 + self.seen(rows, deck)):
                code = code * np.uint64(HASH_MULTIPLIER) + part
            keys += mix_hash(code).sum(axis=1)
        return keys

    def _may_hold_card(self, exit: object) -> bool:
        """Whether a stop has a local that could be a card, or a set of them."""
        live = exit.live if isinstance(exit, Stop) else ()
        return any(deck.store.radix in (each.width, each.high + 1) for each in live for deck in self.decks)


@dataclass(frozen=True)
class Particles:
    """Rows with their weights. They must not be modified once they are part of a belief."""

    schema: ParticleSchema
    rows: Rows
    weights: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Numbers) -> Particles:
        return Particles(self.schema, self.rows[which], self.weights[which])

    def __add__(self, other: Particles) -> Particles:
        return Particles(self.schema, np.vstack([self.rows, other.rows]), np.hstack([self.weights, other.weights]))

    @property
    def has_pools(self) -> bool:
        """Whether any particle stands for several deals."""
        return any(self.schema.cells(self.rows, deck.pool).any() for deck in self.schema.decks)

    def merge_duplicates(self) -> Particles:
        """The first of each group of equivalent particles, with the group's total weight."""
        if len(self) < 2:
            return self
        _, firsts, groups = np.unique(self.schema.hashes(self.rows), return_index=True, return_inverse=True)
        order = firsts.argsort()
        return Particles(self.schema, self.rows[firsts[order]], np.bincount(groups, self.weights)[order].astype(float))

    def resample(self, count: int, rng: Rng) -> Particles:
        """Systematic resampling: `count` particles of equal weight, in random order."""
        shares = self.weights.cumsum()
        which = shares[:-1].searchsorted((np.arange(count) + rng.random()) * shares[-1] / count, "right")
        return replace(self[which[rng.random(count).argsort()]], weights=np.full(count, shares[-1] / count))

    def downsample(self, most: int, rng: Rng) -> Particles:
        return self if len(self) <= most else self.resample(most, rng).merge_duplicates()


def mix_hash(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for shift in (32, 29):
        words = (words ^ words >> np.uint64(shift)) * np.uint64(HASH_MULTIPLIER)
    return words ^ words >> np.uint64(32)


@cache
def _salts(count: int) -> NDArray[np.uint64]:
    return mix_hash(np.arange(1, count + 1, dtype=np.uint64))
