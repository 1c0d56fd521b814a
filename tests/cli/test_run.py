import json
import shlex

import pytest

from support.command import cli as run

FAULTY = 'game "G"\nplayers 1\ncounter n = 2\nturn:\n  subtract 1 from n\n  say 6 / n\n'


@pytest.mark.parametrize("name", ["forest", "snow_white"])
def test_a_file_alone_plays_a_game_that_its_last_line_repeats(name):
    status, out, err = run(name, "--players", 3)
    assert (status, err) == (0, "")
    assert " wins after " in out.splitlines()[-2]
    assert run(*shlex.split(out.rpartition(": rulesrun ")[2]))[1] == out


def test_json_agrees_with_the_story():
    result = json.loads(run("run", "pig", "--seed", 4, "--json")[1])
    assert result["seed"] == 4
    assert f"Player {result['winners'][0]} wins after {result['turns']} turns, by" in run("pig", "--seed", 4)[1]


def test_a_seat_is_not_told_the_other_hands():
    setup = {
        seat: run("snow_white", "--players", 3, "--seed", 1, *seat)[1].splitlines()[2] for seat in [(), ("--seat", 2)]
    }
    assert "Doc" in setup[()] and "Dopey" in setup[()]
    assert "3 tokens to Player 1's hand" in setup["--seat", 2] and "3 tokens to Player 3's hand" in setup["--seat", 2]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["nowhere.rules"], 1, "nowhere.rules"),
        (["forrest"], 1, "forest"),
        (["simulat", "forest"], 2, "did you mean `rulesrun simulate`"),
        (["forest", "--players", 5], 1, "2 to 4"),
        (["forest", "--set", "clue=2"], 1, "clues"),
        (["forest", "--set", "clues=6"], 1, "0 to 5"),
        (["forest", "--set", "clues"], 2, "NAME=VALUE"),
        (["forest", "--set", "clues=1", "--set", "clues=2"], 2, "set twice"),
        (["forest", "--seat", 3], 2, "1 to 2"),
        (["forest", "--bots", "clever"], 1, "careful"),
        (["forest", "--bots", "random,random,random"], 1, "3 bots"),
        (["forest", "--trace", "--json"], 2, "--trace"),
    ],
)
def test_a_mistake_gets_a_message_and_no_game(arguments, status, said):
    result = run(*arguments)
    assert result[:2] == (status, "")
    assert said in result[2]


def test_a_fault_in_play_shows_the_story_so_far_and_its_line(tmp_path):
    (tmp_path / "g.rules").write_text(FAULTY.replace("turn:", "turn:\n  choose a number from 5 to 5"))
    status, out, err = run(tmp_path / "g.rules", "--bots", "random")
    assert status == 1
    assert "lowers n to 1" in out
    assert "divides by 0" in err and "g.rules:7:" in err


def test_a_title_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "g.rules").write_text('game "[bold]\u202eG"\nplayers 1\nturn:\n  you win\n', encoding="utf-8")
    out = run(tmp_path / "g.rules", "--bots", "random")[1]
    assert "[bold]" in out and "\u202e" not in out


def test_a_trace_says_which_line_did_what_and_why_there_was_no_option(tmp_path):
    lines = ['game "G"', "players 1", "limit 1 turns", "pieces pawn", "board:", "  path lane: 1 to 3", "turn:"]
    lines += ["  move the pawn to lane.3", "  choose an unoccupied space where its number > 2"]
    (tmp_path / "g.rules").write_text("\n".join(lines))
    assert run(tmp_path / "g.rules", "--trace", "--bots", "random")[1].splitlines()[1:7] == [
        "Turn 1: Player 1",
        "  g.rules:8  move the pawn to lane.3",
        "      Player 1 puts the pawn on lane 3",
        "  g.rules:9  choose an unoccupied space where its number > 2",
        "      Player 1 cannot move",
        "      no option: `space` leaves 3, `unoccupied` leaves 2, `its number > 2` leaves none",
    ]


def test_a_failing_example_shows_the_position(tmp_path):
    (tmp_path / "g.rules").write_text(
        'game "G"\nplayers 1\ncounter coins = 2\nturn:\n  choose a number from 1 to 2\n  add the number to coins\n'
        'example "right":\n  then 1\n  expect coins is 3\nexample "wrong":\n  then 2\n  expect coins is 3\n'
    )
    status, out, err = run("test", tmp_path / "g.rules")
    assert (status, out.splitlines()[-1]) == (1, "1 passed, 1 failed")
    assert "g.rules:12:" in err and "this compares 4 with 3" in err and "coins: 4" in err


def test_a_game_of_a_simulation_is_played_at_random_unless_told():
    out = run("pig", "--seed", 4, "--game", 1)[1]
    assert out == run("pig", "--seed", 4, "--bots", "random")[1]
    assert "--bots random" in out


def test_slow_bots_say_once_what_is_quicker(monkeypatch):
    monkeypatch.setattr("rulesrun.cli.commands.run._SLOW_NOTICE_SECONDS", -1)
    assert run("pig")[2].count("`--bots random`") == 1


def test_rotate_retells_the_games_of_a_rotated_simulation():
    flags = ["ludo", "--players", 3, "--bots", "hunter,random,random", "--rotate", "--seed", 5, "--json"]
    turns = [json.loads(run("run", *flags, "--game", number)[1])["turns"] for number in (1, 2, 3)]
    assert json.loads(run("simulate", *flags, "--games", 3)[1])["turns"]["mean"] == pytest.approx(sum(turns) / 3)
    assert "--bots random,hunter,random " in run("run", *flags[:-1], "--game", 2)[1]


def test_more_bots_than_seats_are_told_to_ask_for_more_players_only_where_they_can():
    assert "set `players` to 3" in run("ludo", "--bots", "random,random,random")[2]
    assert "set `players`" not in run("pig", "--bots", "random,random,random")[2]
