"""Exact counts of positions, move sequences and whole games."""

from collections import Counter
from fractions import Fraction
from itertools import islice

import pytest

import rulesrun

slow = pytest.mark.slow


def layers(name, **options):
    """For 0, 1, 2, … moves: each position with a state that is in it and the count of ways to get there."""
    start = rulesrun.load(name, options=options).start()
    layer = {start.key: (start, 1)}
    while layer:
        yield layer
        after = {}
        for state, ways in layer.values():
            for action in state.actions():
                child = state.after(action)
                known, earlier = after.get(key := child.key, (child, 0))
                after[key] = known, earlier + ways
        layer = after


def test_tic_tac_toe():
    positions, results = 0, Counter()
    for layer in layers("tic_tac_toe"):
        positions += len(layer)
        for state, ways in layer.values():
            if state.is_over:
                results[tuple(state.winners)] += ways
    assert positions == 5_478
    assert results == {(1,): 131_184, (2,): 77_904, (): 46_080}


@pytest.mark.parametrize(
    "moves", [5, pytest.param(7, marks=slow), pytest.param(8, marks=[slow, pytest.mark.exhaustive])]
)
def test_connect_four_positions_by_move(moves):
    expected = [1, 7, 49, 238, 1_120, 4_263, 16_422, 54_859, 184_275]
    assert [len(layer) for layer in islice(layers("connect_four"), moves + 1)] == expected[: moves + 1]


@slow
@pytest.mark.parametrize("line, positions", [(3, 41_750), pytest.param(4, 161_029, marks=pytest.mark.exhaustive)])
def test_all_positions_of_a_small_connect_four(line, positions):
    assert sum(map(len, layers("connect_four", rows=4, columns=4, line=line))) == positions


@pytest.mark.parametrize(
    "rows, columns, sequences",
    [
        (8, 8, [22, 484]),
        (6, 6, [16, 256, 4_308]),
        (4, 3, [7, 49, 256, 1_230, 5_940, 23_938, 84_444, 228_252]),
        pytest.param(8, 8, [22, 484, 11_132, 256_036], marks=slow),
        pytest.param(6, 6, [16, 256, 4_308, 71_478], marks=slow),
    ],
)
def test_breakthrough_move_sequences(rows, columns, sequences):
    found = islice(layers("breakthrough", rows=rows, columns=columns), len(sequences))
    assert [sum(ways * len(state.actions()) for state, ways in layer.values()) for layer in found] == sequences


def test_kuhn_poker():
    waiting, ends, knowledge = [(rulesrun.load("kuhn").start(), Fraction(1))], [], set()
    while waiting:
        state, chance = waiting.pop()
        if state.is_over:
            ends.append((state, chance))
        elif state.is_chance:
            waiting += [(state.after(action), chance * share) for action, share in state.chances()]
        else:
            knowledge.add(state.view(state.seat))
            waiting += [(state.after(action), chance / len(state.actions())) for action in state.actions()]
    assert len(ends) == 30
    assert Counter(view.seat for view in knowledge) == {1: 6, 2: 6}
    assert sum(chance * state.payoffs[0] for state, chance in ends) == Fraction(1, 8)
    assert sum(chance for state, chance in ends if state.winners == [1]) == Fraction(9, 16)
    assert sum(chance * state.turns for state, chance in ends) == Fraction(9, 4)
