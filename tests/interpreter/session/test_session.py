import pytest

import rulesrun
from rulesrun.interpreter.session.session import RequestRefused, Session
from support.games import game_of
from support.tables import FAULTY, SAFES, advance, answer, table_at


def outcomes(table):
    pairs = zip(table.states, table.states[1:], strict=False)
    return [before.label(after.last_transition.action) for before, after in pairs if before.is_chance]


def test_a_move_out_of_turn_or_off_the_list_changes_nothing():
    table = table_at("tic_tac_toe", "human,human")
    start = table.state
    for seat, action in [(2, start.actions()[0]), (None, start.actions()[0]), (1, 99), (1, None)]:
        with pytest.raises(RequestRefused):
            table.play(seat, action)
    assert list(table.states) == [start]


def test_a_person_rolls_but_cannot_say_what():
    table = table_at("pig")
    assert advance(table) == 1
    with pytest.raises(RequestRefused):
        table.play(1, table.state.actions()[-1])


def test_the_same_dice_come_again_after_an_undo():
    table = table_at("pig", "human,human", seed=2)
    advance(table)
    while table.state.is_chance:
        answer(table)
    seat = table.waiting
    roll = next(action for action in table.state.actions() if table.state.label(action) == "roll")
    rolled = []
    for _ in range(8):
        answer(table, lambda _: roll)
        rolled.append(outcomes(table))
        table.undo(seat)
    assert rolled == [rolled[0]] * 8
    assert len(rolled[0]) == len(outcomes(table)) + 1


@pytest.mark.parametrize(("name", "peeked"), [("connect_four", False), ("memory", True), ("kuhn", True)])
def test_an_undo_says_whether_anything_could_be_learnt(name, peeked):
    table = table_at(name)
    advance(table)
    before = table.state
    answer(table, max)
    table.undo(1)
    assert table.state is before
    assert [undo.peeked for undo in table.undos] == [peeked]
    assert ("after seeing" in table.undos[0].describe(table.game)) == peeked


def test_there_is_nothing_to_undo_at_first():
    with pytest.raises(RequestRefused, match="no choice"):
        table_at("tic_tac_toe").undo(1)


def test_a_bot_answers_alike_after_an_undo():
    table, games = table_at("connect_four"), set()
    for _ in range(6):
        answer(table)
        games.add(tuple(table.state.history))
        table.undo(1)
    assert len(games) == 1


def test_a_hint_takes_a_win():
    table = table_at("tic_tac_toe", "human,human")
    for place in (0, 3, 1, 4):
        answer(table, lambda _, place=place: table.states[0].actions()[place])
    assert table.state.label(table.hint(1)) == "row 1 column 3"


def test_a_forced_move_is_asked_only_where_skipping_it_would_tell_a_rival_something():
    rules = """
        game "G"
        players 2
        counter code per player = 1, seen by its owner
        turn:
            choose a number from 1 to 2 where it <= {}
            you win
        """
    assert table_at(game_of(rules.format("your code")), "human,human").waiting == 1
    assert table_at(game_of(rules.format("your code")), "human,random").waiting is None
    assert table_at(game_of(rules.format("1")), "human,human").waiting is None


def test_a_fault_in_the_rules_leaves_the_table_as_it_was():
    table = table_at(game_of(FAULTY))
    with pytest.raises(rulesrun.RulesError):
        answer(table, max)
    assert len(table.states) == 1


def test_seats_must_fit_the_players():
    with pytest.raises(rulesrun.RulesError, match="3 seats were named for 2"):
        Session(game_of(SAFES), ["human"] * 3, 1)
