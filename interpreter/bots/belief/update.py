"""Particle-filter update: advances each particle by one stop, and drops those that contradict the observed events.

In: particles, and the events that a seat observed between two of its decisions. Out: every successor that logs the same
events, weighted by its probability. The work is done by `codegen.kernels.belief_update`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl import ir

from ...codegen.builder import Module
from ...codegen.jit import CompiledModule
from ...codegen.kernels.belief_update import (
    ACTION,
    ARRIVED,
    END,
    FIT_SCALE,
    HIDDEN,
    NO_ACTION,
    NOTE_WORDS,
    PARENT,
    TOTAL,
    WEIGHT,
    BeliefUpdateKernel,
)
from ...codegen.limits import limits_of
from ...core.program import EventSite
from ...runtime.game import Game
from ...runtime.observations import Observation
from . import card_pools
from .particles import Numbers, Particles, ParticleSchema, Rows

MAX_CHILDREN, MAX_CHILD_BYTES = 1 << 16, 1 << 26  # Limits on the particles that one step makes.
MAX_CHILDREN_WITH_SETS = 4096  # Of particles with pools, since a set chosen in secret gives each deal hundreds.


class UpdateResult(NamedTuple):
    """The surviving `particles`, which have `arrived` at the seat's decision, and how well each parent `fits`.

    `parent` has each survivor's index among the rows `before` the step, and `actions` what led to it.
    """

    particles: Particles
    arrived: NDArray[np.bool_]
    fits: Numbers
    before: Rows
    parent: Numbers
    actions: Numbers


@lru_cache(maxsize=8)
def compile_update_kernel(game: Game) -> tuple[ParticleSchema, CompiledModule]:
    """The schema of a game's particles, and the kernel that advances them."""
    schema, module = ParticleSchema(game), Module()
    BeliefUpdateKernel(module, schema.lazy.program, schema.lazy.me, schema.lazy.cursor)
    return schema, module.compile()


class BeliefUpdater:
    """Tests particles against observed `sights`, and against the legal actions then `offered` to the seat.

    `tape` is the sights as the kernel reads them: a word for each event's site, then one for each of its details.
    """

    def __init__(self, game: Game, sights: Sequence[Observation] = (), offered: Sequence[int] = ()) -> None:
        self.schema, self._compiled = compile_update_kernel(game)
        words = [HIDDEN if word is None else word for event, details in sights for word in (event, *details)]
        self.tape = np.array([*words, END], np.int64)
        self._game, self._sights, self._count = game, sights, len(offered)
        self.has_sets = any(each.subsets for each in game.program.decisions)
        self._offered = np.zeros(game.action_count, np.uint8)
        self._offered[list(offered)] = 1
        self._workspace, self._limits = self._compiled.new_workspace(), limits_of(game.program)

    def describe_tape(self) -> list[tuple[EventSite, ir.Type | None]]:
        """For each word of the tape but its end: the event's site, and the word's type if it is a detail."""
        sites = (self._game.program.events[sight.event] for sight in self._sights)
        return [(site, each) for site in sites for each in (None, *site.types)]

    def card_kind_at(self, place: int) -> str | None:
        """The kind of card that a word of the tape describes, if it describes one."""
        words = self.describe_tape()[place : place + 1]
        return next((each.of for _, each in words if each and each.sort == "card"), None)

    def step(self, particles: Particles, action: int) -> UpdateResult:
        """Take an action, or ANY for every one, in each particle. Successors beyond the limit are dropped."""
        fits, size = np.full(len(particles), -FIT_SCALE, np.int64), self.schema.packing.size
        most = MAX_CHILDREN_WITH_SETS if self.has_sets and particles.has_pools else MAX_CHILDREN
        most = min(most, MAX_CHILD_BYTES // size)
        for capacity in (2 * len(particles) + 256, 2 * len(particles) + most):
            rows, notes = np.empty((capacity, size), np.uint8), np.empty((capacity, NOTE_WORDS), np.int64)
            if (made := self._call_kernel(particles.rows, action, rows, notes, fits)) < capacity:
                break
        rows, notes = rows[:made], notes[:made]
        card_pools.join_pools(self.schema, rows)
        weights = particles.weights[notes[:, PARENT]] * notes[:, WEIGHT] / notes[:, TOTAL]
        return UpdateResult(
            Particles(self.schema, rows, weights),
            notes[:, ARRIVED] > 0,
            fits,
            particles.rows,
            notes[:, PARENT],
            notes[:, ACTION],
        )

    def filter_by_actions(self, particles: Particles) -> UpdateResult:
        """Keep the particles in which the seat's legal actions are exactly those offered."""
        fits = np.full(len(particles), -FIT_SCALE, np.int64)
        self._call_kernel(particles.rows, NO_ACTION, particles.rows[:0], fits[:0], fits)
        fitting = np.flatnonzero(fits == self._count)
        return UpdateResult(
            particles[fitting], np.ones(len(fitting), bool), fits - self._count, particles.rows, fitting, fitting[:0]
        )

    def _call_kernel(self, rows: Rows, action: int, children: Rows, notes: Numbers, fits: Numbers) -> int:
        arguments = rows, len(rows), self.tape, action, self._offered, children, notes, len(children), fits
        return self._compiled.call("follow", self._workspace, self._limits, *arguments)
