"""What the benchmarks share: contenders, and races between them by CPU time.

A contender is a function that does `count` of something, usually games, and returns how many that makes a second.
"""

import atexit
import io
import json
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import rulesrun
from rulesrun.dsl import disk_cache
from rulesrun.interpreter.simulation.jobs import Job

HERE = Path(__file__).resolve().parent
RULES = HERE / "rules"
RELEASE = "420d166"

# Only the public API, which is the same in the release. The first games compile the rules and load scipy.
_SIMULATOR = """
import json, sys, time, rulesrun
source, players, options, bots = json.loads(sys.argv[1])
game = rulesrun.load(source, players, options)
rulesrun.simulate(game, 10, seed=1, bots=bots, jobs=1)
for line in sys.stdin:
    began = time.process_time()
    rulesrun.simulate(game, int(line), seed=1, bots=bots, jobs=1)
    print(time.process_time() - began, flush=True)
"""


class Row(NamedTuple):
    """A row of the table of targets. `run` measures it; the floor and the goal are in the result's unit."""

    name: str
    measure: str
    run: Callable[[], float]
    floor: float | None
    goal: float | None = None
    at_most: bool = False  # Whether less is better.
    unit: str = "×"


class Unavailable(Exception):
    """A row cannot be measured here. The message says what is missing."""


@cache
def scratch():
    """A folder that lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="rulesrun-benchmark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def timed(play):
    """Makes a contender of `play(count)`."""

    def rate(count):
        began = time.process_time()
        play(count)
        return count / max(time.process_time() - began, 1e-6)

    return rate


def race(contenders, rounds=5, seconds=0.25):
    """The best rate of each of a dict of contenders, which take turns."""
    sizes, best = dict.fromkeys(contenders, 1), dict.fromkeys(contenders, 0.0)
    for name, rate in contenders.items():
        while sizes[name] / (found := rate(sizes[name])) < seconds / 10:
            sizes[name] *= 4
        sizes[name] = max(1, int(found * seconds))
    for _ in range(rounds):
        for name, rate in contenders.items():
            best[name] = max(best[name], rate(sizes[name]))
    return best


def ratio(one, other, rounds=5, seconds=0.25):
    """How many times as fast one contender is as the other."""
    best = race({"one": one, "other": other}, rounds, seconds)
    return best["one"] / best["other"]


def ours(game, **how):
    """Games of the loaded `game`, in this process. `how` goes to `Job`."""
    job = Job(game, seed=1, **how)
    job.prepare()
    return timed(lambda games: job.play(1, games))


def our_turns(game, **how):
    """Turns, not games. Each game must finish."""
    games_a_second = ours(game, **how)

    def rate(turns):
        games = max(1, round(turns / mean_turns(1)))
        return games_a_second(games) * mean_turns(games)

    @cache
    def mean_turns(games):
        return rulesrun.simulate(game, games, seed=1, jobs=1, **how).turns.mean

    return rate


def openspiel(name):
    """Random games in OpenSpiel's C++ loop, from the first decision."""
    try:
        import pyspiel
    except ImportError:
        raise Unavailable("needs open_spiel") from None

    game = pyspiel.load_game(name)
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.chance_outcomes()[-1][0])

    def play(games):
        evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
        pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False).mcts_search(state)

    return timed(play)


@cache
def _c_program():
    program = scratch() / "playouts"
    command = ["cc", "-O3", "-march=native", HERE / "playouts.c", "-o", program]
    if not shutil.which("cc") or subprocess.run(command).returncode:
        raise Unavailable("needs cc and BMI2")
    return program


def c_baseline(name):
    """Random games in playouts.c."""
    program = _c_program()
    return lambda games: float(subprocess.check_output([program, name, str(games)]).split()[0])


@cache
def release_folder():
    """The released source, from this repository's history, laid out to be imported."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=HERE.parents[1], capture_output=True)
    if archive.returncode:
        raise Unavailable(f"needs commit {RELEASE}")
    folder = scratch() / "release"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
    for part in ("cli", "dsl", "games", "interpreter"):
        (folder / part).rename(folder / "rulesrun" / part)
    return folder


def against_release(source, players=None, options=None, bots=None, rounds=5, seconds=0.25):
    """How many times as fast `simulate` is as in the release, each in a process of its own.

    `source` is a path, or the name of a game that both have bundled.
    """
    command = [sys.executable, "-P", "-c", _SIMULATOR, json.dumps([str(source), players, options, bots])]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    released = os.environ | {"PYTHONPATH": str(release_folder())}

    def contender(process):
        def rate(games):
            print(games, file=process.stdin, flush=True)
            return games / float(process.stdout.readline())

        return rate

    with subprocess.Popen(command, **pipes) as new, subprocess.Popen(command, env=released, **pipes) as old:
        return ratio(contender(new), contender(old), rounds, seconds)


def empty_cache():
    """A context in which this process finds nothing in the cache folder."""
    return patch.object(disk_cache, "_read", lambda path: None)


def command_seconds(*words, cold=False):
    """The CPU time of a `rulesrun` command. With `cold`, the cache folder holds no compiled game."""
    cache_home = scratch() / "cache"
    if cold:
        for entry in [*cache_home.glob("rulesrun/code-*"), *cache_home.glob("rulesrun/engine-*")]:
            entry.unlink()
    environment = os.environ | {"XDG_CACHE_HOME": str(cache_home)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "rulesrun.cli", *map(str, words)]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def table(heads, rows):
    print(f"\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def rounded(number):
    """To three figures."""
    number = float(f"{number:.3g}")
    return f"{number:,.0f}" if number >= 100 else f"{number:g}"
