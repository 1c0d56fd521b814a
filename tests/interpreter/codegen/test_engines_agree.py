"""The engines agree, move for move and fault for fault, on every rule file of the project and on generated ones."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings

import rulesrun
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.codegen.engine import NativeEngine
from rulesrun.interpreter.codegen.jit import Target
from rulesrun.interpreter.runtime.game import Game
from rulesrun.interpreter.runtime.tallies import TallySpec
from support.engines import assert_same_games, assert_same_playouts, assert_same_positions
from support.games import BUNDLED, ROOT
from support.generated import games

LANGUAGE = sorted((ROOT / "tests" / "language").rglob("*.rules"))
GENERATED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def every(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@every(BUNDLED)
def test_bundled_games(path):
    assert_same_games(rulesrun.load(path), games=2, watch=TallySpec(records=True, action_hashes=True))


@every(LANGUAGE)
def test_language_tests(path):
    assert_same_positions(rulesrun.load(path).program, moves=12)


@pytest.mark.parametrize("name", ["breakthrough", "ludo"])
def test_a_processor_without_bit_instructions(name):
    assert not Target().has_pdep
    assert_same_playouts(rulesrun.load(name).program, target=Target())


@pytest.mark.parametrize("size", [11, 12])
def test_strategies_on_boards_of_two_words_and_of_more(size):
    assert_same_playouts(rulesrun.load("breakthrough", options={"rows": size, "columns": size}).program, games=2)


def test_compiling_in_several_threads_leaves_the_recursion_limit_as_it_was():
    program, limit, interval = rulesrun.load("pig").program, sys.getrecursionlimit(), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(NativeEngine, [program] * 8, [[None, None]] * 8))
    finally:
        sys.setswitchinterval(interval)
    assert sys.getrecursionlimit() == limit


@settings(GENERATED, max_examples=10)
@given(games())
def test_generated_games(text):
    assert_same_games(rulesrun.loads(text))


@pytest.mark.slow
@every(BUNDLED)
def test_the_first_positions_of_bundled_games(path):
    assert_same_positions(rulesrun.load(path).program, games=1, moves=60)


@pytest.mark.slow
@every(BUNDLED + LANGUAGE)
def test_every_player_count(path):
    for players in rulesrun.load(path).rules.player_counts:
        game = rulesrun.load(path, players)
        assert_same_games(game, games=4)
        assert_same_games(game, games=4, watch=TallySpec(), target=Target(), at_random=bool(game.layout.cards))
        assert_same_positions(game.program)


@pytest.mark.slow
@every(LANGUAGE)
def test_every_example(path):
    file = RuleFile.open(path)
    for index, listed in enumerate(file.rules().examples):
        options = dict(listed.options)
        if given := file.rules(listed.players, options).examples[index].given:
            assert_same_positions(Game(file, listed.players, options, given=given).program, moves=12)


@pytest.mark.slow
@pytest.mark.exhaustive
@settings(GENERATED, max_examples=300)
@given(games())
def test_many_generated_games(text):
    program = rulesrun.loads(text).program
    assert_same_playouts(program)
    assert_same_positions(program)
