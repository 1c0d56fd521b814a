"""Go is played beside OpenSpiel's, with the same legal moves and result."""

import random
from functools import cache

import pyspiel
import pytest

import rulesrun


@cache
def game(size):
    return rulesrun.load("go", options={"size": size})


def moves_of(state):
    """Each move's state, by its crossing's name or `pass`."""
    return {state.label(action): state.after(action) for action in state.actions()}


def test_the_counts_of_move_sequences():
    first = moves_of(game(9).start())
    assert (len(first), sum(len(moves_of(state)) for state in first.values())) == (82, 6643)


@pytest.mark.parametrize(
    ("size", "games"),
    [(2, 10), (3, 10), pytest.param(5, 30, marks=pytest.mark.slow), pytest.param(9, 3, marks=pytest.mark.slow)],
)
def test_random_games(size, games):
    for seed in range(games):
        luck, ours = random.Random(seed), game(size).start()
        theirs = pyspiel.load_game(f"go(board_size={size})").new_initial_state()
        while not theirs.is_terminal():
            names = {f"{chr(ord('a') + n % size)}{n // size + 1}": n for n in theirs.legal_actions()[:-1]}
            names["pass"] = size * size
            moves = moves_of(ours)
            assert moves.keys() == names.keys()
            name = luck.choice(sorted(names))
            ours = moves[name]
            theirs.apply_action(names[name])
        assert ours.is_over
        assert ours.payoffs == theirs.returns()
