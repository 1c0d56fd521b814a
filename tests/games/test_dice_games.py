"""Shut the Box, Yahtzee and Farkle against figures that a separate program computed."""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest

import rulesrun
from support.games import game_of, take


@pytest.mark.parametrize(
    ("one_die_at", "best", "random", "turns"),
    [(0, 0.0714316223, 0.0203934956, 4.3851159579), (6, 0.0976137162, 0.0220231864, 4.3857459235)],
)
def test_shut_the_box_is_solved(one_die_at, best, random, turns):
    game = rulesrun.load("shut_the_box", options={"one_die_at": one_die_at})
    assert rulesrun.solve(game, bots=["perfect"]).seats[0].win_share == pytest.approx(best, abs=1e-10)
    solved = rulesrun.solve(game, bots=["random"])
    assert (solved.seats[0].win_share, solved.turns.mean) == pytest.approx((random, turns), abs=1e-10)


@pytest.mark.parametrize(
    ("aim", "expected"),
    [
        ("(1 if the yahtzee box's worth is 50 otherwise 0)", Fraction(347897, 7558272)),
        ("(1 if the large_straight box's worth is 40 otherwise 0)", Fraction(319695199, 1224440064)),
        ("the chance box's worth", Fraction(70, 3)),
    ],
)
def test_one_turn_of_yahtzee_at_its_best(aim, expected):
    game = game_of(f"""
        variant "One turn" of "yahtzee"
        extend turn before if five_alike:
            you score {aim}
            you win
    """)
    solved = rulesrun.solve(game, bots=["perfect"])
    assert solved.seats[0].payoff == pytest.approx(float(expected), abs=1e-10)
    assert solved.states < 6**5  # Dice that show the same are interchangeable.


@pytest.mark.slow
def test_search_averages_200_at_yahtzee():
    assert rulesrun.simulate(rulesrun.load("yahtzee"), games=30, seed=1, bots=["search"]).seats[0].payoff >= 200


@pytest.mark.parametrize(
    ("dice", "expected"), list(enumerate(map(Fraction, ["2/3", "4/9", "5/18", "17/108", "25/324", "5/216"]), 1))
)
def test_the_chance_that_farkle_dice_score_nothing(dice, expected):
    start = rulesrun.load("farkle").start()
    if dice < 6:  # A 1 is kept from each throw, until so many dice are left.
        for left in range(6, dice, -1):
            start = take(start, *"122346"[:left], "1", "roll")
    chance = Fraction(0)
    for throw in combinations_with_replacement("123456", dice):
        orders = factorial(dice) // prod(map(factorial, Counter(throw).values()))
        chance += Fraction(orders, 6**dice) * (take(start, *throw).turns > start.turns)
    assert chance == expected


def test_zombie_dice_are_drawn_from_the_cup_as_often_as_there_are_of_each():
    def chances(state):
        return {state.label(action): chance for action, chance in state.chances()}

    start = rulesrun.load("zombie_dice").start()
    assert chances(start) == {"easy": Fraction(6, 13), "middling": Fraction(4, 13), "hard": Fraction(3, 13)}
    second = take(take(start, "hard"), "red feet")
    assert chances(second) == {"easy": Fraction(6, 12), "middling": Fraction(4, 12), "hard": Fraction(2, 12)}
