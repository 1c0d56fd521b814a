"""How long `balance` takes for four options of each dwarf game, against one `compare` with the same bots.

Each command starts with an empty cache of compiled code. Run: python tests/benchmarks/balancing.py
"""

import json
import os
import subprocess
import sys
import tempfile

CASES = [
    ("forest_handicap", "child:4,careful", 10),
    ("forest_handicap", "careful", 10),
    ("snow_white_handicap", "child:4,loyal", 10),
    ("snow_white_handicap", "loyal", 10),
]


def cost(line):
    """The command's JSON, and its CPU seconds."""
    command = [sys.executable, "-m", "rulesrun.cli", *line.split(), "--seed", "1", "--json"]
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "XDG_CACHE_HOME": cache}
        # This caches the parser's table, as any first use does.
        subprocess.run([*command[:3], "show", "pig"], env=environment, stdout=subprocess.DEVNULL, check=True)
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            answer = json.load(process.stdout)
            *_, used = os.wait4(process.pid, 0)
    return answer, used.ru_utime + used.ru_stime


def main():
    print("| Game | Bots | Settings tried | Points off | CPU seconds | Times `compare` |")
    print("|---|---|--:|--:|--:|--:|")
    for game, bots, minutes in CASES:
        _, compare_cpu = cost(f"compare {game} --bots {bots}")
        answer, cpu = cost(f"balance {game} --bots {bots} --target edge=0 --target minutes={minutes}")
        cut = " (out of time)" * (answer["method"]["chosen_by"] == "seconds")
        found = f"{answer['tried']} of {answer['settings']:,}{cut} | {100 * answer['distance']:.1f}"
        print(f"| `{game}` | `{bots}` | {found} | {cpu:.1f} | {cpu / compare_cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main()
