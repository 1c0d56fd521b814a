"""Quoridor against a plain referee, and its counts of move sequences."""

import random
import re
from itertools import product

import pytest

import rulesrun

STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))


class Referee:
    """A move is ("step", row, column), or a wall on the "south" or "east" of that space and the next one."""

    def __init__(self, size, stock):
        self.size, self.stock, self.walls, self.mover = size, [stock, stock], set(), 0
        self.pawns, self.goals = [(size, (size + 1) // 2), (1, (size + 1) // 2)], (1, size)

    def beyond(self, at, step, walls):
        to = at[0] + step[0], at[1] + step[1]
        row, column = min(at, to)
        across = (
            {("south", row, column), ("south", row, column - 1)}
            if step[0]
            else {("east", row, column), ("east", row - 1, column)}
        )
        return to if min(to) >= 1 and max(to) <= self.size and not across & walls else None

    def can_finish(self, seat, walls):
        seen = [self.pawns[seat]]
        for at in seen:
            seen += [to for step in STEPS if (to := self.beyond(at, step, walls)) and to not in seen]
        return any(row == self.goals[seat] for row, _ in seen)

    def moves(self):
        own, other, ends = self.pawns[self.mover], self.pawns[1 - self.mover], set()
        for step in STEPS:
            if (to := self.beyond(own, step, self.walls)) != other:
                ends.add(to)
            elif behind := self.beyond(other, step, self.walls):
                ends.add(behind)
            else:
                ends |= {self.beyond(other, aside, self.walls) for aside in (step[::-1], (-step[1], -step[0]))}
        found = {("step", *to) for to in ends if to}
        for side, row, column in product(("south", "east"), range(1, self.size), range(1, self.size)):
            line = {(side, row + n * (side == "east"), column + n * (side == "south")) for n in (-1, 1)}
            fits = not self.walls & {*line, ("south", row, column), ("east", row, column)}
            walls = self.walls | {(side, row, column)}
            if self.stock[self.mover] and fits and self.can_finish(0, walls) and self.can_finish(1, walls):
                found.add((side, row, column))
        return found

    def play(self, move):
        if move[0] == "step":
            self.pawns[self.mover] = move[1:]
        else:
            self.walls.add(move)
            self.stock[self.mover] -= 1
        self.mover = 1 - self.mover

    def winners(self):
        return [seat + 1 for seat in (0, 1) if self.pawns[seat][0] == self.goals[seat]]


def moves_of(state):
    labels = {action: state.label(action) for action in state.actions()}
    return {
        (label.split()[0] if "side" in label else "step", *map(int, re.findall(r"\d+", label))): action
        for action, label in labels.items()
    }


def test_move_sequences():
    start = rulesrun.load("quoridor").start()
    assert len(start.actions()) == 131
    assert sum(len(start.after(action).actions()) for action in start.actions()) == 16_677


@pytest.mark.parametrize(
    ("size", "stock", "games"),
    [
        (3, 1, 10),
        (5, 4, 4),
        pytest.param(5, 4, 100, marks=pytest.mark.slow),
        pytest.param(9, 10, 1, marks=pytest.mark.slow),
        pytest.param(9, 10, 5, marks=[pytest.mark.slow, pytest.mark.exhaustive]),
    ],
)
def test_lockstep(size, stock, games):
    game = rulesrun.load("quoridor", options={"size": size, "stock": stock})
    for seed in range(games):
        state, referee, luck = game.start(), Referee(size, stock), random.Random(seed)
        for _ in range(15 * size):
            moves = moves_of(state)
            assert (state.seat - 1, set(moves)) == (referee.mover, referee.moves())
            referee.play(move := luck.choice(sorted(moves)))
            state = state.after(moves[move])
            assert list(state.winners) == referee.winners()
            if state.is_over:
                break
