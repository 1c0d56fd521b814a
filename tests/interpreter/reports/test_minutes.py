"""The estimate of minutes at the table, against sums done on paper."""

import pytest

from rulesrun import compare, sweep
from rulesrun.interpreter.reports.prose.minutes import format_minute_range
from support.coins import race
from support.games import game_of

# Setting up is 2 moves. Each turn has a decision, a throw and a move, and 1 turn in 4 also a card that ends the game.
WALK = """
game "Walk"
players 2
pieces pawn per player
cards prize: gold
pile chest
pile won
die d4: 1 to 4
board:
    path lane: 0 to 4
setup:
    move every pawn to lane.0
    move every prize to chest
turn:
    choose one:
        "left":
            do nothing
        "right":
            do nothing
    roll d4 as pips
    move your pawn to lane.(pips)
    if pips is 4:
        move every prize to won
        you win
"""
PACE = {"turn": 1, "decision": 20, "throw": 7, "move": 2.5, "card": 11}


@pytest.mark.parametrize("games", [None, 20_000], ids=["solved", "played"])
def test_minutes_add_up_what_happens(games):
    game = game_of(WALK)
    result = compare(game, game, games=games, seed=1, pace=PACE)
    low, high = result.sides[0].minutes.interval
    assert result.method.exact == (games is None) and result.method.pace == PACE
    assert low - 1e-9 < (2 * 2.5 + 11 + 4 * (1 + 20 + 7 + 2.5) + 11) / 60 < high + 1e-9 < low + 0.06


def test_a_change_in_minutes_is_told_where_the_turns_hide_it():
    slower = WALK.replace("    roll d4 as pips\n", "    roll d4 as first\n    roll d4 as pips\n")
    verdict = compare(
        game_of(WALK), game_of(slower), pace={"turn": 0, "decision": 0, "throw": 30, "move": 0, "card": 0}
    ).verdict
    assert verdict.startswith("Games are as long as before (4 turns)")
    assert verdict.endswith("each turn takes longer, so a game goes from 2.0 to 4.0 minutes.")


def test_minutes_can_be_a_target():
    result = sweep(race(), {"hits": [1, 2, 5]}, target={"minutes": 4}, pace={"turn": 0, "throw": 60})
    assert result.verdict.startswith("Closest to 4 minutes is hits=2, with 5 minutes.")


@pytest.mark.parametrize(
    ("mean", "words"),
    [
        (0.5, "under a minute"),
        (0.7, "up to 1 minute"),
        (6, "4 to 9 minutes"),
        (42, "28 to 65 minutes"),
        (360, "4 to 9 hours"),
    ],
)
def test_a_range_runs_from_a_brisk_table_to_a_slow_one(mean, words):
    assert format_minute_range(mean) == words
