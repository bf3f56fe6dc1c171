"""Pairwise F1, which is light enough to compute while a page is drawn. No Django."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from kwtweet.text.normalise import distinct


def keyword_set(keywords: Iterable[str]) -> frozenset[str]:
    return frozenset(distinct(keywords))


def pair_counts(answers: Sequence[frozenset[str]]) -> tuple[int, int]:
    """2·Σ|A∩B| and Σ(|A|+|B|) over all pairs of answers to one post."""
    shared = sum(len(first & second) for first, second in combinations(answers, 2))
    return 2 * shared, (len(answers) - 1) * sum(map(len, answers))


def pooled_f1(counts: Iterable[tuple[int, int]]) -> float | None:
    """None when there is no pair of answers with a keyword in it."""
    shared = total = 0
    for pair_shared, pair_total in counts:
        shared += pair_shared
        total += pair_total
    return shared / total if total else None
