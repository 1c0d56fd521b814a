"""Dots and Boxes against OpenSpiel, and its counts of move sequences."""

import random
import re

import pyspiel
import pytest

import rulesrun


def their_action(label, rows, columns):
    """OpenSpiel numbers the level lines row by row, and then the upright ones."""
    side, row, column = re.fullmatch(r"(\w+) side of row (\d+) column (\d+)", label).groups()
    row, column = int(row) - 1, int(column) - 1
    if side in ("north", "south"):
        return (row + (side == "south")) * columns + column
    return (rows + 1) * columns + row * (columns + 1) + column + (side == "east")


def test_move_sequences():
    start = rulesrun.load("dots_and_boxes").start()
    assert len(start.actions()) == 60
    assert sum(len(start.after(action).actions()) for action in start.actions()) == 3_540


@pytest.mark.parametrize(
    ("rows", "columns", "games"), [(2, 2, 10), (2, 3, 3), (5, 5, 2), pytest.param(5, 5, 200, marks=pytest.mark.slow)]
)
def test_lockstep(rows, columns, games):
    game = rulesrun.load("dots_and_boxes", options={"rows": rows, "columns": columns})
    reference = pyspiel.load_game("dots_and_boxes", {"num_rows": rows, "num_cols": columns})
    for seed in range(games):
        ours, theirs, luck = game.start(), reference.new_initial_state(), random.Random(seed)
        while not theirs.is_terminal():
            actions = {their_action(ours.label(each), rows, columns): each for each in ours.actions()}
            assert (ours.seat - 1, sorted(actions)) == (theirs.current_player(), theirs.legal_actions())
            theirs.apply_action(action := luck.choice(sorted(actions)))
            ours = ours.after(actions[action])
        assert ours.is_over and ours.payoffs == theirs.returns()
