"""Lays an observation vector out as planes over a game's grid, for convolutional networks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from rulesrun.dsl import ir

from .observations import ObservationEncoder, Vector

MAX_NUMBERS = 1 << 22


class Planes:
    """The same numbers as the vector, in the shape (planes, rows, columns). `parts` names the slices of planes.

    What lies on the grid's spaces gets a plane for each sort of thing. Every other number fills a plane by itself.
    `sources` has the index in the vector of each number, or the vector's length where there is no space or link.
    """

    def __init__(self, encoder: ObservationEncoder) -> None:
        game, size = encoder.game, len(encoder.low)
        grids = [area for area in game.rules.board.areas if area.shape in ("grid", "hex")]
        if not grids:
            raise game.error(game.rules.at, "this game has no grid, so it has no planes", "leave out `planes=True`")
        grid = max(grids, key=lambda area: len(area.cells))
        rows: list[list[int]] = []
        self.parts: dict[str, slice] = {}
        for name, part in encoder.parts.items():
            spatial = [
                [size if space is None else plane.get(space, size) for space in grid.cells]
                for plane in _indices_by_space(encoder, name)
            ]
            spatial = [plane for plane in spatial if min(plane) < size]
            rest = sorted(set(range(part.start, part.stop)).difference(*spatial, _never_used(encoder, name)))
            self.parts[name] = slice(len(rows), len(rows) + len(spatial) + len(rest))
            if self.parts[name].stop * len(grid.cells) > MAX_NUMBERS:
                message = f"this game's planes would have more than {MAX_NUMBERS:,} numbers"
                raise game.error(game.rules.at, message, "leave out `planes=True`")
            rows += [*spatial, *([index] * len(grid.cells) for index in rest)]
        self.sources = np.array(rows, np.intp).reshape(len(rows), -1, grid.columns)
        self.low, self.high = self.of(encoder.low), np.append(encoder.high, np.float32(1))[self.sources]

    def of(self, vector: Vector) -> Vector:
        planes: Vector = np.append(vector, np.float32(0))[self.sources]
        return planes


def _indices_by_space(encoder: ObservationEncoder, name: str) -> Iterator[Mapping[int, int]]:
    """For each sort of thing that one part of the vector has on spaces: the index of its number for each space."""
    layout, start = encoder.game.layout, encoder.parts[name].start

    def spaced(first: int, step: int = 1) -> dict[int, int]:
        return {space: first + step * space for space in range(layout.spare)}

    for kind, pieces in layout.pieces.items():
        if name == f"pieces {kind}":
            yield from (spaced(start + layout.stride * identity) for identity in range(len(pieces.identities)))
    for kind, cards in layout.cards.items():
        widths = {f"cards {kind}": cards.hidden_face + 2}
        widths |= {
            f"shown {kind} {n}": layout.players + len(part.values) for n, part in layout.card_parts[kind].items()
        }
        if cards.on and name in widths:
            yield from (spaced(start + offset, widths[name]) for offset in range(widths[name]))
    for counter in encoder.game.rules.counters:
        if name == f"counter {counter.name}" and counter.per:
            if counter.per == ir.LINK:
                yield from ({end: start + link for end, link in plane.items()} for _, plane in layout.link_planes)
            elif counter.per.sort == "space" or (counter.per.sort == "card" and layout.cards[counter.per.of].on):
                yield spaced(start)


def _never_used(encoder: ObservationEncoder, name: str) -> range:
    """The numbers of pieces that are out of play, for a kind that never leaves it."""
    layout, part = encoder.game.layout, encoder.parts[name]
    is_lasting = any(name == f"pieces {kind}" and not store.perishable for kind, store in layout.pieces.items())
    return range(part.start + layout.gone, part.stop, layout.stride) if is_lasting else range(0)
