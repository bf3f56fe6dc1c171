"""MASI similarity (Passonneau, 2006) between every two of many sets, without listing the pairs.

Similarity depends only on the two sizes and on how many keywords are shared. By Newton's
forward-difference formula it is a sum of weights over the shared subsets, so it is enough to count
who holds each subset. Subsets grow one keyword at a time, rarest first. Once a subset has few
holders, their pairs are compared directly, which settles all its supersets at once.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotation.agreement.overlap import Keywords

Integers = NDArray[np.int64]

_CELLS_AT_ONCE = 200_000
_PAIRS_PER_SUBSET = 4  # comparing so many pairs costs about as much as holding one more subset


def masi_distance(first: Keywords, second: Keywords) -> float:
    return _distance(len(first & second), len(first), len(second))


def similarity_to_all(sets: Sequence[Keywords], times: Sequence[int]) -> NDArray[np.float64]:
    """For each distinct set, the sum of its similarities to all, each of which occurs `times`."""
    return _Sums(sets, times).sums


@cache
def _distance(shared: int, first: int, second: int) -> float:
    return 1 - float(_similarity(shared, first, second)) if first or second else 0.0


def _similarity(shared: Any, first: Any, second: Any) -> Any:
    """Jaccard's index, times a third for each of: overlapping, nested and equal."""
    thirds = 1 + (shared == np.minimum(first, second)) + (shared == np.maximum(first, second))
    return thirds / 3 * shared / np.maximum(first + second - shared, 1)


def _difference(order: int, shared: Any, first: Any, second: Any) -> Any:
    """The forward difference of similarity, in the number of shared keywords."""
    return sum(
        (-1) ** (order - step) * comb(order, step) * _similarity(shared + step, first, second)
        for step in range(order + 1)
    )


class _Sums:
    """A holding is one set's copy of one subset, given by the position of its last keyword."""

    def __init__(self, sets: Sequence[Keywords], times: Sequence[int]) -> None:
        self.times = np.array(times, dtype=float)
        self.sizes = np.array([len(each) for each in sets])
        self.sums = np.where(self.sizes == 0, self.times, 0)  # empty sets equal each other
        numbers: dict[str, int] = {}
        found = [numbers.setdefault(each, len(numbers)) for each in chain.from_iterable(sets)]
        if not found:
            return
        rank = np.argsort(np.argsort(np.bincount(found)))[found]
        # By position: its set, its keyword, and how many keywords follow in that set.
        self.owner = np.repeat(np.arange(len(sets)), self.sizes)
        self.keyword = rank[np.lexsort((rank, self.owner))]
        positions = np.arange(len(found))
        self.later = np.cumsum(self.sizes)[self.owner] - positions - 1
        self._add(1, self.keyword, positions)

    def _add(self, size: int, subsets: Integers, positions: Integers) -> None:
        """Add the weights of these holdings, of subsets of one size, and of their supersets."""
        order = np.argsort(subsets)
        subsets, positions = subsets[order], positions[order]
        starts = np.flatnonzero(np.diff(subsets, prepend=-1))
        holders = np.diff(starts, append=len(subsets))
        supersets = np.add.reduceat(2.0 ** self.later[positions].clip(max=60), starts)
        is_rare = holders**2 <= _PAIRS_PER_SUBSET * supersets
        for part in _parts(np.add.reduceat(1 + self.later[positions], starts)):
            subset = np.repeat(np.arange(len(holders[part])), holders[part])
            held = positions[starts[part.start] :][: len(subset)]
            rare = is_rare[part][subset]
            if rare.any():
                self._compare(size, subset[rare], held[rare])
            if not rare.all():
                self._count(size, subset[~rare], held[~rare])

    def _count(self, size: int, subsets: Integers, positions: Integers) -> None:
        owners = self.owner[positions]
        sizes, kind = np.unique(self.sizes[owners], return_inverse=True)
        holders = sparse.coo_array((self.times[owners], (subsets, kind))).toarray()
        weights = holders @ _difference(size, 0, sizes[:, None], sizes)
        np.add.at(self.sums, owners, weights[subsets, kind])
        _, supersets, ends = self._extended(subsets, positions)
        if len(ends):
            self._add(size + 1, supersets, ends)

    def _compare(self, size: int, subsets: Integers, positions: Integers) -> None:
        """Two holdings meet in their subset's column, and in one for each later shared keyword."""
        parents, supersets, _ = self._extended(subsets, positions)
        rows = np.concatenate([np.arange(len(subsets)), parents])
        columns = np.concatenate([subsets, subsets[-1] + 1 + supersets])
        holds = sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)))
        held_by, owners = holds.T.tocsr(), self.owner[positions]
        for part in _parts(np.bincount(subsets)[subsets]):
            pairs = (holds[part] @ held_by).tocoo()
            one, other = owners[part][pairs.row], owners[pairs.col]
            weights = _difference(size, pairs.data - 1, self.sizes[one], self.sizes[other])
            np.add.at(self.sums, one, weights * self.times[other])

    def _extended(self, subsets: Integers, positions: Integers) -> tuple[Integers, ...]:
        """Each holding with each later keyword: its index, the superset, and the new position."""
        later = self.later[positions]
        parents = np.repeat(np.arange(len(positions)), later)
        steps = np.arange(len(parents)) - (np.cumsum(later) - later)[parents]
        ends = positions[parents] + 1 + steps
        pairs = subsets[parents] * len(self.keyword) + self.keyword[ends]
        return parents, np.unique(pairs, return_inverse=True)[1], ends


def _parts(cells: Integers) -> Iterator[slice]:
    """Runs of items that together take a bounded amount of memory."""
    cuts = np.flatnonzero(np.diff(np.cumsum(cells) // _CELLS_AT_ONCE, prepend=-1))
    return (slice(*ends) for ends in pairwise([*cuts, len(cells)]))
