import gc
import os
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from rulesrun.dsl import bundled

# Between them: a track and a grid, dice and cards, secrets, a score, a variant and a sheet.
SAMPLE_GAMES = {"snow_white", "connect_four", "pig", "kuhn", "forest_junior", "market"}
MANY_GAMES = 12
TEST_GAMES = {path.stem for path in Path(__file__).parent.glob("language/games/*.rules")}

# Long series of seeds, and how many of the slow cases of each CI runs. The later ones are marked `exhaustive`.
SEEDS_IN_CI = {
    "test_backgammon.py::test_random_games": 1,
    "test_blokus_duo.py::test_every_move_and_the_result_are_the_referees": 3,
    "test_chess.py::test_random_games": 6,
    "test_descriptions.py::test_the_core_agrees_with_the_naive_evaluator": 24,
    "test_fast_paths.py::test_vectorised_folds": 30,
    "test_random_programs.py::test_the_engines_agree_on_many_more": 30,
    "test_random_programs.py::test_the_engines_agree_on_trials": 12,
    "test_verifier.py::test_generated_core_programs": 30,
}

# Long forms of tests that every game also takes in a short form. CI runs them on the smaller games of the sample.
SAMPLED_IN_CI = {
    "test_engines_agree.py::test_every_player_count",
    "test_files.py::test_options_work_over_their_whole_ranges",
    "test_openspiel.py::test_every_bundled_game_passes_it_at_full_length",
}
SMALL_GAMES = SAMPLE_GAMES - {"market"}

INTEGRATION_FILES = {"test_cluster.py", "test_real_terminal.py"}  # Besides every test that uses Chromium.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    mark_exhaustive_cases(items)
    mark_games_outside_the_sample(config, items)
    mark_integration_tests(config, items)


def mark_exhaustive_cases(items):
    names, seen = {*bundled.games(), *TEST_GAMES}, Counter()
    for item in (item for item in items if item.get_closest_marker("slow")):
        name = f"{item.path.name}::{item.originalname}"
        seen[name] += 1
        is_late_seed = name in SEEDS_IN_CI and seen[name] > SEEDS_IN_CI[name]
        is_large_game = name in SAMPLED_IN_CI and game_under_test(item, names - SMALL_GAMES)
        if is_late_seed or is_large_game:
            item.add_marker(pytest.mark.exhaustive)


def mark_games_outside_the_sample(config, items):
    """Keeps the quick tests quick as games are added: a test of every game is quick only for a sample of them.

    Its other cases are marked `slow` and `every_game`, which CI runs. `pytest -k NAME` runs all those of one game.
    A test with snapshots keeps all its cases, since syrupy takes the others' snapshots for unused and fails the run.
    """
    names, cases = {*bundled.games(), *TEST_GAMES}, defaultdict(list)
    for item in items if not config.option.keyword else ():
        can_be_sampled = not item.get_closest_marker("slow") and "snapshot" not in item.fixturenames
        if can_be_sampled and (game := game_under_test(item, names)):
            cases[item.function].append((game, item))
    for listed in cases.values():
        games = {game for game, _ in listed}
        if len(games) >= MANY_GAMES or (games >= TEST_GAMES and listed[0][1].originalname != "test_examples"):
            for item in (item for game, item in listed if game not in SAMPLE_GAMES):
                item.add_marker(pytest.mark.slow)
                item.add_marker(pytest.mark.every_game)


def mark_integration_tests(config, items):
    """Leaves to CI the tests that drive Chromium, a real terminal or Dask, unless a path or `-k` asks for them."""
    is_whole_run = config.args_source is pytest.Config.ArgsSource.TESTPATHS and not config.option.keyword
    for item in items:
        drives_a_program = "browser" in item.fixturenames or item.path.name in INTEGRATION_FILES
        if drives_a_program and not item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.integration)
            if is_whole_run:
                item.add_marker(pytest.mark.slow)


def game_under_test(item, names):
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    firsts = (value[0] if isinstance(value, tuple) and value else value for value in values)
    stems = (Path(each).stem for each in firsts if isinstance(each, str | Path))
    return next((stem for stem in stems if stem in names), None)


def pytest_configure(config):
    """Keeps the code of generated games out of the real cache, where it would push out the user's own."""
    os.environ["XDG_CACHE_HOME"] = str(config.rootpath / ".pytest_cache" / "user")


def pytest_collection_finish():
    """Spares the garbage collector from going over every loaded module and test again and again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Keeps saved games out of the real data folder. A test that starts `rulesrun play` as a process gives --save."""
    folder = []

    def data_path(*arguments, **more):
        folder[:] = folder or [tmp_path_factory.mktemp("data")]
        return folder[0]

    monkeypatch.setattr("platformdirs.user_data_path", data_path)
    return lambda: data_path() / "games"
