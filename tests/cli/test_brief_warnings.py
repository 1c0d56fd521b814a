"""Every command that plays or draws a file shows its warnings in a line each, on standard error."""

import json
import subprocess
import sys

import pytest

from support.command import cli
from support.pond import pond

STARVED = pond(more="rule late when a frog lands on bank.7:\n    you play next\n")
QUICK = ["--games", 4]
COMMANDS = {
    "run": [], "play": [], "draw": [], "test": [], "simulate": QUICK, "solve": [], "compare": ["mine.rules", *QUICK],
    "sweep": ["--vary", "bonus=1,2", *QUICK], "report": [*QUICK, "--search-games", 0],
}  # fmt: skip


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda text: (tmp_path / "mine.rules").write_text(text, encoding="utf-8")


@pytest.mark.parametrize("name", [pytest.param(x, marks=[pytest.mark.slow] * (x == "report")) for x in COMMANDS])
def test_each_command_warns(name, write):
    write(STARVED.replace("add bonus to the frog's owner's flies", "say bonus, your flies").replace("1 to 6", "1"))
    _, out, err = cli(name, "mine.rules", *COMMANDS[name], typed="q\n")
    assert "warning: mine.rules:47: the rule `late` can never fire\nFor what to do: rulesrun check mine.rules\n" in err
    assert "can never fire" not in out


def test_json_stays_whole(write):
    write(STARVED)
    status, out, err = cli("run", "mine.rules", "--json")
    assert (status, type(json.loads(out)), len(err.splitlines())) == (0, dict, 2)


def test_only_for_the_players_and_options_in_use(write):
    cards = "cards tile: plain x stock\noption stock = 10 from 1 to 20\npile hand per player\n"
    write(pond("to bank.0\n", "to bank.0\n    deal 4 from every tile to every hand\n", more=cards))
    assert cli("run", "mine.rules")[2] == ""
    assert cli("run", "mine.rules", "--players", 3)[2].endswith("rulesrun check mine.rules --players 3\n")
    assert cli("run", "mine.rules", "--set", "stock=7")[2].endswith("rulesrun check mine.rules --set stock=7\n")


def test_spaces_that_other_seats_use_are_not_warned_of(write):
    write('variant "Plain" of "ludo"\n')
    assert cli("run", "mine.rules", "--players", 2)[2] == ""


def test_a_long_list_is_cut(write):
    write(pond(more="".join(f"counter spare_{number} = 0\n" for number in range(9))))
    lines = cli("run", "mine.rules")[2].splitlines()
    assert (len(lines), lines[-1]) == (6, "For 4 more, and what to do: rulesrun check mine.rules")


def test_a_bundled_game_is_not_checked():
    code = "import sys; from rulesrun.cli.commands.loading import load_game; load_game('pig', None, {}); "
    code += "print('rulesrun.dsl.checks.warnings' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
