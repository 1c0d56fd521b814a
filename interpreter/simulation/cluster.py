"""Batches on Dask distributed. Workers are sent the rules themselves, and Dask plays a lost batch again."""

from __future__ import annotations

import importlib.metadata
import pickle
import time
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from importlib import import_module
from threading import Lock
from typing import Any

from rulesrun.dsl.diagnostics import RulesError, error, whole

from ..extras import need
from . import local_cluster
from .executors import Crew, in_background
from .jobs import Batch, Job

PATIENCE = 10.0  # Seconds to wait for a scheduler, or for it to have a worker.
_OPENING = Lock()


class Cluster:
    """A connection to the scheduler at an address, or to a new one with `size` workers if that is "local"."""

    def __init__(self, address: str, size: int) -> None:
        self.address = address
        need("distributed", "cluster")
        self.dask: Any = import_module("distributed")
        hint = "start one with `dask scheduler` and give the address it prints, or use `--cluster local`"
        if not address.strip():
            raise self.error("the cluster's address is empty", hint)
        with ExitStack() as stack:
            if address == "local" and not (address := local_cluster.start(size, stack)):
                raise self.error("a local scheduler would not start", "run `dask scheduler` to see why")
            # Dask hangs if Ctrl-C interrupts this call, so another thread makes it.
            connect = partial(self.dask.Client, address, timeout=PATIENCE / 2, set_as_default=False)
            try:
                self.client = in_background(connect).result()
            except (OSError, ValueError, AssertionError, RuntimeError, TypeError):
                raise self.error("no Dask scheduler answers at this address", hint) from None
            stack.callback(self.client.close)
            if self.address == "local":
                with suppress(TimeoutError):  # Play with those that have come.
                    self.client.wait_for_workers(size, timeout=6 * PATIENCE)
            self.close = stack.pop_all().close

    def crew(self, job: Job) -> Crew:
        return _Remote(self, job)

    def error(self, message: str, hint: str) -> RulesError:
        return error(whole(self.address), message, hint)


class _Remote(Crew):
    pace = 0.3

    def __init__(self, cluster: Cluster, job: Job) -> None:
        self._cluster, self._client = cluster, cluster.client
        self._job = import_module("cloudpickle").dumps(job)
        self._looked, self._staffed, self.size = 0.0, time.monotonic(), 0
        self.tend()
        while not self.size:
            time.sleep(0.1)
            self.tend()
        self._check_versions()
        self._client.run(_prepare, self._job, on_error="ignore")
        self._pool = self._client.get_executor(pure=False)

    def submit(self, first: int, count: int) -> Future[Batch]:
        try:
            batch: Future[Batch] = self._pool.submit(_play, self._job, first, count)
        except Exception:
            if self._client.status == "running":
                raise
            raise self._lost() from None
        return batch

    def result(self, batch: Future[Batch]) -> Batch:
        try:
            return batch.result()
        except (CancelledError, OSError):
            raise self._lost() from None
        except self._cluster.dask.KilledWorker:
            raise self._cluster.error("one batch outlived several workers", "see why in the workers' logs") from None

    def tend(self) -> None:
        now = time.monotonic()
        if self.size and now - self._looked < 1:
            return
        self._looked = now
        try:
            threads = sum(self._client.nthreads().values())
        except Exception:  # Dask raises several kinds, by how far the connection has gone.
            raise self._lost() from None
        if threads:
            self.size, self._staffed = threads, now
        elif now - self._staffed > PATIENCE:
            raise self._cluster.error(
                "the scheduler has no workers", f"start some: dask worker {self._cluster.address}"
            )

    def close(self) -> None:
        if self._client.status == "running":
            self._pool.shutdown(wait=False)

    def _check_versions(self) -> None:
        mine = importlib.metadata.version("rulesrun")
        for worker, theirs in self._client.run(importlib.metadata.version, "rulesrun", on_error="return").items():
            if theirs != mine and not isinstance(theirs, OSError):
                has = f"rulesrun {theirs}" if isinstance(theirs, str) else "no rulesrun"
                raise self._cluster.error(f"the worker at {worker} has {has}", f"install rulesrun {mine} there")

    def _lost(self) -> RulesError:
        return self._cluster.error("the connection to the scheduler was lost", "start it again, and run this again")


@lru_cache(maxsize=8)
def _opened(sent: bytes) -> Job:
    job: Job = pickle.loads(sent)
    job.prepare()
    return job


def _prepare(sent: bytes) -> None:
    with _OPENING:
        _opened(sent)


def _play(sent: bytes, first: int, count: int) -> Batch:
    _prepare(sent)
    job = _opened(sent)
    return job.play(first, count, job.limits())
