from collections import Counter

import numpy as np
import pytest
from scipy import stats

from kwtweet.stats.bootstrap import interval, resampled_sums
from kwtweet.stats.folds import assign_folds


def test_the_interval_of_a_mean_agrees_with_scipy():
    scores = np.random.default_rng(1).beta(2, 5, size=400)
    ours = interval(resampled_sums(scores[:, None])[:, 0] / len(scores))
    theirs = stats.bootstrap([scores], np.mean, method="percentile", rng=1).confidence_interval
    assert ours == pytest.approx(tuple(theirs), abs=0.002)


def test_an_undefined_statistic_has_no_interval():
    assert interval(np.array([np.nan, np.inf])) is None


def test_folds_are_even_seeded_and_independent_of_order():
    ids = [str(number) for number in range(103)]
    folds = assign_folds(ids)
    assert sorted(Counter(folds).values()) == [20, 20, 21, 21, 21]
    assert assign_folds(ids[::-1]) == folds[::-1]
    assert assign_folds(ids, seed=1) != folds


def test_a_group_stays_in_one_fold():
    groups = list("aabbbcdeffg")
    assert len(set(zip(groups, assign_folds(groups), strict=True))) == len(set(groups))
