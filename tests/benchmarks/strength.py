"""Plays the search bot, at its default effort, against rivals, with the seats rotated. It needs rulesrun[openspiel].

A second table has its mean score in games that are played for one.
Words on the command line keep only the rows that have them all.
"""

import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import NamedTuple

import rulesrun
from rulesrun.interpreter.bots.seating import play_states, seat_bots, warm_up
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.simulation.intervals import share_interval

SEED = 1
MCTS = "OpenSpiel's MCTS"


class Row(NamedTuple):
    name: str
    players: int
    rival: str
    games: int
    bare: bool = False  # Whether to cut the file's strategies, which would guide the playouts.

    def __str__(self):
        return f"`{self.name}`{', strategy cut' * self.bare} | {self.players} | {self.rival}"


ROWS = [
    Row("snow_white", 2, "`random`", 600),
    Row("snow_white", 3, "`random`", 300),
    Row("forest", 2, "`random`", 40),
    Row("forest", 2, "`random`", 40, bare=True),
    Row("memory", 2, "`remember`", 60),
    Row("tic_tac_toe", 2, "`random`", 500),
    Row("tic_tac_toe", 2, "`perfect`", 500),
    Row("connect_four", 2, MCTS, 200),
    Row("market", 2, "`random`", 20),
    Row("farkle", 2, "`random`", 40),
    Row("gin_rummy", 2, "`random`", 20),
    Row("hearts", 4, "`random`", 20),
    Row("last_card", 2, "`random`", 100),
    Row("chess", 2, "`random`", 20),
    Row("go", 2, "`random`", 20),
    Row("quoridor", 2, "`random`", 20),
]
SCORED_ROWS = [Row("yahtzee", 1, "`search`", 100), Row("hanabi", 2, "`search`", 40)]


class Timed:
    """A player, and the processor time of its decisions that had a choice."""

    def __init__(self, player):
        self.player, self.seconds, self.decisions = player, 0.0, 0

    def __call__(self, state, streams):
        began, action = time.process_time(), self.player(state, streams)
        self.seconds += time.process_time() - began
        self.decisions += len(state.actions()) > 1
        return action


@cache
def loaded(row):
    game = rulesrun.load(row.name, row.players)
    if row.bare:
        game = rulesrun.loads(re.sub(r"^strategy .*\n( .*\n)+", "", game.source.text, flags=re.MULTILINE), row.players)
        assert not game.strategies
    warm_up(game, ["search"])
    return game


def mcts(simulations, seed):
    """OpenSpiel's C++ bot as its own examples set it up: one random rollout a leaf, c = 2, and the solver on."""
    import pyspiel

    theirs = pyspiel.load_game("connect_four")
    bot = pyspiel.MCTSBot(theirs, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, simulations, 1000, True, seed, False)

    def player(state, streams):
        twin = theirs.new_initial_state()
        for action in state.history:
            twin.apply_action(action % 7)
        column = bot.step(twin)
        return next(action for action in state.actions() if action % 7 == column)

    return player


def play(row, simulations, number):
    """Whether search won and whether it drew, then the seconds and decisions of it and of its rivals."""
    game, seat = loaded(row), number % row.players
    rival = mcts(simulations, number) if row.rival == MCTS else seat_bots(game, [row.rival.strip("`")])[0]
    us, them = Timed(seat_bots(game, ["search"])[0]), Timed(rival)
    *_, end = play_states(game, [us if n == seat else them for n in range(row.players)], RandomStreams(SEED, number))
    return seat + 1 in end.winners, end.is_drawn, us.seconds, us.decisions, them.seconds, them.decisions


def match(pool, row, games, simulations=0):
    played = pool.map(partial(play, row, simulations), range(1, games + 1))
    wins, draws, ours, our_count, theirs, their_count = map(sum, zip(*played, strict=True))
    return wins, draws, 1000 * ours / our_count, 1000 * theirs / their_count


def measured(pool, row):
    simulations, note = 0, ""
    if row.rival == MCTS:
        *_, ours, theirs = match(pool, row, 20, 1000)
        simulations = round(1100 * ours / theirs)  # A tenth over, so that it never has less time.
    wins, draws, ours, theirs = match(pool, row, row.games, simulations)
    if simulations:
        note = f" (rival: {theirs:.0f})"
    low, high = share_interval(wins, row.games)
    shares = f"{wins / row.games:.1%} ({low:.0%} to {high:.0%}) | {1 - (wins + draws) / row.games:.1%}"
    return f"| {row} | {row.games} | {shares} | {ours:.0f}{note} |"


def scored(row):
    seat = rulesrun.simulate(loaded(row), row.games, bots="search", seed=SEED).seats[0]
    low, high = seat.payoff_interval
    return f"| `{row.name}` | {row.players} | {row.games} | {seat.payoff:.1f} ({low:.1f} to {high:.1f}) |"


def is_asked_for(row):
    return all(word in str(row) for word in sys.argv[1:])


if __name__ == "__main__":
    print("| Game | Players | Against | Games | Won (95% interval) | Lost | ms a decision |\n" + "|---" * 7 + "|")
    with ProcessPoolExecutor() as pool:
        for row in filter(is_asked_for, ROWS):
            print(measured(pool, row), flush=True)
    print("\n| Game | Players | Games | Mean score (95% interval) |\n" + "|---" * 4 + "|")
    for row in filter(is_asked_for, SCORED_ROWS):
        print(scored(row), flush=True)
