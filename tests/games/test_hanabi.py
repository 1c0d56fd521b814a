"""Hanabi beside OpenSpiel's, and what its players are allowed to know."""

import random
import re
from functools import cache

import numpy as np
import pyspiel
import pytest

import rulesrun
from rulesrun.interpreter.adapters.observations import ObservationEncoder
from rulesrun.interpreter.bots.belief.particle_filter import sample_determinizations, update_belief
from rulesrun.interpreter.bots.seating import play_states, seat_bots
from rulesrun.interpreter.narration.position import describe_position
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from support.games import take

COLOURS = {"R": "red", "Y": "yellow", "G": "green", "W": "white", "B": "blue"}
PACK = [f"{colour} {number}" for colour in COLOURS.values() for number in (1, 1, 1, 2, 2, 3, 3, 4, 4, 5)]


def stacked(game, top_first):
    """The start of a game whose shuffle left the deck in this order."""
    return take(game.start(), *(f"{face} card" for face in reversed(top_first)))


def their_deal(state, face):
    colour, number = face.split()
    name = f"(Deal {colour[0].upper()}{number})"
    state.apply_action(next(each for each, _ in state.chance_outcomes() if state.action_to_string(each) == name))


def our_label(text, seat, players):
    if found := re.fullmatch(r"\((Play|Discard) (\d)\)", text):
        return f"{found[1].lower()} card {int(found[2]) + 1} from the bottom of Player {seat + 1}'s hand"
    offset, what, value = re.fullmatch(r"\(Reveal player \+(\d) (color|rank) (\w)\)", text).groups()
    told = f"Player {(seat + int(offset)) % players + 1}"
    return f"colour hint to {told}, {COLOURS[value]}" if what == "color" else f"number hint to {told}, {value}"


@pytest.mark.parametrize(
    ("players", "games"), [(2, 3), (4, 2), *(pytest.param(n, 40, marks=pytest.mark.slow) for n in (2, 3, 4, 5))]
)
def test_openspiel_has_the_same_moves_and_scores(players, games):
    game, size, scores = rulesrun.load("hanabi", players), 5 if players < 4 else 4, []
    for seed in range(games):
        rng, deck = random.Random(seed), random.Random(seed).sample(PACK, 50)
        ours, theirs = stacked(game, deck), pyspiel.load_game("hanabi", {"players": players}).new_initial_state()
        # We deal round the table, and OpenSpiel a hand at a time.
        cards = iter(
            [*(c for seat in range(players) for c in deck[seat : players * size : players]), *deck[players * size :]]
        )
        while not theirs.is_terminal():
            if theirs.is_chance_node():
                their_deal(theirs, next(cards))
                continue
            seat = theirs.current_player()
            moves = {our_label(theirs.action_to_string(each), seat, players): each for each in theirs.legal_actions()}
            assert ours.seat == seat + 1
            assert sorted(moves) == sorted(map(ours.label, ours.actions()))
            # Random play soon burns every fuse, so most games follow the strategy most of the time.
            strategy = 0 if seed % 3 and rng.random() < 0.95 else None
            label = ours.label(ours.sample_action(RandomStreams(seed, ours.turns + 1), strategy))
            ours = take(ours, label)
            theirs.apply_action(moves[label])
        assert ours.is_over and ours.payoffs == theirs.returns()
        scores.append(ours.payoffs[0])
    assert min(scores) == 0 < max(scores)


@cache
def for_two():
    return rulesrun.load("hanabi", 2)


def after_a_hint(second_hand):
    """Player 2 holds these five cards, and is told which are red."""
    rest = list(PACK)
    for face in second_hand:
        rest.remove(face)
    dealt = [face for pair in zip(rest[-5:], second_hand, strict=True) for face in pair]
    return take(stacked(for_two(), dealt + rest[:-5]), "colour hint to Player 2, red")


def test_a_hint_gives_away_the_colour_and_no_more():
    one = after_a_hint(["red 1", "green 2", "red 4", "white 1", "white 3"])
    other = after_a_hint(["red 5", "yellow 1", "red 2", "green 4", "green 1"])
    moved = after_a_hint(["red 1", "red 4", "green 2", "white 1", "white 3"])
    observe = ObservationEncoder(one.game).observe
    assert one.view(2) == other.view(2) != moved.view(2)
    assert (observe(one, 2) == observe(other, 2)).all() and (observe(one, 2) != observe(moved, 2)).any()
    assert "Player 2's hand: ? (red), ?, ? (red), ?, ?" in describe_position(one.view(2))
    assert "shows that cards 1 and 3 in Player 2's hand are red" in " ".join(one.view(2).story())


def test_search_deals_itself_only_hands_that_fit_the_hint():
    view = after_a_hint(["red 1", "green 2", "red 4", "white 1", "white 3"]).view(2)
    belief = update_belief(view)
    dealt = sample_determinizations(view, belief.particles, 100, np.random.default_rng(1), belief.evidence)
    store, layout = view.game.layout.cards["card"], view.game.layout
    (hand,) = (layout.stride + n for n, at in enumerate(layout.piles) if (at.pile.name, at.owner) == ("hand", 1))
    hands = set()
    for cells in zip(
        *(dealt.schema.cells(dealt.rows, x) for x in (store.place, store.height, store.face)), strict=True
    ):
        faces = [face for place, _, face in sorted(zip(*cells, strict=True)) if place == hand]
        hands.add(tuple(view.game.rules.words[store.kind.faces[face].word] for face in faces))
    assert {tuple(face.startswith("red") for face in each) for each in hands} == {(True, False, True, False, False)}
    assert len(hands) > 50


@pytest.mark.slow
@pytest.mark.exhaustive
def test_search_builds_a_fair_display():
    game = for_two()
    ends = [list(play_states(game, seat_bots(game, ["search"]), RandomStreams(1, n)))[-1] for n in range(1, 7)]
    assert sum(end.payoffs[0] for end in ends) >= 12 * len(ends)
