"""Differential tests of the native engine against the reference interpreter."""

from functools import partial
from typing import get_args

import numpy as np

from rulesrun.interpreter.codegen.engine import NativeEngine
from rulesrun.interpreter.core.evaluator import FaultError
from rulesrun.interpreter.core.program import EventKind
from rulesrun.interpreter.runtime.machine import Machine
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.runtime.tallies import GameFaulted, TallySpec
from rulesrun.interpreter.simulation.reference_runs import ReferenceEngine, strategy_choosers
from support.step_kernel import Stepper

EVERYTHING = TallySpec(frozenset(get_args(EventKind)), True, True, True, True, True)


def assert_same_playouts(program, games=5, watch=EVERYTHING, target=None):
    """Every action, event and result is the same, with the file's strategies and random play going round the table."""
    listed = [*range(len(program.strategies)), None]
    strategies = [listed[seat % len(listed)] for seat in range(program.players)]
    rotate, machine = len(set(strategies)) > 1, Machine(program)
    reference = ReferenceEngine(machine, strategy_choosers(machine, strategies), rotate, watch)
    native = NativeEngine(program, strategies, rotate, watch, target)
    expected, found = (_outcome(partial(engine.play, 7, 3, games)) for engine in (reference, native))
    if isinstance(expected, tuple):
        assert found == expected
        return
    np.testing.assert_array_equal(found.records(program.players).rows, expected.records(program.players).rows)
    assert vars(found) | {"record_chunks": 0} == vars(expected) | {"record_chunks": 0}


def assert_same_positions(program, games=2, moves=300, target=None):
    """Every position and its count of options is the same, after each of the first choice's first 40 options."""
    machine, stepper, game = Machine(program), Stepper(program, target), 0
    while game < games:
        streams, play, count = RandomStreams(5, game), _outcome(machine.start), _outcome(stepper.start)
        game, opening = game + 1, True
        if isinstance(play, tuple):
            assert count == play
            return
        for _ in range(moves):
            assert (count, stepper.turns, stepper.stall) == (len(play.legal_actions), play.turns, play.stall)
            assert stepper.position == machine.state_vector(play)
            if not count:
                break
            nth = streams.below("test", count)
            if opening and play.turns and machine.stops[play.cells[0]].source is None:
                games, nth, opening = max(games, min(count, 40)), game % count, False
            fault = _outcome(partial(machine.apply, play, play.legal_actions[nth]))
            count = _outcome(partial(stepper.take, nth))
            if fault:
                assert count == fault
                break


def _outcome(run):
    try:
        return run()
    except (FaultError, GameFaulted) as faulted:
        return faulted.args
