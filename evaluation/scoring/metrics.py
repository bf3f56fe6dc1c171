"""Precision, recall, F1 and average precision at k, in trec_eval's convention."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from evaluation.scoring.matches import Key, keys
from evaluation.scoring.settings import Average
from kwtweet.text.normalise import normalise

Floats = NDArray[np.float64]

# The columns of a table of per-post scores. Every figure is a function of their sums.
PRECISION, RECALL, F1, AP, HITS, RETURNED, GOLD, SCORED = range(8)
COLUMNS = 8
LENGTHS = ("1 word", "2 words", "3 words", "4 or more")


def score_posts(
    predictions: Sequence[Iterable[str] | None],
    gold: Sequence[Iterable[str]],
    top: int = 10,
    key: Key = normalise,
) -> Floats:
    """A row for each post. One with no gold, or None for a prediction, is left as zeros."""
    return score_against(predictions, [set(keys(keywords, key)) for keywords in gold], top, key)


def score_against(
    predictions: Sequence[Iterable[str] | None], gold: Sequence[set[str]], top: int, key: Key
) -> Floats:
    """The same, for gold that is already keyed."""
    rows = []
    for predicted, wanted in zip(predictions, gold, strict=True):
        if predicted is None or not wanted:
            rows.append((0.0,) * COLUMNS)
            continue
        returned = keys(predicted, key)[:top]
        hits, precisions = 0, 0.0
        for rank, found in enumerate(returned, 1):
            if found in wanted:
                hits += 1
                precisions += hits / rank
        size = len(wanted)
        f1 = 2 * hits / (top + size)
        rows.append((hits / top, hits / size, f1, precisions / size, hits, len(returned), size, 1))
    return np.array(rows, dtype=float).reshape(-1, COLUMNS)


def figures(sums: Floats, average: Average = Average.MACRO) -> Floats:
    """The four METRICS from column sums, along the last axis. NaN where no post was scored."""
    with np.errstate(invalid="ignore"):
        means = sums[..., : AP + 1] / sums[..., [SCORED]]
        if average == Average.MICRO:
            hits, returned, gold = (sums[..., column] for column in (HITS, RETURNED, GOLD))
            means[..., PRECISION] = hits / np.maximum(returned, np.sign(gold))
            means[..., RECALL] = hits / gold
            means[..., F1] = 2 * hits / (returned + gold)
    return means


def length_counts(
    predictions: Sequence[Iterable[str] | None], gold: Sequence[set[str]], top: int, key: Key
) -> Floats:
    """Rows of gold keywords and of hits, by LENGTHS."""
    wanted_keys: list[str] = []
    hit_keys: list[str] = []
    for predicted, wanted in zip(predictions, gold, strict=True):
        if predicted is not None:
            wanted_keys += wanted
            hit_keys += wanted.intersection(keys(predicted, key)[:top])
    spaces = (
        np.array([k.count(" ") for k in found], dtype=int) for found in (wanted_keys, hit_keys)
    )
    last = len(LENGTHS) - 1
    return np.array(
        [np.bincount(n.clip(max=last), minlength=last + 1) for n in spaces], dtype=float
    )
