"""`rulesrun balance`, the variant that it writes, and Ctrl-C in all four commands that give verdicts."""

import json
import shlex
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulesrun
from rulesrun.cli.commands import analysis_options
from rulesrun.cli.main import rulesrun as command

RACE = """
game "A «race»"
players 2
option goal = 20 from 8 to 60
option start = 0 from -7 to 7
option loud = no
counter steps per player = 0
setup:
    set player.1's steps to start
turn:
    choose a number from 1 to 6 as pips
    add pips to your steps
    if your steps >= goal:
        you win
"""
BALANCE = "balance race.rules --target edge=0 --vary start=-4..0:2 --seed 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("race.rules").write_text(RACE, encoding="utf-8")


def run(line, status=0):
    result = CliRunner().invoke(command, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_the_variant_holds_the_answer_and_what_was_set():
    Path("ours").mkdir()
    answer = json.loads(run(f"{BALANCE} --set GOAL=30 --set loud=yes -o ours/fair.rules --json").stdout)
    assert answer["options"] == {"start": -2} and answer["figures"]["edge"] == answer["side"]["edge"]
    assert rulesrun.load("ours/fair.rules").options == {"goal": 30, "start": -2, "loud": True}
    assert json.loads(run(answer["method"]["command"].removeprefix("rulesrun ") + " --json").stdout) == answer


def test_json_is_what_python_returns():
    result = rulesrun.balance(rulesrun.load("race.rules"), {"edge": 0}, vary={"start": range(-4, 1, 2)}, seed=1)
    assert json.loads(run(f"{BALANCE} --json").stdout) == result.to_dict()


def test_the_table_sets_the_answer_beside_the_others():
    rows = [line.split() for line in run(BALANCE).stdout.splitlines()]
    assert ["start", "-2", "-4", "0"] in rows


def test_an_earlier_answer_is_replaced_but_rules_are_not():
    run(f"{BALANCE} -o fair.rules")
    run(f"{BALANCE} -o fair.rules")
    edited = Path("fair.rules").read_text(encoding="utf-8") + "limit 99 turns\n"
    Path("fair.rules").write_text(edited, encoding="utf-8")
    assert "would be lost" in run(f"{BALANCE} -o fair.rules", 1).stderr
    assert Path("fair.rules").read_text(encoding="utf-8") == edited
    assert "would be lost" in run(f"{BALANCE} -o race.rules", 1).stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--target"),
        ("--target edge=0 -o fair.txt", "must end in .rules"),
        ("--target edge=0 --vary goal --set goal=9", "both fixed and varied"),
        ("--target edge=0 --vary goal=1..9", "--vary can give goal only 8 to 60"),
        ("--target edge=0 --seconds 0", "--seconds must be"),
    ],
)
def test_bad_flags(flags, message):
    assert message in run(f"balance race.rules {flags}", 2).stderr


@pytest.fixture
def ctrl_c(monkeypatch):
    """Presses Ctrl-C, once, when progress first passes a test."""

    def press_when(is_time):
        pressed = []

        def update(done, wanted):
            if not pressed and is_time(done, wanted):
                pressed.append(True)
                raise KeyboardInterrupt

        monkeypatch.setattr(analysis_options, "progress", contextmanager(lambda noun: (yield update)))

    return press_when


@pytest.mark.parametrize(
    "line",
    [
        "compare race.rules race.rules --games 1000000000",
        "compare race.rules race.rules --games 1000000000 --bots random,random --rotate",
        "sweep race.rules --vary goal=10,20 --games 1000000000",
        "report race.rules --games 1000000000 --search-games 0",
    ],
)
def test_ctrl_c_gives_the_games_played_so_far(ctrl_c, line):
    ctrl_c(lambda done, wanted: done > 20_000)
    stopped = run(f"{line} --seed 1 --json", 130)
    known = json.loads(stopped.stdout)
    method = known.pop("method")
    assert "Stopped" in stopped.stderr and method["chosen_by"] == "interrupt" and 0 < method["games"] < 10**6
    ctrl_c(lambda done, wanted: False)
    again = json.loads(run(method["command"].removeprefix("rulesrun ") + " --json").stdout)
    assert known.get("sides") == again.get("sides")
    assert known.get("game", {}).get("side") == again.get("game", {}).get("side")


@pytest.mark.slow
def test_ctrl_c_during_the_search_bots_games_leaves_the_rest_of_a_report(ctrl_c):
    ctrl_c(lambda done, wanted: wanted == 77_777)
    printed = run("report race.rules --games 300 --search-games 77777 --seed 1 -o page.html", 130).stdout
    assert "turns" in printed and "Stopped early" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("flags", ["", "--games 100"], ids=["solving", "compiling"])
def test_ctrl_c_early_in_a_sweep_gives_the_settings_that_are_ready(ctrl_c, flags):
    calls = iter(range(1000))
    ctrl_c(lambda done, wanted: next(calls) == 6 + 3)  # Six settings are loaded, and then four are made ready.
    printed = run(f"sweep race.rules --vary goal=8..10 --vary start=0,1 --seed 1 -o chart.svg {flags}", 130).stdout
    assert f"Only {3 if flags else 4} of the 6 settings were tried." in printed and Path("chart.svg").exists()


def test_ctrl_c_gives_the_best_setting_so_far(ctrl_c):
    ctrl_c(lambda done, wanted: done == 3)
    known = json.loads(run("balance race.rules --target edge=0 --seed 1 -o fair.rules --json", 130).stdout)
    assert (known["tried"], known["confirmed"], known["method"]["chosen_by"]) == (3, False, "interrupt")
    assert "not confirmed" in Path("fair.rules").read_text(encoding="utf-8")
    assert rulesrun.load("fair.rules").options == known["options"]


def test_ctrl_c_before_anything_is_known_just_stops(ctrl_c):
    ctrl_c(lambda done, wanted: True)
    assert run(BALANCE, 130).stdout == ""
