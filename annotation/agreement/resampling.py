"""Resample posts whose figures are small whole numbers, and so are often the same."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kwtweet.stats.bootstrap import RESAMPLES, resampled_sums

MANY_POSTS = 5000


def resampled_counts(per_post: Sequence[tuple[int, ...]], seed: int) -> NDArray[np.float64]:
    """As `resampled_sums`. Of many posts, draw only how often each distinct row comes up."""
    if len(per_post) < MANY_POSTS:
        return resampled_sums(np.array(per_post, dtype=float), seed)
    rows, times = zip(*sorted(Counter(per_post).items()), strict=True)
    table, shares = np.array(rows, dtype=float), np.array(times) / len(per_post)
    random = np.random.default_rng(seed)
    return np.array([random.multinomial(len(per_post), shares) @ table for _ in range(RESAMPLES)])
