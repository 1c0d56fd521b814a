"""Strategies that forget play the same games in machine code as in Python, and as in the release."""

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.bots.plain_beliefs import has_plain_beliefs
from rulesrun.interpreter.codegen import library_rng
from rulesrun.interpreter.codegen.builder import Module
from rulesrun.interpreter.codegen.engine import NativeEngine
from rulesrun.interpreter.runtime.random_streams import source_key
from rulesrun.interpreter.runtime.tallies import TallySpec
from rulesrun.interpreter.simulation.jobs import Job
from rulesrun.interpreter.simulation.native_runs import FallbackEngine
from support.engines import EVERYTHING
from support.games import game_of

PEEKING = """
    game "Peeking"
    players 2
    cards card: 1 to 4 x 2, 5 x 3
    pile deck, in order, seen by nobody
    pile rack per player, in order, seen by its owner
    board:
        spaces table: plain x 6
    setup:
        move every card to deck
        shuffle deck
        deal 1 from deck to every space
    turn:
        choose a card on a space as first
        {look}
        choose a card on a space as second
        find the top card in deck as third
        swap second with third
        move third to your rack
        deal 1 from your rack to every space where there is no card on it
        deal 1 from deck to your rack
        move your rack to deck
    limit 9 turns
    strategy high:
        in turn:
            prefer first where it is unknown
            prefer second where it is known and its number > 2
"""


def assert_same_games(game, bots, games):
    native, reference = (Job(game, 3, bots, True, engine, EVERYTHING) for engine in ("native", "reference"))
    assert isinstance(native.prepare(), NativeEngine | FallbackEngine)
    found, expected = (job.play(8, games).tally for job in (native, reference))
    np.testing.assert_array_equal(found.records(game.players).rows, expected.records(game.players).rows)
    assert found == expected


def test_the_library_generators_are_matched():
    module = Module()
    builder = module.add_entry("draw", 64, 64)
    builder.ret(library_rng.numpy_draw(builder, builder.parameters[0], (0, 2, 34), builder.parameters[1]))
    builder = module.add_entry("key", 64)
    builder.ret(library_rng.source_key(builder, builder.parameters[0], "seat 2 Kärtchen"))
    compiled = module.compile()
    for seed in (0, 9, 10, 2**32 - 1, 2**32, 10**15, 2**63 - 1):
        draws = [compiled.call("draw", compiled.new_workspace(), seed, which) / 2**53 for which in range(3)]
        assert draws == np.random.default_rng(seed).random(35)[[0, 2, 34]].tolist()
        assert compiled.call("key", compiled.new_workspace(), seed) % 2**64 == source_key(seed, "seat 2 Kärtchen")


def test_memory_is_the_same_in_both_engines():
    assert_same_games(rulesrun.load("memory", 2, {"pairs": 5}), "remember:forget=0.3,remember:forget=0.1:slip=0.2", 6)


def test_piles_and_private_looks_are_the_same_in_both_engines():
    assert_same_games(game_of(PEEKING.format(look="show first to you")), "high:forget=0.5,high", 4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "players", "bots", "games"),
    [
        ("memory", 3, "remember:forget=0.02,random,remember:forget=0.8", 12),
        ("memory", 2, "remember:forget=0.05", 60),
        ("memory", 2, "remember:forget=0.05:slip=0.01", 60),
        ("forest", 2, "careful:forget=0.3,careful:forget=0.01", 2),
        ("forest_small", 2, "careful:forget=0.05,careful:forget=0.5", 8),
    ],
)
def test_bundled_games_are_the_same_in_both_engines(name, players, bots, games):
    assert_same_games(rulesrun.load(name, players), bots, games)


@pytest.mark.parametrize(
    ("name", "bots", "turns"), [("memory", "remember:forget=0.3", 139), ("forest", "careful:forget=0.3,careful", 279)]
)
def test_a_seed_gives_the_games_of_the_release(name, bots, turns):
    """`turns` is the total of 10 games of two players, as the release gave it."""
    assert round(rulesrun.simulate(rulesrun.load(name, 2), 10, seed=1, bots=bots, jobs=1).turns.mean * 10) == turns


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_games_that_depend_on_a_sample_of_deals_are_those_of_the_release(engine):
    """The hashes are the release's. In games 19, 56, 77 and 78, a bot breaks a tie with one deal left in its sample."""
    released = {
        19: [6974999985323362845],
        56: [4501858233176450836],
        76: [-8691686153318179474, -9093204357575104409, -2589114211298100244, -3573245199340448648],
    }
    watch = TallySpec(records=True, action_hashes=True)
    job = Job(rulesrun.load("memory", 2), 1, "remember:forget=0.3", engine=engine, watch=watch)
    for first, hashes in released.items():
        assert job.play(first, len(hashes)).tally.records(2).action_hashes.tolist() == hashes


def test_only_bots_that_also_slip_stay_in_machine_code():
    game = rulesrun.load("memory", 2, {"pairs": 2})
    assert Job(game, 1, "child,remember").is_native
    assert not Job(game, 1, "child,remember:forget=0.3").is_native
    assert rulesrun.simulate(game, seed=1, bots="remember:forget=0.3", jobs=1).games == 100


@pytest.mark.parametrize(
    ("look", "is_plain"),
    [
        ("show first\n        say first's number", True),
        ("say first's number\n        show first", True),
        ("say first's number", False),
        ("show first to you\n        say first's number", False),
        ("if first's number > 2:\n            show first", False),
        ("say (the count of cards in deck where its number is 5)", False),
        ("if first is known:\n            end the turn", False),
        ("take first out of play", False),
        ("shuffle deck", False),
    ],
)
def test_a_belief_is_plain_only_if_nothing_can_be_deduced(look, is_plain):
    assert has_plain_beliefs(game_of(PEEKING.format(look=look)).layout) == is_plain
