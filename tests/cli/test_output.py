"""What the commands refuse to write, and what they do when they cannot."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesrun.cli.main import rulesrun
from support.coins import RACE
from support.command import COMMAND

WRITERS = [("draw", ".svg"), ("report --games 10", ".html"), ("sweep --vary hits=1,2", ".svg")]
on_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and closed streams")


@pytest.fixture(autouse=True)
def in_a_folder_with_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("race.rules").write_text(RACE)
    Path("mine.rules").write_text('variant "Mine" of "race.rules"\n')


def run(*words):
    return CliRunner().invoke(rulesrun, words, catch_exceptions=False)


@pytest.mark.parametrize(("command", "suffix"), WRITERS)
def test_the_rule_file_is_not_written_over(command, suffix):
    path = Path("race.rules").rename("race" + suffix)
    result = run(*command.split(), str(path), "-o", str(path.resolve()))
    assert (result.exit_code, path.read_text()) == (1, RACE)
    assert "holds the game's rules" in result.stderr


@on_unix
@pytest.mark.parametrize(("command", "suffix"), WRITERS)
def test_nor_is_its_base_through_a_link_nor_a_pipe(command, suffix):
    os.symlink("race.rules", "link" + suffix)
    os.mkfifo("pipe" + suffix)
    assert [run(*command.split(), "mine.rules", "-o", name + suffix).exit_code for name in ("link", "pipe")] == [1, 1]
    assert Path("race.rules").read_text() == RACE
    assert Path("pipe" + suffix).is_fifo()


def test_an_earlier_picture_is_replaced_when_it_is_named():
    Path("old.dot").write_text("old")
    assert run("draw", "race.rules", "-o", "old.dot").exit_code == 0
    assert "graph" in Path("old.dot").read_text()


@pytest.mark.parametrize("words", [("format", ""), ("new", "", "--from", "pig"), ("draw", "pig", "-o", "")])
def test_an_empty_name_does_not_stand_for_the_current_folder(words):
    result = run(*words)
    assert (result.exit_code, Path("race.rules").read_text()) == (2, RACE)
    assert "the name is empty" in result.stderr


def test_a_new_variant_is_never_its_own_base():
    result = run("new", "pig", "--from", "pig")
    assert (result.exit_code, Path("pig").exists()) == (1, False)
    assert "my_pig.rules" in result.stderr
    assert [run("new", "pig.rules", "--from", "pig").exit_code, run("check", "pig.rules").exit_code] == [0, 0]


def test_show_prints_faulty_rules_but_does_not_call_them_good():
    Path("race.rules").write_text(RACE.replace("roll first_die", "roll third_die"))
    result = run("show", "mine.rules")
    assert (result.exit_code, "roll third_die" in result.stdout, "`third_die`" in result.stderr) == (1, True, True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["games --json", "run pig"])
def test_a_full_disk_gets_one_line(line):
    with open("/dev/full", "w") as full:
        words = [*COMMAND, *line.split()]
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "Error: [Errno 28] No space left on device\n")


@on_unix
def test_closed_input_is_empty_input():
    words = [*COMMAND, "format", "-"]
    done = subprocess.run(words, capture_output=True, preexec_fn=lambda: os.close(0), check=False)
    assert (done.returncode, done.stderr) == (0, b"")
