"""The warnings that `check` gets from playing."""

import json
import shlex
from pathlib import Path

import pytest

from rulesrun.cli import play_checks
from rulesrun.dsl import bundled
from support.command import cli

FAULTS = Path(__file__).parent / "faults"
BASE = """game "Race"
players 2 to 3
option goal = 10 from 1 to 50
die d6: 1 to 6
counter total per player = 0
pile hand per player, seen by its owner
cards card: ace
setup:
    move the card to player.1's hand
turn:
    roll d6 as pips
    add pips to your total
    if your total >= goal:
        you win
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("race.rules").write_text(BASE)


def warnings(file, *flags):
    status, text, _ = cli("check", "--json", file, *flags)
    assert status == 0, text
    return json.loads(text)["diagnostics"]


def variant(text):
    Path("v.rules").write_text(f'variant "V" of "race.rules"\n{text}\n')
    return "v.rules"


def shown_by_its_command(warning):
    _, *words = shlex.split(warning["hint"].partition("To see it: ")[2])
    return "".join(cli(*words)[1:])


@pytest.mark.parametrize(
    ("text", "line", "message", "shown"),
    [
        ("extend turn:\n    set your total to 6 / (your total - 3)", 3, "fails: this divides by 0", "divides by 0"),
        ("rule slip when a turn ends:\n    set your total to 0", 2, "is never finished", "unfinished"),
        ("rule rich when a turn ends if your total is 40:\n    you win", 2, "`rich` never fired in 600", "rich"),
        ("extend turn:\n    if your total is 40:\n        you win", 4, "this line never ran", "if your total is 40"),
        ("replace die d6: 1, 2, 3, 4, 5, 6", 2, "exactly like its base", "no difference"),
        ("set goal to 10", 2, "exactly like its base", "no difference"),
    ],
)
def test_a_warning_is_at_the_authors_line_and_its_command_shows_it(text, line, message, shown):
    (warning,) = warnings(variant(text))
    assert (warning["file"], warning["line"]) == ("v.rules", line)
    assert message in warning["message"]
    assert shown in shown_by_its_command(warning)
    assert warnings("v.rules", "--no-play") == []


@pytest.mark.parametrize(
    "text",
    [
        "set goal to 11",
        'about "The same race."',
        'example "e":\n    then 3',
        "replace players 2 to 4",
        "replace pile hand per player",
        'extend turn:\n    say "Hurry!"',
        "rule third when a turn ends if the count of players is 3:\n    add 1 to your total",
        "rule third when a turn ends if your number is 3:\n    add 1 to your total",
        "extend turn:\n    if the count of players is 3 and your total is 1 and your number is 3:\n        you win",
        "option hard = no\nextend turn:\n    if hard:\n        subtract 1 from your total",
    ],
)
def test_a_sound_variant_has_no_warning_from_play(text):
    assert warnings(variant(text)) == warnings("v.rules", "--no-play")


def test_a_standstill_is_shown_at_its_choice():
    (warning,) = warnings(FAULTS / "nobody_can_move.rules")
    assert (warning["line"], "since turn 9" in warning["message"]) == (7, True)
    assert "Nobody has been able to move since turn 9" in shown_by_its_command(warning)


def test_the_hint_for_a_standstill_mends_it():
    mended = "    choose an unoccupied space\n    otherwise:\n        the game is drawn\n"
    text = (FAULTS / "nobody_can_move.rules").read_text().replace("    choose an unoccupied space\n", mended)
    Path("g.rules").write_text(text)
    assert warnings("g.rules") == []


def test_a_cause_that_the_text_shows_is_named_once():
    Path("g.rules").write_text('game "G"\nplayers 1\ncounter n = 0\nturn:\n    set n to 1 - n\n')
    assert warnings("g.rules") == warnings("g.rules", "--no-play") != []
    four = FAULTS / "four_dwarfs.rules"
    assert len(warnings(four)) == max(len(warnings(four, "--no-play")), 1)


def test_a_variant_that_differs_only_with_rivals_is_not_called_like_its_base():
    rule = "replace rule last_pair when a turn ends if there is no card:\n    every leader wins\n"
    Path("ties.rules").write_text(f'variant "Ties share the win" of "memory"\n{rule}')
    assert warnings("ties.rules") == []


def test_a_game_too_long_to_finish_is_cut_short(monkeypatch):
    monkeypatch.setattr(play_checks, "SECONDS", 0.5)
    turn = "    repeat 90000 times:\n        roll d6 as pips\n        set n to (n + pips) mod 7\n    add 1 to m\n"
    head = 'game "G"\nplayers 1\nlimit 100000 turns\ndie d6: 1 to 6\ncounter n = 0\ncounter m = 0\nturn:\n'
    Path("g.rules").write_text(head + turn + "    if m is 99999 + n:\n        you win\n")
    assert warnings("g.rules") == []


@pytest.mark.parametrize("name", bundled.games())
def test_no_bundled_game_warns(name):
    assert warnings(name) == []
