"""Bots that slip, and `child`, which is short for slipping and forgetting."""

import pytest

import rulesrun
from rulesrun.interpreter.bots.seating import play_states, seat_bots
from rulesrun.interpreter.runtime.bot_specs import parse_bot
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.runtime.tallies import TallySpec
from rulesrun.interpreter.simulation.jobs import Job

DOORS = """
game "Doors"
players 2
turn:
    choose a number from 1 to 4 as door
    if door is 4:
        you win
    player.2 wins
strategy knowing:
    in turn:
        prefer door with the most door
"""


@pytest.mark.parametrize("slip", [0, 0.2, 1])
def test_a_slip_is_a_random_choice(slip):
    result = rulesrun.simulate(rulesrun.loads(DOORS), 40_000, seed=1, bots=f"knowing:slip={slip}")
    assert result.seats[0].win_share == pytest.approx(1 - slip * 3 / 4, abs=0.007)


@pytest.mark.parametrize("rotate", [False, True])
def test_machine_code_slips_just_as_the_reference_does(rotate):
    game, watch = rulesrun.load("snow_white"), TallySpec(records=True, action_hashes=True)
    native, reference = (Job(game, 3, "loyal:slip=0.3,loyal", rotate, each, watch) for each in ("native", "reference"))
    assert native.is_native
    rows = [job.play(1, 6).tally.record_chunks[0].tolist() for job in (native, reference)]
    assert rows[0] == rows[1]


def test_a_game_with_slips_can_be_told_again():
    game, bots = rulesrun.load("pig"), ["child:3", "random"]
    turns = Job(game, 5, bots, watch=TallySpec(records=True)).play(1, 5).tally.records(2).turns
    told = [[*play_states(game, seat_bots(game, bots), RandomStreams(5, n))][-1].turns for n in range(1, 6)]
    assert told == turns.tolist()


@pytest.mark.parametrize(
    ("name", "text", "meaning"),
    [
        ("forest", "child:4", "careful:forget=0.4:slip=0.2"),
        ("forest", "Child", "careful:forget=0.35:slip=0.175"),
        ("forest", "child:12", "careful"),
        ("forest", "careful:SLIP=.1:forget=0.5", "careful:forget=0.5:slip=0.1"),
        ("tic_tac_toe", "child:8", "search:200:slip=0.1"),
        ("snow_white", "child:4", "loyal:slip=0.2"),  # It looks only at its own hand, so it has nothing to forget.
        ("memory", "child:4", "remember:forget=0.4:slip=0.2"),
        ("snakes", "child", "random"),
    ],
)
def test_a_bot_is_named_in_full(name, text, meaning):
    assert str(parse_bot(rulesrun.load(name), text)) == meaning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("child:40", "`40` is not a child's age"),
        ("child:4:slip=0.1", "is not a child's age"),
        ("knowing:slip=2", "does not give a chance"),
        ("knowing:slip=0.1:slip=0.2", "`slip=0.2` has no place"),
        ("random:slip=0.1", "has no settings"),
    ],
)
def test_a_bad_setting_is_refused(text, message):
    with pytest.raises(rulesrun.RulesError, match=message):
        parse_bot(rulesrun.loads(DOORS), text)
