"""The engines agree on random core programs, at every kind of set width and on the baseline processor."""

import random

import pytest

from rulesrun.interpreter.codegen.jit import Target
from rulesrun.interpreter.core.printer import format_program
from rulesrun.interpreter.core.verifier import verify
from support.engines import assert_same_playouts, assert_same_positions
from support.random_programs import ProgramGenerator

WIDTHS = [5, 9, 30, 42, 64, 65, 121, 128, 129, 200]


def check(seed):
    program = ProgramGenerator(random.Random(seed), WIDTHS[seed % len(WIDTHS)], faults=seed % 3 == 0).program()
    target = Target() if seed % 7 < 2 else None
    assert_same_positions(program, target=target)
    assert_same_playouts(program, target=target)


@pytest.mark.parametrize("seed", range(10))
def test_the_engines_agree(seed):
    check(seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10, 300))
def test_the_engines_agree_on_many_more(seed):
    check(seed)


@pytest.mark.parametrize("width", [600, *(pytest.param(n, marks=pytest.mark.slow) for n in (512, 700, 4500))])
def test_sets_of_one_vector_and_of_several(width):
    program = ProgramGenerator(random.Random(width), width).program(stops=2, stores=4)
    assert_same_playouts(program, games=2)


@pytest.mark.parametrize("seed", [2, 6, 9, *(pytest.param(n, marks=pytest.mark.slow) for n in range(10, 100))])
def test_the_engines_agree_on_trials(seed):
    generator = ProgramGenerator(random.Random(seed), WIDTHS[seed % len(WIDTHS)], faults=seed % 3 == 0, trials=1)
    program = generator.program(stops=1, stores=4)
    assert "trial {" in format_program(program)
    verify(program)
    assert_same_positions(program)
    assert_same_playouts(program)
