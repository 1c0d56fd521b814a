"""Bots are seated by name or as Python functions, and what cannot be seated is explained."""

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.bots.seating import default_bot, seat_bots
from rulesrun.interpreter.simulation.lineup import resolve_lineup
from support.beliefs import named


def test_the_default_is_the_first_strategy_or_else_search():
    assert [default_bot(named(name)) for name in ("forest", "tic_tac_toe")] == ["careful", "search"]


def test_names_are_spelt_one_way():
    bots = " Careful:forget=.30, SEARCH:0500:forget=1,careful:forget=0"
    assert resolve_lineup(named("forest", 3), bots) == ("careful:forget=0.3", "search:500:forget=1", "careful")


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("serach", "no bot is called `serach` (did you mean `search`?"),
        ("", "choose from random, search, perfect, child, careful"),
        ("forget=0.3", "a setting follows its bot after a colon, as in `search:forget=0.3`"),
        ("search:0", "`0` is not a count of playouts"),
        ("search:-5", "`-5` is not a count of playouts"),
        ("search:2.5", "`2.5` is not a count of playouts"),
        ("search:1000001", "from 1 to 1000000"),
        ("search:", "has no place in the bot `search:`"),
        ("search:lots", "`lots` has no place"),
        ("search:5:6", "`6` has no place"),
        ("search:forget=0.1:forget=0.2", "`forget=0.2` has no place"),
        ("search:forget=30", "give a number from 0 to 1"),
        ("search:forget=nan", "`forget=nan` does not give a chance"),
        ("careful:forget=-1", "`forget=-1` does not give a chance"),
        ("careful:500", "write it as in `careful:forget=0.3`"),
        ("random:forget=0.3", "the bot `random` has no settings"),
        ("perfect:9", "the bot `perfect` has no settings"),
    ],
)
def test_a_bad_name_is_explained(bot, words):
    with pytest.raises(rulesrun.RulesError) as refused:
        seat_bots(named("forest", 3), [bot])
    assert words in str(refused.value)


def test_a_users_bot_is_handed_its_own_view_and_plays_in_simulate():
    views = []

    def first(view):
        views.append(view)
        return np.int64(view.actions[0])

    result = rulesrun.simulate(named("kuhn"), 10, seed=1, bots=[first, "random"], rotate=True)
    assert [bot.name for bot in result.bots] == ["first", "random"]
    assert {(type(view), view.seat, view.deciding) for view in views} == {(rulesrun.View, 1, 1), (rulesrun.View, 2, 2)}
    assert all([card.owner for card in view.cards if card.face] == [view.seat] for view in views)


def test_one_function_fills_every_seat():
    # Taking the lowest free square each time, the first player completes a diagonal in turn 7.
    result = rulesrun.simulate(named("tic_tac_toe"), 3, bots=lambda view: view.actions[0])
    assert (result.seats[0].wins, result.turns.mean) == (3, 7)


@pytest.mark.parametrize("answer", [99, None, "0", 0.0, False, [0], np.array([0, 1])], ids=repr)
def test_an_illegal_answer_is_explained(answer):
    def wild(view):
        return answer

    with pytest.raises(rulesrun.RulesError, match=r"the bot `wild` in seat 1 returned .* in turn 1.*view\.actions"):
        rulesrun.simulate(named("tic_tac_toe"), 1, bots=[wild, "random"])


def test_what_is_no_bot_is_refused():
    with pytest.raises(TypeError, match="a bot is a name, or a function"):
        rulesrun.simulate(named("tic_tac_toe"), 1, bots=[3, "random"])


def test_the_tallies_are_the_same_for_any_number_of_jobs():
    def tallies(jobs):
        result = rulesrun.simulate(named("memory", 2), 8, seed=1, bots="search:30,random", rotate=True, jobs=jobs)
        return result.seats, result.bots, result.turns

    assert tallies(1) == tallies(2)
