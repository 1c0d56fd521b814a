"""The rows of targets.py for board games, and for `compare`."""

import statistics
import time
from functools import partial

from measuring import (
    RULES,
    Row,
    against_release,
    c_baseline,
    command_seconds,
    empty_cache,
    openspiel,
    our_turns,
    ours,
    ratio,
)

import rulesrun
from rulesrun.interpreter.bots.seating import play_states, seat_bots, warm_up
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.simulation.jobs import Job

# OpenSpiel's name for the game, and the floor and goal.
PEERS = {
    "backgammon": ("backgammon", 20, 50),
    "chess": ("chess", 5, 20),
    "go": ("go(board_size=9)", 5, 20),
    "quoridor": ("quoridor", 3, 20),
}
LARGE = ("backgammon", "blokus_duo", "chess", "go", "labyrinth", "landlord", "morris", "quoridor")
IN_C = ("connect_four", "tic_tac_toe", "breakthrough", "forest")


def against_openspiel(name):
    return ratio(ours(rulesrun.load(name)), openspiel(PEERS[name][0]))


def against_c(name):
    return ratio(ours(rulesrun.load(name, 2)), c_baseline(name))


def turn_cost(small, large):
    """What a turn of the large game costs, in turns of the small."""
    return ratio(our_turns(rulesrun.loads(small)), our_turns(rulesrun.loads(large)))


def longer_track(size):
    text = (RULES / "long_track.rules").read_text(encoding="utf-8")
    return turn_cost(*(text.replace("4096", str(n)) for n in (size, 10 * size)))


def larger_grid(small, large):
    text = (RULES / "five_in_a_row.rules").read_text(encoding="utf-8")

    def sized(side):
        return text.replace("64 by 64", f"{side} by {side}").replace("2048", str((side * side + 1) // 2))

    return turn_cost(sized(small), sized(large))


def compiling(name):
    """From the loaded rules to the machine code of `simulate`, with nothing in the cache."""
    game, began = rulesrun.load(name), time.process_time()
    with empty_cache():
        Job(game, seed=1).prepare()
    return time.process_time() - began


def telling(name):
    command_seconds("check", "--no-play", "pig")  # The first run builds the parser's table.
    return command_seconds("run", name, "--bots", "random", "--seed", 1, cold=True)


def searching(name):
    """The mean time of the first few decisions that have a choice."""
    game, times = rulesrun.load(name), []
    warm_up(game, ["search"])

    def timing(player):
        def play(state, streams):
            began, action = time.process_time(), player(state, streams)
            times.extend([time.process_time() - began] * (len(state.actions()) > 1))
            return action

        return play

    players = [timing(each) for each in seat_bots(game, ["search"] * game.players)]
    for _ in play_states(game, players, RandomStreams(1, 1)):
        if len(times) >= 4:
            break
    return statistics.mean(times)


def seconds(name, measure, of_game, floor):
    """A row for the most seconds over the larger bundled board games."""
    return Row(name, measure, lambda: max(map(of_game, LARGE)), floor, at_most=True, unit=" s")


cost = partial(Row, at_most=True)


def compare_against_run():
    lines = ["compare snow_white snow_white_fair_wheels --seed 1", "run snow_white --seed 1"]
    rounds = [[command_seconds(*line.split()) for line in lines] for _ in range(4)]
    compare, run = map(min, zip(*rounds[1:], strict=True))  # The first round fills the cache.
    return compare / run


ROWS = [
    *(
        Row(f"openspiel-{name}", f"Random `{name}`, against OpenSpiel", partial(against_openspiel, name), *targets)
        for name, (_, *targets) in PEERS.items()
    ),
    *(
        Row(f"release-{name}", f"Random `{name}`, against the release", partial(against_release, name, 2, rounds=12), 1)
        for name in IN_C
    ),
    *(Row(f"baseline-{name}", f"Random `{name}`, against C", partial(against_c, name), None, 1) for name in IN_C),
    *(
        cost(f"track-{n}", f"Cost of a turn on a track of {10 * n:,}, against {n}", partial(longer_track, n), 1.5, 1)
        for n in (40, 409)
    ),
    *(
        cost(f"five-{b}", f"Cost of a turn of five in a row, {b}×{b} against {a}×{a}", partial(larger_grid, a, b), 5, 2)
        for a, b in [(6, 19), (20, 64)]
    ),
    seconds("board-compile", "Compiling the slowest board game", compiling, 2),
    seconds("board-run", "`run --bots random` of the slowest board game, from cold", telling, 3),
    seconds("board-search", "A decision of `search` in the slowest board game", searching, 0.25),
    cost("compare", "Time of `compare` on Snow White, against `run`", compare_against_run, 2.5, 2),
]
