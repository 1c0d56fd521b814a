"""The engines agree on generated games whose boards change: walls, trials, repetition, shapes, tiles and armies."""

import random
from itertools import cycle, islice

import pytest

import rulesrun
from rulesrun.interpreter.core.verifier import verify
from support.engines import assert_same_playouts, assert_same_positions

SIZES = [(3, 3), (3, 5), (4, 4), (8, 8), (5, 13), (9, 9)]  # Sets of one word, of just one, and of two.
WAYS = [
    "going orthogonally by 1 along open links",
    "going orthogonally through unoccupied along open links",
    "going orthogonally freely by at most 3 along open links",
    "going orthogonally freely along your links",
    "going orthogonally freely along corridors",
    "going leap by 1",
    "going around by 1",
]
TESTS = [
    "the distance from your king to a1 going orthogonally along open links < 5",
    "there is no space in row 1 from your king {way}",
    "your king is not on a target of a man of an opponent",
    "the count of spaces from your men {way} > 2",
    "there is a placing of ell on unoccupied spaces where there is a space in column 1 on it",
    "the count of closed links < 4",
    "tally mod 2 is 0",
]
ACTIONS = [
    '"step" a man of yours, a target of the man where ({test}) after step(the man, it):\n'
    "    do step(the man, the space)",
    '"wall" an open link of your king where ({test}) after wall(it):\n    do wall(the link)',
    '"mend" a closed link:\n    open the link\n    give the link to you',
    '"lay" a placing of ell on unoccupied spaces if the count of spare blocks > 2:\n'
    "    for each space on the placing:\n        move a spare block to the space",
    '"turn" a tile in column 1, a number from 1 to 2:\n    rotate the tile by the number',
    '"push" a direction:\n    shift every block going the direction',
    '"crown" a pawn of yours on a space if {test}:\n    the pawn becomes a rook',
]
GAME = """\
game "Generated"
players 2: white, black
limit 40 turns
pieces man per player: king, pawn x 2, rook x 0
pieces block x 9
cards tile: north+east x {half}, north+south+west x {half}
counter tally = 0
shape ell:
    | # .
    | # #
board:
    grid:
{picture}
    legend:
        | K white king
        | P white pawn
        | k black king
        | p black pawn
    route leap: north then northeast, south then southwest, east then southeast, west then northwest
a man's target is any of:
    an unoccupied space from it {ways[0]} if it is a king
    an unoccupied space from it {ways[1]} if it is not a king
setup:
    deal every tile among every space
    turn every tile faceup
    rotate (every tile in row 1) by 1
to step(a man, a space):
    move the man to the space
to wall(a link):
    close the link
    add 1 to tally
rule toll when a man lands on a space in row 2 if {toll}:
    add 1 to tally
rule again when a turn ends if this position{apart} has occurred 2 times:
    the game is drawn
turn:
    choose one:
{actions}
    otherwise:
        your opponent wins
"""


def generated_game(seed):
    """Three actions a game, so that seeds in a row use all of them."""
    luck, (rows, columns) = random.Random(seed), SIZES[seed % len(SIZES)]
    cells = [*"KPPkpp".ljust(rows * columns, ".")]
    luck.shuffle(cells)

    def some_test():
        return luck.choice(TESTS).format(way=luck.choice(WAYS))

    actions = "\n".join(each.format(test=some_test()) for each in islice(cycle(ACTIONS), 3 * seed, 3 * seed + 3))
    return GAME.format(
        half=rows * columns // 2,
        picture="\n".join(f"        | {' '.join(cells[n * columns :][:columns])}" for n in range(rows)),
        ways=luck.sample(WAYS, 2),
        toll=some_test(),
        apart=luck.choice(["", " (apart from tally)", " (apart from turn)"]),
        actions="\n".join(f"        {line}" for line in actions.split("\n")),
    )


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 14))])
def test_the_engines_agree(seed):
    game = rulesrun.loads(generated_game(seed))
    verify(game.program)
    assert_same_playouts(game.program, games=3)
    assert_same_positions(game.program, games=1, moves=4)
