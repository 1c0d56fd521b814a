"""The commands that work on rule files: check, show, new, games and format."""

import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rulesrun import load
from rulesrun.cli.main import rulesrun
from rulesrun.dsl import bundled, ir
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.command_line import file_for_command
from support.games import ROOT
from support.pond import POND, pond
from support.trees import ir_without_spans


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("pond.rules", POND)
    return tmp_path


def write(name, text):
    with open(name, "w", encoding="utf-8", newline="") as file:
        file.write(text)


def run(*words, **more):
    return CliRunner().invoke(rulesrun, words, catch_exceptions=False, **more)


def test_check_goes_through_every_file():
    write("odd.rules", pond(more="counter eggs = 0\n"))
    write("bad.rules", pond("a lily space", "a lilly space"))
    result = run("check", "bad.rules", "missing", "odd.rules", "pond.rules")
    assert result.exit_code == 1
    assert result.stdout == "bad.rules: 1 error\nmissing: 1 error\nodd.rules: 1 warning\npond.rules: ok\n"
    assert "bad.rules:29:34" in result.stderr and "did you mean `lily`?" in result.stderr
    assert run("check", "odd.rules").exit_code == 0


def test_check_as_json():
    write("bad.rules", pond("a lily space", "a lilly space"))
    result = run("check", "--json", "bad.rules", "bad.rules")
    (found,) = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, result.stderr) == (1, "")
    assert [found[key] for key in ("severity", "file", "line", "column")] == ["error", "bad.rules", 29, 34]
    assert "lilly" in found["message"]


@pytest.mark.parametrize("flags", [("--players", "9"), ("--players", "0"), ("--set", "bonus=9"), ("--set", "b=1")])
def test_check_takes_players_and_options(flags):
    assert run("check", "pond.rules", *flags).stdout == "pond.rules: 1 error\n"


def test_check_refuses_a_decision_that_is_too_large():
    choices = "".join(f"        a number from 1 to 4000 as n{place}\n" for place in range(4))
    write("huge.rules", pond("    roll", f"    choose:\n{choices}    roll"))
    result = run("check", "huge.rules")
    assert result.exit_code == 1 and "huge.rules:25:" in result.stderr


def test_a_file_cannot_command_the_terminal():
    write("bad.rules", 'game "\x1b[2J\u202e" \x1b]0;x\x07')
    assert not re.search("[\x1b\x07\u202e]", run("check", "bad.rules", color=True).output)


def test_check_imports_nothing_heavy():
    code = "from rulesrun.cli.main import rulesrun; rulesrun(['check', '--no-play', 'pig'], standalone_mode=False)"
    code += "; import sys; print({'numpy', 'scipy', 'llvmlite', 'matplotlib', 'rich'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "pig: ok\nset()\n"


def test_show_prints_a_file_that_needs_no_base():
    write("mine.rules", 'variant "Mine" of "pond.rules"\nremove rule stuck')
    shown = RuleFile.from_text(run("show", "mine.rules", "--set", "bonus=-3").stdout)
    assert shown.base is None
    assert [rule.name for rule in shown.rules().rules] == ["leap", "pond"]
    assert shown.rules().options[0].value == -3
    assert run("show", "pond.rules").stdout == POND


def test_show_as_json_is_the_ir():
    rules = ir.Rules.model_validate_json(run("show", "pond.rules", "--json", "--players", "3").stdout)
    assert ir_without_spans(rules) == ir_without_spans(RuleFile.open("pond.rules").rules(3))


@pytest.mark.parametrize("name", bundled.games())
def test_every_comment_of_a_new_variant_can_be_taken_up(name, folder):
    assert run("new", "mine.rules", "--from", name).exit_code == 0
    text = (folder / "mine.rules").read_text(encoding="utf-8")
    head, *sections = text.split("\n\n## ")
    assert RuleFile.from_text(text).base.file == str(bundled.find(name))
    for section in sections:
        taken_up = RuleFile.from_text(head + "\n#" + re.sub("^# ?", "", section, flags=re.MULTILINE))
        if not section.startswith("Leave"):
            assert taken_up.rules().title.endswith(", mine")


def test_new_names_its_base_by_a_relative_path(folder):
    (folder / "house").mkdir()
    run("new", "house/mine.rules", "--from", "pond.rules")
    assert 'of "../pond.rules"' in (folder / "house/mine.rules").read_text(encoding="utf-8")
    assert run("check", "house/mine.rules").stdout == "house/mine.rules: ok\n"
    assert run("format", "--check", "house").exit_code == 0


@pytest.mark.parametrize(
    ("path", "base", "message"),
    [("pond.rules", "pig", "exists already"), ("no/such.rules", "pig", "cannot be written"), ("a", "pgi", "`pgi`")],
)
def test_new_refuses_and_leaves_all_as_it_was(path, base, message, folder):
    result = run("new", path, "--from", base)
    assert result.exit_code == 1 and message in result.stderr
    assert [each.read_text(encoding="utf-8") for each in folder.iterdir()] == [POND]


def test_games_lists_variants_under_their_base():
    games = {each["name"]: each for each in json.loads(run("games", "--json").stdout)["games"]}
    assert (games["snakes_48"]["base"], games["forest"]["players"]) == ("snakes", [2, 3, 4])
    assert re.search(
        r"^snakes +1 to 4 +Chutes and Ladders: climb the ladders .*\n  snakes_48 ", run("games").stdout, re.MULTILINE
    )


def test_games_are_grouped_by_what_is_in_the_box():
    groups = [group.splitlines() for group in run("games").stdout.split("\n\n")[1:]]
    heading_of = {row.split()[0]: heading for heading, *rows in groups for row in rows}
    assert set(heading_of) == {each["name"] for each in json.loads(run("games", "--json").stdout)["games"]}
    assert [heading_of[name] for name in ("snakes_48", "chess", "hearts", "pig")] == [
        "Board games with dice or a spinner", "Other board games", "Card games", "Dice and spinner games"
    ]  # fmt: skip


def test_format_rewrites_only_what_it_can_read(folder):
    messy = POND.replace("    ", "\t").replace("\n", "\r\n").encode("cp1252")
    (folder / "messy.rules").write_bytes(messy)
    write("bad.rules", "playres  2")
    result = run("format", "--check", "messy.rules", "pond.rules")
    assert (result.exit_code, result.stdout) == (1, "Would format messy.rules\n")
    assert (folder / "messy.rules").read_bytes() == messy
    result = run("format", ".")
    assert (result.exit_code, result.stdout) == (1, "Formatted messy.rules\n")
    assert (folder / "messy.rules").read_bytes() == POND.encode()
    assert (folder / "bad.rules").read_text() == "playres  2"
    assert run("format", "--check", "messy.rules").exit_code == 0


def test_format_as_a_filter():
    result = run("format", "-", input="Players  2")
    assert (result.exit_code, result.stdout) == (0, "players 2\n")


def test_a_users_file_wins_over_a_game_that_was_bundled_later(monkeypatch):
    released = {path.stem for path in (ROOT / "tests/release/rules/v1/games").rglob("*.rules")}
    assert released == bundled.RESERVED_NAMES
    monkeypatch.setattr(bundled, "RESERVED_NAMES", bundled.RESERVED_NAMES - {"pig"})
    write("pig.rules", 'variant "Mine" of "pig"\nset goal to 7\n')
    mine = run("show", "pig")
    assert ("goal = 7" in mine.stdout, mine.stderr) == (True, "")
    assert file_for_command(load("pig").base) == str(bundled.find("pig"))


def test_a_file_called_after_a_bundled_game_is_not_mixed_up_with_it():
    missing = run("show", "pig.rules")
    assert (missing.exit_code, "so this is the bundled game" in missing.stderr) == (0, True)
    assert run("show", "pig").stderr == ""
    write("pig.rules", 'variant "Mine" of "pig"\nset goal to 7\n')
    theirs, mine = run("show", "pig"), run("show", "pig.rules")
    assert ("goal = 100" in theirs.stdout, "write pig.rules" in theirs.stderr) == (True, True)
    assert ("goal = 7" in mine.stdout, mine.stderr) == (True, "")
    assert run("show", "pond").stdout == POND
