"""What `simulate` finds, and that nothing but the seed decides it."""

import os
import re
import signal
import sys
from collections import Counter
from itertools import pairwise

import pytest

import rulesrun
from rulesrun.interpreter.runtime.tallies import TallySpec
from rulesrun.interpreter.simulation.batches import Workers
from rulesrun.interpreter.simulation.jobs import Job
from rulesrun.interpreter.simulation.simulate import SimulationInterrupted
from support.games import game_of, played
from support.runs import ENDLESS, ENGINES, FAULTS, RAFFLE, faulty


def covers(interval, exact):
    """Twice a 95% interval's width misses once in ten thousand seeds."""
    low, high = interval
    return abs(exact - (low + high) / 2) <= high - low


def test_tic_tac_toe_has_its_published_odds():
    result = rulesrun.simulate(rulesrun.load("tic_tac_toe"), 1_000_000, seed=1)
    cross, nought = result.seats
    assert (cross.name, nought.name) == ("cross", "nought")
    assert covers(cross.win_share_interval, 737 / 1260) and covers(nought.win_share_interval, 121 / 420)
    assert covers(result.draws_interval, 8 / 63) and covers(cross.payoff_interval, 737 / 1260 - 121 / 420)
    assert cross.win_share_interval[1] - cross.win_share_interval[0] < 0.002
    assert (result.turns.min, result.turns.max, result.unfinished, result.losses) == (5, 9, 0, 0)


def test_every_figure_of_a_game_that_can_be_worked_out():
    result = rulesrun.simulate(game_of(RAFFLE), 200_000, seed=1)
    # A turn ends the game 4 times in 6, so the second is played in a third of games and a ninth are given up.
    assert covers(result.seats[0].win_share_interval, 2 / 6) and covers(result.seats[1].win_share_interval, 2 / 18)
    assert covers(result.draws_interval, 4 / 18) and covers(result.losses_interval, 4 / 18)
    assert result.unfinished / result.games == pytest.approx(1 / 9, abs=0.003)
    assert covers(result.turns.mean_interval, 5 / 4)
    assert result.turns.percentiles[50] == 1 and result.turns.percentiles[95] == 2
    assert sum(games for _, games in result.turns.histogram) == result.games - result.unfinished
    greeting, never = result.rules
    assert (greeting.name, greeting.line, never.name, never.count) == ("greeting", 16, "never", 0)
    assert greeting.per_game == pytest.approx(4 / 3, abs=0.005)
    (skip,) = result.skips
    assert (skip.line, skip.per_game) == (15, pytest.approx(4 / 9, abs=0.007))
    (stall,) = result.stalls
    assert (stall.limit, stall.line, stall.count) == ("turns", 7, result.unfinished)


def test_scores_are_the_payoffs_even_where_their_squares_pass_64_bits():
    game = game_of('game "G"\nplayers 2\nturn:\n  you score -2000000000\n  you win')
    first, second = rulesrun.simulate(game, 1000, seed=1).seats
    assert (first.payoff, first.payoff_interval, second.payoff) == (-2e9, (-2e9, -2e9), 0)


def test_games_of_thousands_of_turns_keep_their_lengths():
    game = game_of('game "G"\nplayers 1\ncounter n = 0\nturn:\n  add 1 to n\n  if n is 9000:\n    you win')
    assert rulesrun.simulate(game, 50, seed=1).turns.histogram == ((9000, 50),)


@pytest.mark.parametrize(("name", "bots"), [("snow_white", "loyal,random"), ("pig", None), ("kuhn", "honest,random")])
def test_one_seed_gives_the_same_results_on_either_engine_and_any_cores(name, bots):
    game = rulesrun.load(name)
    ways = [("native", 1), ("native", 2), ("native", 7), ("reference", 1), ("reference", 2)]
    results = [rulesrun.simulate(game, 41, seed=5, bots=bots, rotate=True, engine=e, jobs=j) for e, j in ways]
    assert results == [results[0]] * len(ways)
    assert rulesrun.simulate(game, 41, seed=6, bots=bots, rotate=True).turns != results[0].turns


def test_batches_hand_back_their_games_in_order():
    job = Job(game_of(RAFFLE), 3, watch=TallySpec(records=True, action_hashes=True))
    with Workers(3) as workers:
        shared = workers.play(job, 100_000, first=11).tally
    whole = job.play(11, 100_000).tally
    assert len(shared.record_chunks) > 3 and shared == whole
    assert (shared.records(2).rows == whole.records(2).rows).all()


def test_the_tally_is_that_of_the_games_played_one_by_one():
    game = rulesrun.load("pig")
    ends = [played(game, 9, number) for number in range(1, 21)]
    result = rulesrun.simulate(game, 20, seed=9)
    assert dict(result.turns.histogram) == Counter(end.turns for end in ends)
    assert [seat.wins for seat in result.seats] == [sum(seat in end.winners for end in ends) for seat in (1, 2)]


def test_rotation_tells_a_bot_from_its_seat():
    text = (
        'game "G"\nplayers 2\nturn:\n  choose a number from 1 to 2\n  if the number is 2:\n    you win\n  nobody wins\n'
    )
    game = game_of(text + "strategy keen:\n  in turn:\n    prefer a number where it is 2")
    result = rulesrun.simulate(game, 40_000, seed=1, bots=["keen", "random"], rotate=True)
    assert [bot.name for bot in result.bots] == ["keen", "random"] and result.bots[0].wins == 20_000
    assert covers(result.bots[1].win_share_interval, 1 / 4) and covers(result.seats[0].win_share_interval, 3 / 4)


def test_a_drawn_seed_is_given_back():
    game = game_of(RAFFLE)
    result = rulesrun.simulate(game, 500)
    assert rulesrun.simulate(game, 500, seed=result.seed) == result


@pytest.mark.parametrize(("statement", "said"), FAULTS)
def test_a_fault_gives_the_same_located_message_on_either_engine(statement, said):
    game, found = game_of(faulty(statement)), []
    for engine, jobs in [("native", 1), ("native", 3), ("reference", 1), ("reference", 2)]:
        with pytest.raises(rulesrun.RulesError) as raised:
            rulesrun.simulate(game, 5000, seed=2, engine=engine, jobs=jobs)
        found.append(raised.value.diagnostics[0])
    assert found == [found[0]] * 4
    assert found[0].at.line == 11 and said in found[0].message
    number = int(re.search(r"game (\d+) of seed 2", found[0].message)[1])
    assert rulesrun.simulate(game, number - 1, seed=2).games == number - 1
    with pytest.raises(rulesrun.RulesError, match=said):
        played(game, 2, number)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_endless_loop_leaves_its_game_unfinished(engine):
    result = rulesrun.simulate(game_of(ENDLESS), 2, seed=1, engine=engine, jobs=1)
    assert [(each.limit, each.line, each.count, each.game) for each in result.stalls] == [("steps", 5, 2, 1)]
    assert (result.unfinished, result.draws, result.turns.mean, result.seats[0].payoff) == (2, 0, None, None)


@pytest.mark.parametrize(("engine", "jobs"), [("native", 2), ("reference", 1), ("reference", 2)])
def test_an_interrupted_run_has_the_results_of_its_first_games(engine, jobs):
    def stop(done, wanted):
        told.append(done)
        if done > 100:
            raise KeyboardInterrupt

    game, told = game_of(RAFFLE), []
    with pytest.raises(SimulationInterrupted) as raised:
        rulesrun.simulate(game, 10**12, seed=4, engine=engine, jobs=jobs, progress=stop)
    assert all(earlier <= later for earlier, later in pairwise(told))
    assert raised.value.result == rulesrun.simulate(game, told[-1], seed=4)


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked process can be given a local function")
def test_a_process_that_dies_is_reported():
    with pytest.raises(rulesrun.RulesError, match="was killed"):
        rulesrun.simulate(rulesrun.load("pig"), 9, bots=lambda *told: os._exit(1), jobs=2)


@pytest.mark.parametrize(
    "wrong",
    [
        {"games": 0},
        {"games": 2.5},
        {"games": float("inf")},
        {"games": "9"},
        {"jobs": 0},
        {"engine": "fast"},
        {"seed": 1.0},
    ],
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(ValueError, match=f"{next(iter(wrong))} must be"):
        rulesrun.simulate(game_of(RAFFLE), **wrong)


def test_ctrl_c_waits_for_a_safe_moment_but_not_twice():
    old, reached = signal.signal(signal.SIGINT, signal.default_int_handler), []

    def progress(done, wanted):
        for press in (1, 2):
            signal.raise_signal(signal.SIGINT)
            reached.append(press)

    try:
        with pytest.raises(KeyboardInterrupt):
            rulesrun.simulate(rulesrun.load("pig"), 10**9, progress=progress)
        assert (reached, signal.getsignal(signal.SIGINT)) == ([1], signal.default_int_handler)
    finally:
        signal.signal(signal.SIGINT, old)
