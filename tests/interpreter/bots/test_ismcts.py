"""The search bot is fair, repeats from a seed, and plays any kind of game sensibly."""

import os
import random
import subprocess
import sys
from contextlib import suppress
from itertools import islice

import pytest

import rulesrun
from rulesrun.interpreter.bots.belief.particle_filter import update_belief
from rulesrun.interpreter.bots.seating import play_states, seat_bots
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.runtime.state import replay_actions
from support.beliefs import decisions, named
from support.games import BUNDLED, ROOT, game_of, states, take


def choice(state, bot="search:300", seed=1):
    return seat_bots(state.game, [bot])[0](state, RandomStreams(seed))


def said(state, bot="search:300", seeds=5):
    return {state.label(choice(state, bot, seed)) for seed in range(seeds)}


def ending(game, bots, number=1):
    *_, end = play_states(game, seat_bots(game, bots), RandomStreams(1, number))
    return end


def twins(state, tries=150):
    """Other positions that the deciding seat cannot tell from this one, found by changing the history."""
    rng, view = random.Random(1), state.view(state.seat)
    for _ in range(tries):
        history = state.history
        one, other = rng.randrange(len(history)), rng.randrange(len(history))
        history[one], history[other] = history[other], history[one]
        if rng.random() < 0.5:
            history = [*state.history[:-1], state.history[-1] + rng.choice([-2, -1, 1, 2])]
        with suppress(ValueError):
            twin = replay_actions(state.game, history)
            if twin.key != state.key and twin.view(state.seat) == view:
                yield twin


@pytest.mark.parametrize(
    ("name", "players", "bot"),
    [
        ("kuhn", 2, "search:20"),
        ("snow_white", 3, "search:20"),
        ("goofspiel", 3, "search:20"),
        ("memory", 2, "search:20:forget=0.5"),
        ("memory", 2, "remember:forget=0.5"),
        ("forest", 3, "search:20"),
    ],
)
def test_states_that_a_seat_cannot_tell_apart_get_the_same_choice_from_the_same_seed(name, players, bot):
    choices = (s for s in decisions(named(name, players), players) if len(s.actions()) > 1)
    pairs = [(state, twin) for state in islice(choices, 3) for twin in islice(twins(state), 1)]
    assert pairs
    for state, twin in pairs:
        assert [choice(state, bot, seed) for seed in range(4)] == [choice(twin, bot, seed) for seed in range(4)]


def test_a_bot_that_has_played_on_answers_as_a_new_one_does():
    game = named("memory", 2)
    bot = seat_bots(game, ["search:50:forget=0.3"])[0]
    seen = list(islice(decisions(game, 1), 8))
    order = [*seen, seen[2], next(decisions(game, 2, seed=2)), seen[5]]
    assert [bot(s, RandomStreams(1)) for s in order] == [choice(s, "search:50:forget=0.3") for s in order]


def test_another_process_plays_the_same_game():
    script = (
        "import rulesrun; from rulesrun.interpreter.bots.seating import *; game = rulesrun.load('memory', 2);"
        "*_, end = play_states(game, seat_bots(game, ['search:50:forget=0.3']), RandomStreams(1, 1));"
        "print(end.history)"
    )
    env = {**os.environ, "PYTHONHASHSEED": "7"}
    told = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True, check=True).stdout
    assert told.strip() == str(ending(named("memory", 2), ["search:50:forget=0.3"]).history)


def test_it_takes_a_win_with_the_least_effort():
    chances = 0
    for state in (s for seed in range(12) for s in states(named("connect_four"), seed) if not s.is_over):
        if wins := [action for action in state.actions() if state.after(action).winners]:
            chances += 1
            assert {choice(state, "search:1"), choice(state, "search:500")} <= set(wins)
    assert chances > 12


def test_it_never_loses_at_tic_tac_toe_whatever_the_rival_does():
    game = named("tic_tac_toe")
    bot = seat_bots(game, ["search"])[0]
    for seat in (1, 2):
        waiting, met = [game.start()], set()
        while waiting:
            state = waiting.pop()
            assert state.winners in ([], [seat])
            if state.key not in met and not state.is_over:
                met.add(state.key)
                waiting += map(state.after, [bot(state, RandomStreams(1))] if state.seat == seat else state.actions())
        assert len(met) > 50


def test_it_weighs_payoffs_and_chances():
    game = game_of("""
        game "Wager"
        players 1
        die d6: 1 to 6
        turn:
            choose one:
                "sure":
                    you score 2
                "long shot":
                    roll d6 as pips
                    you score (30 if pips is 6 otherwise 0)
                "likely":
                    roll d6 as pips
                    you score (3 if pips > 1 otherwise 0)
            you win
    """)
    assert said(game.start(), "search:1000") == {"long shot"}


def test_it_helps_a_partner_and_counts_on_one():
    game = game_of("""
        game "Teams"
        players 4
        counter door = 0
        a player's team is (1 if it is player.1 or it is player.3 otherwise 2)
        turn:
            choose a number from 1 to 4 as key
            if you are player.1:
                set door to key
                player.3 plays next
            otherwise if door is 2 and key is 4:
                every player where its team is your team wins
            otherwise:
                every player where its team is not your team wins
    """)
    assert said(game.start()) == {"2"}
    assert said(take(game.start(), "2")) == {"4"}


def test_it_does_not_take_a_secret_choice_to_be_seen_by_a_rival():
    game = game_of("""
        game "Hiding"
        players 2
        counter spot = 0, seen by nobody
        turn:
            if you are player.1:
                choose one:
                    "settle":
                        the game is drawn
                    "hide":
                        acting as you in secret:
                            pick a number from 1 to 6 at random as place
                            set spot to place
            otherwise:
                choose a number from 1 to 6 as guess
                if guess is spot:
                    you win
                player.1 wins
    """)
    assert said(game.start(), "search") == {"hide"}


@pytest.mark.parametrize("dither", ["do nothing", "add 1 to sighs", "roll d6 as pips"])
def test_it_ends_a_turn_that_can_only_lose(dither):
    game = game_of(f"""
        game "Doom"
        players 1
        die d6: 1 to 6
        counter sighs = 0
        turn:
            repeat:
                choose one:
                    "dither":
                        {dither}
                    "face it":
                        nobody wins
    """)
    end = ending(game, ["search:20"])
    assert not end.unfinished
    assert len(end.view(1).taken) <= (2 if dither == "do nothing" else 230)


def test_it_does_not_hold_a_game_up_for_ever():
    game = game_of("""
        game "Standoff"
        players 2
        turn:
            choose one:
                "wait":
                    do nothing
                "draw first":
                    your opponent wins
    """)
    end = ending(game, ["search:50"])
    assert (end.winners, end.turns) == ([2], 5)


def test_a_fault_in_a_line_that_it_only_imagines_does_not_stop_it():
    game = game_of("""
        game "Trapdoor"
        players 1
        counter share = 0
        turn:
            choose a number from 0 to 1 as parts
            set share to 6 / parts
            you win
    """)
    assert ending(game, ["search:20"]).winners == [1]


def test_it_plays_on_when_it_has_lost_track():
    game = game_of("""
        game "Needle"
        players 2
        limit 4 turns
        die d1000: 1 to 1000
        turn:
            choose a number from 1 to 2
            acting as your opponent in secret:
                roll d1000 as one
                roll d1000 as two
                roll d1000 as three
                acting as your opponent:
                    say "It was", one, two, three
    """)
    end = ending(game, ["search:10", "random"])
    assert not update_belief(list(decisions(game, 1))[1].view(1)).particles
    assert end.turns == 4


def test_it_finds_its_way_through_the_forest():
    game = named("forest", 2, clues=2)
    assert [ending(game, ["random", "search:100"], number).winners for number in (1, 2, 3)] == [[2]] * 3


@pytest.mark.slow
@pytest.mark.parametrize("path", [*BUNDLED, *sorted(ROOT.glob("tests/language/games/*.rules"))], ids=lambda p: p.stem)
def test_it_plays_every_game_to_the_end(path):
    game = rulesrun.load(path)
    assert not ending(game, ["search:30", *["random"] * (game.players - 1)]).unfinished
