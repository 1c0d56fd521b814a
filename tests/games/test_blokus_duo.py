"""Blokus Duo against a plain referee that shares no code or picture with the rule file."""

import random

import pytest

import rulesrun

SIDES, CORNERS = [(0, 1), (1, 0), (0, -1), (-1, 0)], [(1, 1), (1, -1), (-1, 1), (-1, -1)]
BOARD = {(row, column) for row in range(1, 15) for column in range(1, 15)}


def normal(cells):
    top, left = min(cells)
    return tuple(sorted((row - top, column - left) for row, column in cells))


def symmetries(cells):
    signs = [(a, b) for a in (1, -1) for b in (1, -1)]
    both = cells, [(column, row) for row, column in cells]
    return frozenset(normal([(a * row, b * column) for row, column in each]) for each in both for a, b in signs)


def beside(cells, steps):
    return {(row + down, column + across) for row, column in cells for down, across in steps}


def polyominoes():
    """Those of one to five squares, each grown from a smaller one."""
    found = level = {symmetries([(0, 0)])}
    for _ in range(4):
        smaller = [min(each) for each in level]
        level = {symmetries([*cells, more]) for cells in smaller for more in beside(cells, SIDES) - set(cells)}
        found = found | level
    return found


class Referee:
    def __init__(self):
        self.hands, self.covered, self.bonus = [polyominoes(), polyominoes()], [set(), set()], [0, 0]

    def moves(self, seat):
        own = self.covered[seat]
        free = BOARD - self.covered[0] - self.covered[1] - beside(own, SIDES)
        found = set()
        for row, column in free & (beside(own, CORNERS) if own else {(5, 5), (10, 10)}):
            for cells in (each for tile in self.hands[seat] for each in tile):
                found |= {frozenset((r + row - y, c + column - x) for r, c in cells) for y, x in cells}
        return {move for move in found if move <= free}

    def play(self, seat, move):
        self.hands[seat].remove(symmetries(move))
        self.covered[seat] |= move
        self.bonus[seat] = 0 if self.hands[seat] else 20 if len(move) == 1 else 15

    def winners(self):
        first, second = (len(cells) + bonus for cells, bonus in zip(self.covered, self.bonus, strict=True))
        return [] if first == second else [1 if first > second else 2]


@pytest.fixture(scope="module")
def game():
    return rulesrun.load("blokus_duo")


def covered_by(game, action):
    _, (placing,) = game.labels.decode_action(action, chance=False)
    spaces = (game.rules.board.spaces[each] for each in game.layout.placings.spaces_under(placing))
    return frozenset((space.row, space.column) for space in spaces)


def test_there_are_828_first_moves(game):
    assert len(polyominoes()) == 21
    assert len(game.start().actions()) == 828


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 30))])
def test_every_move_and_the_result_are_the_referees(game, seed):
    state, referee, seat, chance = game.start(), Referee(), 0, random.Random(seed)
    while (moves := referee.moves(seat)) or referee.moves(1 - seat):
        if moves:
            offered = {covered_by(game, action): action for action in state.actions()}
            assert state.seat == seat + 1
            assert len(offered) == len(state.actions())
            assert set(offered) == moves
            move = chance.choice(list(offered))
            state = state.after(offered[move])
            referee.play(seat, move)
        seat = 1 - seat
    assert state.is_over
    assert list(state.winners) == referee.winners()
