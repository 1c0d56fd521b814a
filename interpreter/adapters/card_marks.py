"""The slices of an observation for cards' counters, and for the parts of cards that were shown by themselves."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..core.layout import CardStorage
from ..runtime.game import Game
from ..runtime.observations import sees
from ..runtime.state import State


class CardMarksEncoder:
    """Cards go by their spot, which is a space or a height in an ordered pile, since their indices are secret.

    A counter has a number for each spot. A part has, for each spot, a flag for each seat that was shown it, and then
    its value one-hot if the observer knows that.
    """

    def __init__(self, game: Game, store: CardStorage, add_part: Callable[[str, int, int, int], int]) -> None:
        layout, kind = game.layout, store.kind.name
        addresses = layout.card_addresses(kind) if layout.card_marks(kind) else []
        ordered = [(place, height) for place, height, _ in addresses if not layout.is_unordered(place)]
        self.store, self.spots = store, {spot: n for n, spot in enumerate(ordered)}
        self.counters = [
            (field, add_part(f"counter {each.name}", len(ordered), field.low, field.high))
            for each in game.rules.counters
            if each.per and each.per.of == kind and each.seen_by == "all"
            for field in [layout.counters[each.name]]
        ]
        self.parts = [
            (part, add_part(f"shown {kind} {name}", len(ordered) * (game.players + len(part.values)), 0, 1))
            for name, part in layout.card_parts[kind].items()
        ]

    def write(self, vector: NDArray[np.float32], state: State, seat: int | None) -> None:
        if not self.spots:
            return
        store, players = self.store, state.game.players
        places, heights, faces, seen = map(state.cells, (store.place, store.height, store.face, store.seen))
        spots = [(card, self.spots.get((places[card], heights[card]))) for card in range(store.size)]
        placed = [(card, spot) for card, spot in spots if spot is not None]
        for field, start in self.counters:
            values = state.cells(field)
            for card, spot in placed:
                vector[start + spot] = values[card]
        for part, start in self.parts:
            shown = state.cells(part.shown)
            for card, spot in placed:
                if shown[card]:
                    at = start + spot * (players + len(part.values))
                    vector[at : at + players] = [shown[card] >> each & 1 for each in range(players)]
                    if sees(shown[card] | seen[card], seat, players):
                        vector[at + players + part.of_face[faces[card]]] = 1
