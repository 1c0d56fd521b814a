"""The intervals of `compare` and `sweep`, against odds worked out on paper."""

import tracemalloc

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.reports.statistics import paired_runs, sample_size
from rulesrun.interpreter.reports.statistics.measurement import WATCH_RECORDS
from rulesrun.interpreter.reports.statistics.paired_runs import PairedRuns, play_all
from rulesrun.interpreter.reports.statistics.sample_matrix import Measure
from rulesrun.interpreter.reports.statistics.significance import share_range
from rulesrun.interpreter.simulation.batches import Workers
from rulesrun.interpreter.simulation.jobs import Job
from support.coins import SPIN, one_turn, race
from support.games import game_of

TURNS, WIN, EDGE = Measure("turns"), Measure("win", 0), Measure("edge")


def repeats(games, times, count):
    """Independent runs of `count` games each."""
    jobs = [Job(game, 1, watch=WATCH_RECORDS) for game in games]
    with Workers(1) as workers:
        for time in range(times):
            runs = PairedRuns(jobs, first=1 + time * count)
            play_all(workers, [runs], count, None)
            yield runs


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


def odds(hits):
    chance = hits / 10
    return {TURNS: 1 / chance, WIN: 1 / (2 - chance), EDGE: 2 / (2 - chance) - 1}


@pytest.mark.parametrize("other", [False, True], ids=["same dice", "other dice"])
def test_intervals_cover_the_truth_nineteen_times_in_twenty(other):
    before, after = odds(3), odds(5)
    figures, changes, families = [], [], []
    for runs in repeats([race(hits=3), race(hits=5, other=other)], 600, 1000):
        moments, estimates = runs.moments[1], runs.estimates(1)
        figures.append([holds(estimates[each].interval, after[each]) for each in after])
        changes.append([holds(moments.change(each, 1).interval, after[each] - before[each]) for each in after])
        families.append(all(holds(estimates[each].change.interval, after[each] - before[each]) for each in after))
    # Three standard errors of a share of 600 are 0.027.
    assert np.mean(figures, axis=0) == pytest.approx([0.95] * 3, abs=0.027)
    assert np.mean(changes, axis=0) == pytest.approx([0.95] * 3, abs=0.027)
    assert np.mean(families) >= 0.95


def test_the_length_of_finished_games_is_covered_when_many_stall():
    games = [one_turn("if pips <= 3:\n    you win", head=f"limit {limit} turns") for limit in (2, 4)]
    short, long = (np.average(np.arange(1, n + 1), weights=0.7 ** np.arange(n)) for n in (2, 4))
    found = [holds(runs.moments[1].change(TURNS, 1).interval, long - short) for runs in repeats(games, 400, 1000)]
    assert np.mean(found) == pytest.approx(0.95, abs=0.033)


def test_a_difference_too_rare_to_be_seen_is_within_the_bound():
    rare = one_turn("roll d1000 as more\nif more is 1:\n    the game is drawn\nyou win", head="die d1000: 1 to 1000")
    changes = [runs.estimates(1)[Measure("draws")].change for runs in repeats([one_turn("you win"), rare], 200, 500)]
    assert sum(change.value == 0 for change in changes) > 80
    assert all(holds(change.interval, 0.001) for change in changes)


@pytest.mark.parametrize("count", [pytest.param(12, marks=pytest.mark.slow), 1000])
def test_twenty_equal_settings_give_few_false_positives(count):
    games = [game_of(SPIN, shift=shift) for shift in range(20)]
    alarms, careless = [], []
    for runs in repeats(games, 60, count):
        changes = [(moments, each) for moments in runs.moments[1:] for each in (TURNS, WIN)]
        alarms.append(any(moments.change(each, runs.tests).found for moments, each in changes))
        careless.append(any(moments.change(each, 1).found for moments, each in changes))
    assert sum(alarms) <= 3
    assert count < 1000 or sum(careless) > 20  # Without the Bonferroni correction.


def test_a_sweep_of_like_settings_says_so():
    result = rulesrun.sweep(game_of(SPIN), {"shift": range(0, 20, 2)}, games=4000, seed=1)
    assert result.verdict.startswith("No difference found in length or in the players' chances, to within ")
    assert len({side.turns.value for side in result.sides}) > 5


def test_the_same_dice_sharpen_a_comparison():
    same, other = (rulesrun.compare(race(), race(hits=4, other=each), games=5000, seed=1) for each in (False, True))
    widths = [np.ptp(result.sides[1].turns.change.interval) for result in (same, other)]
    assert widths[0] < 0.7 * widths[1]


def test_the_gap_between_equal_seats_is_seldom_called_real():
    shares = np.random.default_rng(1).multinomial(2000, [1 / 6] * 6, 400) / 2000
    assert np.mean([share_range(list(each), 2000, 1).found for each in shares]) <= 0.05
    assert share_range([0.22, 0.16, 0.16, 0.16, 0.15, 0.15], 2000, 1).found


def test_a_small_spread_of_huge_payoffs_is_not_rounded_away():
    game = one_turn("you score 2000000000 + pips\nyou win", 1)
    payoff = rulesrun.compare(game, game, games=10_000, seed=1).sides[0].seats[0].payoff
    assert np.ptp(payoff.interval) / 2 == pytest.approx(1.96 * (99 / 12) ** 0.5 / 100, rel=0.03)
    assert holds(payoff.interval, 2_000_000_005.5)


def test_a_chosen_number_of_games_meets_the_precision_and_the_pilot_is_not_counted():
    games = rulesrun.load("connect_four"), rulesrun.load("connect_four", options={"rows": 5})
    sample = rulesrun.compare(*games, precision=2, seconds=1000, seed=3)
    assert sample.method.chosen_by == "precision"
    side = sample.sides[1]
    halves = [np.ptp(seat.win_share.change.interval) / 2 / 0.02 for seat in side.seats]
    assert 0.85 < max(*halves, np.ptp(side.turns.change.interval) / 2 / (0.01 * side.turns.value)) < 1.1
    assert rulesrun.compare(*games, games=sample.method.games, seed=3).sides == sample.sides
    assert side.turns.value == pytest.approx(rulesrun.simulate(games[1], sample.method.games, seed=3).turns.mean, 1e-12)


@pytest.mark.parametrize(
    ("each", "seconds", "games"), [(0.001, 5, 5000), (0.5, 60, 120), (30, 10, sample_size.MIN_GAMES)]
)
def test_slow_games_are_fitted_to_the_time(monkeypatch, each, seconds, games):
    spent = []

    def slowly(workers, pilots, count, progress):
        play_all(workers, pilots, count, progress)
        spent.append(count * each)
        return spent[-1]

    monkeypatch.setattr(sample_size, "play_all", slowly)
    with Workers(1) as workers:
        sample = sample_size.choose_sample_size(
            workers, [PairedRuns([Job(race(), 1, watch=WATCH_RECORDS)])], sample_size.SampleBudget(None, 0.1, seconds)
        )
    assert (sample.games, sample.chosen_by) == (pytest.approx(games, rel=0.1), "seconds")
    assert sum(spent) <= max(0.2 * seconds, 2 * each)


def test_results_do_not_depend_on_cores_or_on_how_games_are_grouped(monkeypatch):
    games = race(3), race(3, hits=4)
    whole = rulesrun.compare(*games, games=3001, seed=2, rotate=True, jobs=1)
    monkeypatch.setattr(paired_runs, "_MAX_ENTRIES", 1000)
    assert rulesrun.compare(*games, games=3001, seed=2, rotate=True, jobs=2) == whole


def test_memory_does_not_grow_with_the_number_of_games(monkeypatch):
    monkeypatch.setattr(paired_runs, "_MAX_ENTRIES", 100_000)
    games, peaks = (race(), race(hits=4)), []
    for count in (10, 20_000, 120_000):
        tracemalloc.start()
        rulesrun.compare(*games, games=count, seed=1, jobs=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]
