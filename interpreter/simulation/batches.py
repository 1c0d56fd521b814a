"""Splits a run of games into batches of consecutive game numbers, and schedules them on an executor.

A game's random streams depend only on the seed and its number, and tallies are added in order. So the result does not
depend on the executor or on the batch sizes, which adapt to the measured speed.
"""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self
from weakref import WeakKeyDictionary

from ..runtime.tallies import GameFaulted, Tally
from .executors import BatchExecutor, ProcessExecutor, ThreadExecutor
from .interrupts import deferred_interrupt
from .jobs import Batch, Job

if TYPE_CHECKING:
    from .cluster import Cluster

MAX_BATCH = 1 << 20
Progress = Callable[[int, int], None]  # Called several times a second with the games played and the games wanted.


@dataclass(frozen=True)
class Run:
    """The tally of consecutive games, and the time they took without start-up and compiling."""

    tally: Tally
    seconds: float


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `run` holds the games before the first one that was not finished."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run


def core_count() -> int:
    """How many processors this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Plays any number of jobs on `jobs` cores (None: all), or on the Dask scheduler at `cluster`. Use it in `with`."""

    def __init__(self, jobs: int | None = None, cluster: str | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise ValueError(f"jobs must be at least 1, not {jobs}")
        self.jobs = jobs
        self._batch_sizes = WeakKeyDictionary[Job, int]()  # What each job's last run found to suit it.
        self._cluster: Cluster | None = None
        if cluster is not None:
            from . import cluster as clusters  # Only here, since it imports asyncio, which is slow to load.

            self._cluster = clusters.Cluster(cluster, jobs or core_count())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._cluster:
            self._cluster.close()

    def play(self, job: Job, games: int, first: int = 1, progress: Progress | None = None) -> Run:
        """Play so many games from number `first`. The earliest of them to fault is raised as a `RulesError`."""
        tally, began = Tally(), None
        try:
            with closing(self._make_executor(job, games)) as executor, deferred_interrupt() as stop_if_interrupted:
                began = time.perf_counter()
                scheduler = _BatchScheduler(executor, first, games, self._batch_sizes.get(job, 1))
                while tally.games < games:
                    for batch in scheduler.collect():
                        tally += batch
                    if progress:
                        progress(tally.games, games)
                    stop_if_interrupted()
                self._batch_sizes[job] = scheduler.size
                return Run(tally, time.perf_counter() - began)
        except GameFaulted as faulted:
            raise job.fault_to_error(faulted) from None
        except KeyboardInterrupt:
            raise Interrupted(Run(tally, 0.0 if began is None else time.perf_counter() - began)) from None

    def _make_executor(self, job: Job, games: int) -> BatchExecutor:
        if self._cluster:
            return self._cluster.executor(job)
        size = max(1, min(games, self.jobs or core_count()))
        if job.is_native:
            return ThreadExecutor(job, size)
        if size == 1 or (job.has_users_bots and not self.jobs):  # In another process, a bot's side effects are lost.
            return ThreadExecutor(job, 1)
        return ProcessExecutor(job, size)


class _BatchScheduler:
    """Keeps an executor busy with batches of about its `batch_seconds`, and returns their tallies in order."""

    def __init__(self, executor: BatchExecutor, first: int, games: int, size: int) -> None:
        self._executor, self._next, self._end, self._games = executor, first, first + games, games
        self.size = size
        # A run that is known to be short is shared out at once.
        self._least = -(-games // executor.size) if games <= size * executor.size else 1
        self._submitted: deque[Future[Batch]] = deque()

    def collect(self) -> list[Tally]:
        executor = self._executor
        running = [each for each in self._submitted if not each.done()]
        while self._next < self._end and len(running) < 2 * executor.size and len(self._submitted) < 16 * executor.size:
            # Batches shrink towards the end, so that all finish at about the same time.
            left = self._end - self._next
            share = max(self._least, left // (2 * executor.size), min(self.size, self._games // executor.size) // 8)
            count = min(self.size, left, share)
            running.append(executor.submit(self._next, count))
            self._submitted.append(running[-1])
            self._next += count
        if self._submitted[0] in running:
            wait(running, 0.1, FIRST_COMPLETED)
        tallies = []
        while self._submitted and self._submitted[0].done():
            tally, seconds = executor.result(self._submitted.popleft())
            fitting = int(tally.games * executor.batch_seconds / max(seconds, 1e-6))
            self.size = max(1, min(fitting, 32 * tally.games, MAX_BATCH))
            tallies.append(tally)
        executor.check_health()
        return tallies
