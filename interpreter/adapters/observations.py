"""Encodes what a seat can see as an observation vector of fixed size."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl import ir

from ..core.expressions import Field
from ..core.layout import CardStorage
from ..runtime.game import Game
from ..runtime.observations import OMNISCIENT, sees
from ..runtime.state import State
from ..runtime.view import counter_viewers, known_cards
from .card_marks import CardMarksEncoder

Vector = NDArray[np.float32]


class ObservationEncoder:
    """`parts` names each slice of the vector, and `low` and `high` bound every number in it.

    The other attributes say where each field goes. `native_observations.py` writes the same vector from them.
    """

    def __init__(self, game: Game) -> None:
        self.game, layout = game, game.layout
        self.parts: dict[str, slice] = {}
        self._bounds: list[tuple[int, int]] = []
        self.numbers: list[
            tuple[int, Field]
        ] = []  # An index in the vector, and the field that is copied from there on.
        self.one_hots: list[tuple[int, Field]] = []  # The same, with a one-hot slice for each cell.
        self.private_numbers: list[tuple[int, Field, list[int]]] = []  # The same, and the seats that see each cell.
        self._add_part("seat", game.players)
        self._add_part("deciding", game.players)
        self._add_part("out", game.players if layout.out else 0)
        self._add_one_hot("turn", layout.seat)
        for field in (layout.next_seat, *layout.wheels):
            if field:
                self._add_one_hot(f"wheel {field.name}" if field in layout.wheels else "plays next", field)
        for field in (layout.backwards, layout.turns_to_miss, layout.payoffs):
            if field:
                self._add_numbers(field.name, field)
        for kind, store in layout.pieces.items():
            if store.places:
                self._add_one_hot(f"pieces {kind}", store.places)
            elif store.counts:
                self._add_numbers(f"pieces {kind}", store.counts)
        for name, faces in layout.dice.items():
            self._add_one_hot(f"dice {name}", faces)
        for counter in game.rules.counters:
            if not (counter.per and counter.per.sort == "card"):
                self._add_counter(counter, layout.counters[counter.name])
        self.cards = [(store, self._add_cards(store)) for store in layout.cards.values()]
        self.card_marks = [CardMarksEncoder(game, store, self._add_part) for store in layout.cards.values()]
        stops = game.machine.stops.values()
        lines = dict.fromkeys(stop.at for stop in stops if stop.source is None)
        self.decisions = {at: place for place, at in enumerate(lines, self._add_part("decision", len(lines)))}
        names = {name.id: name for stop in stops if stop.source is None for name, _ in stop.names}
        self.names = {
            id: self._add_part(f"name {name.name} {id}", 1, *layout.bounds(name.type)) for id, name in names.items()
        }
        self.low, self.high = (np.array(each, np.float32) for each in zip(*self._bounds, strict=True))
        self.low = np.minimum(self.low, 0)  # A secret reads as 0.
        public = [pair for start, field in self.numbers for pair in enumerate(self._cells(field), start)]
        self._public_indices = np.array([place for place, _ in public], np.intp)
        self._public_sources = [cell for _, cell in public]
        self._one_hot_cells = [
            (start + (field.high + 1) * n, cell)
            for start, field in self.one_hots
            for n, cell in enumerate(self._cells(field))
        ]
        self._private_cells = [
            (start + n, cell, viewers[n])
            for start, field, viewers in self.private_numbers
            for n, cell in enumerate(self._cells(field))
        ]

    def observe(self, state: State, seat: int | None) -> Vector:
        """The observation of a seat, counted from 1. With no seat, only what is public; and for OMNISCIENT, all."""
        game, cells, vector = self.game, state.machine_state.cells, np.zeros(len(self.low), np.float32)
        vector[self._public_indices] = [cells[cell] for cell in self._public_sources]
        for start, cell in self._one_hot_cells:
            vector[start + cells[cell]] = 1
        for place, cell, viewers in self._private_cells:
            vector[place] = cells[cell] if sees(viewers, seat, game.players) else 0
        for store, starts in self.cards:
            for place, height, face, faceup in known_cards(state, store, seat):
                vector[starts[place, height] + face] += 1
                vector[starts[place, height] + store.hidden_face + 1] += faceup
        for marks in self.card_marks:
            marks.write(vector, state, seat)
        if game.layout.out:
            vector[self.parts["out"]] = [state.cells(game.layout.out)[0] >> each & 1 for each in range(game.players)]
        if seat and seat != OMNISCIENT:
            vector[seat - 1] = 1
        if (stop := state.stop) and (deciding := state.seat):
            vector[game.players + deciding - 1] = 1
            if seat in (deciding, OMNISCIENT):
                vector[self.decisions[stop.at]] = 1
                for (name, _), value in zip(stop.names, game.machine.named_values(state.machine_state), strict=True):
                    vector[self.names[name.id]] = value
        return vector

    def _add_part(self, name: str, size: int, low: int = 0, high: int = 1) -> int:
        start = len(self._bounds)
        self._bounds += [(low, max(high, low + 1))] * size
        self.parts[name] = slice(start, start + size)
        return start

    def _cells(self, field: Field) -> range:
        start = self.game.machine.evaluator.place(field)
        return range(start, start + len(field.initial))

    def _add_numbers(self, name: str, field: Field) -> None:
        self.numbers.append((self._add_part(name, len(field.initial), field.low, field.high), field))

    def _add_one_hot(self, name: str, field: Field) -> None:
        self.one_hots.append((self._add_part(name, (field.high + 1) * len(field.initial)), field))

    def _add_counter(self, counter: ir.Counter, field: Field) -> None:
        if counter.seen_by == "all":
            return self._add_numbers(f"counter {counter.name}", field)
        start = self._add_part(f"counter {counter.name}", len(field.initial), field.low, field.high)
        viewers = [counter_viewers(self.game, counter, holder) for holder in range(len(field.initial))]
        self.private_numbers.append((start, field, viewers))

    def _add_cards(self, store: CardStorage) -> dict[tuple[int, int], int]:
        """For each place and height: a count for each face, one of unseen cards, and one of those that are faceup."""
        spots = dict.fromkeys((place, height) for place, height, _ in self.game.layout.card_addresses(store.kind.name))
        spots[self.game.layout.gone, 0] = None
        size = store.hidden_face + 2
        start = self._add_part(f"cards {store.kind.name}", size * len(spots), 0, store.radix)
        return {spot: start + size * n for n, spot in enumerate(spots)}
