import numpy as np
import pytest
from scipy import stats

from snakeleague.ratings.seeds import differences, margin_of_mean


def test_the_margin_is_students():
    values = [3.0, 5.5, 4.0, 9.0]
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert margin_of_mean(values) == pytest.approx((high - low) / 2)


def test_two_groups_get_welchs_interval():
    (found,) = differences({"a": [1, 2, 4], "b": [11, 12, 14]})
    welch = stats.ttest_ind([11, 12, 14], [1, 2, 4], equal_var=False).confidence_interval()
    assert (found.ahead, found.behind, found.real) == ("b", "a", True)
    assert (found.lead - found.margin, found.lead + found.margin) == pytest.approx(tuple(welch))


def test_equal_variants_are_seldom_told_apart_however_many_pairs_there_are():
    rng, spreads = np.random.default_rng(0), [1, 1, 2, 4]
    sweeps = ({str(i): rng.normal(0, s, 3) for i, s in enumerate(spreads)} for _ in range(400))
    assert np.mean([any(pair.real for pair in differences(each)) for each in sweeps]) <= 0.05


def test_values_without_spread_differ_only_if_they_are_unequal():
    found = differences({"a": [1, 1], "b": [1, 1], "c": [0, 0]})
    assert [(pair.behind, pair.real) for pair in found] == [("b", False), ("c", True), ("c", True)]
