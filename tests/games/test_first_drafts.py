"""Four board games in the words that a new user chose: how they play, and how they are told and drawn."""

from functools import cache

import pytest

import rulesrun
from rulesrun.interpreter.diagrams.position_from_view import visible_position
from support.command import cli
from support.games import ROOT, played, states

FOLDER = ROOT / "tests/language/games"


@cache
def rulebook(name):
    return " ".join(cli("explain", FOLDER / f"{name}.rules")[1].split())


@cache
def story(name):
    return " ".join(cli("run", FOLDER / f"{name}.rules", "--bots", "random", "--seed", 1)[1].split())


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("amazons", "For each space that is a4, d1, g1 or j4, put"),
        ("amazons", "reaches (this is the target)."),
        ("amazons", "Put an arrow from the supply on the target."),
        ("battleship", "Choose an unoccupied space in your opponent's ocean."),
        ("battleship", "Choose a placing of that shape wholly on your clear spaces."),
        ("bridg_it", "a space in row 6 that is up, down, left or right"),
        ("los_alamos", "Put white's king from the supply on d1."),
        ("los_alamos", "rooks from the supply on each of a1 and f1."),
        ("los_alamos", "(provided that the man is a king)"),
        ("los_alamos", "if their king is on a target of one of their opponent's men."),
        ("los_alamos", "a draw if, on your turn, you have nothing to choose and you are not in check."),
    ],
)
def test_the_rulebook_says(name, sentence):
    assert sentence in rulebook(name)


@pytest.mark.slow
def test_stories():
    assert "cannot move. " in story("amazons")
    assert "does nothing" not in story("amazons")
    assert story("battleship").count("sets ship on") == 10


@pytest.mark.slow
def test_the_amazons_have_2176_first_moves():
    start = rulesrun.load(FOLDER / "amazons.rules").start()
    assert sum(len(start.after(action).actions()) for action in start.actions()) == 2176


def test_a_seat_sees_its_own_fleet_as_shapes_and_nothing_of_the_other():
    state = next(state for state in states(rulesrun.load(FOLDER / "battleship.rules")) if state.turns)
    for seat, ocean in ((1, range(100)), (2, range(100, 200))):
        position = visible_position(state.view(seat))
        assert len(position.shapes) == 17
        assert set(position.shapes) <= set(ocean)
        assert not position.counts


def test_bridg_it_is_never_drawn():
    game = rulesrun.load(FOLDER / "bridg_it.rules")
    assert {played(game, seed).winners[0] for seed in range(8)} == {1, 2}
