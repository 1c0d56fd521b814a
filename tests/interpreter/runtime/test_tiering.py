"""States stepped in machine code cannot be told from those of the reference machine, whenever the switch comes."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from math import inf

import pytest

import rulesrun
from rulesrun.interpreter.runtime import tiering
from support.games import game_of, played, states

LONG_LOG = """
game "Long log"
players 1
counter coins = 0
turn:
    choose a number from 0 to 1
    repeat 5000 times:
        add 1 to coins
    you score coins / the number
    you win
"""


@pytest.fixture(autouse=True)
def no_switch_by_time(monkeypatch):
    monkeypatch.setattr(tiering, "COMPILE_AFTER_SECONDS", inf)


@pytest.mark.parametrize(("name", "switch_at"), [("snow_white", 0), ("kuhn", 2), ("forest", 50), ("pig", 7)])
def test_a_game_is_the_same_after_a_switch_at_any_step(name, switch_at):
    reference, game = rulesrun.load(name), rulesrun.load(name)
    pairs = zip(states(reference, strategy=0), states(game, strategy=0), strict=True)
    for step, (expected, found) in enumerate(pairs):
        if step == switch_at:
            game.engine.compile()
        assert (found.key, found.seat, found.chances()) == (expected.key, expected.seat, expected.chances())
        assert found.view(1) == expected.view(1)
    assert reference.engine.stepper is None
    assert type(found.machine_state) is not type(expected.machine_state)
    assert found.view(2).story() == expected.view(2).story()
    assert pickle.loads(pickle.dumps(found)).payoffs == expected.payoffs


def test_a_position_prints_the_same_in_both_engines():
    reference, game = rulesrun.load("memory"), rulesrun.load("memory")
    game.engine.compile()
    for expected, found in zip(states(reference, strategy=0), states(game, strategy=0), strict=True):
        assert repr((found.key, found.last_transition.log)) == repr((expected.key, expected.last_transition.log))


def test_the_switch_comes_by_itself(monkeypatch):
    monkeypatch.setattr(tiering, "COMPILE_AFTER_SECONDS", 0)
    game = rulesrun.load("tic_tac_toe")
    assert game.engine.stepper is None
    played(game)
    assert game.engine.stepper is not None


def test_a_long_step_and_a_fault_in_machine_code():
    game = game_of(LONG_LOG)
    game.engine.compile()
    end = game.start().after(1)
    assert end.payoffs == [5000]
    assert len(end.last_transition.log) > 5000
    with pytest.raises(rulesrun.RulesError, match="<text>:9:"):
        game.start().after(0)
    with pytest.raises(ValueError, match="not one of this state's actions"):
        end.after(0)


def test_threads_can_share_a_compiled_game():
    game = rulesrun.load("connect_four")
    expected = [played(game, seed).history for seed in range(60)]
    game.engine.compile()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda seed: played(game, seed).history, range(60))) == expected
