"""Krippendorff's alpha with the MASI distance between sets."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations

import numpy as np

from annotation.agreement.masi import masi_distance, similarity_to_all
from annotation.agreement.overlap import Keywords
from annotation.agreement.resampling import resampled_totals
from kwtweet.stats.bootstrap import interval


def alpha_masi(
    posts: Sequence[Sequence[Keywords]], seed: int = 0
) -> tuple[float, tuple[float, float] | None] | None:
    """Alpha and its interval, from two or more answers a post. None if all are the same."""
    counts = Counter(chain.from_iterable(posts))
    if len(counts) < 2:
        return None
    others = counts.total() - 1
    similarities = similarity_to_all(list(counts), list(counts.values()))
    to_others = dict(zip(counts, (1 - (similarities - 1) / others).tolist(), strict=True))
    per_post = np.array(
        [
            (
                len(answers),
                2
                * sum([masi_distance(*two) for two in combinations(answers, 2)])
                / (len(answers) - 1),
                sum([to_others[answer] for answer in answers]),
            )
            for answers in posts
        ]
    )
    answers, observed, expected = per_post.sum(axis=0)
    value = float(1 - observed / expected)
    if len(posts) < 2:
        return value, None
    # Expected disagreement is a mean over pairs, so a resample moves it from both ends of a pair:
    # twice as far, to first order, as it moves the answers' own mean distances.
    drawn, drawn_observed, drawn_expected = resampled_totals(per_post, seed).T
    drawn_expected = 2 * drawn_expected - expected * drawn / answers
    usable = drawn_expected > 0
    return value, interval(1 - drawn_observed[usable] / drawn_expected[usable])
