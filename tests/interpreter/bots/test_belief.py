"""A seat's worlds fit all that it has seen, and are as likely as brute force says."""

from itertools import islice, permutations

import numpy as np
import pytest

from rulesrun.interpreter.bots.belief.particle_filter import update_belief
from rulesrun.interpreter.runtime.state import replay_actions
from support.beliefs import assert_fits, decisions, imagined, named, posterior, secrets_of, shares
from support.games import game_of

SECRETIVE = [
    ("forest", 3), ("memory", 2), ("snow_white", 4), ("goofspiel", 3), ("cheat", 3), ("liars_dice", 3),
    ("love_letter", 3), ("last_card", 3), ("card_race", 2),
]  # fmt: skip


def assert_as_likely(view, expected):
    found = shares((world, 1) for world in imagined(view, 1000))
    assert found == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize(("name", "players"), SECRETIVE)
def test_every_sampled_world_looks_to_the_seat_as_the_real_one_does(name, players):
    assert sum(assert_fits(named(name, players), seat, seed=seat) for seat in (1, players)) > 2


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), [*SECRETIVE, ("goofspiel", 4), ("liars_dice", 5), ("cheat", 5)])
def test_no_seat_loses_track_in_whole_games(name, players):
    assert sum(assert_fits(named(name, players), seed % players + 1, seed, 150) for seed in range(8)) > 8


def test_kuhn_matches_the_brute_force_posterior():
    views = {state.view(n) for seed in range(40) for n in (1, 2) for state in decisions(named("kuhn"), n, seed)}
    assert len(views) == 12  # Kuhn poker's information sets.
    for view in views:
        expected = posterior(view)
        assert list(expected.values()) == [0.5, 0.5]
        assert_as_likely(view, expected)


def deals_like(state, seat):
    """One state for each order of the shuffled tokens that gives a seat the same hand."""
    game, shuffle, sights = state.game, state.history[:9], state.view(seat).observations
    for mine in range(3):
        theirs = [n for n in range(9) if n % 3 != mine]
        dealt = []
        for order in sorted(set(permutations(shuffle[n] for n in theirs))):
            moved = dict(zip(theirs, order, strict=True))
            dealt.append(replay_actions(game, [moved.get(n, face) for n, face in enumerate(shuffle)]))
            if (seen := dealt[-1].view(seat).observations) != sights[: len(seen)]:
                break
        else:
            return dealt


@pytest.mark.parametrize("seed", [3, 17])
def test_snow_white_for_three_matches_the_brute_force_posterior(seed):
    state = next(state for state in decisions(named("snow_white", 3), 1, seed) if state.turns > 12)
    expected = posterior(state.view(1), deals_like(state, 1))
    assert max(expected.values()) > 1.5 * min(expected.values())  # Dealing the unseen tokens again would not do.
    assert_as_likely(state.view(1), expected)


def test_a_secret_bid_may_be_any_card_left():
    state = list(decisions(named("goofspiel", 3, ranks=4), 3))[1]
    expected = posterior(state.view(3))
    assert len(expected) == 9
    assert_as_likely(state.view(3), expected)


def test_secret_counters_are_weighed_by_what_is_said_of_them():
    game = game_of("""
        game "Sums"
        players 3
        die d6: 1 to 6
        counter hoard per player = 0, seen by its owner
        setup:
            for each player:
                acting as the player in secret:
                    repeat 2 times:
                        roll d6 as pips
                        add pips to your hoard
            say "Together:", the total hoard of every player
        turn:
            choose a player
            the player wins
    """)
    view = next(decisions(game, 1)).view(1)
    expected = posterior(view)
    assert len(set(expected.values())) > 1
    assert_as_likely(view, expected)


def test_secrets_too_many_to_list_are_put_right_when_they_come_out():
    game = game_of("""
        game "Lockers"
        players 4
        die d100: 1 to 100
        counter code per player = 0, seen by its owner
        counter told per player = 0
        turn:
            for each player:
                acting as the player in secret:
                    roll d100 as pips
                    set your code to pips
            choose a player as guess
            for each player:
                set the player's told to the player's code
            choose an opponent
        limit 3 turns
    """)
    assert assert_fits(game, 1, seed=1) == 2
    state = list(decisions(game, 1))[1]
    assert {secrets_of(world) for world in imagined(state.view(1), 20)} == {secrets_of(state)}


def test_decks_that_are_shuffled_apart_stay_apart():
    game = game_of("""
        game "Two decks"
        players 2: red, blue
        cards card: each player with 1 to 12
        pile deck per player, in order, seen by nobody
        setup:
            move every card to its owner's deck
            for each player:
                shuffle the player's deck
        turn:
            choose a player
            the player wins
    """)
    state = next(decisions(game, 1))
    particles = imagined(state.view(1), 20)
    assert len({secrets_of(world) for world in particles}) == 20
    for world in particles:
        assert {(c.owner, c.face) for c in world.omniscient_view().cards} == {
            (c.owner, c.face) for c in state.omniscient_view().cards
        }


def test_options_that_give_hidden_faces_away_are_heeded():
    game = game_of("""
        game "Dowsing"
        players 1
        cards tile: plain x 27, gold x 3
        board:
            spaces field: plain x 30
        setup:
            shuffle every tile
            deal every tile among every space
        turn:
            choose a gold tile
            you win
    """)
    state = next(decisions(game, 1))
    assert {secrets_of(world) for world in imagined(state.view(1), 20)} == {secrets_of(state)}


def test_unseen_tiles_are_dealt_again_evenly():
    state = list(decisions(named("forest", 3), 1))[10]
    view = state.view(1)
    unseen = [n for n, card in enumerate(view.cards) if card.face is None]
    traps = sum(state.omniscient_view().cards[n].face == "trap" for n in unseen)
    found = np.mean([[card.face == "trap" for card in w.omniscient_view().cards] for w in imagined(view, 600)], axis=0)
    assert found[unseen] == pytest.approx(traps / len(unseen), abs=0.08)


def test_a_belief_is_the_same_however_it_was_come_by():
    views = [state.view(2) for state in islice(decisions(named("cheat", 3), 2), 12)]
    carried = None
    for view in views:
        carried = update_belief(view, carried)
    elsewhere = update_belief(next(decisions(named("cheat", 3), 2, seed=2)).view(2))
    for belief, view in [
        (carried, views[-1]),
        (update_belief(views[5], carried), views[5]),
        (update_belief(views[5], elsewhere), views[5]),
    ]:
        afresh = update_belief(view)
        assert np.array_equal(belief.particles.rows, afresh.particles.rows)
        assert np.array_equal(belief.particles.weights, afresh.particles.weights)
