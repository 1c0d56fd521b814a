"""`rulesrun compare`, `sweep` and `report`."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesrun.cli.main import rulesrun
from support.coins import RACE


@pytest.fixture(autouse=True)
def in_a_folder_with_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("race.rules").write_text(RACE)
    Path("=easy.rules").write_text('variant "=1+1" of "race.rules"\nreplace players 2 to 3\nset hits to 5\n')


def run(line):
    return CliRunner().invoke(rulesrun, shlex.split(line.removeprefix("rulesrun ")), catch_exceptions=False)


def answer(line):
    result = run(f"{line} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_compare_opens_with_a_sentence_and_says_how_it_knows():
    words = " ".join(run("compare =easy.rules").stdout.split())
    assert words.startswith("Games are 40% shorter (3.3 to 2.0 turns); the first seat wins more often (59% to 67%")
    assert "Turns 3.333 2.000 -1.333 *" in words and "Exact figures for random play" in words


def test_compare_takes_the_fewest_players_that_all_allow_and_gives_each_its_options():
    sides = answer("compare race.rules =easy.rules tic_tac_toe --set hits=2")["sides"]
    assert [(side["players"], side["options"].get("hits")) for side in sides] == [(2, 2), (2, 2), (2, None)]


@pytest.mark.parametrize(
    "line",
    [
        "compare pig kuhn --seconds 0.05 --precision 0.01",
        "compare pig pig --set goal=20 --bots hold_at_20,random --rotate --precision 5",
        "sweep pig --vary goal=60..100:20 --target win_share=52% --seconds 0.05 --precision 0.01",
        "sweep race.rules --vary players --vary other --set hits=4 --pace throw=7.5 --target minutes=1",
        "compare pig pig --set goal=20 --actions --lead --seconds 0.05 --precision 0.01 --bots random,hold_at_20",
        "report pig --set goal=20 --seconds 0.1",
    ],
)
def test_the_command_given_repeats_an_answer_exactly(line):
    first = answer(line)
    again = answer(first["method"]["command"])
    assert first.pop("method")["chosen_by"] != "games" and again.pop("method")["chosen_by"] in ("games", None)
    for each in filter(None, [first.get("sensible"), again.get("sensible")]):
        del each["method"]
    assert again == first


def test_a_name_that_looks_like_a_formula_stays_text_in_csv():
    rows = list(csv.DictReader(run("compare =easy.rules --csv").stdout.splitlines()))
    turns = [row for row in rows if row["measure"] == "turns"]
    assert [row["game"] for row in turns] == ["race", "'=easy"]
    assert (float(turns[1]["change"]), turns[1]["found"]) == (pytest.approx(-4 / 3), "1")


def test_sweep_gives_a_table_csv_and_a_chart():
    lines = [
        " ".join(line.split())
        for line in run("sweep race.rules --vary hits=2,4..5 --target turns=2").stdout.splitlines()
    ]
    assert lines[0] == "Closest to 2 turns is hits=5, with 2 turns."
    assert [line.split()[1] for line in lines if line.startswith("hits=")] == ["(base)", "2.500*", "2.000*"]
    result = run("sweep race.rules --vary hits=1..5:4 --vary other --csv -o chart.pdf")
    rows = [row for row in csv.DictReader(result.stdout.splitlines()) if row["measure"] == "turns"]
    assert [(row["hits"], row["other"], round(float(row["value"]))) for row in rows] == [
        ("1", "no", 10), ("1", "yes", 10), ("5", "no", 2), ("5", "yes", 2),
    ]  # fmt: skip
    assert Path("chart.pdf").read_bytes().startswith(b"%PDF")


def test_report_never_replaces_a_file_unasked():
    Path("race.html").write_text("mine")
    assert run("report race.rules --games 100").stdout.endswith("Wrote race-2.html\n")
    assert answer("report race.rules --games 100")["verdict"] == "Always won. About 3.3 turns. All luck."
    assert Path("race.html").read_text() == "mine" and not Path("race-3.html").exists()
    assert Path("race-2.html").read_text(encoding="utf-8").lstrip().startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("compare race.rules", 1, "not a variant"),
        ("compare race.rules pig --set nope=1", 1, "no option is called `nope`"),
        ("compare race.rules pig --players 3", 1, "not for 3 players"),
        ("compare race.rules pig --games 1", 2, "--games must be a whole number from 2"),
        ("compare race.rules pig --games 9 --seconds 1", 2, "does not go with --precision or --seconds"),
        ("compare race.rules pig --seconds nan", 2, "--seconds must be a number above 0"),
        ("compare race.rules pig --precision 0", 2, "--precision must be from"),
        ("compare race.rules pig --playouts 5000", 2, "--playouts needs --actions or --lead"),
        ("compare race.rules pig --lead --playouts 7", 2, "--playouts must be 0, or a whole number from 5,000"),
        ("compare race.rules pig --lead --csv", 2, "use --json"),
        ("compare pig pig --bots random --sensible-games 9", 2, "does not go with --sensible-games"),
        ("compare race.rules pig --pace 2", 2, "write it as decision=10"),
        ("compare race.rules pig --pace think=2", 2, "--pace can set turn, decision, throw, move, card"),
        ("compare race.rules pig --pace move=nan", 2, "from 0 to 3,600 seconds"),
        ("compare race.rules pig --pace move=1 --pace move=2", 2, "given twice"),
        ("compare race.rules pig --json --csv", 2, "choose one"),
        ("sweep race.rules --vary hit=1..3", 1, "choose from players, hits, other"),
        ("sweep race.rules --vary hits=9..11", 1, "with hits=11: "),
        ("sweep race.rules --vary players=3..4", 1, "not for 4 players"),
        ("sweep race.rules --vary players=two,3", 2, "whole numbers for players"),
        ("sweep race.rules --vary hits=5..1", 2, "is empty"),
        ("sweep race.rules --vary hits=1..5:0", 2, "must be 1 or more"),
        ("sweep race.rules --vary hits=1.5..3", 2, "range of whole numbers"),
        ("sweep race.rules --vary hits=1,,2", 2, "write NAME=1..5"),
        ("sweep race.rules --vary hits=3,3", 2, "two settings or more"),
        ("sweep race.rules --vary hits=1..999999999999", 2, "more than 400 settings"),
        ("sweep race.rules --vary hits --vary other --vary players", 2, "one or two things, not 3"),
        ("sweep race.rules --vary hits=1 --vary HITS=2", 2, "names hits twice"),
        ("sweep race.rules --vary hits --set Hits=2", 2, "both fixed and varied"),
        ("sweep race.rules --vary hits --target fun=1", 2, "can be one of turns,"),
        ("sweep race.rules --vary hits --target turns", 2, "write it as turns=30"),
        ("sweep race.rules --vary hits --target draws=50", 2, "0.25 for 25%"),
        ("sweep race.rules --vary hits -o race.rules", 2, "must end in .svg"),
        ("report race.rules -o race.rules", 2, "must end in .html"),
        ("report race.rules -o nowhere/page.html", 1, "no such folder"),
        ("report race.rules --search-games 1", 2, "--search-games must be 0"),
    ],
)
def test_bad_input_is_refused_with_a_way_out(line, status, message):
    result = run(line)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
