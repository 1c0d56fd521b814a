"""`search` keeps deducing from tests of cards that it is never shown, and says when its belief fails."""

from dataclasses import replace

import numpy as np
import pytest

from rulesrun.interpreter.bots.belief.particle_filter import sample_determinizations, update_belief
from rulesrun.interpreter.bots.seating import play_states, seat_bots
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from support.games import game_of, states

MASTERMIND = """
game "Mastermind"
players 1
cards peg: (1 to 6) x 4
pile box, seen by nobody
board:
    spaces hole: 1 to 4
counter guess per space = 0
counter tries = 0

a space's code is the highest number of pegs on it
a number's shared is (the count of spaces where its code is the number) but at most (
    the count of spaces where its guess is the number)

setup:
    move every peg to box
    shuffle box
    for each space:
        deal 1 from box to the space

turn:
    for each space:
        choose a number from 1 to 6
        set the space's guess to the number
    let black be the count of spaces where its code is its guess
    say black, "black,", (the total shared of every number from 1 to 6) - black, "white"
    if black is 4:
        you win
    add 1 to tries
    if tries is 10:
        nobody wins
"""
GAME = game_of(MASTERMIND)


def feedback(code, guess):
    black = sum(one == other for one, other in zip(code, guess, strict=True))
    return black, sum(min(code.count(n), guess.count(n)) for n in range(1, 7)) - black


def test_every_code_that_search_considers_fits_every_answer():
    guesses = []
    for state in states(GAME, seed=4):
        if state.turns == len(guesses) + 2:
            guesses.append([each.value for each in state.view(1).counters if each.name == "guess"])
        if len(guesses) == 3:
            break
    secret = [int(card.face) for card in state.omniscient_view().cards if card.space is not None]
    view, store = state.view(1), GAME.layout.cards["peg"]
    belief = update_belief(view)
    dealt = sample_determinizations(view, belief.particles, 50, np.random.default_rng(0), belief.evidence)
    assert len(dealt) == 50
    for places, faces in zip(*(dealt.schema.cells(dealt.rows, x) for x in (store.place, store.face)), strict=True):
        code = [int(face) + 1 for _, face in sorted(zip(places, faces, strict=True))[:4]]
        assert [feedback(code, guess) for guess in guesses] == [feedback(secret, guess) for guess in guesses]


@pytest.mark.slow
def test_search_breaks_a_code_of_cards():
    *_, end = play_states(GAME, seat_bots(GAME, ["search:1000"]), RandomStreams(1, 3))
    assert end.winners == [1]


def test_a_belief_that_has_given_up_says_so_once(caplog):
    view = next(state for state in states(GAME) if state.turns == 2).view(1)
    # No position gives the answer that the seat is said to have heard.
    said = [each._replace(details=(0, 9, 9)) if len(each.details) == 3 else each for each in view.observations[-4:]]
    view = replace(view, observations=(*view.observations[:-4], *said))
    belief = update_belief(view)
    for _ in range(2):
        assert not len(sample_determinizations(view, belief.particles, 5, np.random.default_rng(0), belief.evidence))
    (message,) = caplog.messages
    assert "on turn 2, the bot in seat 1" in message and message.endswith("so it plays at random")
