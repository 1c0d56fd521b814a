"""Games too large, wrong arguments, progress and stopping."""

import tracemalloc

import pytest

import rulesrun
from rulesrun.interpreter.solver import TooLarge, Unsolvable, enumeration
from support.games import game_of

WIDE = """
    game "Wide"
    players 1
    pieces stone x 100
    counter tally per space = 0
    board:
        grid 30 by 30
    turn:
        choose a space
        add 1 to the space's tally
"""


def test_the_limit_is_on_positions():
    game = rulesrun.load("tic_tac_toe")
    assert rulesrun.solve(game, limit=5_478).states == 5_478
    with pytest.raises(TooLarge, match=r"more than 5,477 positions.*raise `limit`.*simulate"):
        rulesrun.solve(game, limit=5_477)


def test_wide_positions_are_refused_by_their_memory():
    game = game_of(WIDE)
    tracemalloc.start()
    with pytest.raises(TooLarge, match="need 80 MB, all that the limit of 200,000 allows"):
        rulesrun.solve(game, limit=200_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 80e6


def test_no_limit_takes_more_than_half_of_the_machine(monkeypatch):
    monkeypatch.setattr(enumeration, "physical_memory", lambda: 40 * 10**6)
    with pytest.raises(TooLarge, match="need 20 MB, all that this machine can spare") as refusal:
        rulesrun.solve(rulesrun.load("connect_four"), limit=10**15)
    assert "limit" not in refusal.value.diagnostics[0].hint


def test_running_out_of_memory_is_a_refusal(monkeypatch):
    def none_left(*arguments):
        raise MemoryError

    monkeypatch.setattr(enumeration, "grow_array", none_left)
    with pytest.raises(TooLarge, match="memory ran out"):
        rulesrun.solve(rulesrun.load("kuhn"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["connect_four", "ludo", "forest"])
def test_large_games_are_refused_at_the_usual_limit(name):
    with pytest.raises(TooLarge):
        rulesrun.solve(rulesrun.load(name))


@pytest.mark.parametrize("bots", ["search", "random,search:10", "hold_at_20:forget=0.5", lambda view: 0])
def test_bots_that_think_cannot_be_solved_for(bots):
    with pytest.raises(Unsolvable, match=r"cannot be solved.*random, perfect, hold_at_20"):
        rulesrun.solve(rulesrun.load("pig"), bots=bots)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"limit": 0}, ValueError, "whole number"),
        ({"limit": 2.5}, ValueError, "whole number"),
        ({"limit": float("inf")}, ValueError, "whole number"),
        ({"play": "best", "bots": "random"}, ValueError, "not both"),
        ({"bots": "random,random,random"}, rulesrun.RulesError, "3 bots"),
        ({"play": "bets"}, rulesrun.RulesError, "choose from random, best, hold_at_20"),
        ({"play": "random,perfect"}, rulesrun.RulesError, "choose from random, best, hold_at_20"),
    ],
)
def test_wrong_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        rulesrun.solve(rulesrun.load("pig"), **arguments)


def test_progress_goes_through_both_stages():
    told = []
    solution = rulesrun.solve(rulesrun.load("snakes", 2), limit=50_000, progress=lambda *now: told.append(now))
    found = [done for stage, done, most in told if (stage, most) == ("finding", 50_000)]
    assert len(found) > 2
    assert found == sorted(found)
    assert found[-1] == solution.states
    assert told[-1] == ("solving", solution.states, solution.states)


def test_stopping_does_not_wait_for_a_move_that_would_take_hours():
    text = """
        game "Treadmill"
        players 1
        limit 1000000 turns
        counter laps = 1
        turn:
            repeat 90000 times:
                set laps to (laps * 5 + 1) mod 1009
            if laps is 2000:
                you win
    """

    def interrupt(*now):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rulesrun.solve(game_of(text), progress=interrupt)
