"""Walks along some links agree with a plain search, on boards of every size of bit set, and on both engines."""

import random

import pytest

from support.engines import assert_same_positions
from support.games import game_of, states

GAME = """
game "Gates"
players 1
pieces pawn
counter far = 0
counter near = 0
board:
    grid {rows} by {columns}
    {extra}
setup:
    move the pawn to grid.(1, 1)
turn:
    choose a link of (a space from the pawn going freely by at most 2)
    if the link is open:
        close the link
    otherwise:
        open the link
    set far to the distance from the pawn to grid.(2, 3) going freely along open links
    set near to the count of spaces from the pawn going freely by at most 2 along open links
limit 25 turns
"""


def distances(links, start):
    found, waiting = {start: 0}, [start]
    for here in waiting:
        for there in {end for ends in links if here in ends for end in ends} - found.keys():
            found[there] = found[here] + 1
            waiting.append(there)
    return found


@pytest.mark.parametrize(
    ("rows", "columns"),
    [(3, 4), pytest.param(9, 9, marks=pytest.mark.slow), pytest.param(20, 30, marks=pytest.mark.slow)],
)
def test_walks_keep_to_open_links(rows, columns):
    luck = random.Random(rows)
    extra = "\n    ".join(f"link grid.(1, {luck.randint(1, 2)}) - grid.(3, {luck.randint(1, 4)})" for _ in range(4))
    game = game_of(GAME.format(rows=rows, columns=columns, extra=extra))
    for view in (state.view() for state in states(game) if state.history):
        values = {(name, holder): value for name, holder, value in view.counters}
        links = [x.ends for n, x in enumerate(game.rules.board.links) if values["closed link", n] == "no"]
        found = distances(links, 0)
        assert values["far", None] == found.get(columns + 2, rows * columns)
        # A walk of two links can come back to its start, if it can leave it at all.
        assert values["near", None] == (sum(steps <= 2 for steps in found.values()) if len(found) > 1 else 0)
    assert_same_positions(game.program, games=1)
