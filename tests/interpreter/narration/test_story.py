import pytest

import rulesrun
from rulesrun.interpreter.english import quantify
from rulesrun.interpreter.narration.story import describe_ending
from support.games import BUNDLED, game_of, played, take

WALK = """
    game "Walk"
    players 2: red, blue
    pieces frog per player
    counter flies per player = 0
    board:
        marks: pond
        path bank: 0 to 12
        route forward: bank
        mark 10 with pond
    setup:
        move every frog to bank.0
    turn:
        choose a number from 1 to 10 as far
        repeat far times:
            find a space from your frog going forward by 1
            move your frog to the space
    rule fly_catching when a frog lands on a pond space:
        add 2 to your flies
        say "Splash,", you, "!"
        you win
"""


def test_a_walk_of_ten_steps_is_one_sentence():
    end = take(game_of(WALK).start(), "1", "10")
    assert end.view().story() == [
        "Setup: Put Red's frog and Blue's frog on bank 0.",
        "1. Red chooses 1 and moves their frog to bank 1.",
        "2. Blue chooses 10 and walks their frog 10 steps to bank 10 (pond). "
        "Fly catching: Blue raises their flies to 2. Splash, Blue!",
    ]
    assert describe_ending(end) == "Blue (seat 2) wins after 2 turns, because their frog has reached bank 10."


def test_a_turn_with_nothing_in_it_is_under_way_only_until_the_game_is_over():
    text = 'game "G"\nplayers 2\nturn:\n  {}\n'
    assert game_of(text.format("choose a player")).start().view().story() == ["1. It is Player 1's turn."]
    assert game_of(text.format("nobody wins")).start().view().story() == ["1. Player 1 does nothing."]


def test_several_missed_turns_are_one_clause():
    game = game_of('game "G"\nplayers 2\nturn:\n  you miss 2 turns\n  the next player misses a turn\n  nobody wins\n')
    told = game.start().view().story()[0]
    assert "Player 1 will miss 2 turns" in told and "Player 2 will miss a turn" in told


def test_a_seat_is_told_its_own_cards_only():
    dealt = take(rulesrun.load("kuhn").start(), "Queen 2 card", "King 3 card", "Jack 1 card")
    assert dealt.view(1).story()[0].endswith("Deal the Jack to Player 1's hand; a card to Player 2's hand.")
    assert dealt.view(2).story()[0].endswith("Deal a card to Player 1's hand; the King to Player 2's hand.")


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("the game is drawn", "The game is drawn after 1 turn."),
        ("nobody wins", "Nobody wins after 1 turn."),
        ("every player wins", "Player 1 and Player 2 win after 1 turn."),
        ("do nothing", "The game is unfinished after 5 turns: it reached the limit of 5 turns, at <text>:4."),
        (
            "repeat:\n    do nothing",
            "The game is unfinished after 1 turn: one turn repeated more than 100,000 times, at <text>:5.",
        ),
    ],
)
def test_every_way_to_end_is_told(script, told):
    assert describe_ending(game_of(f'game "G"\nplayers 2\nlimit 5 turns\nturn:\n  {script}\n').start()) == told


@pytest.mark.parametrize(
    ("count", "noun", "told"),
    [(1, "apple", "an apple"), (2, "fly", "2 flies"), (3, "man", "3 men"), (2, "box", "2 boxes")],
)
def test_plurals(count, noun, told):
    assert quantify(count, noun) == told


@pytest.mark.parametrize("path", [path for path in BUNDLED if path.parent.name == "games"], ids=lambda path: path.stem)
def test_recorded_playthroughs_show_any_change(path, snapshot):
    game = rulesrun.load(path)
    end = played(game, seed=2, strategy=0 if game.strategies else None)
    story = end.omniscient_view().story()
    assert "\n".join([*story[:8], "…", story[-1], describe_ending(end)]) == snapshot
