import os
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from rulesrun.dsl import bundled

# Between them: a track and a grid, dice and cards, secrets, a score, a variant and a sheet.
SAMPLE_GAMES = {"snow_white", "connect_four", "pig", "kuhn", "forest_junior", "market"}
MANY_GAMES = 12

# Long series of seeds, and how many of the slow cases of each CI runs. The later ones are marked `exhaustive`.
SEEDS_IN_CI = {
    "test_backgammon.py::test_random_games": 2,
    "test_blokus_duo.py::test_every_move_and_the_result_are_the_referees": 3,
    "test_chess.py::test_random_games": 6,
    "test_descriptions.py::test_the_core_agrees_with_the_naive_evaluator": 24,
    "test_fast_paths.py::test_vectorised_folds": 30,
    "test_random_programs.py::test_the_engines_agree_on_many_more": 30,
    "test_random_programs.py::test_the_engines_agree_on_trials": 12,
    "test_verifier.py::test_generated_core_programs": 30,
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    mark_later_seeds(items)
    mark_games_outside_the_sample(config, items)


def mark_later_seeds(items):
    seen = Counter()
    for item in items:
        name = f"{item.path.name}::{item.originalname}"
        if name in SEEDS_IN_CI and item.get_closest_marker("slow"):
            seen[name] += 1
            if seen[name] > SEEDS_IN_CI[name]:
                item.add_marker(pytest.mark.exhaustive)


def mark_games_outside_the_sample(config, items):
    """Keeps the quick tests quick as games are added: a test of every game is quick only for a sample of them.

    Its other cases are marked `slow` and `every_game`, which CI runs. `pytest -k NAME` runs all those of one game.
    """
    names, cases = set(bundled.games()), defaultdict(list)
    for item in items if not config.option.keyword else ():
        if (game := game_under_test(item, names)) and not item.get_closest_marker("slow"):
            cases[item.function].append((game, item))
    for listed in cases.values():
        if len({game for game, _ in listed}) >= MANY_GAMES:
            for item in (item for game, item in listed if game not in SAMPLE_GAMES):
                item.add_marker(pytest.mark.slow)
                item.add_marker(pytest.mark.every_game)


def game_under_test(item, names):
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    firsts = (value[0] if isinstance(value, tuple) and value else value for value in values)
    stems = (Path(each).stem for each in firsts if isinstance(each, str | Path))
    return next((stem for stem in stems if stem in names), None)


def pytest_configure(config):
    """Keeps the code of generated games out of the real cache, where it would push out the user's own."""
    os.environ["XDG_CACHE_HOME"] = str(config.rootpath / ".pytest_cache" / "user")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Keeps saved games out of the real data folder. A test that starts `rulesrun play` as a process gives --save."""
    folder = []

    def data_path(*arguments, **more):
        folder[:] = folder or [tmp_path_factory.mktemp("data")]
        return folder[0]

    monkeypatch.setattr("platformdirs.user_data_path", data_path)
    return lambda: data_path() / "games"
