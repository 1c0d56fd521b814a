"""The user's own measures and the final scores, against odds worked out on paper."""

import pickle

import numpy as np
import pytest

import rulesrun
from rulesrun import RulesError, compare, sweep
from rulesrun.interpreter.reports.statistics.measurement import WATCH_RECORDS
from rulesrun.interpreter.reports.statistics.own_measures import measuring_games
from rulesrun.interpreter.reports.statistics.paired_runs import PairedRuns, play_all
from rulesrun.interpreter.reports.statistics.sample_matrix import Measure
from rulesrun.interpreter.runtime.measure_sites import BINS, bin_of, value_of
from rulesrun.interpreter.simulation.batches import Workers
from rulesrun.interpreter.simulation.jobs import Job
from support.coins import one_turn
from support.engines import assert_same_playouts
from support.games import game_of

# A game has a geometric number of turns n, with p = hits / 10. The winning turn ends no round, so the rounds record
# 1, 2, … n - 1: on average (1 - p) / p of them, which sum to (1 - p) / p². Their mean is 1 / p.
TRIES = """
game "Tries"
players 1
option hits = 5 from 1 to 10
counter tries = 0
die d10: 1 to 10
turn:
    add 1 to tries
    roll d10 as pips
    if pips <= hits:
        you win
measure needed = tries
measure quick = tries <= 2 and you are winning
"""
ROUNDS = f"{TRIES}measure so_far each round = tries\n"


def by_name(side):
    return {each.name: each for each in side.measures}


@pytest.mark.parametrize("games", [None, 20_000], ids=["solved", "played"])
def test_a_measure_has_its_mean_and_histogram_and_is_compared(games):
    text = TRIES.replace("add 1 to tries", "set tries to tries + 1 but at most 30")
    result = compare(game_of(text), game_of(text, hits=8), games=games, seed=1)
    needed, quick = result.sides[0].measures
    close = {"abs": 0.03 if games else 1e-6}
    assert result.method.exact == (games is None)
    assert (needed.mean.value, needed.deviation, quick.mean.value) == pytest.approx((2, 2**0.5, 0.75), **close)
    assert dict(needed.histogram[:3]) == pytest.approx({1: 0.5, 2: 0.25, 3: 0.125}, **close)
    assert (needed.percentiles[25], needed.percentiles[95]) == (1, 5)
    assert "“quick” goes from 75% to 96%" in result.verdict


@pytest.mark.slow
def test_intervals_cover_the_truth_nineteen_times_in_twenty():
    games = measuring_games([game_of(ROUNDS), game_of(ROUNDS, hits=2)], {}, scores=False)
    jobs, figures, changes = [Job(game, 1, watch=WATCH_RECORDS) for game in games], [], []
    truths = {
        Measure("own", "needed"): (5, 3),
        Measure("own", "quick"): (0.36, -0.39),
        Measure("own", "so_far"): (5, 3),
        Measure("minutes"): (5 * 5 / 60, 3 * 5 / 60),
    }
    with Workers(1) as workers:
        for time in range(400):
            play_all(workers, [runs := PairedRuns(jobs, first=1 + 2000 * time)], 2000, None)
            for found, place in ((figures, 0), (changes, 1)):
                ends = [
                    (runs.moments[1].change(x, 1) if place else runs.moments[1].estimate(x)).interval for x in truths
                ]
                found.append(
                    [low <= truth[place] <= high for (low, high), truth in zip(ends, truths.values(), strict=True)]
                )
    # Three standard errors of a share of 400 are 0.033.
    assert [*np.mean(figures, axis=0), *np.mean(changes, axis=0)] == pytest.approx([0.95] * 8, abs=0.033)


def test_both_engines_tally_alike_and_a_measured_game_survives_pickling():
    text = f"{ROUNDS}measure huge = (tries - 3) * 1234567\n"
    (game,) = measuring_games([game_of(text, hits=2)], {}, scores=False)
    assert_same_playouts(pickle.loads(pickle.dumps(game)).program, 40)
    assert compare(game_of(text), game_of(text), games=100, seed=1).sides[0].measures[3].histogram[0][0] == -2_465_792


def test_bins_keep_ten_binary_digits():
    for value in [0, 1, -1, 1023, -1023, 1024, 1025, 99_999, 2**31 - 1, -(2**31)]:
        assert 0 <= bin_of(value) < BINS and abs(value_of(bin_of(value)) - value) <= abs(value) // 512 * (
            abs(value) > 1023
        )


def test_a_measure_does_not_touch_ordinary_play():
    faulty = game_of(f"{TRIES}measure broken = 1 / (tries - tries * 1)\n")
    assert rulesrun.simulate(faulty, 50, seed=1).turns == rulesrun.simulate(game_of(TRIES), 50, seed=1).turns
    with pytest.raises(RulesError, match="divides by 0"):
        compare(faulty, faulty, games=10)


def test_final_scores_need_no_line():
    game = one_turn("you score pips\nplayer.2 scores 4\nyou win")
    final, gap = compare(game, game).sides[0].measures
    assert dict(final.histogram) == pytest.approx({n: 0.05 + 0.5 * (n == 4) for n in range(1, 11)})
    assert gap.mean.value == pytest.approx(sum(abs(n - 4) for n in range(1, 11)) / 10)


def test_a_change_in_nothing_but_the_scores_is_told():
    games = [one_turn(f"add {n} * pips to your score\nyou win", 1, "counter score per player = 0") for n in (1, 2)]
    assert compare(*games).verdict.endswith("the mean final score goes from 6 to 11.")


def test_the_winners_final_score_includes_what_was_not_yet_banked():
    pig = rulesrun.load("pig", options={"goal": 20})
    final = by_name(compare(pig, pig, games=2000, seed=1, bots="hold_at_20").sides[0])["final_score"]
    assert sum(share for score, share in final.histogram if score >= 20) == pytest.approx(0.5)


def test_a_flag_can_be_targeted_and_repeated():
    asked = {"target": {"double": 8}, "measure": "double = 2 * tries", "games": 2000, "seed": 1}
    result = sweep(game_of(TRIES), {"hits": [1, 2, 8]}, **asked)
    assert result.verdict.startswith("Closest to a mean “double” of 8 is hits=2, with a mean “double” of ")
    assert "--measure 'double = 2 * tries'" in result.method.command
    assert rulesrun.balance(game_of(TRIES), {"quick": 0.51}, seed=1, jobs=1).options == {"hits": 3}


def test_a_variants_measure_is_taken_of_its_base_where_it_can_be():
    variant = 'variant "V" of "pig"\nset goal to 10\ncounter extra = 7\n'
    variant += "measure left = your score\nmeasure more = extra\n"
    base, side = compare(rulesrun.loads(variant), games=100, seed=1, bots="random", measure="extra + 1").sides
    assert by_name(side).keys() - by_name(base).keys() == {"more", "extra"}
    assert by_name(side)["left"].mean.change and by_name(side)["extra"].mean.value == 8


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("who = you", "a number or a test is needed"),
        ("x = trys", "trys"),
        ("x = 1\nturn:", "takes one line"),
        ("x =", "--measure"),
    ],
)
def test_a_bad_measure_is_refused(line, message):
    with pytest.raises((RulesError, ValueError), match=message):
        compare(game_of(TRIES), game_of(TRIES), measure=line)
