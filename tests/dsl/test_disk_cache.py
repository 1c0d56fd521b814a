"""A cache in any condition gives the right bytes, and stays within its size."""

import os
import sys

import pytest

import rulesrun
from rulesrun.dsl import disk_cache
from rulesrun.interpreter.codegen import engine, jit


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "rulesrun"


def get(key, made):
    return disk_cache.cached("test", key, lambda: made)


def test_each_key_is_made_once(folder):
    assert [get(b"a", b"first"), get(b"a", b"second"), get(b"b", b"third")] == [b"first", b"first", b"third"]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"!"])
def test_a_damaged_entry_is_made_again(folder, damage):
    get(b"a", b"first")
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [get(b"a", b"second"), get(b"a", b"third")] == [b"second", b"second"]


def test_an_entry_copied_over_another_is_not_used(folder):
    get(b"a", b"of a")
    get(b"b", b"of b")
    one, other = folder.iterdir()
    other.write_bytes(one.read_bytes())
    assert (get(b"a", b"of a"), get(b"b", b"of b")) == (b"of a", b"of b")


@pytest.mark.skipif(sys.platform == "win32", reason="owners and modes are POSIX's")
@pytest.mark.parametrize("how", ["open to all", "another user's"])
def test_a_folder_that_others_can_write_is_not_trusted(folder, monkeypatch, how):
    get(b"a", b"planted")
    if how == "open to all":
        folder.chmod(0o777)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    assert get(b"a", b"own") == b"own"


def test_a_folder_that_cannot_be_made(folder):
    folder.write_text("in the way")
    assert get(b"a", b"first") == b"first"
    assert folder.read_text() == "in the way"


def test_the_least_recently_used_entries_go(folder, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_BYTES", 2500)
    get(b"a", b"a" * 1000)
    get(b"b", b"b" * 1000)
    for entry in folder.iterdir():
        os.utime(entry, (0, 0))
    get(b"a", b"")
    get(b"c", b"c" * 1000)
    assert len(list(folder.iterdir())) == 2
    assert (get(b"a", b""), get(b"b", b"")) == (b"a" * 1000, b"")


def test_a_game_is_compiled_once(folder, monkeypatch):
    def play(goal):
        return rulesrun.simulate(rulesrun.load("pig", options={"goal": goal}), 200, seed=1, jobs=1).to_dict()["turns"]

    first, shorter = play(100), play(20)
    monkeypatch.setattr(jit, "_compile_to_object", None)
    assert (play(100), play(20)) == (first, shorter)
    assert first != shorter


def test_a_kept_engine_needs_no_code_written_and_still_reports_its_faults(folder, monkeypatch):
    text = 'game "G"\nplayers 2\ndie d: 0 to 40\nturn:\n  roll d as pips\n  you score 6 / pips\n  you win'

    def outcomes():
        with pytest.raises(rulesrun.RulesError) as fault:
            rulesrun.simulate(rulesrun.loads(text), 1000, seed=1, jobs=1)
        games = [(rulesrun.load("pig"), bots) for bots in ("random", rulesrun.load("pig").strategies[0])]
        return str(fault.value), *(rulesrun.simulate(g, 200, seed=1, jobs=1, bots=bots).turns for g, bots in games)

    first = outcomes()
    monkeypatch.setattr(engine, "_playout_kernel", None)
    assert outcomes() == first
    assert first[1] != first[2]
