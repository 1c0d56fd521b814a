"""Warnings about a variant's lines that the base overrules, skips or does not see."""

import pytest

from rulesrun.dsl.rulefile import RuleFile

OVERRULED = "this `plays next` never decides who plays"
SKIPPED = "can be skipped"
PICK = "choose an occupied tree as extra / {0}take a fruit on extra out of play"
BASKET = "extend turn after roll: / > if face is basket: / > > " + PICK.format("> > ")


def warnings(base, rule):
    text = f'variant "V" of "{base}" / {rule} / '.replace(" / ", "\n").replace("> ", "    ")
    found = RuleFile.from_text(text).check(2)
    assert all(each.severity == "warning" for each in found)
    return " ".join(each.message for each in found)


@pytest.mark.parametrize(
    ("rule", "is_warned"),
    [
        ("when you roll a 6: / > the next player plays next", True),
        ("extend turn after roll: / > if pips is 6: / > > red plays next", True),
        ("when you roll a 5: / > you play next", False),
        ("extend turn after roll: / > if pips is 6: / > > red plays next / > > set pips to 5", False),
    ],
)
def test_the_base_overrules_who_plays_next_under_the_same_test(rule, is_warned):
    assert (OVERRULED in warnings("ludo", rule)) == is_warned


@pytest.mark.parametrize(
    ("rule", "is_warned"),
    [
        (BASKET, True),
        (BASKET.replace("basket", "raven"), False),
        (BASKET + " / rule done when a turn ends if there is no fruit: / > everybody wins", False),
    ],
)
def test_an_empty_choice_skips_the_test_for_the_end(rule, is_warned):
    assert (SKIPPED in warnings("first_orchard", rule)) == is_warned


GIFT = "extend turn after roll: / > if pips is 1: / > > add pot to your opponent's score"
EACH_PLAYER = (
    " / rule done when a turn ends: / > for each player: / > > if the player's score >= goal: / > > > the player wins"
)
DOG = "extend turn after spin: / > if picture is dog: / > > steal 1 bucket from an opponent"


@pytest.mark.parametrize(
    ("base", "rule", "is_warned"),
    [
        ("pig", GIFT, True),
        ("pig", GIFT + EACH_PLAYER, False),
        ("pig", "extend setup: / > add 20 to player.2's score", False),
        ("cherry_o", DOG + " / > > end the turn", True),
        ("cherry_o", DOG, False),
        ("cherry_o", "rule bonus when a turn ends: / > add 1 to your bucket", True),
        ("cherry_o", "rule bonus when a turn starts: / > add 1 to your bucket", False),
    ],
)
def test_a_gain_that_the_test_for_winning_does_not_see(base, rule, is_warned):
    assert ("reach the goal here without winning" in warnings(base, rule)) == is_warned


EACH = "rule tax when a turn ends: / > for each player: / > > "


@pytest.mark.parametrize(
    ("rule", "is_warned"),
    [
        (EACH + "add the player's score to the next player's score", True),
        (EACH + "acting as the player: / > > > add your score to the next player's score", False),
        (EACH + "add 1 to the player's score", False),
    ],
)
def test_the_next_player_in_a_loop_over_players(rule, is_warned):
    assert ("is the same player in every round" in warnings("memory", rule)) == is_warned


def test_a_test_for_the_end_that_the_variant_repeats_is_not_skipped():
    assert not warnings("first_orchard", BASKET + " / > > if there is no fruit: / > > > everybody wins")


@pytest.mark.parametrize(
    ("lines", "is_warned"),
    [
        ("draw 2 cards", True),
        ("do draw(you, 2)", True),
        ("draw 2 cards / > end the turn", False),
        ("you play next", False),
    ],
)
def test_a_change_that_a_later_rules_heading_does_not_see(lines, is_warned):
    rule = f"rule last before wild when a wild card is played if your hand is empty: / > {lines}"
    assert ("`wild` does not see what this rule does to `hand`" in warnings("last_card", rule)) == is_warned


@pytest.mark.parametrize(
    ("anchor", "test", "is_warned"),
    [
        ("move", "there is a pawn of an opponent on target", True),
        ("move", "there is no pawn of an opponent on target", False),
        ("move", "target is trap", False),
        ("if target is trap", "there is a pawn of an opponent on target", False),
    ],
)
def test_a_test_under_the_bases_test_for_the_opposite(anchor, test, is_warned):
    rule = f"extend turn before {anchor}: / > if {test}: / > > you play next"
    assert ("which tests for the opposite" in warnings("goose", rule)) == is_warned
