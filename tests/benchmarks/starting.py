"""How soon the commands answer in a new process, against the release.

Run: python tests/benchmarks/starting.py
"""

import os
import subprocess
import sys
import time

from measuring import release_folder, scratch, table

ROUNDS = 11
COMMANDS = [
    ("forest --seed 1", "forest --seed 1"),
    ("snow_white --seed 1", "snow_white --seed 1"),
    ("check --no-play forest", "check forest"),  # The release's `check` plays no games.
    ("check --no-play snow_white", "check snow_white"),
    ("check forest", None),
    ("check snow_white", None),
]


def seconds(line, released=False):
    """The wall-clock time of one command. Its bytecode and its cache folder last from one call to the next."""
    kept = str(scratch() / ("kept-release" if released else "kept"))
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": kept, "XDG_CACHE_HOME": kept}
    if released:
        environment["PYTHONPATH"] = str(release_folder())
    command = [sys.executable, "-P", "-c", "from rulesrun.cli.main import main; main()", *line.split()]
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
    return time.perf_counter() - began


def cells(line, released_line):
    if released_line is None:
        return [f"`rulesrun {line}`", f"{min(seconds(line) for _ in range(ROUNDS)):.2f} s", ""]
    rounds = [(seconds(line), seconds(released_line, released=True)) for _ in range(ROUNDS)]
    now, then = map(min, zip(*rounds, strict=True))
    return [f"`rulesrun {line}`", f"{now:.2f} s", f"{now / then:.2f}×"]


if __name__ == "__main__":
    table(["Command", "Time", "Against the release"], (cells(*pair) for pair in COMMANDS))
