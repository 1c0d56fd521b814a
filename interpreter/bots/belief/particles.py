"""Worlds: packed positions that a seat thinks possible, as the rows of an array, each with a weight."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...codegen.kernels.belief_update import START
from ...codegen.kernels.search_tree import STIR
from ...codegen.memory import BLOCK, Packing, cell_of
from ...core.expressions import Field
from ...core.program import Stop
from ...runtime.game import Game
from .lazy_shuffles import Deck, Tracking

Rows = NDArray[np.uint8]
Numbers = NDArray[Any]
Luck = np.random.Generator  # Only `random` is used, whose draws no version of numpy changes.


class Shape:
    """Where each field lies in the rows of one game's worlds."""

    def __init__(self, game: Game) -> None:
        self.game, self.tracking = game, Tracking(game)
        self.decks, self.packing = self.tracking.decks, Packing(self.tracking.program)
        stores = [deck.store for deck in self.decks]
        cards = [each for s in stores for each in (s.face, s.place, s.height, s.seen, s.faceup, s.holds, s.on) if each]
        self.card_fields = [*cards, *self.tracking.untidy]
        self._plain = self.mask([*self.card_fields, *(each for deck in self.decks for each in deck.notes)])
        self.pointing = np.array([self._points(block.exit) for block in game.program.blocks])
        # By block, with two more at the end for START and OVER.
        self.shuffling = np.array([n in self.tracking.shuffling for n in range(len(game.program.blocks) + 2)])
        places = range(game.layout.stride + len(game.layout.piles))
        self.viewers = np.array([game.layout.viewers(place) for place in places])

    def first(self, seat: int) -> Worlds:
        """The one world before the game has begun, for a seat counted from 0."""
        fields = self.tracking.program.fields
        packed = self.packing.pack((START, *(value for field in fields for value in field.initial)))
        rows = np.frombuffer(packed, np.uint8).reshape(1, -1).copy()
        self.cells(rows, self.tracking.me)[:] = seat
        return Worlds(self, rows, np.ones(1))

    def cells(self, rows: Rows, field: Field) -> Numbers:
        """A field of numbers in some rows, as an array that can be written to."""
        cell, start = cell_of(field), self.packing.offsets[field]
        return rows[:, start : start + cell.size * len(field.initial)].view(f"{'ui'[cell.signed]}{cell.size}")

    def blocks(self, rows: Rows) -> Numbers:
        return rows[:, : BLOCK.size].view(np.int32)[:, 0]

    def seen(self, rows: Rows, deck: Deck) -> NDArray[np.bool_]:
        """Which cards the seat has seen where they lie."""
        return (self.cells(rows, deck.store.seen) >> self.cells(rows, self.tracking.me) & 1).astype(bool)

    def mask(self, fields: list[Field]) -> Rows:
        """A row with all its bits set but those of some fields."""
        mask = np.full(self.packing.size, 255, np.uint8)
        for field in fields:
            mask[self.packing.offsets[field] :][: cell_of(field).size * len(field.initial)] = 0
        return mask

    def keys(self, rows: Rows) -> NDArray[np.uint64]:
        """A hash of each row that leaves out what rivals remember, and which face each card of a pool has."""
        words = (rows & self._plain).view(np.uint64)
        keys: NDArray[np.uint64] = stirred(words + _salts(words.shape[1])).sum(axis=1)
        for kind, deck in enumerate(self.decks):
            store, pool = deck.store, self.cells(rows, deck.pool).astype(np.uint64)
            # While a name stands for a card, it matters which card lies where.
            code = self.pointing[self.blocks(rows), None] * _salts(store.size) + np.uint64(kind)
            face = np.where(pool, pool + np.uint64(store.hidden), self.cells(rows, store.face))
            place, height, faceup = (self.cells(rows, each) for each in (store.place, store.height, store.faceup))
            for part in (face, place, height, faceup * 2 + self.seen(rows, deck)):
                code = code * np.uint64(STIR) + part
            keys += stirred(code).sum(axis=1)
        return keys

    def _points(self, exit: object) -> bool:
        """Whether a stop has a local that could be a card, or a set of them."""
        live = exit.live if isinstance(exit, Stop) else ()
        return any(deck.store.radix in (each.width, each.high + 1) for each in live for deck in self.decks)


@dataclass(frozen=True)
class Worlds:
    """Never changed once it is part of a belief."""

    shape: Shape
    rows: Rows
    weights: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Numbers) -> Worlds:
        return Worlds(self.shape, self.rows[which], self.weights[which])

    def __add__(self, other: Worlds) -> Worlds:
        return Worlds(self.shape, np.vstack([self.rows, other.rows]), np.hstack([self.weights, other.weights]))

    @property
    def is_pooled(self) -> bool:
        """Whether any of them stands for several deals."""
        return any(self.shape.cells(self.rows, deck.pool).any() for deck in self.shape.decks)

    def merged(self) -> Worlds:
        """The first of each lot that are alike, with the weight of them all."""
        if len(self) < 2:
            return self
        _, firsts, lots = np.unique(self.shape.keys(self.rows), return_index=True, return_inverse=True)
        order = firsts.argsort()
        return Worlds(self.shape, self.rows[firsts[order]], np.bincount(lots, self.weights)[order].astype(float))

    def drawn(self, count: int, luck: Luck) -> Worlds:
        """So many, in no order, each as often as its weight says, give or take one."""
        shares = self.weights.cumsum()
        which = shares[:-1].searchsorted((np.arange(count) + luck.random()) * shares[-1] / count, "right")
        return replace(self[which[luck.random(count).argsort()]], weights=np.full(count, shares[-1] / count))

    def thinned(self, most: int, luck: Luck) -> Worlds:
        return self if len(self) <= most else self.drawn(most, luck).merged()


def stirred(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for shift in (32, 29):
        words = (words ^ words >> np.uint64(shift)) * np.uint64(STIR)
    return words ^ words >> np.uint64(32)


@cache
def _salts(count: int) -> NDArray[np.uint64]:
    return stirred(np.arange(1, count + 1, dtype=np.uint64))
