import json
import os

import pytest

from rulesrun.cli.output.recent_games import remembered_links
from rulesrun.cli.output.saving import SaveFile, open_session
from rulesrun.cli.web.server import game_server
from support.command import cli
from support.tables import LOOPBACK, advance, answer, table_at


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("flags", "seats", "names"),
    [
        (["--names", "Ann, Bob"], ["human", "human"], ["Ann", "Bob"]),
        (["--names", "Ann", "--bots", "random,human"], ["random", "human"], ["", "Ann"]),
        (["--names", "Robo,Ann", "--bots", "random,human"], ["random", "human"], ["Robo", "Ann"]),
    ],
)
def test_names_go_to_the_people_in_order(flags, seats, names, tmp_path):
    cli("play", "tic_tac_toe", *flags, "--save", "g.json", typed="1\n1\n")
    saved = json.loads((tmp_path / "g.json").read_text())
    assert (saved["seats"], saved["names"]) == (seats, names)
    assert "Ann " in cli("replay", "g.json")[1]


@pytest.mark.parametrize(
    ("names", "complaint"),
    [("A,a", "both be called"), ("Nought", "both be called"), ("A\x1b[2J", "can be seen"), ("A,B,C", "each person")],
)
def test_bad_names_are_refused(names, complaint):
    status, _, err = cli("play", "tic_tac_toe", "--players", 2, "--names", names)
    assert status == 2
    assert complaint in err


def test_a_name_taken_in_play_changes_the_story_but_no_saved_action(tmp_path):
    for path, first in (("plain.json", ""), ("named.json", "name [red]Ann\n")):
        out = cli("play", "ludo", "--seed", 1, "--save", path, typed=first + "1\n" * 30)[1]
    plain, named = (json.loads((tmp_path / path).read_text()) for path in ("plain.json", "named.json"))
    assert "[red]Ann rolls" in out
    assert named["actions"] == plain["actions"]
    assert "names" not in plain


def test_the_path_is_shown_before_the_first_move():
    assert "Saved in g.json" in cli("play", "pig", "--save", "g.json")[1].partition("> ")[0]


def test_a_bare_resume_takes_the_game_that_was_saved_last():
    assert "no saved game was found" in cli("play", "--resume")[2]
    cli("play", "tic_tac_toe", "--bots", "human", "--save", "first.json", typed="1\n")
    os.utime("first.json", (1, 1))
    cli("play", "connect_four", "--bots", "human", "--save", "second.json", typed="1\n")
    cli("run", "pig", "--save", "bots.json")
    assert "Connect Four  turn 2" in cli("play", "--resume")[1]
    os.remove("second.json")
    assert "Tic-tac-toe  turn 2" in cli("play", "--resume")[1]


def test_a_resumed_game_tells_of_an_undo_only_those_who_have_not_moved_since():
    table = table_at("tic_tac_toe", "human,human")
    advance(table)
    answer(table)
    table.undo(1)
    answer(table)
    SaveFile(table, "g.json").save()
    assert [len(open_session("g.json").untold_undos(seat)) for seat in (1, 2)] == [0, 1]


def test_a_table_whose_port_is_taken_gets_new_links():
    first = game_server(SaveFile(table_at("pig"), "g.json"), None, LOOPBACK)
    file = SaveFile.from_existing(open_session("g.json"), "g.json")
    file.links = old = remembered_links("g.json")
    second = game_server(file, None, LOOPBACK)
    with first.listener, second.listener:
        assert second.notice == f"Port {old.port} is taken, so these links are new."
        assert old.by_seat[1] in first.links["Player 1"]
        assert old.by_seat[1] not in second.links["Player 1"]
