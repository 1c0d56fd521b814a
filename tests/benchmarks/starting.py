"""How soon the commands answer from a cold start.

Run: python tests/benchmarks/starting.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 11


def seconds(*arguments):
    """The median wall-clock time of a new Python process, with bytecode compiled beforehand as pip leaves it."""
    times = []
    with tempfile.TemporaryDirectory() as bytecode:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        for _ in range(1 + RUNS):
            start = time.perf_counter()
            subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL, env=env)
            times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def command(line):
    return seconds("-c", "from rulesrun.cli.main import main; main()", *line.split())


if __name__ == "__main__":
    print("| Measure | Result |\n|---|---|")
    print(f"| Python doing nothing | {seconds('-c', 'pass'):.2f} s |")
    for line in ("forest --seed 1", "snow_white --seed 1", "check --no-play forest", "check --no-play snow_white"):
        print(f"| `rulesrun {line}` | {command(line):.2f} s |")
