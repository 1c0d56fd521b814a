"""No verdict is confident and wrong: it accounts for the limit of turns, for payoffs and for too little evidence."""

import random

import pytest

import rulesrun
from support.coins import RACE
from support.games import game_of

JAIL = """
game "Jail"
players 2
limit {limit} turns
die d20: 1 to 20
die d100: 1 to 100
counter begun = no
turn:
    if not begun:
        set begun to yes
        roll d20 as first
        if first > 1:
            you win
    roll d100 as pips
    if pips is 100:
        you win
"""
POINTS = """
game "For points"
players 2
option bonus = 0 from 0 to 50
die coin: 0, 1
turn:
    roll coin as side
    player.2 scores bonus + 1
    player.1 scores 1
    if side is 1:
        player.1 wins
    player.2 wins
"""
GENERATED = """
game "Generated"
players 2
limit {limit} turns
die d20: 1 to 20
counter slow = no
turn:
    roll d20 as pips
    if pips is 20 and not slow and {trap} > 0:
        set slow to yes
    otherwise if slow and pips > {trap}:
        do nothing
    otherwise if pips <= ({first} if you are player.1 otherwise {second}):
        you score {prize}
        you win
"""
QUICK = {"seed": 1, "jobs": 1}


def finding(result, topic):
    return next(each for each in result.findings if each.topic == topic)


def test_a_rare_long_game_is_not_said_to_end():
    result = rulesrun.report(game_of(JAIL.format(limit=200)), games=20_000, **QUICK)
    low, high = result.game.side.unfinished.interval
    assert not result.method.exact
    assert low < 0.05 * 0.99**200 < high
    assert finding(result, "stalls").answer == "Some games never end"


def test_a_later_limit_is_a_difference():
    early, late = (game_of(JAIL.format(limit=limit)) for limit in (200, 10_000))
    assert "never finish (0.7% before)" in rulesrun.compare(early, late, games=400_000, **QUICK).verdict
    assert rulesrun.compare(late, late, **QUICK).method.exact


def test_any_seats_payoff_counts_in_a_sweep():
    verdict = rulesrun.sweep(game_of(POINTS), {"bonus": [0, 50]}, **QUICK).verdict
    assert "the second seat's mean payoff runs from 1 (bonus=0) to 51 (bonus=50)" in verdict


@pytest.mark.parametrize(("bonus", "answer"), [(0, "Fair"), (50, "Not fair on points")])
def test_even_wins_are_not_fair_if_the_points_are_lopsided(bonus, answer):
    assert finding(rulesrun.report(game_of(POINTS, bonus=bonus), games=200, **QUICK), "seats").answer == answer


def test_winning_together_is_not_a_gain_for_the_first_seat():
    apart, together = game_of(RACE, 2), game_of(RACE.replace("you win", "every player wins"), 2)
    assert "all now win or lose together, and win 100% of games" in rulesrun.compare(apart, together, **QUICK).verdict
    assert "no longer win or lose together" in rulesrun.compare(together, apart, **QUICK).verdict


def test_a_strategy_is_said_to_guess_at_a_new_choice():
    rest = 'variant "Rest" of "pig"\nextend turn at the start:\n    choose one:\n'
    rest += '        "go":\n            do nothing\n        "rest":\n            end the turn\n'
    (strategy, *_), advice = rulesrun.load("pig").strategies, '    in turn:\n        prefer "go"\n'

    def verdict(text, bots):
        return rulesrun.compare(rulesrun.loads(text), games=100, bots=bots, **QUICK).verdict

    assert "no advice for the choice at <text>:3, and guesses there" in verdict(rest, strategy)
    assert "guesses" not in verdict(rest, "random")
    assert "guesses" not in verdict(f"{rest}extend strategy {strategy}:\n{advice}", strategy)


def test_two_games_are_too_few_to_judge_skill():
    text = 'game "G"\nplayers 1\ndie d6: 1 to 6\nturn:\n  choose a number from 1 to 2\n  roll d6 as pips\n'
    game = game_of(f"{text}  you score pips + the number\n  you win\n")
    result = rulesrun.report(game, games=500, search_games=2, **QUICK)
    assert finding(result, "skill").answer == "Too few games to judge skill"


def test_fair_by_guessing_is_not_called_fair_with_a_plan():
    result = rulesrun.report(rulesrun.load("forest"), games=3000, search_games=0, **QUICK)
    assert finding(result, "seats").answer.endswith("when players guess")


def test_every_target_of_a_sweep_counts():
    """With `hits` winning sides, a game lasts 10 / hits turns, and the first seat's edge is hits / (20 - hits)."""

    def closest(**target):
        result = rulesrun.sweep(game_of(RACE, 2), {"hits": [2, 4, 5, 8]}, target=target, **QUICK)
        return [each.closest for each in (result.target, *result.other_targets)]

    assert (closest(turns=2), closest(edge=0)) == (["hits=5"], ["hits=2"])
    assert closest(turns=2.2, edge=0) == closest(edge=0, turns=2.2) == ["hits=4", "hits=4"]


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 60))])
def test_a_reports_words_agree_with_a_long_plain_simulation(seed):
    choose = random.Random(seed).choice
    first = choose([1, 2, 6])
    sizes = {"limit": [30, 150, 10_000], "trap": [0, 1, 2], "second": [first, first + 1, 10], "prize": [0, 1, 9]}
    game = game_of(GENERATED.format(first=first, **{name: choose(each) for name, each in sizes.items()}))
    result = rulesrun.report(game, games=choose([50, 5000]), seed=seed, jobs=1)
    truth = rulesrun.simulate(game, 1_000_000, seed=seed + 1000, jobs=1)
    gap, seats = abs(truth.seats[0].win_share - truth.seats[1].win_share), finding(result, "seats").answer
    least, most = {"Fair": (0, 0.05), "Almost fair": (0, 0.1), "Not fair": (0.04, 1)}.get(seats, (0, 1))
    assert least <= gap <= most
    if seats == "Fair":
        assert truth.seats[0].payoff == pytest.approx(truth.seats[1].payoff, rel=0.15)
    stalls = finding(result, "stalls").answer
    if stalls == "Every game ends":
        assert truth.unfinished <= (0 if result.method.exact else 1000)
    assert truth.unfinished or stalls != "Some games never end"
    assert result.game.side.turns.value == pytest.approx(truth.turns.mean, rel=0.01 if result.method.exact else 0.6)
