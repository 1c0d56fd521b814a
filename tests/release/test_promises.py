"""Programs keep working, and rule files keep playing the same. A failure here is a broken promise, not a stale file."""

import json
import shutil

import pytest

from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.examples import run_examples
from support.games import ROOT
from support.release import INTERFACE, PENDING, PLAYED, RULES, declared_names, interface, playthroughs

KEPT = json.loads(PLAYED.read_text())
RELEASED_GAMES = sorted(RULES.glob("*/games/**/*.rules"))
RELEASED_VARIANTS = [path for path in RELEASED_GAMES if path.parent.name == "variants"]


def key_of(path):
    return path.relative_to(RULES).as_posix()


def bundled_today(released):
    return ROOT.joinpath(*released.relative_to(RULES).parts[1:])


def failed_examples(path):
    return [(each.title, each.failures) for each in run_examples(RuleFile.open(path)) if each.failures]


def test_the_interface_has_lost_nothing_and_gained_nothing_unnoticed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    promised, found = set(INTERFACE.read_text().splitlines()), interface()
    assert sorted(promised - found) == []
    pending = PENDING.read_text().splitlines()
    assert sorted(found - promised) == pending, "document it, then run: python tests/release/freeze.py"


@pytest.mark.parametrize("name", KEPT)
def test_a_released_game_plays_the_same(name):
    assert playthroughs(RULES / name) == KEPT[name]


@pytest.mark.parametrize("released", RELEASED_GAMES, ids=key_of)
def test_a_bundled_game_plays_as_it_was_released(released):
    assert playthroughs(bundled_today(released)) == KEPT[key_of(released)]


@pytest.mark.parametrize("released", RELEASED_GAMES, ids=key_of)
def test_a_bundled_game_declares_the_names_that_it_was_released_with(released):
    """Users' variants may use any of these names, and may declare any other."""
    assert declared_names(bundled_today(released)) == declared_names(released)


@pytest.mark.parametrize("released", RELEASED_VARIANTS, ids=key_of)
def test_a_released_variant_plays_the_same_on_todays_bundled_base(released, tmp_path):
    for base in (ROOT / "games").glob("*.rules"):
        shutil.copy(base, tmp_path)
    (tmp_path / "variants").mkdir()
    variant = shutil.copy(released, tmp_path / "variants")
    assert playthroughs(variant) == KEPT[key_of(released)]
    assert failed_examples(variant) == []


@pytest.mark.parametrize("path", sorted(RULES.glob("*/language/*.rules")), ids=lambda path: path.stem)
def test_released_wording_means_the_same(path):
    assert failed_examples(path) == []
