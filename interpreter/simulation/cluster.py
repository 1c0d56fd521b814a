"""The executor for Dask distributed. Workers are sent the rules themselves, and Dask replays a lost batch."""

from __future__ import annotations

import asyncio
import importlib.metadata
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from importlib import import_module
from threading import Lock
from typing import Any

from rulesrun.dsl.diagnostics import RulesError, error, whole_file_span

from ..codegen.limits import limits_of
from ..extras import require_extra
from . import local_cluster
from .executors import BatchExecutor, run_in_daemon_thread
from .jobs import Batch, Job

TIMEOUT = 10.0  # Seconds to wait for a scheduler, or for it to have a worker.
_LOAD_LOCK = Lock()


class Cluster:
    """A connection to the scheduler at an address, or to a new one with `size` workers if that is "local"."""

    def __init__(self, address: str, size: int) -> None:
        self.address = address
        require_extra("distributed", "cluster")
        self.dask: Any = import_module("distributed")
        hint = "start one with `dask scheduler` and give the address it prints, or use `--cluster local`"
        if not address.strip():
            raise self.error("the cluster's address is empty", hint)
        with ExitStack() as stack:
            if address == "local" and not (address := local_cluster.start(size, stack)):
                raise self.error("a local scheduler would not start", "run `dask scheduler` to see why")
            try:
                # Dask hangs if Ctrl-C interrupts this call, so another thread makes it.
                self.client = run_in_daemon_thread(partial(self._connect, address)).result()
            except Exception as fault:  # Dask raises many kinds, and passes on what the scheduler raises.
                mismatch = None if isinstance(fault, OSError) else self.version_mismatch(address)
                raise mismatch or self.error("no Dask scheduler answers at this address", hint) from None
            stack.callback(self.client.close)
            if self.address == "local":
                with suppress(TimeoutError):  # Go on with the workers that have started.
                    self.client.wait_for_workers(size, timeout=6 * TIMEOUT)
            self.close = stack.pop_all().close

    def executor(self, job: Job) -> BatchExecutor:
        return _DaskExecutor(self, job)

    def error(self, message: str, hint: str) -> RulesError:
        return error(whole_file_span(self.address), message, hint)

    def version_mismatch(self, address: str) -> RulesError | None:
        """The error for a scheduler that answers, and runs another version of Dask. Some such pairs do work."""

        async def ask() -> Any:
            async with self.dask.rpc(address, timeout=TIMEOUT / 5) as scheduler:
                return await asyncio.wait_for(scheduler.versions(), TIMEOUT / 2)

        try:
            theirs = run_in_daemon_thread(lambda: asyncio.run(ask())).result()["packages"]["distributed"]
        except Exception:
            return None
        mine = self.dask.__version__
        if theirs == mine:
            return None
        message = f"the scheduler runs Dask {theirs}, and this machine has {mine}"
        return self.error(message, f'install one version everywhere: pip install "dask[distributed]=={mine}"')

    def _connect(self, address: str) -> Any:
        client = self.dask.Client.__new__(self.dask.Client)
        try:
            client.__init__(address, timeout=TIMEOUT / 2, set_as_default=False)
        except Exception:
            with suppress(Exception):  # Left open, it would go on calling the scheduler and print each failure.
                client.close(timeout=TIMEOUT / 5)
            raise
        return client


class _DaskExecutor(BatchExecutor):
    batch_seconds = 0.3

    def __init__(self, cluster: Cluster, job: Job) -> None:
        self._cluster, self._client = cluster, cluster.client
        self._job = import_module("cloudpickle").dumps(job)
        self._last_checked, self._last_had_workers, self.size = 0.0, time.monotonic(), 0
        self.check_health()
        while not self.size:
            time.sleep(0.1)
            self.check_health()
        self._check_versions()
        self._play_batch = _version_checked_player(importlib.metadata.version("rulesrun"))
        self._client.run(_prepare, self._job, on_error="ignore")
        self._pool = self._client.get_executor(pure=False)

    def submit(self, first: int, count: int) -> Future[Batch]:
        try:
            batch: Future[Batch] = self._pool.submit(self._play_batch, self._job, first, count)
        except Exception:
            if self._client.status == "running":
                raise
            raise self._connection_error() from None
        return batch

    def result(self, batch: Future[Batch]) -> Batch:
        try:
            return batch.result()
        except (CancelledError, OSError):
            raise self._connection_error() from None
        except ImportError as fault:
            if fault.name != "rulesrun":
                raise
            raise self._wrong_version_error(fault.path or "", fault.msg or None) from None
        except self._cluster.dask.KilledWorker:
            raise self._cluster.error("one batch outlived several workers", "see why in the workers' logs") from None

    def check_health(self) -> None:
        now = time.monotonic()
        if self.size and now - self._last_checked < 1:
            return
        self._last_checked = now
        try:
            threads = sum(self._client.nthreads().values())
        except Exception:  # Dask raises several kinds, by how far the connection has gone.
            raise self._connection_error() from None
        if threads:
            self.size, self._last_had_workers = threads, now
        elif now - self._last_had_workers > TIMEOUT:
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
                raise self._wrong_version_error(worker, theirs if isinstance(theirs, str) else None)

    def _wrong_version_error(self, worker: str, version: str | None) -> RulesError:
        has, mine = f"rulesrun {version}" if version else "no rulesrun", importlib.metadata.version("rulesrun")
        return self._cluster.error(f"the worker at {worker} has {has}", f"install rulesrun {mine} there")

    def _connection_error(self) -> RulesError:
        lost = self._cluster.error("the connection to the scheduler was lost", "start it again, and run this again")
        return self._cluster.version_mismatch(self._cluster.address) or lost


def _version_checked_player(version: str) -> Callable[[bytes, int, int], Batch]:
    """`_play_batch`, for a worker that may have joined late, with another rulesrun or none.

    An inner function is sent whole and not by name, so it runs there whatever is installed. It must use no global.
    """
    module = __name__

    def play_batch(pickled: bytes, first: int, count: int) -> Any:
        from importlib import import_module, metadata

        try:
            found = metadata.version("rulesrun")
        except metadata.PackageNotFoundError:
            found = ""
        if found != version:
            raise ImportError(found, name="rulesrun", path=import_module("distributed").get_worker().address)
        return import_module(module)._play_batch(pickled, first, count)

    return play_batch


@lru_cache(maxsize=8)
def _load_job(pickled: bytes) -> Job:
    job: Job = pickle.loads(pickled)
    job.prepare()
    return job


def _prepare(pickled: bytes) -> None:
    with _LOAD_LOCK:
        _load_job(pickled)


def _play_batch(pickled: bytes, first: int, count: int) -> Batch:
    _prepare(pickled)
    job = _load_job(pickled)
    return job.play(first, count, limits_of(job.game.program))
