"""Prints the tables of docs/speed.md: python tests/benchmarks/speed.py [--only TABLE]

Rates are of uniformly random games on one core, by CPU time: the best of several rounds, in which the contenders take
turns.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from measuring import empty_cache, openspiel, ours, race, rounded, table

import rulesrun
from rulesrun.dsl import bundled
from rulesrun.interpreter.codegen.engine import NativeEngine
from rulesrun.interpreter.codegen.jit import Target

# The players, and OpenSpiel's name for the game.
RACES = {
    "connect_four": (2, "connect_four"),
    "tic_tac_toe": (2, "tic_tac_toe"),
    "breakthrough": (2, "breakthrough"),
    "ludo": (4, "maedn(players=4)"),
}
# Linux starts a process's ru_maxrss at its parent's, so there the figure comes from /proc.
PEAK = """
import re, resource, sys, rulesrun
rulesrun.simulate(rulesrun.load("tic_tac_toe"), int(sys.argv[1]), seed=1)
if sys.platform == "linux":
    print(int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) // 1024)
else:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024**2)
"""


def peers():
    for name, (players, theirs) in RACES.items():
        best = race({"ours": ours(rulesrun.load(name, players=players)), "theirs": openspiel(theirs)})
        yield [f"{name}, {players} players", *map(rounded, best.values()), f"{best['ours'] / best['theirs']:.0f}×"]


def compiling(name):
    """The longest that a game takes to compile, for any number of players and random play or any strategy."""
    longest = 0.0
    for players in rulesrun.load(name).rules.player_counts:
        program = rulesrun.load(name, players).program
        for strategy in [None, *range(len(program.strategies))]:
            began = time.process_time()
            with empty_cache():
                NativeEngine(program, [strategy] * players)
            longest = max(longest, time.process_time() - began)
    return longest


def every_game():
    variants = [name for name, path in bundled.games().items() if Path(path).parent.name == "variants"]
    for name in sorted(bundled.games().keys() - variants):
        game = rulesrun.load(name)
        contenders = {"random": ours(game), "reference": ours(game, engine="reference")}
        contenders |= {"strategy": ours(game, bots=game.strategies[0])} if game.strategies else {}
        best = race(contenders, rounds=2, seconds=0.1)
        rates = [rounded(best[each]) if each in best else "" for each in ("random", "strategy", "reference")]
        if name in RACES and RACES[name][0] == game.players:
            rates[0] = "above"  # The first table has it.
        yield [name, f"{compiling(name):.2f} s", *rates]
    yield ["the slowest variant", f"{max(map(compiling, variants)):.2f} s", "", "", ""]


def scaling():
    def seconds(jobs, copies=1):
        command = ["simulate", "connect_four", "--games", "20000000", "--seed", "1", "--jobs", str(jobs), "--json"]
        program = Path(sys.executable).with_name("rulesrun")
        runs = [subprocess.Popen([program, *command], stdout=subprocess.PIPE) for _ in range(copies)]
        return max(json.loads(run.communicate()[0])["seconds"] for run in runs)

    one, two, apart = map(min, zip(*[(seconds(1), seconds(2), seconds(1, 2)) for _ in range(3)], strict=True))
    yield ["Two cores against one, connect_four", f"{one / two:.2f}×"]
    yield ["Two separate one-core runs against one", f"{2 * one / apart:.2f}×"]
    for games in (10**3, 10**9):
        megabytes = int(subprocess.check_output([sys.executable, "-c", PEAK, str(games)]))
        yield [f"Peak memory, {games:,} games of tic_tac_toe", f"{megabytes} MB"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["peers", "games", "scaling"], help="print only one of the tables")
    asked = parser.parse_args()
    print(f"Processor: {Target.host().cpu}")
    if asked.only in (None, "peers"):
        table(["Game", "rulesrun", "OpenSpiel", "Times OpenSpiel"], peers())
    if asked.only in (None, "games"):
        table(["Game", "Compiling", "Random play", "First strategy", "Reference engine"], every_game())
    if asked.only in (None, "scaling"):
        table(["Measure", "Result"], scaling())


if __name__ == "__main__":
    main()
