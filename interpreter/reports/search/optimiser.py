"""Finds the setting nearest to the goals. Games go only where they can change the answer.

Each new setting costs a compilation, and gets a few games. A small space is tried in full, and a large one where a
surrogate model points. Then the leader and its strongest rival are given more games in turn, until no rival can be
nearer by more than the precision: the LUCB method (Kalyanakrishnan and others, 2012).
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rulesrun.dsl.diagnostics import RulesError

from ...runtime.faults import PlayFault
from ...simulation.batches import Progress, Workers
from ...simulation.jobs import Job
from ..statistics.estimates import OptionValue
from ..statistics.sample_size import PILOT_FIRST_GAME
from .candidates import Candidate
from .goals import Goal
from .space import Point, SettingSpace

SCREENING_GAMES = 3000
MAX_SETTINGS = 500
_MIN_USUAL_SETTINGS, _MAX_USUAL_SETTINGS, _USUAL_BLOCKS = 26, 120, 1600
_USUAL_RACE_TURNS = 8_000_000
_LOOKS = 4  # About how often a setting's bounds are consulted.
_EXPLORING_SHARE, _SCREENING_SHARE, _RACING_SHARE = 0.6, 0.4, 0.8  # Of the time allowed; the rest is for confirming.


@dataclass(frozen=True)
class SearchBudget:
    """`precision` is a distance. Unless `is_open`, the usual counts of settings and turns also end the search.

    Those counts, unlike `seconds`, give the same answer on every machine.
    """

    precision: float
    seconds: float
    is_open: bool


class Optimiser:
    """After `run`, or an interruption of it, `candidates` holds what is known. `refused` are settings with errors."""

    def __init__(
        self,
        space: SettingSpace,
        goals: Sequence[Goal],
        make_job: Callable[[dict[str, OptionValue]], Job],
        budget: SearchBudget,
        blocks: int,
        progress: Progress | None,
    ) -> None:
        """`blocks` is the size of the game's program: small ones compile quickly, so more of them are tried."""
        self.space, self.goals, self.budget, self._make_job, self._progress = space, goals, budget, make_job, progress
        self._usual = min(max(_USUAL_BLOCKS // blocks, _MIN_USUAL_SETTINGS), _MAX_USUAL_SETTINGS)
        self._most = min(space.size, MAX_SETTINGS if budget.is_open else self._usual)
        self._turns_left = math.inf if budget.is_open else _USUAL_RACE_TURNS
        self.candidates: dict[Point, Candidate] = {}
        self.refused: dict[Point, RulesError] = {}
        self.was_short_of_time = False
        self._began = time.perf_counter()

    @property
    def tried(self) -> int:
        return len(self.candidates) + len(self.refused)

    def ranked(self) -> list[Candidate]:
        """Those that have every figure, nearest first. Of equals, the most like the game's own comes first."""
        measured = [each for each in self.candidates.values() if each.distance < math.inf]
        if not measured:
            return []
        changes = self.space.changes_from_own(np.array([each.point for each in measured]))
        return [each for each, _ in sorted(zip(measured, changes, strict=True), key=lambda x: (x[0].distance, x[1]))]

    def shortfall(self, among_tried: bool = False) -> float:
        """The most by which any setting can be nearer than the leader. An untried one might meet the goals exactly."""
        leader, *rest = self.ranked()
        untried = [0.0] * (self.tried < self.space.size and not among_tried)
        return max(leader.farthest - min([*untried, *(each.nearest for each in rest)], default=math.inf), 0)

    def seconds_until(self, share: float) -> float:
        """How long until this share of the time allowed has passed."""
        return share * self.budget.seconds - (time.perf_counter() - self._began)

    def show_progress(self) -> None:
        if self._progress:
            self._progress(self.tried, max(min(self._most, self._usual * (1 + self.tried // self._usual)), self.tried))

    def run(self, workers: Workers) -> None:
        self._explore(workers)
        while self.ranked() and self.shortfall(among_tried=True) > self.budget.precision:
            leader, *rest = self.ranked()
            rival = min(rest, key=lambda each: each.nearest)
            is_vaguer = leader.farthest - leader.distance >= rival.distance - rival.nearest
            if not self._play_more(workers, leader if is_vaguer else rival, _RACING_SHARE):
                break

    def _explore(self, workers: Workers) -> None:
        best, improved_at = math.inf, 0
        for point in self._proposals():
            self._screen(workers, point)
            if self.tried >= self._most:
                break
            if self.space.size > self._usual and self._is_near_enough(workers):
                break
            if (ranked := self.ranked()) and ranked[0].distance < best - self.budget.precision / 2:
                best, improved_at = ranked[0].distance, self.tried
            if self.tried - improved_at >= 2 * self._usual and self.space.size > 4 * self._usual:
                break
            if self.tried >= 2 and self.seconds_until(_EXPLORING_SHARE) <= 0:
                self.was_short_of_time = True
                break

    def _is_near_enough(self, workers: Workers) -> bool:
        """Whether the leader is so near that no setting can beat it by the precision. One that may be is played on."""
        while (ranked := self.ranked()) and (leader := ranked[0]).distance < self.budget.precision * 0.6:
            if leader.farthest <= self.budget.precision:
                return True
            if not self._play_more(workers, leader, _EXPLORING_SHARE):
                return True  # No more games can be had, so a better setting could not be told from this one.
        return False

    def _proposals(self) -> Iterator[Point]:
        """The game's own setting, a Latin hypercube, and then the surrogate's choices. Only the dice vary by seed."""
        space, rng = self.space, np.random.default_rng(0)
        count = min(2 * len(space.axes) + 1, self._usual // 3)
        places = (rng.permuted(np.tile(np.arange(count), (len(space.axes), 1)), axis=1).T + 0.5) / count
        yield from dict.fromkeys([space.own, *map(tuple, space.from_unit(places).tolist())])
        surrogate = None
        while self.tried < space.size:
            point, ranked = None, self.ranked()
            if len(ranked) > 1 and (space.size > self._usual or self.was_short_of_time):
                from .surrogate import Surrogate  # Imported here because scikit-learn is slow to load.

                surrogate = surrogate or Surrogate(space, self.goals, rng)
                failed = (self.candidates.keys() | self.refused.keys()) - {each.point for each in ranked}
                point = surrogate.propose(ranked, sorted(failed))
            while point is None or point in self.candidates or point in self.refused:
                point = tuple(int(rng.integers(len(axis.values))) for axis in space.axes)
            yield point

    def _screen(self, workers: Workers, point: Point) -> None:
        self.show_progress()
        try:
            job = self._make_job(self.space.setting(point))
        except RulesError as fault:
            self.refused[point] = fault
            return
        candidate = Candidate(point, self.space.name(point), job, self.goals, PILOT_FIRST_GAME, self._most * _LOOKS)
        self.candidates[point] = candidate
        seconds = _SCREENING_SHARE * self.budget.seconds / min(self._most, self._usual)
        self._play(workers, candidate, SCREENING_GAMES, seconds)

    def _play_more(self, workers: Workers, candidate: Candidate, share: float) -> bool:
        """Double a setting's games. False if the budget does not allow it."""
        if (turns := candidate.games * candidate.turns_a_game) > self._turns_left:
            return False
        self._turns_left -= turns
        return self._play(workers, candidate, 2 * candidate.games, self.seconds_until(share))

    def _play(self, workers: Workers, candidate: Candidate, games: int, seconds: float) -> bool:
        try:
            is_done = candidate.play(workers, games, seconds, self.show_progress)
        except PlayFault as fault:
            self.refused[candidate.point] = fault
            del self.candidates[candidate.point]
            return True
        self.was_short_of_time |= not is_done
        return is_done
