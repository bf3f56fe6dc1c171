"""Seeded folds that do not depend on the order of the posts or on a library's generator."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Sequence

FOLDS = 5


def assign_folds(groups: Sequence[str], folds: int = FOLDS, seed: int = 0) -> list[int]:
    """A fold from 0 for each item. Items of one group share a fold; folds are near equal in size.

    Pass post ids for a plain split, or authors or texts to keep those together.
    """
    sizes = Counter(groups)

    def largest_first(group: str) -> tuple[int, bytes]:
        return -sizes[group], hashlib.sha256(f"{seed}:{group}".encode()).digest()

    loads = [(0, fold) for fold in range(folds)]
    fold_of = {}
    for group in sorted(sizes, key=largest_first):
        load, fold_of[group] = loads[0]
        heapq.heapreplace(loads, (load + sizes[group], fold_of[group]))
    return [fold_of[group] for group in groups]
