"""Writes observations in machine code. It must agree with `ObservationEncoder.observe` and `Planes.of`."""

from __future__ import annotations

import numpy as np

from ..codegen.builder import FunctionBuilder, IntType
from ..codegen.control_flow import GameKernel
from ..codegen.floats import convert_to_singles, fill_singles, store_single
from ..codegen.values import Value
from ..core.layout import CardStorage
from ..core.program import Stop
from .card_marks import CardMarksEncoder
from .observations import ObservationEncoder
from .planes import Planes

_SINGLE = IntType(4)  # To move one unchanged.


class NativeObserver:
    """The `Observer` of one batch kernel. For planes, the vector is first written in the workspace."""

    def __init__(self, encoder: ObservationEncoder, planes: Planes | None) -> None:
        self._encoder, self._planes, self._layout = encoder, planes, encoder.game.layout
        self._length = len(encoder.low)
        self.size = planes.sources.size if planes else self._length
        self._scratch: Value | None = None

    def begin(self, kernel: GameKernel, output: Value, stop: Stop | None) -> None:
        builder, encoder, vector = kernel.builder, self._encoder, self._vector(kernel.builder, output)
        cleared = 0
        for start, count in [*((start, len(field.initial)) for start, field in encoder.numbers), (self._length, 0)]:
            fill_singles(builder, builder.address(vector, cleared, 4), 0, start - cleared)
            cleared = start + count
        if stop:
            store_single(builder, vector, kernel.emit.number(stop.seat) + encoder.parts["deciding"].start, 1)
            store_single(builder, vector, encoder.decisions[stop.at], 1)
            for name, value in stop.names:
                store_single(builder, vector, encoder.names[name.id], kernel.emit.number(value))

    def finish(self, kernel: GameKernel, output: Value, seat: Value) -> None:
        builder, cells, encoder, layout = kernel.builder, kernel.cells, self._encoder, self._layout
        vector = self._vector(builder, output)
        store_single(builder, vector, seat, 1)
        for each in range(layout.players if layout.out else 0):
            assert layout.out
            store_single(builder, vector, encoder.parts["out"].start + each, cells.load(layout.out) >> each & 1)
        for start, field in encoder.numbers:
            if len(field.initial) == 1:
                store_single(builder, vector, start, cells.load(field))
            else:
                target = builder.address(vector, start, 4)
                convert_to_singles(builder, target, *cells.location(field), len(field.initial))
        for start, field in encoder.one_hots:
            if len(field.initial) == 1:
                store_single(builder, vector, cells.load(field) + start, 1)
            else:
                with builder.for_range(len(field.initial)) as cell:
                    store_single(builder, vector, cell * (field.high + 1) + cells.load(field, cell) + start, 1)
        for start, field, viewers in encoder.private_numbers:
            with builder.for_range(len(field.initial)) as cell:
                is_seen = builder.look_up(viewers, cell) >> seat & 1
                value = cells.load(field, cell if len(field.initial) > 1 else 0)
                store_single(builder, vector, cell + start, builder.select(is_seen, value, 0))
        for (store, starts), marks in zip(encoder.cards, encoder.card_marks, strict=True):
            with builder.for_range(store.size) as card:
                self._write_card(kernel, vector, store, starts, marks, card if store.size > 1 else 0, seat)
        if self._planes:
            _spread(builder, vector, output, self._planes)

    def _vector(self, builder: FunctionBuilder, output: Value) -> Value:
        if self._planes and self._scratch is None:
            self._scratch = builder.alloc_workspace(4 * (self._length + 1))  # The last stays 0, for gaps.
        return output if self._scratch is None else self._scratch

    def _write_card(
        self, kernel: GameKernel, vector: Value, store: CardStorage, starts: dict[tuple[int, int], int],
        marks: CardMarksEncoder, card: Value | int, seat: Value,
    ) -> None:  # fmt: skip
        builder, cells, players = kernel.builder, kernel.cells, self._layout.players
        place, height, face, seen = (cells.load(f, card) for f in (store.place, store.height, store.face, store.seen))
        places = range(store.place.high + 1)
        start = builder.look_up([starts.get((each, 0), 0) for each in places], place) + height * (store.hidden_face + 2)
        store_single(builder, vector, start + builder.select(seen >> seat & 1, face, store.hidden_face), 1, add=True)
        store_single(builder, vector, start + (store.hidden_face + 1), cells.load(store.faceup, card), add=True)
        if not marks.spots:
            return
        bottom = builder.look_up([marks.spots.get((each, 0), -1) for each in places], place)
        with builder.if_then(bottom > -1):
            spot = bottom + height
            for field, first in marks.counters:
                store_single(builder, vector, spot + first, cells.load(field, card))
            for part, first in marks.parts:
                shown, at = cells.load(part.shown, card), spot * (players + len(part.values)) + first
                with builder.if_then(shown):
                    for each in range(players):
                        store_single(builder, vector, at + each, shown >> each & 1)
                    value = builder.look_up(part.of_face, face)
                    store_single(builder, vector, at + value + players, (shown | seen) >> seat & 1)


def _spread(builder: FunctionBuilder, vector: Value, output: Value, planes: Planes) -> None:
    """Write each plane by the quickest of three ways: fill it with one number, copy a run, or gather it."""
    sources = planes.sources.reshape(len(planes.sources), -1)
    area, steps = sources.shape[1], np.diff(sources)
    is_filled = (steps == 0).all(axis=1)
    is_run = (steps == 1).all(axis=1) & ~is_filled
    for way, chosen in (("fill", is_filled), ("copy", is_run), ("gather", ~(is_filled | is_run))):
        if not chosen.any():
            continue
        with builder.for_range(int(chosen.sum())) as number:
            plane = builder.address(output, builder.look_up(np.flatnonzero(chosen).tolist(), number), 4 * area)
            first = builder.address(vector, builder.look_up(sources[chosen, 0].tolist(), number), 4)
            if way == "fill":
                fill_singles(builder, plane, builder.load(first, 0, _SINGLE), area)
            elif way == "copy":
                builder.copy(plane, first, 4 * area)
            else:
                with builder.for_range(area) as cell:
                    source = builder.look_up(sources[chosen].ravel().tolist(), number * area + cell)
                    builder.store(plane, cell, builder.load(vector, source, _SINGLE), _SINGLE)
