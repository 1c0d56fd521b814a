"""How long `compare`, `sweep` and `report` take from a cold start, and that memory does not grow with the games.

Run: python tests/benchmarks/verdicts.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time

LINES = [
    "simulate snow_white",
    "compare snakes snakes_48",
    "compare snow_white snow_white_fair_wheels",
    "compare snow_white snow_white_fair_wheels --games 1000000",
    "sweep forest --vary clues=1..5",
    "report snow_white -o page.html",
    "report snow_white_fair_wheels -o page.html",
]


def cost(line, folder):
    """The games played of each game, the seconds on the clock and of CPU time, and the peak memory in MB."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "rulesrun.cli", *line.split(), "--seed", "1", "--json"]
    environment = os.environ | {"XDG_CACHE_HOME": folder}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as process:
        answer = json.load(process.stdout)
        *_, used = os.wait4(process.pid, 0)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return answer.get("method", answer)["games"], time.perf_counter() - began, used.ru_utime + used.ru_stime, megabytes


def main():
    print("| Command | Games of each | Seconds | CPU seconds | Times `simulate` | Peak MB | Seconds again |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    first = None
    for line in LINES:
        with tempfile.TemporaryDirectory() as folder:
            cost("simulate pig --games 10", folder)  # This leaves the parser's table in the cache.
            games, seconds, cpu, megabytes = cost(line, folder)
            _, again, _, _ = cost(line, folder)
        first, played = first or seconds, f"{games:,}" if games else "exact"
        figures = f"{played} | {seconds:.1f} | {cpu:.1f} | {seconds / first:.1f} | {megabytes:.0f} | {again:.1f}"
        print(f"| `{line.removesuffix(' -o page.html')}` | {figures} |", flush=True)


if __name__ == "__main__":
    main()
