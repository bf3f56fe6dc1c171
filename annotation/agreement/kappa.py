"""Fleiss' kappa (Fleiss, 1971), with an interval from resampling posts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from annotation.agreement.resampling import resampled_totals
from kwtweet.stats.bootstrap import interval


class Kappa(TypedDict):
    raters: int
    posts: int
    rows: int
    kappa: float | None
    interval: tuple[float, float] | None
    observed: float | None
    expected: float | None
    reason: str | None  # why kappa is undefined


def kappa_by_raters(per_post: Iterable[tuple[int, ...]], seed: int = 0) -> list[Kappa]:
    """From how many of each post's rows have no vote, one vote, and so on up to every rater's."""
    by_raters = defaultdict(list)
    for rows_by_votes in per_post:
        by_raters[len(rows_by_votes) - 1].append(rows_by_votes)
    return [
        fleiss(np.array([(votes, raters - votes) for votes in range(raters + 1)]), posts, seed)
        for raters, posts in sorted(by_raters.items())
    ]


def fleiss(
    patterns: NDArray[np.int64], per_post: Sequence[tuple[int, ...]], seed: int = 0
) -> Kappa:
    """Kappa for a table that is given by its distinct rows.

    `patterns` (kinds × categories) counts the raters who chose each category, and `per_post`
    (posts × kinds) how many rows of each kind a post has.
    """
    from statsmodels.stats.inter_rater import fleiss_kappa

    table = np.array(per_post)
    totals = table.sum(axis=0)
    result = Kappa(
        raters=int(patterns[0].sum()),
        posts=len(per_post),
        rows=int(totals.sum()),
        kappa=None,
        interval=None,
        observed=None,
        expected=None,
        reason=None,
    )
    if not result["rows"]:
        result["reason"] = "These posts give no rows to rate."
        return result
    observed, expected = _agreement(patterns, totals)
    result["observed"], result["expected"] = float(observed), float(expected)
    if expected == 1:
        result["reason"] = "Every rating is the same, so chance alone explains the agreement."
        return result
    result["kappa"] = float(fleiss_kappa(np.repeat(patterns, totals, axis=0)))
    if len(per_post) > 1:
        with np.errstate(invalid="ignore", divide="ignore"):
            observed, expected = _agreement(patterns, resampled_totals(table, seed))
            result["interval"] = interval((observed - expected) / (1 - expected))
    return result


def _agreement(patterns: NDArray[np.int64], totals: NDArray) -> tuple[NDArray, NDArray]:
    """Observed and expected agreement, which statsmodels does not give, for each row of totals."""
    raters = patterns[0].sum()
    shares = totals / totals.sum(axis=-1, keepdims=True)
    agreeing_pairs = (patterns * (patterns - 1)).sum(axis=1) / (raters * (raters - 1))
    ratings = totals @ patterns
    return shares @ agreeing_pairs, ((ratings / ratings.sum(axis=-1, keepdims=True)) ** 2).sum(-1)
