"""Greedy search with swaps for the set of terms with the best F-beta, less its terms' penalties."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from evaluation.queries.search.index import Mask, Numbers

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Problem:
    """Candidates are known by their row in `hits`."""

    hits: sparse.csr_array  # candidates × posts
    weights: Numbers  # posts × (relevant, not relevant)
    penalties: Numbers  # what a candidate must add to F-beta; below 0, what dropping it must add
    excludes: Mask
    size: int
    beta: float = 1.0
    max_exclusions: int = 0
    fixed: Sequence[int] = ()

    def search(self, starts: Iterable[Sequence[int]] = ((),)) -> list[int]:
        """The best of the local optima reached from each start."""
        optima = [self._climb(list(dict.fromkeys([*self.fixed, *start]))) for start in starts]
        return max(optima, key=lambda chosen: round(self.value(chosen), 9))

    def value(self, chosen: Sequence[int]) -> float:
        included, excluded = self._cover(chosen)
        return float(self._objective(chosen, (included & ~excluded) @ self.weights))

    def _climb(self, chosen: list[int]) -> list[int]:
        while len(chosen) > self.size:
            chosen = max(self._without_one(chosen), key=self.value)
        value = self.value(chosen)
        while True:
            # Swaps cost a pass for each term, so they wait until adding no longer helps.
            best, moved = self._best_extension(chosen)
            if best <= value + _ROUNDING:
                swaps = map(self._best_extension, self._without_one(chosen))
                best, moved = max(swaps, key=lambda move: move[0], default=(value, chosen))
            if best <= value + _ROUNDING:
                return chosen
            value, chosen = best, moved

    def _without_one(self, chosen: list[int]) -> list[list[int]]:
        free = [row for row in chosen if row not in self.fixed]
        return [[row for row in chosen if row != dropped] for dropped in free]

    def _best_extension(self, chosen: list[int]) -> tuple[float, list[int]]:
        """The best of these terms alone and these terms with any one more."""
        included, excluded = self._cover(chosen)
        matched = included & ~excluded
        sums = matched @ self.weights
        value = float(self._objective(chosen, sums))
        if len(chosen) >= self.size:
            return value, chosen
        change = self.hits @ (self.weights * ~(included | excluded)[:, None])
        may_exclude = self.excludes[chosen].sum() < self.max_exclusions
        if may_exclude:
            change[self.excludes] = -(self.hits @ (self.weights * matched[:, None]))[self.excludes]
        values = self._objective(chosen, sums + change) - self.penalties
        values[self.excludes & (not may_exclude)] = values[chosen] = -np.inf
        best = int(values.round(9).argmax())
        if values[best] <= value + _ROUNDING:
            return value, chosen
        return float(values[best]), [*chosen, best]

    def _cover(self, chosen: Sequence[int]) -> tuple[Mask, Mask]:
        """The posts that hold a term, and those that hold an exclusion."""
        cover = np.zeros((2, self.hits.shape[1]), dtype=bool)
        for row in chosen:
            posts = self.hits.indices[self.hits.indptr[row] : self.hits.indptr[row + 1]]
            cover[int(self.excludes[row]), posts] = True
        return cover[0], cover[1]

    def _objective(self, chosen: Sequence[int], sums: Numbers) -> Numbers:
        right, wrong, square = sums[..., 0], sums[..., 1], self.beta**2
        f_beta = (1 + square) * right / (square * self.weights[:, 0].sum() + right + wrong)
        return f_beta - self.penalties[list(chosen)].sum()
