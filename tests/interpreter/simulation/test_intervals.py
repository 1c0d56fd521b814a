"""Intervals and percentiles, against scipy's."""

import numpy as np
import pytest
from scipy import stats

from rulesrun.interpreter.simulation.intervals import mean_interval, percentile, share_interval, student_quantile


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 10), (10, 10), (5560, 10_000)])
def test_shares_get_wilsons_interval(count, total):
    assert share_interval(count, total) == pytest.approx(stats.binomtest(count, total).proportion_ci(method="wilson"))


@pytest.mark.parametrize("size", [2, 30, 101, 5000])
def test_means_get_students_interval(size):
    values = np.random.default_rng(size).integers(-5, 40, size)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_interval(size, int(values.sum()), int(values @ values)) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("count", [2, 30, 99, 100, 5000, 10**9])
@pytest.mark.parametrize(("level", "error"), [(0.975, 1e-8), (1 - 0.025 / 20, 1e-6), (1 - 1e-7, 1e-5)])
def test_students_quantile_is_as_accurate_as_it_says(level, error, count):
    assert student_quantile(level, count) == pytest.approx(stats.t.ppf(level, count - 1), rel=error)


def test_one_value_has_no_interval():
    assert mean_interval(1, 7, 49) is None


def test_huge_values_lose_no_precision():
    low, high = mean_interval(10**9, 10**9 * 2**31, 10**9 * 2**62)
    assert low == high == 2**31


@pytest.mark.parametrize("percent", [5, 25, 50, 75, 99])
def test_percentiles_are_values_that_occurred(percent):
    counts = {3: 5, 9: 20, 4: 25, 70: 49, 800: 1}
    values = np.repeat(list(counts), list(counts.values()))
    assert percentile(counts, percent) == np.percentile(values, percent, method="inverted_cdf")
