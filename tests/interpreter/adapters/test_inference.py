"""What is proved from the rules, for the adapters, must hold in play."""

import math
from itertools import islice

import pytest

import rulesrun
from rulesrun.interpreter.adapters.action_numbers import ActionNumbers
from rulesrun.interpreter.adapters.game_length import max_decisions
from rulesrun.interpreter.adapters.zero_sum import is_zero_sum
from support.games import BUNDLED, game_of, states


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_compact_numbers_tell_all_legal_actions_apart(path):
    game = rulesrun.load(path)
    numbers = ActionNumbers(game, compact=True)
    for state in (each for each in islice(states(game), 250) if each.seat):
        legal = numbers.legal(state)
        assert legal == sorted(set(legal))
        assert 0 <= legal[0] <= legal[-1] < numbers.count
        assert numbers.action(state, legal[-1]) == state.actions()[-1]


@pytest.mark.parametrize(("name", "count"), [("kalah", 6), ("goofspiel", 2 * 13 + 1), ("breakthrough", 154)])
def test_compact_numbers_leave_out_what_a_seat_can_never_do(name, count):
    assert ActionNumbers(rulesrun.load(name), compact=True).count == count


def test_a_fork_in_the_track_keeps_its_two_numbers():
    game = game_of("""
        game "G"
        players 1
        pieces frog
        board:
            spaces pad: 1 to 4
            route onward: pad.1 -> pad.2 -> pad.3, pad.2 -> pad.4
        setup:
            move the frog to pad.2
        turn:
            choose:
                a frog
                a space from the frog going onward by 1
            you win
    """)
    assert len(set(ActionNumbers(game, compact=True).legal(game.start()))) == 2


HEAD = 'game "G"\nplayers 2\ncounter gold per player = 0\na leader is a player with the most gold\nturn:\n'


def turn_of(script):
    return game_of(HEAD + "".join(f"  {line}\n" for line in script.split("; ")))


@pytest.mark.parametrize(
    "script",
    [
        "you win",
        "your opponent wins",
        "the game is drawn",
        "if the count of leaders > 1:;   the game is drawn; every leader wins",
        "if every player is a leader:;   the game is drawn; every leader wins",
        "if the count of leaders is 1:;   every leader wins",
        "if your gold is the opponent's gold:;   the game is drawn; every player with the most gold wins",
        "you score 2; the opponent scores -2; every player wins",
        "every player scores (3 if it is you otherwise -3); you win",
    ],
)
def test_zero_sum_is_seen(script):
    assert is_zero_sum(turn_of(script).rules)


@pytest.mark.parametrize(
    "script",
    [
        "nobody wins",
        "every player wins",
        "every leader wins",
        "if the count of leaders > 2:;   the game is drawn; every leader wins",
        "if the count of leaders > 1:;   every leader wins",
        'if the count of leaders > 1:;   say "A tie."; every leader wins',
        "add 1 to your gold; if the count of leaders > 1:;   the game is drawn; set your gold to 0; every leader wins",
        "if your gold is the opponent's gold + 1:;   the game is drawn; every leader wins",
        "if the count of (players where its gold > 0) is 2:;   the game is drawn; every player where its gold > 0 wins",
        "you score 2; you win",
        "you score 2; the opponent scores -1; you win",
        "every player scores (3 if it is you otherwise 3); you win",
        "every player is out",
    ],
)
def test_a_game_that_ends_with_payoffs_of_another_sum_is_not_called_zero_sum(script):
    game = turn_of(script)
    assert sum(game.start().payoffs) != 0
    assert not is_zero_sum(game.rules)


@pytest.mark.parametrize(("name", "most"), [("connect_four", 42), ("goofspiel", 26), ("pig", math.inf)])
def test_the_length_of_a_game_that_uses_things_up(name, most):
    assert max_decisions(rulesrun.load(name).layout) == most


@pytest.mark.parametrize(
    ("script", "most"),
    [
        ("choose an unoccupied space; move a spare peg to the space", 3),
        ("choose an unoccupied space; move a spare peg to the space; take the peg on the space off the board", 50),
        ("choose a space; if the space is occupied:;   end the turn; move a spare peg to the space", 50),
        ("choose a card in deck; move the card to heap", 4),
        ("choose a card in deck; move the card to heap; move heap to deck", 50),
        ("repeat 3 times:;   choose a number from 1 to 2", 150),
        ("for each player:;   choose a number from 1 to 2", 100),
    ],
)
def test_the_longest_game_reaches_the_bound_on_decisions(script, most):
    head = """\
game "G"
players 2
limit 50 turns
pieces peg x 3
cards card: 1 to 4
pile deck
pile heap
board:
  spaces hole: 1 to 3
setup:
  move every card to deck
turn:
"""
    game = game_of(head + "".join(f"  {line}\n" for line in script.split("; ")))
    assert max_decisions(game.layout) == sum(bool(state.seat) for state in states(game)) == most
