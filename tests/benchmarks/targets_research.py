"""The rows of targets.py for the Python API, for batches, and for long games.

Pgx is no dependency. Install it anywhere, and name that Python in the environment variable PGX_PYTHON.
"""

import os
import random
import subprocess
import sys
import time
from functools import partial

import numpy as np
from measuring import HERE, RULES, Row, Unavailable, ratio, scratch

import rulesrun
from rulesrun.interpreter.session.session import Session

BATCH_SIZE = 1024
LONG_TURNS = 40_000
WARM_UP_STEPS = 60  # Past the opening.
IN_PGX = {
    "connect_four": "connect_four",
    "othello": "othello",
    "go": "go_9x9",
    "backgammon": "backgammon",
    "chess": "chess",
}


def our_steps(name):
    """Random games by `state.actions()` and `state.after()`."""
    game, luck = rulesrun.load(name), random.Random(1)
    game.engine.compile()

    def rate(games):
        steps, began = 0, time.process_time()
        for _ in range(games):
            state = game.start()
            while actions := state.actions():
                state, steps = state.after(actions[int(luck.random() * len(actions))]), steps + 1
        rate.steps_a_game = steps / games
        return games / (time.process_time() - began)

    return rate


def openspiel_steps(name):
    """The same loop by `legal_actions()` and `child()`, which also leaves the old state as it was."""
    try:
        import pyspiel
    except ImportError:
        raise Unavailable("needs open_spiel") from None
    game, luck = pyspiel.load_game(name), random.Random(1)

    def rate(games):
        steps, began = 0, time.process_time()
        for _ in range(games):
            state = game.new_initial_state()
            while actions := state.legal_actions():
                state, steps = state.child(actions[int(luck.random() * len(actions))]), steps + 1
        rate.steps_a_game = steps / games
        return games / (time.process_time() - began)

    return rate


def states_against_openspiel(name):
    def by_steps(games_a_second):
        games_a_second(1)
        return lambda steps: games_a_second(1 + int(steps / games_a_second.steps_a_game)) * games_a_second.steps_a_game

    return ratio(by_steps(our_steps(name)), by_steps(openspiel_steps(name)))


def our_batch(name):
    """Calls of `step` with random actions. Drawing those is not timed."""
    batch, luck = rulesrun.to_batch(rulesrun.load(name), BATCH_SIZE, seed=1), np.random.default_rng(1)
    step = batch.reset()

    def rate(calls):
        nonlocal step
        seconds = 0.0
        for _ in range(calls):
            rows, actions = np.divmod(np.flatnonzero(step.action_mask), batch.action_count)
            counts = np.bincount(rows)
            chosen = actions[np.cumsum(counts) - counts + luck.integers(counts)]
            began = time.process_time()
            step = batch.step(chosen)
            seconds += time.process_time() - began
        return calls / seconds

    return rate


def batch_against_pgx(name):
    python = os.environ.get("PGX_PYTHON", sys.executable)
    try:
        subprocess.run([python, "-c", "import pgx"], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise Unavailable("needs Pgx, in the Python that PGX_PYTHON names") from None
    command = [python, HERE / "pgx_steps.py", IN_PGX[name], str(BATCH_SIZE)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def theirs(calls):
            print(calls, file=process.stdin, flush=True)
            return calls / float(process.stdout.readline())

        contenders = our_batch(name), theirs
        for each in contenders:
            each(WARM_UP_STEPS)
        return ratio(*contenders)


def long_game(turns):
    return (RULES / "long_game.rules").read_text(encoding="utf-8").replace("2500", str(turns))


def peak_memory(*words):
    """The peak resident size of a `rulesrun` command."""
    if not hasattr(os, "wait4"):
        raise Unavailable("needs Linux or macOS")
    with subprocess.Popen(
        [sys.executable, "-m", "rulesrun.cli", *map(str, words)], stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return usage.ru_maxrss


def memory_against_playing():
    rules, saved = scratch() / "long_game.rules", scratch() / "long_game.json"
    rules.write_text(long_game(LONG_TURNS), encoding="utf-8")
    run = "run", rules, "--bots", "random", "--seed", 1
    return max(peak_memory(*run, "--save", saved), peak_memory("replay", saved)) / peak_memory(*run)


def late_move_cost():
    """A move at a table, with the view that a bot of your own would be given."""
    game = rulesrun.loads(long_game(10 * LONG_TURNS))
    game.engine.compile()

    def thousand_moves(session):
        began = time.process_time()
        for _ in range(1000):
            session.take(session.state.view(session.state.seat).actions[0])
        return time.process_time() - began

    late = Session(game, ["human"], 1)
    for _ in range(LONG_TURNS // 1000):
        thousand_moves(late)
    rounds = [(thousand_moves(late), thousand_moves(Session(game, ["human"], 1))) for _ in range(7)]
    late_seconds, early_seconds = map(min, zip(*rounds, strict=True))
    return late_seconds / early_seconds


ROWS = [
    *(
        Row(
            f"states-{name}",
            f"`actions()` and `after()` in `{name}`, against OpenSpiel from Python",
            partial(states_against_openspiel, name),
            1 / 3,
            1,
        )
        for name in ("connect_four", "othello", "chess")
    ),
    *(
        Row(f"pgx-{name}", f"A batch of 1,024 of `{name}`, against Pgx", partial(batch_against_pgx, name), 3, 10)
        for name in IN_PGX
    ),
    Row(
        "long-memory",
        "Memory to save or replay 40,000 turns, against playing them",
        memory_against_playing,
        None,
        1,
    ),
    Row("long-move", "Cost of a move after 40,000 turns, against an early one", late_move_cost, None, 1),
]
