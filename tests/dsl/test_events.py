"""Misused events, parameters and flat choices get messages; and what no example in tests/language/ can say."""

from collections import Counter

import pytest

import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from support.games import played

GAME = """game "G"
players 2
cards card: gold, echo
pile hand per player
pile heap
pieces pawn
die d6: 1 to 6
counter coins = 0
board:
    path lane: 1 to 3
a double(a number as base) is base * 2
turn:
"""


def game_with(turn, rest=""):
    return rulesrun.loads(GAME + "".join(f"    {line}\n" for line in turn.split("\n")) + rest + "\n")


@pytest.mark.parametrize(
    ("turn", "rest", "message"),
    [
        ("add double to coins", "", "`double` takes 1 value"),
        ("add double(1, 2) to coins", "", "`double` takes 1 value"),
        ("add double(you) to coins", "", "this is a player, where a number is needed"),
        ("add coins(1) to coins", "", "`coins` takes nothing in brackets"),
        ("you win", "a triple(3) is 9", "this does not say what `triple` is given"),
        ("you win", "a sum(a number, a number) is 9", "`number` is listed twice"),
        ("you win", "rule r when a pawn is played:\n    you win", "this is a pawn, where a card is needed"),
        ("you win", "rule r when a card passes lane.2:\n    you win", "this is a card, where a piece is needed"),
        ("you win", "rule r when a card moves to coins:\n    you win", "a pile of cards is needed"),
        ("you win", "rule r when d8 is rolled:\n    you win", "no die or spinner is called `d8`"),
        ("pass every heap clockwise", "", "no pile `per player` is called `heap`"),
        ("play every card", "", "this is several things"),
        ('choose a space or ""', "", "needs more to be said"),
        ("choose one:\n    a space:\n        you win\n    a lane:\n        you win", "", "could not tell this action"),
    ],
)
def test_a_misuse_is_refused(turn, rest, message):
    with pytest.raises(RulesError) as raised:
        game_with(turn, rest)
    assert message in raised.value.diagnostics[0].message


def test_cards_that_play_each_other_without_end_leave_the_game_unfinished():
    end = played(
        game_with("play the echo card", "rule r when a card is played:\n    add 1 to coins\n    play the card")
    )
    assert end.unfinished.limit == "chain"
    assert [each.value for each in end.view().counters] == [51]


def test_random_play_takes_each_action_of_a_flat_choice_equally_often():
    state = game_with('choose a space or "pass"\nyou win').start()
    taken = Counter(state.label(state.sample_action(RandomStreams(1, number))) for number in range(1, 1201))
    assert taken.keys() == {"lane 1", "lane 2", "lane 3", "pass"}
    assert all(240 < count < 360 for count in taken.values())  # 300 each, give or take four standard errors.


def test_a_trial_is_not_refused_for_a_rule_that_it_cannot_set_off():
    rest = "to hop:\n    move the pawn to lane.2\nrule r when a card is played:\n    choose a space\n    you win"
    assert played(game_with("if (the pawn is on lane.2) after hop:\n    play the gold card", rest)).winners


def test_the_card_that_is_played_can_be_named_by_its_number():
    def rule(header):
        text = f'variant "V" of "last_card"\nrule zero when {header}:\n    reverse the order of play\n'
        return rulesrun.simulate(rulesrun.loads(text, 3), 200, seed=1, jobs=1).to_dict()["rules"]

    assert rule("a 0 card is played") == rule("a card is played if the card is a 0 card") != rule("a 1 card is played")
