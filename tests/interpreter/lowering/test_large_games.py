"""Limits refuse only what is truly too large: a worst case that cannot happen stops no game."""

from functools import partial
from itertools import islice

import pytest

import rulesrun
from rulesrun.interpreter.core.verifier import verify
from rulesrun.interpreter.lowering import pipeline
from support.engines import assert_same_playouts
from support.games import ROOT, game_of, played, states, take

SHEDDING = """
game "Shed"
players 4
kind suit: hearts, spades, clubs, diamonds
cards card: each suit with 1 to 128
pile deck, in order, seen by nobody
pile discards, in order
pile hand per player, seen by its owner
setup:
    move every card to deck
    deal 7 from deck to every hand
    deal 1 from deck to discards
a lead is the top card in discards
a card is playable if its suit is the lead's suit or its number is the lead's number
turn:
    choose a playable card in your hand
    otherwise:
        deal 1 from deck to your hand
    move the card to discards
    if your hand is empty:
        you win
"""
RUNS = """
game "Run of three"
players 1
kind suit: clubs, diamonds, spades, hearts
cards card: each suit with 1 to 13
pile hand per player, seen by its owner
a card's successor is a card in your hand where its suit is the card's suit and its number is the card's number + 1
a card is runnable if there is a successor of it where there is a successor of it
setup:
    shuffle every card
    deal 13 from every card to every hand
turn:
    if there is a runnable card in your hand:
        you win
    nobody wins
"""
PINS = """
game "Pin"
players 2: white, black
pieces man x 2 per player: pawn, knight, bishop, rook, queen, king
board:
    grid 8 by 8
setup:
    move a spare rook man of white to grid.(1, 1)
    move a spare pawn man of black to grid.(1, 4)
    move a spare king man of black to grid.(1, 6)
    move a spare queen man of black to grid.(1, 8)
    move a spare bishop man of black to grid.(5, 1)
turn:
    choose:
        a man of yours as mover
        a man of an opponent from mover going orthogonally where (the count of men between it and mover going
            orthogonally) is 1
    you win
"""
RACE = """
game "Race"
players 2
pieces pawn x 2 per player
board:
    path track: 1 to 4096
    route forward: track
setup:
    move every pawn to track.1
turn:
    choose:
        a pawn of yours
        a space from the pawn going forward by 4000
    move the pawn to the space
    you win
"""
TRIPLES = """
game "Triples"
players 1
counter rows = 2
board:
    grid 60 by 60
a space is near if its row <= rows and its column <= rows
turn:
    choose one:
        "few":
            do nothing
        "all":
            set rows to 60
    if there is a near space as one where there is a near space as two where there is a near space as three where (
            one's column * two's column is three's column + rows):
        you win
    nobody wins
"""


def test_a_shedding_game_with_the_most_cards():
    game = game_of(SHEDDING)
    verify(game.program)
    assert played(game).winners == [1]  # Unshuffled, everybody holds only the suit that is led.


def test_a_run_of_three_in_a_hand():
    game, found = game_of(RUNS), set()
    for seed in range(12):
        end = played(game, seed)
        faces = (card.face.replace("+", " ").split() for card in end.view(1).cards if card.pile)
        hand = {(suit, int(number)) for suit, number in faces}
        has_run = any({(suit, number + 1), (suit, number + 2)} <= hand for suit, number in hand)
        assert bool(end.winners) == has_run
        found.add(has_run)
    assert found == {True, False}
    assert_same_playouts(game.program)


@pytest.mark.slow
def test_many_named_pieces_with_copies():
    game = game_of(PINS)
    verify(game.program)
    (pin,) = map(game.start().label, game.start().actions())
    assert "rook" in pin
    assert "king" in pin
    assert_same_playouts(game.program, games=1)


def test_the_longest_track():
    start = game_of(RACE).start()
    (move,) = start.actions()
    assert "4001" in start.label(move)


@pytest.mark.parametrize("name", ["games/ludo", "games/othello", "games/ur", "games/checkers"])
def test_looping_over_pieces_offers_the_same_actions_as_unrolling(name, monkeypatch):
    unrolled = rulesrun.load(ROOT / f"{name}.rules")
    monkeypatch.setattr(pipeline, "LoweringContext", partial(pipeline.LoweringContext, unrolls_pieces=False))
    looping = unrolled.changed()
    assert looping.program.blocks != unrolled.program.blocks
    verify(looping.program)
    other = looping.start()
    for state in islice(states(unrolled), 1, 60):
        other = other.after(state.history[-1])
        assert (other.actions(), other.view().pieces) == (state.actions(), state.view().pieces)


def test_only_the_position_that_takes_too_long_is_stopped():
    game = game_of(TRIPLES)
    verify(game.program)
    assert take(game.start(), "few").winners == [1]
    with pytest.raises(rulesrun.RulesError, match="14:5: working this out takes more than the limit"):
        take(game.start(), "all")
    with pytest.raises(rulesrun.RulesError, match="14:5: working this out takes more than the limit"):
        rulesrun.simulate(game, 20, seed=1, jobs=1)
