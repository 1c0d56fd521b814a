"""Equal positions have equal state vectors, and actions keep their numbers."""

import pytest

import rulesrun
from support.games import game_of, states, take
from support.kit import kit


def test_two_orders_of_the_same_moves_give_one_position():
    start = rulesrun.load("tic_tac_toe").start()
    a, b, c = "row 1 column 1", "row 2 column 2", "row 3 column 1"
    assert take(start, a, b, c).key == take(start, c, b, a).key != take(start, b, a, c).key


def test_two_shuffles_that_deal_the_same_hands_give_one_position():
    start = rulesrun.load("snow_white").start()
    tokens = [f"{face} token" for face in ("Doc", "Grumpy", "Happy", "Sleepy", "Bashful", "Sneezy", "Dopey", "Animal")]
    assert take(start, *tokens).key == take(start, *tokens[2:], *tokens[:2]).key
    assert take(start, *tokens).key != take(start, *tokens[1:], *tokens[:1]).key


def test_a_finished_turn_leaves_nothing_behind():
    start = rulesrun.load("pig").start()
    busted = take(start, "5", "roll", "1", "1")
    assert (busted.key, busted.turns) == (start.key, 3)


def test_the_last_roll_is_forgotten_before_the_next():
    start = rulesrun.load("pig").start()
    assert take(start, "2", "roll", "4", "roll").key == take(start, "4", "roll", "2", "roll").key
    assert take(start, "2", "roll", "4").key == take(start, "6").key


def test_a_chain_cut_short_leaves_nothing_behind():
    start = game_of(
        """
        game "Chain"
        players 1
        pieces pawn
        board:
            path track: 1 to 3
        setup:
            move the pawn to track.1
        turn:
            choose a space
            move the pawn to the space
            say "back"
        rule again when a pawn lands on a space:
            if its number is 1:
                end the turn
            choose a space as further
            move the pawn to further
            say the space
    """.replace("its number", "the space's number")
    ).start()
    assert take(start, "track 2", "track 3", "track 2", "track 1").key == start.key


@pytest.mark.parametrize("name", ["snow_white", "ludo", "breakthrough", "goofspiel"])
def test_one_choice_has_one_number_all_through_a_game(name):
    numbers = {}
    for state in states(rulesrun.load(name)):
        for action in state.actions() if state.seat else []:
            assert numbers.setdefault((state.stop.at, state.label(action)), action) == action
    assert len(numbers) > 20


def test_pieces_with_a_counter_are_alike_only_while_it_is():
    turn = "pick a red pawn at random\nset the pawn's crowned to {}\nfind a red pawn as any\nyou win"
    assert game_of(kit(turn.format("no"))).start().after(0).winners == [1]
    with pytest.raises(rulesrun.RulesError, match="more than one such pawn"):
        game_of(kit(turn.format("yes"))).start().after(0)
