"""Each fast path of the native engine is taken where it should be, and agrees with the reference interpreter."""

import random
from dataclasses import replace

import pytest

import rulesrun
from rulesrun.interpreter.codegen import action_counting, legal_actions, vectorise
from rulesrun.interpreter.codegen.jit import Target
from rulesrun.interpreter.codegen.kernels import playouts
from rulesrun.interpreter.codegen.walks import traversal
from rulesrun.interpreter.core import algebra as al
from rulesrun.interpreter.core import sets
from rulesrun.interpreter.core.expressions import Distance, Field, Links
from rulesrun.interpreter.core.program import ActionGroup, Block, GameOver, Stop, Store
from rulesrun.interpreter.runtime.tallies import TallySpec
from support.engines import assert_same_playouts, assert_same_positions
from support.games import game_of
from support.random_folds import FoldGenerator
from support.random_programs import ProgramGenerator, line

WIDTHS = [5, 8, 9, 16, 26, 33, 64]


@pytest.fixture
def spy(monkeypatch):
    """Watches a function of a module. Gives the list of its results other than None, which grows as it is called."""

    def watch(module, name):
        function, results = getattr(module, name), []

        def recording(*arguments):
            if (result := function(*arguments)) is not None:
                results.append(result)
            return result

        monkeypatch.setattr(module, name, recording)
        return results

    return watch


def track(width):
    return Links(width, tuple((n, n + 1) for n in range(width - 1)))


def check(generator, exprs, target=None):
    """The expressions have the same values in both engines, as the fields that they read change."""
    results = [Field("result", (0,), each.width, min(0, each.low), max(0, each.high)) for each in exprs]
    stores = [Store(result, al.ZERO, each) for result, each in zip(results, exprs, strict=True)]
    spot = al.var(0, generator.width - 1)
    mixed = al.lookup([generator.bits() for _ in range(generator.width)], spot, generator.width)
    binds = ((generator.sets[0], mixed), (generator.sets[1], sets.complement(mixed)), (generator.numbers[6], spot))
    group = ActionGroup(al.ONE, ((spot, al.full_set(generator.width)),), spot, al.ONE, binds, 0)
    program = generator.program(stops=0)
    blocks = Block(stores, Stop(line(1), al.ZERO, 0, (group,), 1)), Block([], GameOver())
    program = replace(program, fields=(*program.fields, *results), blocks=blocks)
    assert_same_positions(program, games=1, moves=25, target=target)


@pytest.mark.parametrize("seed", [*range(14), *(pytest.param(n, marks=pytest.mark.slow) for n in range(14, 400))])
def test_vectorised_folds(seed, spy):
    vectorised = spy(vectorise, "fold")
    generator = ProgramGenerator(random.Random(seed), WIDTHS[seed % len(WIDTHS)], faults=seed % 4 == 0)
    exprs = [make(FoldGenerator(generator)) for make in (FoldGenerator.gathered, FoldGenerator.total) for _ in range(8)]
    check(generator, exprs, Target() if seed % 5 == 0 else None)
    assert vectorised


@pytest.mark.parametrize("forks", [1, 3, 5])
@pytest.mark.parametrize("width", [20, 64, 100])
def test_walks_from_one_space_along_links_that_fork(width, forks, spy):
    looped = spy(traversal, "_walk")
    generator = ProgramGenerator(random.Random(width + forks), width)
    leaps = [(n, n + 3) for n in generator.random.sample(range(width - 3), forks)]
    links = Links(width, tuple(sorted([*((n, n + 1) for n in range(width - 1)), *leaps])))
    origin = sets.bit(al.load(generator.numbers[6]), width)
    through = sets.union(al.load(generator.sets[0]), al.const_set(generator.bits() | generator.bits(), width))
    check(generator, [sets.walk_ends((way,), al.ZERO, origin, through, al.ONE, None) for way in (links, links.reverse)])
    assert bool(looped) == (forks == 5)  # Three forks make at most 8 paths, which fit the tables; five make more.


def test_walks_of_a_rolled_length_from_many_spaces_are_rotations(spy):
    rotated, generator = spy(traversal, "walk_by_rotations"), ProgramGenerator(random.Random(1), 40)
    origin, pips = al.load(generator.sets[0]), al.mod(al.load(generator.numbers[6]), al.num(7))
    check(generator, [sets.walk_ends((track(40),), al.ZERO, origin, al.full_set(40), pips, pips)])
    assert rotated


def test_unbounded_walks_along_a_line_are_a_kogge_stone_fill(spy):
    filled, generator = spy(traversal, "_kogge_stone_fill"), ProgramGenerator(random.Random(2), 40)
    origin, through = (al.load(each) for each in generator.sets[:2])
    check(generator, [sets.walk_ends((track(40),), al.ZERO, origin, through, al.ONE, None)])
    assert filled


def test_distances_to_a_fixed_goal_are_a_table(spy):
    tables, generator = spy(traversal, "_distances"), ProgramGenerator(random.Random(3), 40)
    origin, goal = sets.bit(al.load(generator.numbers[6]), 40), al.const_set(1 << 30, 40)
    check(generator, [al.with_summaries(Distance((track(40),), al.ZERO, origin, al.full_set(40), goal, high=40))])
    assert tables


def test_a_weighted_die_is_a_table(spy):
    tables = spy(action_counting, "_count_by_table")
    text = 'game "G"\nplayers 2\ndie d: 1, 1, 1, 2, 5\nturn:\n  roll d as pips\n  you score pips\n  you win'
    assert_same_playouts(game_of(text).program)
    assert tables


def test_the_moves_of_a_race_game_are_one_level(spy):
    fused, program = spy(legal_actions, "fuse_levels"), rulesrun.load("ludo").program
    assert_same_playouts(program, games=1, watch=TallySpec(records=True, action_hashes=True))
    stops = [block.exit for block in program.blocks if isinstance(block.exit, Stop)]
    before, after = (max(len(group.levels) for stop in each for group in stop.groups) for each in (stops, fused))
    assert (before, after) == (2, 1)


@pytest.mark.parametrize(
    ("setup", "folded_n"),
    [
        ("repeat 60000 times:\n    add 1 to n\n  repeat 60000 times:\n    add 1 to n", 0),
        ("repeat 30 times:\n    add 1 to n\n  roll d as pips\n  repeat 99971 times:\n    add 1 to n", 30),
        ("repeat 3 times:\n    add 1 to n\n  set n to 1 / (n - 3)", 3),
        ("set n to 5\n  repeat 3 times:\n    roll d as pips\n    add pips to n", 5),
    ],
    ids=["too long", "steps carry on", "a fault", "chance in a loop"],
)
def test_setup_played_at_compile_time(setup, folded_n, spy):
    folded = spy(playouts, "fold_setup")
    text = f'game "G"\nplayers 2\ndie d: 1 to 6\ncounter n = 0\nsetup:\n  {setup}\nturn:\n  you score n\n  you win'
    game = game_of(text)
    assert_same_playouts(game.program, games=1, watch=TallySpec(records=True))
    assert folded[-1].block > 0
    assert folded[-1].cells[game.layout.counters["n"]] == (folded_n,)
