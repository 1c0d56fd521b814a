"""`rulesrun draw`."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesrun.cli.main import rulesrun
from support.pictures import Read


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def draw(line):
    return CliRunner().invoke(rulesrun, ["draw", *line.split()], catch_exceptions=False)


def test_with_no_path_it_names_the_file_and_never_replaces_one():
    Path("ur.svg").write_text("mine")
    assert [draw(line).stdout for line in ("ur", "ur --what turn")] == ["Wrote ur-2.svg\n", "Wrote ur_turn.svg\n"]
    assert Path("ur.svg").read_text() == "mine"
    assert len(Read(Path("ur-2.svg").read_bytes()).spaces) == 24


def test_a_named_file_is_replaced_and_options_reach_the_board():
    Path("out.svg").write_text("old")
    assert draw("connect_four -o out.svg --set rows=2 --set columns=3").exit_code == 0
    assert len(Read(Path("out.svg").read_bytes()).spaces) == 6


def test_a_position_says_whose_it_is():
    draw("snow_white --players 3 --turn 4 --seat 3 --seed 9 -o out.svg")
    assert "After turn 4. Seed 9. As Player 3 sees it." in Read(Path("out.svg").read_bytes()).texts


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("ur -o ur.jpg", 2, ".svg, .png, .pdf or .dot"),
        ("ur -o missing/ur.svg", 1, "cannot be written"),
        ("ur --seat 3", 2, "seats are 1 to 2"),
        ("ur --heat --turn 3", 2, "--turn and --heat do not go together"),
        ("ur --what turn --heat", 2, "--heat does not apply"),
        ("ur --games 5", 2, "--heat"),
        ("ur --bots random", 2, "--turn or --heat"),
        ("ur --turn 2 --bots clever", 1, "clever"),
        ("ur --changes", 1, "not a variant"),
    ],
)
def test_what_cannot_be_drawn_is_explained_and_writes_nothing(line, status, message):
    result = draw(line)
    assert (result.exit_code, os.listdir()) == (status, [])
    assert message in result.stderr


def test_with_no_graphviz_at_all_there_is_a_way_out(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.executable", str(tmp_path / "no-python"))
    result = draw("ur")
    assert result.exit_code == 1 and "install Graphviz" in result.stderr
    assert draw("ur -o ur.dot").exit_code == 0


def test_a_hint_that_does_nothing_is_pointed_out():
    Path("g.rules").write_text('game "G"\nplayers 1\nturn:\n    you win\ndrawing:\n    colour zebra: red\n')
    result = draw("g.rules")
    assert result.exit_code == 0 and "g.rules:6:12" in result.stderr
