"""Precision, recall, F1, reach and tweet retrieval power (TRP), with intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evaluation.queries.search.index import Numbers
from evaluation.queries.search.sample import Sample
from kwtweet.stats.bootstrap import interval, resampled_sums

Figures = dict[str, Any]


def weighted_harmonic_mean(precision: Any, other: Any, beta: float = 1.0) -> Any:
    """F-beta with recall as the other figure, and TRP with reach. 0 where both are 0."""
    below = beta**2 * precision + other
    return (1 + beta**2) * precision * other / np.where(below == 0, 1, below)


def score(
    sample: Sample,
    queries: Sequence[Sequence[str]],
    anchor: str,
    share: float | None = None,
    beta: float = 1.0,
    seed: int | None = 0,
) -> list[Figures]:
    """Each query's figures on the sample. With no seed, intervals are left out."""
    members = sample.members
    matches = [sample.index.matches(query)[members] for query in ([anchor], *queries)]
    groups = np.column_stack([np.ones(members.sum()), *matches])
    per_post = groups[:, :, None] * sample.by_class()[members][:, None, :]
    sums = per_post.sum(axis=0, keepdims=True)
    if seed is not None:
        resampled = resampled_sums(per_post.reshape(len(groups), -1), seed)
        sums = np.concatenate([sums, resampled.reshape(-1, *sums.shape[1:])])

    results = []
    for place, query in enumerate(queries, 2):
        measures = _measures(sums[:, 0], sums[:, 1], sums[:, place], share, beta)
        point = {name: float(v[0]) if np.isfinite(v[0]) else None for name, v in measures.items()}
        matched = int(groups[:, place].sum())
        reason = f"The anchor {anchor!r} matches no post." if matched else "No post is matched."
        undefined = {name: reason for name, value in point.items() if value is None}
        figures: Figures = {"terms": list(query), **point}
        figures |= {"matched": matched, "undefined": undefined}
        if seed is not None:
            figures["intervals"] = {name: interval(v[1:]) for name, v in measures.items()}
        results.append(figures)
    return results


def _measures(
    everything: Numbers, anchor: Numbers, matched: Numbers, share: float | None, beta: float
) -> dict[str, Numbers]:
    """Each argument has a row for each resample: the weight of relevant posts, and of others."""
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = 1 if share is None else np.array([share, 1 - share]) / everything
        everything, anchor, matched = everything * scale, anchor * scale, matched * scale
        volume, anchored = matched.sum(axis=1), anchor.sum(axis=1)
        precision, recall = matched[:, 0] / volume, matched[:, 0] / everything[:, 0]
        reach = np.where(anchored * volume > 0, np.maximum(0, 1 - anchored / volume), np.nan)
        return {
            "precision": precision,
            "recall": recall,
            "f1": weighted_harmonic_mean(np.nan_to_num(precision), recall),
            "f_beta": weighted_harmonic_mean(np.nan_to_num(precision), recall, beta),
            "reach": reach,
            "trp": weighted_harmonic_mean(precision, reach, beta),
            "volume": volume / everything.sum(axis=1),
        }
