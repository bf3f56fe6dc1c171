"""Krippendorff's alpha with the MASI distance between sets, in time linear in the answers."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, combinations
from math import comb

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kwtweet.stats.bootstrap import interval, resampled_sums

Keywords = frozenset[str]

# A set up to this size is compared through its subsets; a larger one has too many of them.
SMALL = 8
_CELLS_AT_ONCE = 5_000_000


def masi_distance(first: Keywords, second: Keywords) -> float:
    return 1 - _similarity(len(first & second), len(first), len(second))


def alpha_masi(
    posts: Sequence[Sequence[Keywords]], seed: int = 0
) -> tuple[float, tuple[float, float] | None] | None:
    """Alpha and its interval, from two or more answers a post. None if all are the same."""
    counts = Counter(chain.from_iterable(posts))
    if len(counts) < 2:
        return None
    others = counts.total() - 1
    mass = dict(zip(counts, _similarity_to_all(counts).tolist(), strict=True))
    per_post = np.array(
        [
            (
                len(answers),
                2
                * sum(masi_distance(*pair) for pair in combinations(answers, 2))
                / (len(answers) - 1),
                sum(1 - (mass[answer] - 1) / others for answer in answers),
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
    drawn, drawn_observed, drawn_expected = resampled_sums(per_post, seed).T
    drawn_expected = 2 * drawn_expected - expected * drawn / answers
    usable = drawn_expected > 0
    return value, interval(1 - drawn_observed[usable] / drawn_expected[usable])


@cache
def _similarity(shared: int, first: int, second: int) -> float:
    """1 − MASI for sets of these sizes: Jaccard's index, lessened unless the sets are equal."""
    if shared == first == second:
        return 1.0
    monotonicity = 2 / 3 if shared == min(first, second) else 1 / 3
    return monotonicity * shared / (first + second - shared)


def _similarity_to_all(counts: Counter[Keywords]) -> NDArray[np.float64]:
    """For each distinct answer, the sum of its similarities to every answer, itself included."""
    sets = [sorted(keywords) for keywords in counts]
    times = np.array(list(counts.values()), dtype=float)
    sizes = np.array([len(keywords) for keywords in sets])
    return _among_small(sets, sizes, times) + _with_large(sets, sizes, times)


def _among_small(sets: list[list[str]], sizes: NDArray, times: NDArray) -> NDArray[np.float64]:
    """Similarity is a sum of weights over the subsets that two sets share.

    So it is enough to count, for each subset, the answers of each size that hold it.
    """
    subsets = [
        [part for size in range(len(keywords) + 1) for part in combinations(keywords, size)]
        if len(keywords) <= SMALL
        else []
        for keywords in sets
    ]
    owner, subset = _incidence(subsets)
    subset_size = np.fromiter(map(len, chain.from_iterable(subsets)), int)
    mass = np.zeros(len(sets))
    for size in np.unique(sizes[owner]):
        holders = np.bincount(subset, times[owner] * (sizes[owner] == size))
        weight = _subset_weights()[subset_size, sizes[owner], size]
        mass += np.bincount(owner, holders[subset] * weight, minlength=len(sets))
    return mass


@cache
def _subset_weights() -> NDArray[np.float64]:
    """The binomial inversion of similarity, by the sizes of the subset and of the two sets."""
    weights = np.zeros((SMALL + 1,) * 3)
    for size, first, second in np.ndindex(weights.shape):
        if size <= min(first, second):
            weights[size, first, second] = sum(
                (-1) ** (size - shared) * comb(size, shared) * _similarity(shared, first, second)
                for shared in range(size + 1)
            )
    return weights


def _with_large(sets: list[list[str]], sizes: NDArray, times: NDArray) -> NDArray[np.float64]:
    """The pairs that hold a large set, taken one by one where they share a keyword."""
    mass = np.zeros(len(sets))
    large = np.flatnonzero(sizes > SMALL)
    if not len(large):
        return mass
    owner, keyword = _incidence(sets)
    holds = sparse.csr_array((np.ones(len(owner), int), (owner, keyword)))
    held_by = holds.T.tocsr()
    for batch in np.array_split(large, 1 + len(large) * len(sets) // _CELLS_AT_ONCE):
        shared = (holds[batch] @ held_by).tocoo()
        one, other = batch[shared.row], shared.col
        similar = np.vectorize(_similarity, [float])(shared.data, sizes[one], sizes[other])
        mass += np.bincount(one, similar * times[other], minlength=len(sets))
        mass += np.bincount(other, similar * times[one] * (sizes[other] <= SMALL), len(sets))
    return mass


def _incidence(lists: Sequence[Sequence[object]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each entry of each list: the list's position, and a number that equal entries share."""
    numbers: dict[object, int] = {}
    entries = [numbers.setdefault(entry, len(numbers)) for entry in chain.from_iterable(lists)]
    return np.repeat(np.arange(len(lists)), [len(row) for row in lists]), np.array(entries, int)
