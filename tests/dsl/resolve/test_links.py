"""Misused links, directions and shifts are refused, and older uses of their words keep their meaning."""

import pytest

import rulesrun
from support.games import game_of, take

GAME = """
game "G"
players 1
pieces pawn
board:
    grid 3 by 3
    path ring: 1 to 3
    route round: ring -> ring
    {board}
setup:
    move the pawn to grid.(2, 2)
turn:
    {turn}
"""


@pytest.mark.parametrize(
    ("board", "turn", "message"),
    [
        ("link ring - grid.(1, 1)", "do nothing", "this is 3 spaces"),
        ("link 1 - ring.1", "do nothing", "the same space"),
        ("link Paris - 1", "do nothing", "no space is called `Paris`"),
        ("link ring - outside", "do nothing", "rim of a grid"),
        ("link 1 - 2: 4, 5", "do nothing", "two numbers"),
        ("", "close the pawn", "where a link is needed"),
        ("", "close the link", "nothing says which link"),
        ("", "move the pawn to (the link between ring.1 and ring.2)", "where a space is needed"),
        ("", "choose a space from the pawn going diagonally along open links", "steps that are not links"),
        ("", "choose a space from the pawn going north along unoccupied spaces", "where a link is needed"),
        ("", "choose a space along open links", "`along` does not belong here"),
        ("", "choose a link from the pawn going north by 2", "from the space at its end"),
        ("", "choose a space from the pawn going (1 + 1)", "where a word is needed"),
        ("", "shift the pawn", "needs more to be said"),
        ("", "shift every pawn going round", "no fork or loop"),
        ("", "shift every pawn going orthogonally", "no fork or loop"),
    ],
)
def test_misuse(board, turn, message):
    with pytest.raises(rulesrun.RulesError) as caught:
        game_of(GAME.format(board=board, turn=turn))
    assert message in str(caught.value)


def test_a_game_that_never_speaks_of_links_has_none():
    game = game_of(GAME.format(board="", turn="choose a space from the pawn going north"))
    assert not game.rules.board.links and not game.rules.counters and game.layout.closed_planes is None


def test_an_authors_own_link_and_direction_come_first():
    state = game_of("""
        game "G"
        players 1
        pieces link
        counter direction = 1
        counter open = 2
        board:
            path lane: 0 to 5
            route along: lane
        setup:
            move the link to lane.0
        turn:
            choose a space from the link going along by (direction + open)
    """).start()
    assert [state.label(each) for each in state.actions()] == ["lane 3"]


def test_the_sides_of_hexagons_are_links():
    state = game_of("""
        game "G"
        players 1
        board:
            hex 2 by 2
            link grid - outside
        turn:
            choose an open link
            close the link
    """).start()
    assert len(state.actions()) == 4 * 6 - 5
    state = take(state, "southwest side of row 1 column 2")
    assert "closes the southwest side of row 1 column 2" in state.view().story()[0]
