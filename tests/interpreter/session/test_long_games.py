"""A long game keeps few of its states, and a move late in it does no more work than an early one."""

import gc
import json
import pickle
from itertools import islice

import pytest

import rulesrun
from rulesrun.interpreter.runtime import state as state_module
from rulesrun.interpreter.runtime.labels import Labels
from rulesrun.interpreter.runtime.state import State
from rulesrun.interpreter.session.saved_games import SavedGameWriter, read_saved_game
from rulesrun.interpreter.session.session import Session
from rulesrun.interpreter.session.state_history import CHECKPOINT_INTERVAL
from support.games import game_of, states

LONG = """
    game "Long"
    players 2
    counter total = 0
    die d6: 1 to 6
    turn:
        choose a number from 1 to 2
        roll d6 as pips
        add pips * the number to total
"""


def play(table, moves):
    """Gives the state after each move."""
    reached = []
    for _ in range(moves):
        table.take(table.state.actions()[len(table.states) % 3 // 2] if table.state.seat else table.automatic_action())
        reached.append(table.state)
    return reached


def facts(state):
    return state.key, state.turns, state.history, state.view(1)


def test_every_earlier_state_can_be_had_again():
    table = Session(game_of(LONG), ["human"], 1)
    reached = [table.state, *play(table, 3 * CHECKPOINT_INTERVAL + 5)]
    for index in (0, 1, 130, CHECKPOINT_INTERVAL - 1, CHECKPOINT_INTERVAL, -1, -7, 2):
        assert facts(table.states[index]) == facts(reached[index])
    assert [state.key for state in table.states] == [state.key for state in reached]
    assert [state.key for state in table.states[60:-1]] == [state.key for state in reached[60:-1]]


def test_a_session_keeps_few_states():
    table = Session(game_of(LONG), ["human"], 1)
    play(table, 1000)
    kept = sum(type(each) is State and each.game is table.game for each in gc.get_objects())
    assert kept <= 1000 / CHECKPOINT_INTERVAL + 2 * CHECKPOINT_INTERVAL


def test_undoing_past_a_checkpoint_brings_the_same_dice_and_saves_the_new_line():
    table = Session(game_of(LONG), ["human"], 1)
    writer = SavedGameWriter(table)
    history = play(table, 2 * CHECKPOINT_INTERVAL + 4)[-1].history
    writer.to_bytes()
    for _ in range(20):
        table.undo(1)
    assert len(table.states) < CHECKPOINT_INTERVAL
    saved = read_saved_game(writer.to_bytes(), "saved.json")  # It checks the checksum against the whole content.
    assert [each["action"] for each in saved.actions] == history[: len(table.states) - 1]
    assert play(table, len(history) + 1 - len(table.states))[-1].history == history
    assert [each["action"] for each in json.loads(writer.to_bytes())["actions"]] == history


@pytest.fixture
def count_calls(monkeypatch):
    def counting(owner, name):
        calls, function = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: calls.append(1) or function(*arguments))
        return calls

    return counting


def test_saving_again_labels_only_the_new_actions(count_calls):
    table = Session(game_of(LONG), ["human"], 1)
    writer = SavedGameWriter(table)
    play(table, 200)
    writer.to_bytes()
    labelled = count_calls(Labels, "action")
    play(table, 2)
    writer.to_bytes()
    assert len(labelled) == 2


def test_views_of_two_branches_read_only_their_own_last_step_and_stay_apart(count_calls):
    *_, trunk = islice(states(game_of(LONG)), 201)
    before = trunk.view(trunk.seat)
    read = count_calls(state_module, "observe_log")
    left, right = (trunk.after(action).view(trunk.seat) for action in (0, 1))
    assert len(read) == 2
    assert len(before.taken) == 50
    assert (left.taken, right.taken) == ((*before.taken, 0), (*before.taken, 1))
    assert left.observations[:-1] == right.observations[:-1] == before.observations
    assert left != right


def test_a_pickled_view_holds_nothing_of_what_came_later():
    start = rulesrun.load("tic_tac_toe").start()
    early, alone = start.view(1), pickle.dumps(start.view(1))
    start.after(4).view(1)
    assert pickle.dumps(early) == alone
    assert pickle.loads(alone).taken == ()
