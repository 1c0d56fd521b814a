"""A write that fails leaves no half file, and Ctrl-C at start-up no traceback."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

import rulesrun
from rulesrun.dsl.file_writing import write_atomically
from support.command import cli

resource = pytest.importorskip("resource")


@contextmanager
def full_disk():
    """No file can grow past 20 bytes."""
    old = resource.getrlimit(resource.RLIMIT_FSIZE)
    cached, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # Or a late import would cache half a module.
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, old[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, old)
        sys.dont_write_bytecode = cached


def contents(folder):
    return {path.name: path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "new mine.rules --from pig",
        "format untidy.rules",
        "draw tic_tac_toe",
        "draw tic_tac_toe -o old.svg",
        "run pig --bots random --seed 1 --save game.json",
    ],
)
def test_a_command_leaves_the_folder_as_it_was(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = {"old.svg": "old", "untidy.rules": 'game   "G"\nplayers 1\nturn:\n  you win\n'}
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    with full_disk():
        status, _, errors = cli(*line.split())
    assert (status, "too large" in errors, contents(tmp_path)) == (1, True, before)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("old.dot", rulesrun.draw),
        ("old.svg", lambda game: rulesrun.sweep(game, {"players": [2, 3]}, games=20, seed=1)),
        ("old.html", lambda game: rulesrun.report(game, games=20, search_games=0, seed=1)),
    ],
)
def test_the_api_keeps_the_old_file(name, make, tmp_path):
    result = make(rulesrun.loads('game "G"\nplayers 2 to 3\nturn:\n    you win\n'))
    result.save(tmp_path / name)
    before = contents(tmp_path)
    with full_disk(), pytest.raises(OSError, match=name):
        result.save(tmp_path / name)
    assert contents(tmp_path) == before


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.dot")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    picture = rulesrun.draw(rulesrun.load("tic_tac_toe"))
    picture.save(pipe)
    assert os.read(reader, 1 << 20) == picture.to_bytes("dot")
    os.close(reader)


INTERRUPT_AT_IMPORT = """
import os, signal, sys
class Finder:
    def find_spec(self, name, *more):
        if name == os.environ["INTERRUPT_AT"]:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Finder())
"""


def interrupted(folder, module, *arguments):
    (folder / "sitecustomize.py").write_text(INTERRUPT_AT_IMPORT)
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": path, "INTERRUPT_AT": module}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("module", ["rulesrun.dsl.diagnostics", "click", "rulesrun.cli.commands.check"])
@pytest.mark.parametrize("as_script", [True, False])
def test_ctrl_c_at_start_up(module, as_script, tmp_path):
    script = tmp_path / "rulesrun"
    script.write_text("from rulesrun.cli.main import main\nmain()\n")
    result = interrupted(tmp_path, module, *([script] if as_script else ["-m", "rulesrun.cli"]), "--help")
    assert (result.returncode, result.stderr) == (130, "\nStopped.\n")


def test_a_program_that_imports_the_library_keeps_its_traceback(tmp_path):
    assert "KeyboardInterrupt" in interrupted(tmp_path, "rulesrun.dsl.diagnostics", "-c", "import rulesrun").stderr


def test_what_a_killed_writer_left_is_removed_by_a_later_one(tmp_path):
    script = "import os, sys; from rulesrun.dsl.file_writing import write_atomically\n"
    script += "os.fsync = lambda file: os.kill(os.getpid(), 9); write_atomically(sys.argv[1], b'new')"
    (tmp_path / "game.json").write_text("old")
    for _ in range(2):
        assert subprocess.run([sys.executable, "-c", script, tmp_path / "game.json"]).returncode == -9
    abandoned, recent = tmp_path.glob(".*")
    assert contents(tmp_path) == {"game.json": "old", abandoned.name: "new", recent.name: "new"}
    (tmp_path / ".mine.tmp").write_text("mine")
    for path in (abandoned, tmp_path / ".mine.tmp"):
        os.utime(path, (0, 0))
    write_atomically(tmp_path / "game.json", b"newer")
    assert contents(tmp_path) == {"game.json": "newer", recent.name: "new", ".mine.tmp": "mine"}
