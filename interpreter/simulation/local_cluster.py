"""Starts a Dask scheduler and workers on this machine. Each is a subprocess that runs this module.

Dask's own LocalCluster would import the user's script again, share the terminal's Ctrl-C, and take seconds to stop.
"""

from __future__ import annotations

import asyncio
import os
import subprocess
import sys
from contextlib import ExitStack
from importlib import import_module
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any


def start(workers: int, stack: ExitStack) -> str:
    """The address of a new scheduler, or nothing if it failed. Closing the stack ends it and its workers."""
    folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
    # A user's own bot is sent by name, so workers must be able to import what this process can.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "DASK_TEMPORARY_DIRECTORY": folder}

    def launch() -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], 0, env=environment, **_away_from_ctrl_c(),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        )  # fmt: skip
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    def send_line(process: subprocess.Popen[bytes], line: bytes) -> None:
        assert process.stdin
        process.stdin.write(line)

    scheduler, *others = [launch() for _ in range(1 + workers)]
    send_line(scheduler, b"\n")
    address = scheduler.stdout.readline() if scheduler.stdout else b""
    for worker in others if address else ():
        send_line(worker, address)
    return address.decode().strip()


def _away_from_ctrl_c() -> dict[str, Any]:
    """The arguments of `Popen` that keep the terminal's Ctrl-C from reaching a process."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


async def _serve() -> None:
    """Be a worker for the address on the first line of input, or else the scheduler, until the input closes."""
    dask, loopback = import_module("distributed"), {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    address = sys.stdin.readline().strip()
    Thread(target=_exit_with_parent, daemon=True).start()
    server = await (dask.Worker(address, nthreads=1, **loopback) if address else dask.Scheduler(port=0, **loopback))
    os.write(sys.stdout.fileno(), f"{server.address}\n".encode())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Nothing more is read, so a bot that prints would fill the pipe.
    await server.finished()


def _exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(_serve())
