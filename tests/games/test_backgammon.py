"""Backgammon is played beside OpenSpiel's. With the same dice, a turn can end in the same positions."""

import random
import re
from collections import Counter
from functools import cache

import pyspiel
import pytest

import rulesrun


@cache
def game():
    return rulesrun.load("backgammon")


def our_position(state):
    """Each seat's checkers on points 1 to 24, and then on its bar."""
    counts = Counter({(each.owner, each.space): each.copies for each in state.view().pieces})
    return tuple(counts[seat, space] for seat in (1, 2) for space in (*range(24), 23 + seat))


def their_position(state):
    bar = re.search("Bar:(.*)", str(state))[1]
    return tuple(x for seat in (0, 1) for x in (*(state.board(seat, 23 - n) for n in range(24)), bar.count("xo"[seat])))


def endings(state, is_ended, following, position):
    """The states in which a turn can end, by their positions."""
    found, level = {}, [state]
    while level:
        found |= {position(each): each for each in level if is_ended(each)}
        afters = (after for each in level if not is_ended(each) for after in following(each))
        level = list({(position(each), is_ended(each), *legal(each)): each for each in afters}.values())
    return found


def legal(state):
    return state.actions() if isinstance(state, rulesrun.State) else state.legal_actions()


@pytest.mark.parametrize(
    ("seed", "turns"), [(0, 4), *(pytest.param(n, 10_000, marks=pytest.mark.slow) for n in range(6))]
)
def test_random_games(seed, turns):
    luck, ours, theirs = random.Random(seed), game().start(), pyspiel.load_game("backgammon").new_initial_state()
    while not theirs.is_terminal() and ours.turns <= turns:
        throws = {theirs.action_to_string(each): each for each in theirs.legal_actions()}
        throw = luck.choice([text for text in throws if "O starts" not in text])
        theirs.apply_action(throws[throw])
        assert ours.view().turn == theirs.current_player() + 1
        for pips in re.search(r"roll: (\d\d)", throw)[1]:
            ours = ours.after(ours.actions()[int(pips) - 1])
        our_ends = endings(ours, lambda x: not x.seat, lambda x: map(x.after, x.actions()), our_position)
        their_ends = endings(theirs, lambda x: x.current_player() < 0, lambda x: map(x.child, legal(x)), their_position)
        assert our_ends.keys() == their_ends.keys()
        position = luck.choice(sorted(our_ends))
        ours, theirs = our_ends[position], their_ends[position]
    assert ours.is_over == theirs.is_terminal()
    assert ours.payoffs == theirs.returns()
