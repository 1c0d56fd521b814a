"""What differs on Windows and macOS, as far as it can be tried on any machine."""

import csv
import io
import os
import shlex
import subprocess
import sys

import pytest

import rulesrun
from rulesrun.dsl.shell_quoting import join_command
from rulesrun.interpreter.simulation import processes
from support.command import COMMAND

SPAWNING_SCRIPT = """\
import multiprocessing, rulesrun
from rulesrun.interpreter.simulation import batches, processes
processes.CAN_FORK, batches.core_count = False, lambda: 2

def first(view):
    return view.actions[0]

def play(**more):
    counts = set()
    note = lambda *games: counts.add(len(multiprocessing.active_children()))
    result = rulesrun.simulate(rulesrun.load("tic_tac_toe"), 4, seed=1, progress=note, **more)
    print(max(counts), result.turns.histogram)
"""


def run_spawning_script(folder, last_lines):
    (folder / "script.py").write_text(SPAWNING_SCRIPT + last_lines)
    return subprocess.run([sys.executable, folder / "script.py"], capture_output=True, text=True, timeout=200)


def test_without_fork_search_uses_every_core_and_the_script_needs_no_guard(tmp_path):
    ran = run_spawning_script(tmp_path, "play(bots='search')")
    expected = rulesrun.simulate(rulesrun.load("tic_tac_toe"), 4, seed=1, bots="search", jobs=1).turns.histogram
    assert (ran.stdout, ran.stderr) == (f"2 {expected}\n", "")


def test_without_fork_a_script_with_its_own_bot_is_told_to_add_a_guard(tmp_path):
    ran = run_spawning_script(tmp_path, "play(bots=first, jobs=2)")
    assert 'under `if __name__ == "__main__":`' in ran.stderr
    assert ran.stderr.count("Traceback") == 1 and "memory" not in ran.stderr


@pytest.mark.slow
def test_without_fork_a_script_with_a_guard_plays_its_own_bot(tmp_path):
    ran = run_spawning_script(tmp_path, "if __name__ == '__main__':\n    play(bots=first, jobs=2)")
    assert (ran.stdout, ran.stderr) == ("2 ((7, 4),)\n", "")  # Filling the squares in order, X wins on a diagonal.


def test_windows_gets_no_more_processes_than_it_allows(monkeypatch):
    from concurrent.futures.process import _MAX_WINDOWS_WORKERS

    monkeypatch.setattr(sys, "platform", "win32")
    assert [processes.allowed_processes(wanted) for wanted in (8, 200)] == [8, _MAX_WINDOWS_WORKERS]


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        (r"C:\Games\mine.rules", r"C:\Games\mine.rules"),
        ("Tom's game.rules", '"Tom\'s game.rules"'),
        ("this&that.rules", '"this&that.rules"'),
        ("my games\\", '"my games\\\\"'),
        ("clues=3", "clues=3"),
        ("", '""'),
    ],
)
def test_printed_commands_are_quoted_for_the_platforms_shell(word, on_windows, monkeypatch):
    assert shlex.split(join_command(["rulesrun", word])) == ["rulesrun", word]
    monkeypatch.setattr(sys, "platform", "win32")
    assert join_command(["rulesrun", word]) == f"rulesrun {on_windows}"


def test_redirected_csv_is_utf8_on_a_console_that_is_not(tmp_path):
    (tmp_path / "猪Ś.rules").write_text('variant "猪 Świnia" of "pig"\nset goal to 10\n', encoding="utf-8")
    command = [*COMMAND, "compare", "猪Ś.rules", "--games", "100", "--csv"]
    ran = subprocess.run(command, capture_output=True, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert any("猪" in cell for row in csv.reader(io.StringIO(ran.stdout.decode())) for cell in row)
