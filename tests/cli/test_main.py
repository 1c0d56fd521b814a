"""What holds for every command."""

import os
import re
import shlex
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from rulesrun.cli.main import COMMANDS, rulesrun
from support.command import COMMAND
from support.games import ROOT


def invoke(*words, **more):
    return CliRunner().invoke(rulesrun, words, prog_name="rulesrun", catch_exceptions=False, **more)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_the_command_accepts(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(rf"^ +rulesrun {name}\b(.*)", invoke(name, "--help").stdout, re.MULTILINE)
    assert examples
    for example in examples:
        rulesrun.get_command(click.Context(rulesrun), name).make_context(name, shlex.split(example))


@pytest.mark.parametrize(
    ("line", "offered"),
    [("sw", "sweep"), ("simulate --eng", "--engine"), ("draw tic", "tic_tac_toe"), ("draw ur --what wh", "wheels")],
)
def test_the_shell_completes(line, offered):
    asked = {"COMP_WORDS": f"rulesrun {line}", "COMP_CWORD": str(len(line.split()))}
    assert invoke(env={"_RULESRUN_COMPLETE": "bash_complete", **asked}).stdout.split() == [f"plain,{offered}"]


@pytest.mark.parametrize("line", ["run pig", "show forest", "games", "simulate pig --games 9", "solve cherry_o"])
def test_a_closed_pipe_is_no_cause_for_a_message(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *line.split()], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a pseudo-terminal")
@pytest.mark.parametrize("line", ["run ludo --seed 1", "check no_such_game"])
def test_a_terminal_gets_colour_unless_it_asks_for_none(line):
    import pexpect

    def has_colour(**more):
        environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        printed = pexpect.run(shlex.join([*COMMAND, *line.split()]), env=environment | {"TERM": "xterm", **more})
        return bool(re.search(rb"\x1b\[(\d+;)*[349][0-8][;m]", printed))

    assert has_colour()
    assert not has_colour(NO_COLOR="1")


def test_ctrl_c_ends_any_command_with_status_130(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("rulesrun.dsl.rulefile.RuleFile.open", interrupt)
    assert [invoke(name, "pig").exit_code for name in ("run", "draw", "report")] == [130] * 3


def test_help_groups_every_command_with_the_everyday_ones_first():
    told = invoke("--help").stdout
    listed = re.findall(r"^  ([a-z]+)  ", told, re.MULTILINE)
    files = {path.stem for path in (ROOT / "cli/commands").glob("*.py") if "@click.command" in path.read_text()}
    assert sorted(listed) == sorted(files) and "..." not in told.partition("Options:")[2]
    assert listed.index("play") < listed.index("compare") < listed.index("lsp")


@pytest.mark.parametrize("name", ["explain", "kit", "balance"])
def test_a_file_with_the_name_of_a_later_command_still_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / f"{name}.rules").write_text('game "Mine"\nplayers 1\nturn:\n    you win\n')
    assert invoke(name, "--seed", "1").stdout == invoke("run", name, "--seed", "1").stdout
    assert f"Usage: rulesrun {name}" in invoke(name, "--help").stdout
    assert f"Usage: rulesrun {name}" in invoke(name, "pig", "--no-such-flag").stderr


def test_a_console_that_knows_only_ascii_gets_no_traceback():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "games"], capture_output=True, env=environment, check=True)
    assert b"rgere dich nicht" in done.stdout


def test_the_list_of_commands_loads_no_heavy_library():
    script = "from rulesrun.cli.main import rulesrun, sys; rulesrun(['-h'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "click" in loaded
    assert {"numpy", "scipy", "llvmlite", "matplotlib", "starlette", "pydantic", "lark"}.isdisjoint(loaded)
