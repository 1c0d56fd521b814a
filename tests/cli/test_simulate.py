import csv
import json
import re
import shlex
import signal
import sys
from collections import Counter
from pathlib import Path

import pexpect
import pytest

from support.command import cli as run
from support.runs import ENDLESS, ENGINES, FAULTS, RAFFLE, faulty


def found(*arguments):
    status, out, err = run(*arguments, "--json")
    assert (status, err) == (0, "")
    return json.loads(out)


@pytest.fixture(autouse=True)
def raffle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("raffle.rules").write_text(RAFFLE)


def test_the_tables_show_what_the_json_holds():
    command = ["simulate", "raffle.rules", "--seed", 1, "--games", 9000]
    result, lines = found(*command), [" ".join(line.split()) for line in run(*command)[1].splitlines()]
    seat, (stall,) = result["seats"][1], result["stalls"]
    shares, payoffs = seat["win_share_interval"], seat["payoff_interval"]
    assert lines[0].startswith("Raffle: 9,000 games of random play from seed 1")
    assert (
        f"player 2 {seat['win_share']:.2%} {shares[0]:.2%} to {shares[1]:.2%} "
        f"{seat['payoff']:+.3f} {payoffs[0]:+.3f} to {payoffs[1]:+.3f}"
    ) in lines
    assert f"greeting raffle.rules:16 {result['rules'][0]['count']:,} {result['rules'][0]['per_game']:.2f}" in lines
    assert "Never fired: never (raffle.rules:18)" in lines and stall["replay"] in lines
    assert any(line.startswith(f"raffle.rules:15 {result['skips'][0]['count']:,} ") for line in lines)
    assert any(line.startswith(f"all lost {result['losses']:.2%} ") for line in lines)
    (_, short), (_, long) = result["turns"]["histogram"]
    assert f"1 {short / (short + long):.1%} {'█' * 40}" in lines


def test_json_has_the_keys_that_scripts_rely_on():
    result = found("simulate", "tic_tac_toe", "--seed", 1)
    assert (result["games"], result["unfinished"]) == (100_000, 0) and 0 < result["seconds"] < 60
    assert result["draws"] + sum(seat["win_share"] for seat in result["seats"]) == pytest.approx(1)
    assert result["seats"][0]["payoff"] == -result["seats"][1]["payoff"] > 0
    assert result["turns"]["mean"] == pytest.approx(3203 / 420, abs=0.02)


def test_csv_has_the_same_figures_and_no_formula():
    Path("g.rules").write_text(RAFFLE.replace('"Raffle"', '"=1+1, or so"'))
    command = ["simulate", "g.rules", "--seed", 1, "--games", 900]
    result, rows = found(*command), list(csv.DictReader(run(*command, "--csv")[1].splitlines()))
    figures = {(row["measure"], row["subject"]): row for row in rows}
    assert figures["games", "'=1+1, or so"]["value"] == "900"
    row, seat = figures["payoff", "player 2"], result["seats"][1]
    assert [float(row[key]) for key in ("value", "low", "high")] == [seat["payoff"], *seat["payoff_interval"]]
    assert int(figures["unfinished", ""]["value"]) == result["unfinished"]
    assert int(figures["rule", "never"]["value"]) == 0


@pytest.mark.parametrize("bots", [[], ["--bots", "hold_at_20,random"]])
def test_run_retells_each_game(bots):
    table = ["pig", "--set", "goal=30", "--seed", 8, *bots]
    result, told = found("simulate", *table, "--games", 8), [found("run", *table, "--game", k) for k in range(1, 9)]
    assert dict(result["turns"]["histogram"]) == Counter(game["turns"] for game in told)
    assert result["seats"][0]["wins"] == sum(game["winners"] == [1] for game in told)


def test_the_command_given_for_an_unfinished_game_replays_it():
    text = (
        'game "G"\nplayers 2 to 3\noption top = 5 from 1 to 50\nlimit 1 turns\nturn:\n  choose a number from 1 to top\n'
    )
    text += "  if the number < 30:\n    you win\nstrategy safe:\n  in turn:\n    prefer a number where it is 1\n"
    Path("my game.rules").write_text(text)
    table = ["my game.rules", "--players", 3, "--set", "top=30", "--bots", "safe,random,safe", "--rotate"]
    (stall,) = found("simulate", *table, "--seed", 1, "--games", 3000)["stalls"]
    assert stall["game"] > 1 and found(*shlex.split(stall["replay"])[1:])["unfinished"]
    assert not found("simulate", *table, "--seed", 1, "--games", stall["game"] - 1)["unfinished"]


@pytest.mark.parametrize(("statement", "said"), FAULTS)
def test_a_fault_shows_its_line_and_how_to_see_the_game(statement, said):
    Path("g.rules").write_text(faulty(statement))
    native, reference = (run("simulate", "g.rules", "--seed", 2, "--engine", each, "--jobs", 1) for each in ENGINES)
    status, out, err = native
    assert native == reference and (status, out) == (1, "")
    assert said in err and "g.rules:11:" in err and statement in err
    status, _, err = run(*shlex.split(err.rpartition(" rulesrun ")[2]))
    assert status == 1 and said in err


def test_an_endless_loop_is_named_alike_by_either_engine():
    Path("g.rules").write_text(ENDLESS)
    native, reference = (run("simulate", "g.rules", "--seed", 1, "--games", 1, "--engine", each) for each in ENGINES)
    assert native[1].splitlines()[1:] == reference[1].splitlines()[1:]
    assert "1 game repeated without end in one turn, at g.rules:5" in native[1]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["--json", "--csv"], 2, "one of"),
        (["--games", 0], 2, "--games"),
        (["--games", "many"], 2, "--games"),
        (["--games", "2.5"], 2, "--games"),
        (["--jobs", 0], 2, "--jobs"),
        (["--engine", "fast"], 2, "reference"),
        (["--bots", "clever"], 1, "clever"),
        (["--cluster", ""], 1, "--cluster local"),
    ],
)
def test_a_mistake_gets_a_message_and_no_results(arguments, status, said):
    result = run("simulate", "raffle.rules", *arguments)
    assert result[:2] == (status, "") and said in result[2]


@pytest.mark.parametrize("games", ["2000", "2,000", "2_000", "2e3"])
def test_a_count_may_be_written_as_people_write_it(games):
    assert found("simulate", "raffle.rules", "--games", games)["games"] == 2000


def interrupted(*arguments):
    """What a terminal shows after Ctrl-C, pressed once the progress bar is up."""
    command = ["-c", "from rulesrun.cli.main import main; main()", "simulate", *arguments, "--games", str(10**12)]
    child = pexpect.spawn(
        sys.executable, command, encoding="utf-8", timeout=60, dimensions=(24, 120),
        env={"TERM": "xterm", "NO_COLOR": "1", "PYTHONUTF8": "1"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )  # fmt: skip
    child.expect("of 1,000,000,000,000 games")
    child.sendintr()
    text = child.read()
    child.close()
    assert child.exitstatus == 130 and "Traceback" not in text
    return text


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("engine", ENGINES)
def test_ctrl_c_prints_the_games_played_so_far(engine):
    text = interrupted("raffle.rules", "--seed", "3", "--engine", engine, "--json")
    result = json.loads(text[text.index("{") :])
    assert int(re.search(r"Stopped after ([\d,]+) games", text)[1].replace(",", "")) == result["games"] > 0
    again = found("simulate", "raffle.rules", "--seed", 3, "--games", result["games"])
    assert again | {"seconds": 0} == result | {"seconds": 0}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("engine", ENGINES)
def test_ctrl_c_stops_a_game_that_would_take_hours(engine):
    loop = "    repeat 99999 times:\n        set n to (n * 7 + 1) mod 1009\n    if n is 2001 - n:\n        you win\n"
    Path("g.rules").write_text('game "G"\nplayers 1\nlimit 1000000000 turns\ncounter n = 0\nturn:\n' + loop)
    assert "Stopped after 0 games" in interrupted("g.rules", "--engine", engine)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("where", [["--jobs", "1"], ["--jobs", "2"], ["--cluster", "local"]], ids=" ".join)
def test_ctrl_c_does_not_wait_for_a_bot_to_finish_thinking(where):
    assert "Stopped after 0 games" in interrupted("forest", "--bots", "search:1000000", *where)


def test_a_thin_tail_shares_the_end_bar():
    text = 'game "G"\nplayers 1\ncounter n = 0\ndie d: 1, 40 x 9999\nsetup:\n  roll d as pips\n  set n to pips\n'
    Path("g.rules").write_text(text + "turn:\n  subtract 1 from n\n  if n is 0:\n    you win\n")
    out = " ".join(run("simulate", "g.rules", "--seed", 1)[1].split())
    assert "shortest 1, longest 40" in out and out.endswith("1 to 40 100.0% " + "█" * 40)
