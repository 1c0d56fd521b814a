"""The intervals of `compare` and `sweep`, against odds worked out on paper."""

import tracemalloc

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.reports.statistics import paired_runs, sample_size
from rulesrun.interpreter.reports.statistics.evenness import spread
from rulesrun.interpreter.reports.statistics.measures import Measure
from rulesrun.interpreter.reports.statistics.measuring import RECORDS
from rulesrun.interpreter.reports.statistics.paired_runs import Trial, play_all
from rulesrun.interpreter.simulation.batches import Workers
from rulesrun.interpreter.simulation.jobs import Job
from support.coins import SPIN, one_turn, race
from support.games import game_of

TURNS, WIN, EDGE = Measure("turns"), Measure("win", 0), Measure("edge")


def repeats(games, times, count):
    """Trials of so many games each, none of which is in another."""
    jobs = [Job(game, 1, watch=RECORDS) for game in games]
    with Workers(1) as workers:
        for time in range(times):
            trial = Trial(jobs, first=1 + time * count)
            play_all(workers, [trial], count, None)
            yield trial


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


def odds(hits):
    chance = hits / 10
    return {TURNS: 1 / chance, WIN: 1 / (2 - chance), EDGE: 2 / (2 - chance) - 1}


@pytest.mark.parametrize("other", [False, True], ids=["same dice", "other dice"])
def test_intervals_cover_the_truth_nineteen_times_in_twenty(other):
    before, after = odds(3), odds(5)
    figures, changes, families = [], [], []
    for trial in repeats([race(hits=3), race(hits=5, other=other)], 600, 1000):
        moments, reading = trial.moments[1], trial.reading(1)
        figures.append([holds(reading[each].interval, after[each]) for each in after])
        changes.append([holds(moments.change(each, 1).interval, after[each] - before[each]) for each in after])
        families.append(all(holds(reading[each].change.interval, after[each] - before[each]) for each in after))
    # Three standard errors of a share of 600 are 0.027.
    assert np.mean(figures, axis=0) == pytest.approx([0.95] * 3, abs=0.027)
    assert np.mean(changes, axis=0) == pytest.approx([0.95] * 3, abs=0.027)
    assert np.mean(families) >= 0.95


def test_the_length_of_finished_games_is_covered_when_many_stall():
    games = [one_turn("if pips <= 3:\n    you win", head=f"limit {limit} turns") for limit in (2, 4)]
    short, long = (np.average(np.arange(1, n + 1), weights=0.7 ** np.arange(n)) for n in (2, 4))
    found = [holds(trial.moments[1].change(TURNS, 1).interval, long - short) for trial in repeats(games, 400, 1000)]
    assert np.mean(found) == pytest.approx(0.95, abs=0.033)


def test_a_difference_too_rare_to_be_seen_is_within_the_bound():
    rare = one_turn("roll d1000 as more\nif more is 1:\n    the game is drawn\nyou win", head="die d1000: 1 to 1000")
    changes = [trial.reading(1)[Measure("draws")].change for trial in repeats([one_turn("you win"), rare], 200, 500)]
    assert sum(change.value == 0 for change in changes) > 80
    assert all(holds(change.interval, 0.001) for change in changes)


@pytest.mark.parametrize("count", [pytest.param(12, marks=pytest.mark.slow), 1000])
def test_twenty_like_settings_do_not_cry_wolf(count):
    games = [game_of(SPIN, shift=shift) for shift in range(20)]
    alarms, careless = [], []
    for trial in repeats(games, 60, count):
        changes = [(moments, each) for moments in trial.moments[1:] for each in (TURNS, WIN)]
        alarms.append(any(moments.change(each, trial.tests).found for moments, each in changes))
        careless.append(any(moments.change(each, 1).found for moments, each in changes))
    assert sum(alarms) <= 3
    assert count < 1000 or sum(careless) > 20  # What taking each by itself would do.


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
    assert np.mean([spread(list(each), 2000, 1).found for each in shares]) <= 0.05
    assert spread([0.22, 0.16, 0.16, 0.16, 0.15, 0.15], 2000, 1).found


def test_a_small_spread_of_huge_payoffs_is_not_rounded_away():
    game = one_turn("you score 2000000000 + pips\nyou win", 1)
    payoff = rulesrun.compare(game, game, games=10_000, seed=1).sides[0].seats[0].payoff
    assert np.ptp(payoff.interval) / 2 == pytest.approx(1.96 * (99 / 12) ** 0.5 / 100, rel=0.03)
    assert holds(payoff.interval, 2_000_000_005.5)


def test_a_chosen_number_of_games_meets_the_precision_and_the_pilot_is_not_counted():
    games = rulesrun.load("connect_four"), rulesrun.load("connect_four", options={"rows": 5})
    chosen = rulesrun.compare(*games, precision=2, seconds=1000, seed=3)
    assert chosen.method.chosen_by == "precision"
    side = chosen.sides[1]
    halves = [np.ptp(seat.win_share.change.interval) / 2 / 0.02 for seat in side.seats]
    assert 0.85 < max(*halves, np.ptp(side.turns.change.interval) / 2 / (0.01 * side.turns.value)) < 1.1
    assert rulesrun.compare(*games, games=chosen.method.games, seed=3).sides == chosen.sides
    assert side.turns.value == pytest.approx(rulesrun.simulate(games[1], chosen.method.games, seed=3).turns.mean, 1e-12)


@pytest.mark.parametrize(("each", "seconds", "games"), [(0.001, 5, 5000), (0.5, 60, 120), (30, 10, sample_size.FEWEST)])
def test_slow_games_are_fitted_to_the_time(monkeypatch, each, seconds, games):
    spent = []

    def slowly(workers, pilots, count, progress):
        play_all(workers, pilots, count, progress)
        spent.append(count * each)
        return spent[-1]

    monkeypatch.setattr(sample_size, "play_all", slowly)
    with Workers(1) as workers:
        chosen = sample_size.plan(
            workers, [Trial([Job(race(), 1, watch=RECORDS)])], sample_size.Effort(None, 0.1, seconds)
        )
    assert (chosen.games, chosen.chosen_by) == (pytest.approx(games, rel=0.1), "seconds")
    assert sum(spent) <= max(0.2 * seconds, 2 * each)


def test_results_do_not_depend_on_cores_or_on_how_games_are_grouped(monkeypatch):
    games = race(3), race(3, hits=4)
    whole = rulesrun.compare(*games, games=3001, seed=2, rotate=True, jobs=1)
    monkeypatch.setattr(paired_runs, "_CELLS", 1000)
    assert rulesrun.compare(*games, games=3001, seed=2, rotate=True, jobs=2) == whole


def test_memory_does_not_grow_with_the_number_of_games(monkeypatch):
    monkeypatch.setattr(paired_runs, "_CELLS", 100_000)
    games, peaks = (race(), race(hits=4)), []
    for count in (10, 20_000, 120_000):
        tracemalloc.start()
        rulesrun.compare(*games, games=count, seed=1, jobs=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]
