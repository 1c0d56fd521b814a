"""Holds worlds up against what a seat saw between two of its decisions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...codegen.builder import Module
from ...codegen.control_flow import limits_of
from ...codegen.jit import Compiled
from ...codegen.kernels.belief_update import ARRIVED, END, FAR, HIDDEN, NONE, NOTE, PARENT, TOTAL, WEIGHT, Following
from ...runtime.game import Game
from ...runtime.view import Sight
from . import shuffled_cards
from .particles import Numbers, Rows, Shape, Worlds

MOST_CHILDREN, ROOM = 1 << 16, 1 << 26  # How many worlds one step may make, and how many bytes of them.


class Step(NamedTuple):
    """The worlds that fit, at their next stops; which of them wait for the seat; and how near each parent came."""

    worlds: Worlds
    arrived: NDArray[np.bool_]
    fits: Numbers


@lru_cache(maxsize=8)
def follower(game: Game) -> tuple[Shape, Compiled]:
    """The shape of a game's worlds, and the machine code that moves them on."""
    shape, module = Shape(game), Module()
    Following(module, shape.tracking.program, shape.tracking.me, shape.tracking.cursor)
    return shape, module.compiled()


class Witness:
    """`tape` has a word for each event and each detail of some sights. `offered` are the actions that followed."""

    def __init__(self, game: Game, sights: Sequence[Sight] = (), offered: Sequence[int] = ()) -> None:
        self.shape, self._compiled = follower(game)
        words = [HIDDEN if word is None else word for event, details in sights for word in (event, *details)]
        self.tape = np.array([*words, END], np.int64)
        self._game, self._sights, self._count = game, sights, len(offered)
        self._offered = np.zeros(game.action_count, np.uint8)
        self._offered[list(offered)] = 1
        self._workspace, self._limits = self._compiled.workspace(), limits_of(game.program)

    def card_at(self, place: int) -> str | None:
        """The kind of card that a word of the tape tells of."""
        types = [each for sight in self._sights for each in (None, *self._game.program.events[sight.event].types)]
        return next((each.of for each in types[place : place + 1] if each and each.sort == "card"), None)

    def step(self, worlds: Worlds, action: int) -> Step:
        """Take an action in each world, or ANY. Where that would make too many, only some worlds go on."""
        fits, size = np.full(len(worlds), -FAR, np.int64), self.shape.packing.size
        for room in (2 * len(worlds) + 256, 2 * len(worlds) + min(ROOM // size, MOST_CHILDREN)):
            rows, notes = np.empty((room, size), np.uint8), np.empty((room, NOTE), np.int64)
            if (made := self._follow(worlds.rows, action, rows, notes, fits)) < room:
                break
        rows, notes = rows[:made], notes[:made]
        shuffled_cards.join(self.shape, rows)
        weights = worlds.weights[notes[:, PARENT]] * notes[:, WEIGHT] / notes[:, TOTAL]
        return Step(Worlds(self.shape, rows, weights), notes[:, ARRIVED] > 0, fits)

    def check(self, worlds: Worlds) -> Step:
        """Keep the worlds in which the seat has just the actions that it is offered."""
        fits = np.full(len(worlds), -FAR, np.int64)
        self._follow(worlds.rows, NONE, worlds.rows[:0], fits[:0], fits)
        fitting = worlds[fits == self._count]
        return Step(fitting, np.ones(len(fitting), bool), fits - self._count)

    def _follow(self, rows: Rows, action: int, children: Rows, notes: Numbers, fits: Numbers) -> int:
        arguments = rows, len(rows), self.tape, action, self._offered, children, notes, len(children), fits
        return self._compiled.call("follow", self._workspace, self._limits, *arguments)
