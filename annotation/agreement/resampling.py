"""The bootstrap over posts, at a cost that stops growing once there are many."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kwtweet.stats.bootstrap import resampled_sums

MANY_POSTS = 5000
BLOCKS = 1000


def resampled_totals(per_post: ArrayLike, seed: int) -> NDArray[np.float64]:
    """As `resampled_sums`. Many posts are first split at random into blocks, which are drawn whole.

    Posts are independent, so the totals vary as much either way.
    """
    table = np.asarray(per_post, dtype=float)
    if len(table) >= MANY_POSTS:
        shuffled = table[np.random.default_rng(seed).permutation(len(table))]
        table = np.add.reduceat(shuffled, np.arange(BLOCKS) * len(table) // BLOCKS)
    return resampled_sums(table, seed)
