"""Executors that play a job's batches on this machine: threads for machine code, processes for Python."""

from __future__ import annotations

import multiprocessing
import os
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl.diagnostics import error, whole_file_span

from ..codegen.limits import STEPS_INDEX, limits_of
from . import processes
from .jobs import Batch, Job

T = TypeVar("T")


def run_in_daemon_thread(work: Callable[[], T]) -> Future[T]:
    """Unlike a `ThreadPoolExecutor`'s, this thread is not waited for when the program ends."""
    outcome: Future[T] = Future()
    Thread(target=_resolve_future, args=(outcome, work), daemon=True).start()
    return outcome


def _resolve_future(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as raised:
        outcome.set_exception(raised)


class BatchExecutor(ABC):
    """Plays batches of one job on `size` workers, which are ready once it is constructed.

    It works best with batches that take about `batch_seconds`.
    """

    size: int
    batch_seconds = 0.1

    @abstractmethod
    def submit(self, first: int, count: int) -> Future[Batch]: ...

    @abstractmethod
    def close(self) -> None:
        """Cancel the batches that are still being played."""

    def result(self, batch: Future[Batch]) -> Batch:
        return batch.result()

    def check_health(self) -> None:  # noqa: B027
        """Called periodically. Raises an error if the work can never finish."""


class ThreadExecutor(BatchExecutor):
    def __init__(self, job: Job, size: int) -> None:
        self.size, self._job, self._limits = size, job, limits_of(job.game.program)
        job.prepare()
        self._waiting: SimpleQueue[tuple[Future[Batch], int, int] | None] = SimpleQueue()
        for _ in range(size):
            run_in_daemon_thread(self._work)

    def submit(self, first: int, count: int) -> Future[Batch]:
        batch: Future[Batch] = Future()
        self._waiting.put((batch, first, count))
        return batch

    def close(self) -> None:
        self._limits.fill(0)
        for _ in range(self.size):
            self._waiting.put(None)

    def _work(self) -> None:
        while (order := self._waiting.get()) and self._limits.any():
            batch, first, count = order
            _resolve_future(batch, partial(self._job.play, first, count, self._limits))


class ProcessExecutor(BatchExecutor):
    def __init__(self, job: Job, size: int) -> None:
        from concurrent.futures import ProcessPoolExecutor  # Slow to import, and native runs do not need it.

        processes.exit_if_importing_script()
        context, self.size = processes.process_context(job.has_users_bots), processes.allowed_processes(size)
        self._limits = context.RawArray("q", limits_of(job.game.program).tolist())
        self._file = job.game.source.file
        self._is_importing_script = processes.imports_script(job.has_users_bots)
        job.prepare()
        self._pool = ProcessPoolExecutor(self.size, context, initializer=_init_worker, initargs=(job, self._limits))
        for ready in [self.submit(1, 0) for _ in range(self.size)]:
            self.result(ready)
        self._is_importing_script = False

    def submit(self, first: int, count: int) -> Future[Batch]:
        with self._report_killed_workers():
            return self._pool.submit(_play_batch, first, count)

    def result(self, batch: Future[Batch]) -> Batch:
        with self._report_killed_workers():
            return batch.result()

    def close(self) -> None:
        np.frombuffer(self._limits, np.int64).fill(0)
        self._pool.shutdown(cancel_futures=True)

    @contextmanager
    def _report_killed_workers(self) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor:
            if self._is_importing_script:
                message = "a new process could not import your script, in which it looks for your bot"
                hint = 'put the call under `if __name__ == "__main__":` with the bot above it, or use jobs=1'
            else:
                message, hint = (
                    "a process that was playing these rules was killed",
                    "if memory ran out, use fewer --jobs",
                )
            raise error(whole_file_span(self._file), message, hint) from None


_worker_job: tuple[Job, NDArray[np.int64]]


def _init_worker(job: Job, limits: Any) -> None:
    global _worker_job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    _worker_job = job, np.frombuffer(limits, np.int64)
    Thread(target=_exit_when_abandoned, args=(limits,), daemon=True).start()


def _exit_when_abandoned(limits: Any) -> None:
    """End this process if its parent is killed, or if a bot is still thinking after the run was cancelled."""
    parent = multiprocessing.parent_process()
    while parent and parent.is_alive() and limits[STEPS_INDEX]:
        parent.join(0.1)
    time.sleep(0.3)
    os._exit(1)


def _play_batch(first: int, count: int) -> Batch:
    job, limits = _worker_job
    return job.play(first, count, limits)
