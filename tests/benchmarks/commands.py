"""Measures whole `rulesrun` commands, each in a process of its own.

This imports nothing of rulesrun, since Linux starts a process's peak memory at its parent's.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "rulesrun.cli"]


class Cost(NamedTuple):
    answer: dict
    seconds: float
    cpu_seconds: float
    megabytes: float


def _working_in(folder):
    return {"cwd": folder, "env": os.environ | {"XDG_CACHE_HOME": folder}}


@contextmanager
def cold_folder():
    """A working folder whose cache holds the parser's table, as after any first use, and no compiled game."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*COMMAND, "show", "pig"], stdout=subprocess.DEVNULL, check=True, **_working_in(folder))
        yield folder


def cost(line, folder, stderr=None):
    """Runs a command with seed 1, for its JSON."""
    began = time.perf_counter()
    command = [*COMMAND, *line.split(), "--seed", "1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, **_working_in(folder)) as process:
        answer = json.load(process.stdout)
        *_, used = os.wait4(process.pid, 0)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(answer, time.perf_counter() - began, used.ru_utime + used.ru_stime, megabytes)
