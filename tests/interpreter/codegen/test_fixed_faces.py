"""The program for playouts, whose cards keep their faces, plays the same games as the ordinary one."""

import pytest

import rulesrun
from support.card_games import card_game
from support.engines import assert_same_games
from support.games import ROOT, game_of

RESHUFFLING = """
    game "Reshuffling"
    players 2
    limit 6 turns
    cards card: 1 to 5
    pile deck, in order
    setup:
        move every card to deck
    turn:
        find the top card in deck
        play the card to deck
    rule again when a card is played:
        if its number < 3:
            shuffle deck
            find the top card in deck as other
            play other to deck
        you score the card's number
"""


def assert_fixed_and_the_same(game, games):
    assert assert_same_games(game, games) is not game.program


@pytest.mark.parametrize("seed", range(4))
def test_random_card_games(seed):
    assert_fixed_and_the_same(rulesrun.loads(card_game(seed)), 3)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [pytest.param(n, marks=[pytest.mark.exhaustive] * (n >= 20)) for n in range(4, 200)])
def test_many_random_card_games(seed):
    assert_fixed_and_the_same(rulesrun.loads(card_game(seed)), 5)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["deck_builder", "shed_512", "many_cards", "code_of_cards"])
def test_large_packs(name):
    assert_fixed_and_the_same(rulesrun.load(ROOT / "tests" / "benchmarks" / "rules" / f"{name}.rules"), 1)


def test_a_name_that_waits_on_a_recursive_rule_follows_its_position():
    assert_fixed_and_the_same(game_of(RESHUFFLING), 10)


def test_rules_that_ask_what_is_known_of_a_hidden_hand_keep_the_ordinary_program():
    game = game_of(card_game(0).replace("turn:\n", "turn:\n    add (the count of known hearts cards) to pot\n", 1))
    assert assert_same_games(game, 10) is game.program
