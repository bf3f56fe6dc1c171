"""How often annotators met something, and how often they chose it. All that labels give."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from evaluation.extractors.tweet.phrases import join_keys
from evaluation.extractors.tweet.words import Column


@dataclass(frozen=True)
class Observations:
    """A row for each time that something was there to be chosen."""

    key: Column
    post: Column
    is_chosen: Column


class CountLookup(Protocol):
    def find(self, keys: Column, posts: Column) -> tuple[Column, Column]:
        """The times seen and the times chosen, as they may be known to each of these posts."""


@dataclass(frozen=True)
class Counts:
    keys: Column  # sorted, never empty
    seen: Column
    chosen: Column

    @classmethod
    def of(cls, keys: Column, is_chosen: Column) -> Self:
        distinct, rows, seen = np.unique(keys, return_inverse=True, return_counts=True)
        return cls(distinct, seen, np.bincount(rows, is_chosen).astype(int))

    def find(self, keys: Column, posts: Column) -> tuple[Column, Column]:
        rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        is_known = self.keys[rows] == keys
        return self.seen[rows] * is_known, self.chosen[rows] * is_known

    def pruned(self) -> "Counts":
        kept = _is_informative(self.seen, self.chosen)
        return Counts(self.keys[kept], self.seen[kept], self.chosen[kept])


class OutOfFold:
    """Counts as a training post must see them: without the labels of its own fold.

    Otherwise a phrase's count would give its label away, and the model would learn nothing else.
    """

    def __init__(self, observations: Observations, fold_of_post: Column) -> None:
        self.fold_of_post = fold_of_post
        self.whole = Counts.of(observations.key, observations.is_chosen)
        self.by_fold = Counts.of(
            self._in_fold(observations.key, observations.post), observations.is_chosen
        )

    def find(self, keys: Column, posts: Column) -> tuple[Column, Column]:
        own = self.by_fold.find(self._in_fold(keys, posts), posts)
        seen, chosen = np.subtract(self.whole.find(keys, posts), own)
        return seen * _is_informative(seen, chosen), chosen

    def _in_fold(self, keys: Column, posts: Column) -> Column:
        return join_keys(keys, self.fold_of_post[posts])


def _is_informative(seen: Column, chosen: Column) -> Column:
    """Most phrases are met once and not chosen. A model is much smaller without them."""
    return (seen > 1) | (chosen > 0)
