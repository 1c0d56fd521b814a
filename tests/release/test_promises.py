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


def key_of(path):
    return path.relative_to(RULES).as_posix()


def copy_of_today(released):
    parts = released.relative_to(RULES).parts[1:]
    return ROOT.joinpath(*parts) if parts[0] == "games" else ROOT.joinpath("tests", *parts)


def has_changed(released):
    """Whether today's copy differs. While it does not, a test of either copy is a test of both."""
    today = copy_of_today(released)
    return not today.exists() or today.read_bytes() != released.read_bytes()


def has_changed_with_its_folder(released):
    """The same for a file that may use others: any base, or any sheet."""
    games = RULES / released.relative_to(RULES).parts[0] / "games"
    others = games.glob("*.rules" if released.parent.name == "variants" else "*.csv")
    return any(map(has_changed, [released, *others]))


def failed_examples(path):
    return [(each.title, each.failures) for each in run_examples(RuleFile.open(path)) if each.failures]


def test_the_interface_has_lost_nothing_and_gained_nothing_unnoticed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    promised, found = set(INTERFACE.read_text().splitlines()), interface()
    assert sorted(promised - found) == []
    pending = PENDING.read_text().splitlines()
    assert sorted(found - promised) == pending, "document it, then run: python tests/release/freeze.py"


@pytest.mark.parametrize("name", [name for name in KEPT if has_changed_with_its_folder(RULES / name)])
def test_a_released_game_plays_the_same(name):
    assert playthroughs(RULES / name) == KEPT[name]


@pytest.mark.parametrize("released", RELEASED_GAMES, ids=key_of)
def test_a_bundled_game_plays_as_it_was_released(released):
    assert playthroughs(copy_of_today(released)) == KEPT[key_of(released)]


@pytest.mark.parametrize("released", [*filter(has_changed_with_its_folder, RELEASED_GAMES)], ids=key_of)
def test_a_bundled_game_declares_the_names_that_it_was_released_with(released):
    """Users' variants may use any of these names, and may declare any other."""
    assert declared_names(copy_of_today(released)) == declared_names(released)


@pytest.mark.parametrize(
    "released",
    [x for x in RELEASED_GAMES if x.parent.name == "variants" and has_changed_with_its_folder(x)],
    ids=key_of,
)
def test_a_released_variant_plays_the_same_on_todays_bundled_base(released, tmp_path):
    for base in (ROOT / "games").glob("*.*"):
        shutil.copy(base, tmp_path)
    (tmp_path / "variants").mkdir()
    variant = shutil.copy(released, tmp_path / "variants")
    assert playthroughs(variant) == KEPT[key_of(released)]
    assert failed_examples(variant) == []


@pytest.mark.parametrize("path", [*filter(has_changed, sorted(RULES.glob("*/language/*.rules")))], ids=key_of)
def test_released_wording_means_the_same(path):
    assert failed_examples(path) == []
