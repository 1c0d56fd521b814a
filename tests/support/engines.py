"""Differential tests of the native engine against the reference interpreter."""

from functools import partial
from typing import get_args

import numpy as np

from rulesrun.interpreter.codegen.engine import NativeEngine
from rulesrun.interpreter.codegen.stepper import NativeStepper
from rulesrun.interpreter.core.evaluator import FaultError
from rulesrun.interpreter.core.program import EventKind
from rulesrun.interpreter.core.verifier import verify
from rulesrun.interpreter.lowering.playout_program import lower_for_playouts
from rulesrun.interpreter.runtime.machine import Machine, unpack_log
from rulesrun.interpreter.runtime.pace import Pace
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.runtime.tallies import GameFaulted, TallySpec
from rulesrun.interpreter.simulation.reference_runs import ReferenceEngine, strategy_choosers

EVERYTHING = TallySpec(frozenset(get_args(EventKind)), True, True, True, True, True, Pace(1, 2.5, 3, 5, 7))


def assert_same_games(game, games=5, watch=EVERYTHING, target=None, at_random=False):
    """As `assert_same_playouts`, where machine code has the program that `simulate` would give it."""
    strategies = set() if at_random else set(range(len(game.strategies)))
    quick, _ = lower_for_playouts(game.lowered, game.given, strategies)
    verify(quick)
    assert_same_playouts(game.program, games, watch, target, quick, at_random)
    return quick


def assert_same_playouts(program, games=5, watch=EVERYTHING, target=None, quick=None, at_random=False):
    """Every action, event and result is the same, with the file's strategies and random play going round the table."""
    listed = [*range(0 if at_random else len(program.strategies)), None]
    strategies = [listed[seat % len(listed)] for seat in range(program.players)]
    rotate, machine = len(set(strategies)) > 1, Machine(program)
    reference = ReferenceEngine(machine, strategy_choosers(machine, strategies), rotate, watch)
    native = NativeEngine(quick or program, strategies, rotate, watch, target)
    expected, found = (_outcome(partial(engine.play, 7, 3, games)) for engine in (reference, native))
    if isinstance(expected, tuple):
        assert found == expected
        return
    np.testing.assert_array_equal(found.records(program.players).rows, expected.records(program.players).rows)
    assert vars(found) | {"record_chunks": 0} == vars(expected) | {"record_chunks": 0}


def assert_same_positions(program, games=2, moves=300, target=None):
    """Every position, legal action, event and preference is the same, after each of the first choice's first 40."""
    machine, game = Machine(program), 0
    stepper = NativeStepper(machine, target)
    while game < games:
        streams, play, native = RandomStreams(5, game), _outcome(machine.start), _outcome(machine.start)
        game, opening = game + 1, True
        if isinstance(play, tuple):
            return
        for _ in range(moves):
            assert _summary(machine, native) == _summary(machine, play)
            if not (count := len(play.legal_actions)):
                break
            nth = streams.below("test", count)
            if play.decider(machine):
                if program.strategies:
                    best = _outcome(partial(machine.preferred_actions, play, 0))
                    expected = None if isinstance(best, tuple) else [*map(play.legal_actions.index, best)]
                    assert stepper.preferred_indices(native, 0) == expected
                if opening and play.turns:
                    games, nth, opening = max(games, min(count, 40)), game % count, False
            play.log = []
            fault, stepped = _outcome(partial(machine.apply, play, play.legal_actions[nth])), stepper.step(native, nth)
            if fault:
                assert stepped is None
                break
            native, log = stepped
            assert list(unpack_log(log)) == play.log


def _summary(machine, state):
    clock = state.turns, state.stall or state.steps, state.tried  # A stalled game has no further use for its steps.
    return machine.state_vector(state), state.decider(machine), state.action_numbers, state.legal_actions, clock


def _outcome(run):
    try:
        return run()
    except (FaultError, GameFaulted) as faulted:
        return faulted.args
