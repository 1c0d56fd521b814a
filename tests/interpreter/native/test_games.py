"""The engines agree, move for move, on every rule file of the project."""

import pytest
from rulesrun.interpreter.analysis.tallies import Watch
from support.engines import assert_same_playouts, assert_same_positions
from support.games import BUNDLED, ROOT

import rulesrun

TESTS = sorted((ROOT / "tests").rglob("*.rules"))


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_bundled_games(path):
    assert_same_playouts(rulesrun.load(path).program, games=2)


@pytest.mark.slow
@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_bundled_games_at_every_player_count(path):
    for players in rulesrun.load(path).rules.player_counts:
        program = rulesrun.load(path, players).program
        assert_same_playouts(program, games=10, watch=Watch(records=True))
        assert_same_positions(program)
