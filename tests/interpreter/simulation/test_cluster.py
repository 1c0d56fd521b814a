"""Runs on a real Dask scheduler and worker processes, all started here and on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import distributed
import pytest
from distributed import Client

import rulesrun
from rulesrun.interpreter import extras
from rulesrun.interpreter.simulation import cluster
from support.games import game_of
from support.runs import FAULTS, RAFFLE, faulty

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    """A scheduler, started as the manual says, in a folder that holds no rules."""

    def __init__(self, folder, stack, *options):
        self.folder, self.stack, file = folder, stack, folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file, *options)
        deadline = time.monotonic() + 60
        while not (file.exists() and file.read_text().endswith("}")):
            assert time.monotonic() < deadline and self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        process = self.stack.enter_context(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        self.stack.callback(process.kill)
        return process

    def hire(self, count):
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
        workers = [self.start("worker", self.address, *options) for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=60)
        return workers


@pytest.fixture
def dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Dask(tmp_path_factory.mktemp("dask"), stack)


def killing(process, after):
    """A progress function that kills a process once so many games are in, and notes how many."""

    def progress(done, wanted):
        if done >= after and process.poll() is None:
            progress.killed_at = done
            process.kill()
            process.wait()

    return progress


def test_a_cluster_gives_the_same_results_though_a_worker_dies(dask, tmp_path):
    workers = dask.hire(2)
    (tmp_path / "base.rules").write_text(RAFFLE)
    (tmp_path / "mine.rules").write_text('variant "Mine" of "base.rules"\n')
    game = rulesrun.load(tmp_path / "mine.rules")
    for file in tmp_path.glob("*.rules"):
        file.unlink()  # The workers cannot be reading these.

    def there(game, games, **more):
        return rulesrun.simulate(game, games, seed=2, cluster=dask.address, **more)

    assert there(game, 300, engine="reference") == rulesrun.simulate(game, 300, seed=2)

    errors = []
    for address in (dask.address, None):
        with pytest.raises(rulesrun.RulesError) as raised:
            rulesrun.simulate(game_of(faulty(FAULTS[0][0])), seed=2, cluster=address)
        errors.append(raised.value.diagnostics)
    assert errors[0] == errors[1]

    progress = killing(workers[0], after=2_000_000)
    assert there(game, 40_000_000, progress=progress) == rulesrun.simulate(game, 40_000_000, seed=2)
    assert progress.killed_at < 30_000_000

    with pytest.raises(rulesrun.RulesError, match="connection to the scheduler was lost"):
        there(game, 10**12, progress=killing(dask.scheduler, after=1))


def test_a_scheduler_without_workers_is_reported(dask, monkeypatch):
    monkeypatch.setattr(cluster, "TIMEOUT", 2.0)
    with pytest.raises(rulesrun.RulesError, match="no workers") as raised:
        rulesrun.simulate(game_of(RAFFLE), cluster=dask.address)
    assert f"dask worker {dask.address}" in raised.value.diagnostics[0].hint


def test_a_worker_of_another_version_is_refused(dask, tmp_path, monkeypatch):
    dask.hire(1)
    (tmp_path / "rulesrun-99.dist-info").mkdir()
    (tmp_path / "rulesrun-99.dist-info" / "METADATA").write_text("Name: rulesrun\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(rulesrun.RulesError, match=r"the worker at tcp://127.0.0.1.*install rulesrun 99 there"):
        rulesrun.simulate(game_of(RAFFLE), cluster=dask.address)


def test_a_worker_of_another_version_that_joins_in_mid_run_is_refused(dask, tmp_path, monkeypatch):
    dask.hire(1)
    (tmp_path / "rulesrun-99.dist-info").mkdir()
    (tmp_path / "rulesrun-99.dist-info" / "METADATA").write_text("Name: rulesrun\nVersion: 99\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    late, deadline = [], time.monotonic() + 120

    def progress(done, wanted):
        assert time.monotonic() < deadline
        late[:] = late or dask.hire(1)

    with pytest.raises(rulesrun.RulesError, match=r"the worker at tcp://127.0.0.1:\d+ has rulesrun 99"):
        rulesrun.simulate(game_of(RAFFLE), 10**12, cluster=dask.address, progress=progress)


# A scheduler that answers as that of Dask 2024.8.0 does: it knows no argument of `identity`.
OLD_SCHEDULER = """
def dask_setup(scheduler):
    identity = scheduler.identity
    scheduler.handlers["identity"] = lambda: identity()
    scheduler.handlers["versions"] = lambda packages=None: {"packages": {"distributed": "2024.8.0"}}
"""


def test_a_scheduler_of_another_dask_is_named(tmp_path):
    (tmp_path / "old.py").write_text(OLD_SCHEDULER)
    with ExitStack() as stack:
        address = Dask(tmp_path, stack, "--preload", "old.py").address
        command = [sys.executable, "-m", "rulesrun.cli", "simulate", "pig", "--cluster", address]
        ran = subprocess.run(command, capture_output=True, text=True, timeout=200)
    message, _, hint = ran.stderr.splitlines()
    assert message == f"error: the scheduler runs Dask 2024.8.0, and this machine has {distributed.__version__}"
    assert f"=={distributed.__version__}" in hint


def test_an_unreachable_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(cluster, "TIMEOUT", 0.6)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # Held and never listened on, so nothing else can answer there.
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(rulesrun.RulesError, match="no Dask scheduler answers") as raised:
            rulesrun.simulate(game_of(RAFFLE), cluster=address)
    assert raised.value.diagnostics[0].at.file == address


def test_a_plain_script_can_start_a_local_cluster(tmp_path):
    lines = ["import rulesrun", "game = rulesrun.load('pig')"]
    lines += ["print(rulesrun.simulate(game, 5000, seed=1, cluster='local', jobs=2).turns.histogram)"]
    (tmp_path / "script.py").write_text("\n".join(lines))
    ran = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=200)
    expected = rulesrun.simulate(rulesrun.load("pig"), 5000, seed=1).turns.histogram
    assert (ran.stdout, ran.stderr) == (f"{expected}\n", "")


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    with pytest.raises(extras.MissingExtra, match=r"rulesrun\[cluster\]"):
        rulesrun.simulate(game_of(RAFFLE), cluster="local")


def test_verdicts_on_a_cluster_are_those_of_this_machine(dask):
    dask.hire(1)
    pig = rulesrun.load("pig")
    for ask in (
        lambda **where: rulesrun.compare(pig, pig.changed(options={"goal": 50}), games=500, seed=1, **where),
        lambda **where: rulesrun.sweep(pig, {"goal": [20, 30]}, games=500, seed=1, **where),
        lambda **where: rulesrun.report(rulesrun.load("kuhn"), games=500, search_games=0, seed=1, **where),
    ):
        assert ask(cluster=dask.address).to_dict() == ask().to_dict()
