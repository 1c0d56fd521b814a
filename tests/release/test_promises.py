"""Programs keep working, and rule files keep playing the same. A failure here is a broken promise, not a stale file."""

import json

import pytest

from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.examples import run_examples
from support.release import INTERFACE, PLAYED, RULES, interface, playthroughs

KEPT = json.loads(PLAYED.read_text())


def test_the_interface_has_lost_nothing_and_gained_nothing_unnoticed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    promised, found = set(INTERFACE.read_text().splitlines()), interface()
    assert sorted(promised - found) == []
    assert sorted(found - promised) == [], "document it, then run: python tests/release/freeze.py"


@pytest.mark.parametrize("name", KEPT)
def test_a_released_game_plays_the_same(name):
    assert playthroughs(RULES / name) == KEPT[name]


@pytest.mark.parametrize("path", sorted(RULES.glob("*/language/*.rules")), ids=lambda path: path.stem)
def test_released_wording_means_the_same(path):
    assert [(each.title, each.failures) for each in run_examples(RuleFile.open(path)) if each.failures] == []
