"""How long `balance` takes for four options of each dwarf game, against one `compare` with the same bots.

Each command starts with an empty cache of compiled code. Run: python tests/benchmarks/balancing.py
"""

import subprocess

from commands import cold_folder, cost

CASES = [
    ("forest_handicap", "child:4,careful", 10),
    ("forest_handicap", "careful", 10),
    ("snow_white_handicap", "child:4,loyal", 10),
    ("snow_white_handicap", "loyal", 10),
]


def cold_cost(line):
    with cold_folder() as folder:
        return cost(line, folder, stderr=subprocess.DEVNULL)


def main():
    print("| Game | Bots | Settings tried | Points off | CPU seconds | Times `compare` |")
    print("|---|---|--:|--:|--:|--:|")
    for game, bots, minutes in CASES:
        compare_cpu = cold_cost(f"compare {game} --bots {bots}").cpu_seconds
        answer, _, cpu, _ = cold_cost(f"balance {game} --bots {bots} --target edge=0 --target minutes={minutes}")
        cut = " (out of time)" * (answer["method"]["chosen_by"] == "seconds")
        found = f"{answer['tried']} of {answer['settings']:,}{cut} | {100 * answer['distance']:.1f}"
        print(f"| `{game}` | `{bots}` | {found} | {cpu:.1f} | {cpu / compare_cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main()
