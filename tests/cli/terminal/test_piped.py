import re

import pytest

import rulesrun
from rulesrun.cli.output.saving import open_session
from rulesrun.cli.terminal.menu import Menu
from rulesrun.interpreter.session.questions import Choice
from support.command import cli
from support.tables import EVERY_GAME, HOSTILE


def play(*arguments, typed="", warning=""):
    status, out, err = cli("play", *arguments, "--seed", 1, typed=typed)
    assert status == 0
    assert warning in err if warning else not err
    return out


@pytest.mark.parametrize("path", EVERY_GAME, ids=lambda path: path.stem)
def test_every_game_is_opened_and_moved_in(path, tmp_path):
    out = play(path, "--bots", "human", "--save", tmp_path / "game.json", typed="1\n" * 4)
    assert "is not a choice" not in out
    table = open_session(str(tmp_path / "game.json"))
    assert sum(bool(table.person_asked(state)) for state in table.states[:-1]) >= 2 or table.state.is_over


@pytest.mark.parametrize("width", [20, 40, 80])
@pytest.mark.parametrize("name", ["forest", "snow_white", "ludo", "kalah", "goofspiel"])
def test_no_line_is_wider_than_the_window(name, width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = play(name, typed="1\n" * 3).splitlines()[:-1]
    assert max(map(len, lines)) <= width


def test_the_board_shows_pieces_and_choices_where_they_are(monkeypatch):
    monkeypatch.setenv("COLUMNS", "16")
    out = play("tic_tac_toe", "--bots", "human", typed="row 1 column 3\nrow 3 col 1\n").rpartition("turn 3")[2]
    rows = [re.findall(r"\[\d\]|\(.+?\)", line) for line in out.partition("▸")[0].splitlines()]
    assert list(filter(None, rows)) == [["[1]", "[2]", "(×)"], ["[3]", "[4]", "[5]"], ["(○)", "[6]", "[7]"]]


def test_without_colour_a_forking_path_names_its_colours_marks_and_branches():
    out = play("snow_white")
    assert all(text in out for text in ("b🪞4", "🪞 mirror", "garden", "woods", "╮", "mirror wheel [👑 Queen]"))
    assert re.search(r"\(you\)\s+hand(\s+\[\S\s+\w+\]){4}", out)
    assert "hand [▒] [▒] [▒] [▒]" in out


def test_a_wrong_entry_asks_again():
    out = play("kuhn", typed=b"9\nraise\n\n\xff\x1b[2J\nBET\n")
    assert out.count("Type a number or a name") == 4
    assert "\x1b" not in out
    assert "Player 1 bets 1" in out


def test_a_long_list_is_asked_piece_first():
    out = play("breakthrough", "--bots", "human", typed="2\n\n3\n1\n")
    assert "[8] pawn on row 7 column 8 …" in out
    assert "White moves a pawn from row 7 column 3 to row 6 column 2" in out


def test_the_commands(tmp_path):
    copy = tmp_path / "my copy.json"
    out = play("connect_four", typed=f"undo\n1\nhint\nrules\nhelp\nstory\nsave {copy}\nundo\nquit\n1\n")
    assert "You have made no choice" in out
    assert re.search(r"Hint: \[\d\] row \d column \d", out)
    assert "Drop one of your discs" in out
    assert "example" not in out
    assert "Red took back a move in turn 1." in out
    assert open_session(str(copy)).state.turns == 3
    assert re.findall(r"Connect Four  turn (\d)", out)[-1] == "1"


def test_at_a_shared_screen_with_no_secrets_undo_takes_back_the_latest_move():
    out = play("connect_four", "--bots", "human", typed="1\n1\n1\nundo\n")
    assert "Pass the screen" not in out
    assert "Red took back a move in turn 3." in out


def test_a_choice_may_have_the_name_of_a_command(tmp_path):
    (tmp_path / "g.rules").write_text(HOSTILE.replace("[/right]", "quit"))
    assert "wins" in play(tmp_path / "g.rules", typed="quit\n", warning="cannot be reached")
    assert "wins" not in play(tmp_path / "g.rules", typed="/quit\n2\n", warning="cannot be reached")


def test_the_authors_text_stays_text(tmp_path):
    (tmp_path / "g.rules").write_text(HOSTILE)
    out = play(tmp_path / "g.rules", typed="rules\n1\nstory\n2\n", warning="cannot be reached")
    assert not set(out) & set("\x1b\x07")
    assert all(text in out for text in ("[red]␛[2J", "[bold]", "[/right]", "wins"))


def test_seats_are_filled_by_default_or_by_name():
    assert f"(bot: {rulesrun.load('forest').strategies[0]})" in play("forest")
    assert play("ludo", "--bots", "random,human,random").count("(bot: random)") == 2
    assert " wins after " in play("pig", "--bots", "random")
    assert "choose from human, random" in cli("play", "pig", "--bots", "human,nobody")[2]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("2", [1]), ("doc", [0, 1]), ("Doc lane 1", [0]), ("do 12", [1]), ("dop", [2]), ("12", []), ("", []), ("!", [])],
)
def test_an_entry_means_the_choices_that_have_its_words(typed, meant):
    labels = ["Doc to lane 1", "Doc to lane 12", "Dopey to lane 1"]
    menu = Menu([Choice(n, label) for n, label in enumerate(labels)], stable_numbers=True)
    assert [choice.action for choice in menu.match(typed)] == meant


def test_numbered_things_keep_their_numbers_at_a_keyboard():
    choices = [Choice(0, "pit 5"), Choice(1, "pit 2")]
    assert {n: entry.label for n, entry in Menu(choices, stable_numbers=True).entries.items()} == {
        "2": "pit 2",
        "5": "pit 5",
    }
    assert list(Menu(choices, stable_numbers=False).entries) == ["1", "2"]
