"""How long `balance` takes for four options of each dwarf game, against one `compare` with the same bots.

Each command starts with an empty cache of compiled code. Run: python tests/benchmarks/balancing.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time

CASES = [
    ("forest_handicap", "child:4,careful", 10),
    ("forest_handicap", "careful", 10),
    ("snow_white_handicap", "child:4,loyal", 10),
    ("snow_white_handicap", "loyal", 10),
]


def cost(line):
    """The command's JSON, and its seconds on the clock and of CPU time."""
    command = [sys.executable, "-m", "rulesrun.cli", *line.split(), "--seed", "1", "--json"]
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "XDG_CACHE_HOME": cache}
        subprocess.run([*command[:3], "show", "pig"], env=environment, stdout=subprocess.DEVNULL, check=True)
        began = time.perf_counter()  # The parser's table is cached by now, as it is after any first use.
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            answer = json.load(process.stdout)
            *_, used = os.wait4(process.pid, 0)
    return answer, time.perf_counter() - began, used.ru_utime + used.ru_stime


def main():
    print("| Game | Bots | Settings tried | Points off | CPU seconds | Times `compare`, CPU | Times `compare`, clock |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for game, bots, minutes in CASES:
        _, compare_seconds, compare_cpu = cost(f"compare {game} --bots {bots}")
        answer, seconds, cpu = cost(f"balance {game} --bots {bots} --target edge=0 --target minutes={minutes}")
        cut = " (out of time)" * (answer["method"]["chosen_by"] == "seconds")
        found = f"{answer['tried']} of {answer['settings']:,}{cut} | {100 * answer['distance']:.1f}"
        ratios = f"{cpu / compare_cpu:.1f} | {seconds / compare_seconds:.1f}"
        print(f"| `{game}` | `{bots}` | {found} | {cpu:.1f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
