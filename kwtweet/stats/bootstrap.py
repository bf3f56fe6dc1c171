"""Percentile bootstrap over posts, for statistics that are functions of per-post sums."""

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
_CELLS_AT_ONCE = 2_000_000


def resampled_sums(
    per_post: NDArray[np.float64], seed: int = 0, resamples: int = RESAMPLES
) -> NDArray[np.float64]:
    """Column sums of a (posts × columns) table, one row for each resample of its posts."""
    posts = len(per_post)
    random = np.random.default_rng(seed)
    step = max(1, _CELLS_AT_ONCE // posts)
    sums = []
    for start in range(0, resamples, step):
        draws = random.integers(posts, size=(min(step, resamples - start), posts))
        weights = np.array([np.bincount(draw, minlength=posts) for draw in draws], dtype=float)
        sums.append(weights @ per_post)
    return np.concatenate(sums)


def interval(values: NDArray[np.float64]) -> tuple[float, float] | None:
    """The middle 95% of the resamples on which the statistic is defined."""
    defined = values[np.isfinite(values)]
    if not len(defined):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)
