import json
import shlex

import pytest

from rulesrun.cli.output import progress
from rulesrun.interpreter import solver
from support.command import cli

PIT = """\
game "Pit [bold]"
players 1
limit 30 turns
die d4: 1 to 4
turn:
    roll d4 as pips
    if pips is 1:
        repeat:
            do nothing
    if pips is 2:
        you win
rule never when a turn ends if 1 > 2:
    you win
"""


def solve(*arguments):
    return cli("solve", *arguments)


def test_json():
    status, out, err = solve("tic_tac_toe", "--play", "best", "--json")
    assert (status, err) == (0, "")
    seats = [{"name": name, "bot": "perfect", "win_share": 0, "payoff": 0} for name in ("cross", "nought")]
    assert json.loads(out) == {
        "title": "Tic-tac-toe", "states": 5478, "aim": "payoff", "seats": seats, "draws": 1, "losses": 0, "endless": 0,
        "turns": {"mean": 9}, "rules": [],
    }  # fmt: skip


def test_the_table_has_seven_decimals():
    words = " ".join(solve("goose")[1].split())
    for part in ("random play", "red 39.36251% +0.0136398", "drawn 22.63896%", "Turns: mean 40.6247110"):
        assert part in words
    assert "never" not in words
    assert "limit" not in words


def test_what_a_reader_could_miss_is_said(tmp_path):
    (file := tmp_path / "pit.rules").write_text(PIT, encoding="utf-8")
    words = " ".join(solve(file)[1].split())
    for part in ("Pit [bold]:", "never ends 50.00000%", "Never fires: never (pit.rules:12)", "limit of 30 turns"):
        assert part in words
    assert f"rulesrun simulate {shlex.quote(str(file))}" in words


@pytest.mark.parametrize(
    ("arguments", "instead"),
    [
        ("ur --set pieces=3 --limit 1,000", "raise --limit, or estimate with: rulesrun simulate ur --set pieces=3\n"),
        ("ur --limit 1e3 --bots perfect,bold", "rulesrun simulate ur --bots search,bold\n"),
        ("kuhn --play best", "estimate with: rulesrun simulate kuhn --bots search\n"),
        ("ludo --players 3 --play best", "rulesrun simulate ludo --players 3 --bots search\n"),
    ],
)
def test_a_refusal_gives_the_command_to_use(arguments, instead):
    status, out, err = solve(*arguments.split())
    assert (status, out) == (1, "")
    assert err.endswith(instead)


@pytest.mark.parametrize("arguments", ["--play best --bots random", "--limit 0", "--limit many"])
def test_wrong_usage(arguments):
    assert solve("pig", *arguments.split())[0] == 2


def test_help_states_the_limit():
    assert f"{solver.LIMIT:,}" in solve("--help")[1]


def test_progress_goes_to_standard_error(monkeypatch):
    monkeypatch.setattr(progress, "LOG_INTERVAL", 0)
    _, out, err = solve("tic_tac_toe", "--json")
    assert json.loads(out)["states"] == 5478
    assert "5,478 of 3,000,000 positions that the limit allows" in err
    assert err.endswith("5,478 of 5,478 positions solved in this pass\n")


def test_ctrl_c(monkeypatch):
    def interrupted(*arguments, **more):
        raise KeyboardInterrupt

    monkeypatch.setattr(solver, "solve", interrupted)
    assert solve("pig") == (130, "", "Stopped before there was an answer.\n")
