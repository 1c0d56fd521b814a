"""A result's `to_dict()` is what its command prints with `--json`."""

import json

import pytest
from click.testing import CliRunner

import rulesrun
from rulesrun.cli.main import rulesrun as command

CASES = {
    "simulate kuhn --games 50 --seed 1": lambda game: rulesrun.simulate(game, 50, seed=1),
    "solve kuhn": rulesrun.solve,
    "compare snakes_48 --seed 1": lambda game: rulesrun.compare(game, seed=1),
    "sweep snow_white --vary players=2,3 --games 50 --seed 1": lambda game: rulesrun.sweep(
        game, {"players": [2, 3]}, games=50, seed=1
    ),
    "report kuhn --games 50 --search-games 0 --seed 1": lambda game: rulesrun.report(
        game, games=50, search_games=0, seed=1
    ),
}


@pytest.mark.parametrize("line", CASES)
def test_to_dict_is_what_is_printed(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = line.split()
    printed = json.loads(CliRunner().invoke(command, [*words, "--json"], catch_exceptions=False).stdout)
    assert CASES[line](rulesrun.load(words[1])).to_dict() | {"seconds": 0} == printed | {"seconds": 0}
