"""The fast paths for trials, searches and wide boards are taken, and give what the reference interpreter gives."""

import pytest

import rulesrun
from rulesrun.interpreter.codegen.engine import llvm_text
from rulesrun.interpreter.codegen.jit import Target
from rulesrun.interpreter.codegen.tabulation import tabulate
from rulesrun.interpreter.core import algebra as al
from rulesrun.interpreter.core import sets
from rulesrun.interpreter.core.evaluator import Evaluator, FaultError
from rulesrun.interpreter.core.expressions import Fault
from rulesrun.interpreter.core.verifier import verify
from rulesrun.interpreter.runtime.tallies import GameFaulted, TallySpec
from rulesrun.interpreter.simulation.jobs import Job
from support.engines import assert_same_playouts, assert_same_positions
from support.games import game_of, states
from support.random_programs import line

MOVES = TallySpec(records=True, action_hashes=True)
MAZE = """
game "Maze"
players 2
pieces pawn per player
pieces rock x 3
counter cut = 0
board:
    grid {side} by {side}
setup:
    move every pawn to grid.(1, 1)
to flip(a link):
    if the link is open:
        close the link
    otherwise:
        open the link
a pawn's trek is the distance from it to grid.({side}, {side}) going orthogonally through unoccupied along open links
turn:
    choose one:
        a space from your pawn going around by 1:
            move your pawn to the space
        a link where (your pawn's trek is the count of spaces after flip (it)) is (cut is 1):
            do flip(the link)
    set cut to (1 if your pawn's trek is the count of spaces otherwise 0)
limit 60 turns
"""
LINES = """
game "Lines"
players 1
pieces stone x 156 per player
counter five = no
counter longest = 0
board:
    grid 12 by 13
turn:
    choose an unoccupied space
    move a spare stone of yours to the space
    set five to ((the longest line of your stones through the space) >= 5)
    set longest to the longest line of your stones through the space
limit 130 turns
"""
RACE = """
game "Race"
players 2
pieces pawn x {pawns} per player
die d: 0, 1, 2, 30, 70
board:
    path track: 1 to 300
    route forward: track{loop}
setup:
    move every pawn to track.1
turn:
    roll d as pips
    choose a pawn of yours
    choose a space from the pawn going forward by pips
    move the pawn to the space
    if there is a pawn of your opponent on the space as victim:
        move victim to track.1
limit 80 turns
strategy ahead:
    in turn:
        prefer a pawn with the most (its space's number)
"""


@pytest.mark.parametrize("side", [3, pytest.param(9, marks=pytest.mark.slow)])
@pytest.mark.parametrize("target", [None, Target()], ids=["host", "baseline"])
def test_paths_kept_from_earlier_trials_are_dropped_once_they_are_closed(side, target):
    program = game_of(MAZE.format(side=side)).program
    assert "<8 x i64>" in llvm_text(program)
    assert_same_playouts(program, games=4, watch=MOVES, target=target)


@pytest.mark.slow
def test_all_kinds_of_men_share_one_function_for_each_seat():
    assert llvm_text(rulesrun.load("chess").program).count("define internal i64 @trial") == 2


def test_a_fault_in_an_outlined_trial_is_the_same_fault():
    text = rulesrun.load("go").source.text.replace("if taken is 1 and surrounded", "if taken > 0 and surrounded")
    game = rulesrun.loads(text.replace("after put", "after place"), options={"size": 4})
    assert "@trial" in llvm_text(game.program)
    with pytest.raises(GameFaulted):
        Job(game, seed=7).play(3, 5)
    assert_same_playouts(game.program, watch=MOVES)


def test_lines_on_a_wide_board_stop_at_its_edges():
    found = set()
    for state in states(game_of(LINES)):
        values = {name: value for name, _, value in state.view().counters}
        assert (values["five"] == "yes") == (values["longest"] >= 5)
        found.add(values["longest"])
    assert {4, 5} <= found
    assert_same_playouts(game_of(LINES).program, games=1, watch=MOVES)


@pytest.mark.parametrize(("pawns", "loop"), [(2, ""), (4, " -> track.1")])
def test_a_race_on_a_wide_board(pawns, loop, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))  # An engine from the cache does not have its own program.
    game, bots = game_of(RACE.format(pawns=pawns, loop=loop)), ["ahead", "random"]
    assert_same_positions(game.program, games=1, moves=60)
    native, reference = (Job(game, 1, bots, engine=each, watch=MOVES) for each in ("native", "reference"))
    assert "members" in {field.name for field in native.prepare().program.fields}
    verify(native.prepare().program)
    assert native.play(1, 10).tally.records(2).rows.tolist() == reference.play(1, 10).tally.records(2).rows.tolist()


def test_a_table_keeps_each_fault_of_the_loop_that_it_stands_for():
    small, large, x = Fault(line(1), "small", ""), Fault(line(2), "large", ""), al.var(0, 9)
    below = sets.fold(al.full_set(10), al.ZERO, lambda total, each: al.add(total, al.less(each, x)), 0, 10)
    table = tabulate(al.checked(al.checked(below, 2, 10, small), 0, 7, large))
    evaluator, outcomes = Evaluator(), []
    function = evaluator.function(table)
    for evaluator.initial[evaluator.place(x.id)] in range(10):
        try:
            outcomes.append(function(evaluator.initial))
        except FaultError as error:
            outcomes.append(error.fault)
    assert table.cost == table.size
    assert outcomes == [small, small, 2, 3, 4, 5, 6, 7, large, large]
