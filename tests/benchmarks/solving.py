"""Prints the table of docs/solve.md: python tests/benchmarks/solving.py

Each case is the whole command in a process of its own, start-up and compiling included. It needs a Unix.
"""

import json
import os
import subprocess
import sys
import time

CASES = [
    "pig --play best",
    "pig",
    "ur --set pieces=3 --play best",
    "ur --set pieces=3",
    "goose --players 3",
    "snakes --players 3",
    "connect_four --set rows=4 --set columns=4 --play best",
    "connect_four",
    "ludo",
    "forest",
]
COMMAND = [sys.executable, "-c", "from rulesrun.cli.main import main; main()", "solve", "--json"]


def row(case):
    began = time.perf_counter()
    with subprocess.Popen([*COMMAND, *case.split()], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    seconds, peak = time.perf_counter() - began, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if status == 0:
        solution = json.loads(output[output.index("{") :])
        answer = f"{solution['states']:,} | {solution['seats'][0]['win_share']:.10f}"
    elif "too large" in output:
        answer = "refused |"
    else:
        sys.exit(output)
    return f"| `{case}` | {answer} | {seconds:.1f} | {usage.ru_utime + usage.ru_stime:.1f} | {peak / 1e9:.2f} |"


if __name__ == "__main__":
    print("| `rulesrun solve …` | Positions | Seat 1 wins | Seconds | CPU seconds | Peak GB |")
    print("|---|--:|--:|--:|--:|--:|")
    for case in CASES:
        print(row(case), flush=True)
