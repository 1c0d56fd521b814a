"""The rows of targets.py for board games, and for `compare`."""

from functools import partial

from measuring import RULES, Row, against_release, c_baseline, command_seconds, openspiel, our_turns, ours, ratio

import rulesrun

# OpenSpiel's name for the game, and the floor and goal.
PEERS = {
    "backgammon": ("backgammon", 20, 50),
    "chess": ("chess", 5, 20),
    "go": ("go(board_size=9)", 5, 20),
    "quoridor": ("quoridor", 3, 20),
}
IN_C = ("connect_four", "tic_tac_toe", "breakthrough", "forest")


def against_openspiel(name):
    return ratio(ours(rulesrun.load(name)), openspiel(PEERS[name][0]))


def against_c(name):
    return ratio(ours(rulesrun.load(name, 2)), c_baseline(name))


def turn_cost(small, large):
    """What a turn of the large game costs, in turns of the small."""
    return ratio(our_turns(rulesrun.loads(small)), our_turns(rulesrun.loads(large)))


def longer_track():
    text = (RULES / "long_track.rules").read_text(encoding="utf-8")
    return max(turn_cost(*(text.replace("4096", str(n)) for n in (size, 10 * size))) for size in (40, 409))


def larger_grid():
    text = (RULES / "five_in_a_row.rules").read_text(encoding="utf-8")

    def sized(side):
        return text.replace("64 by 64", f"{side} by {side}").replace("2048", str((side * side + 1) // 2))

    return max(turn_cost(sized(small), sized(large)) for small, large in [(6, 19), (20, 64)])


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
        Row(f"release-{name}", f"Random `{name}`, against the release", partial(against_release, name, 2), 1)
        for name in IN_C
    ),
    *(Row(f"baseline-{name}", f"Random `{name}`, against C", partial(against_c, name), None, 1) for name in IN_C),
    Row("track", "Cost of a turn, with ten times the track", longer_track, 1.5, 1, at_most=True),
    Row("five-in-a-row", "Cost of a turn of five in a row, with ten times the spaces", larger_grid, 5, 2, at_most=True),
    Row("compare", "Time of `compare` on Snow White, against `run`", compare_against_run, 2.5, 2, at_most=True),
]
