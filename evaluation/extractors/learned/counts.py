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
    keys: Column  # sorted
    seen: Column
    chosen: Column

    @classmethod
    def of(cls, keys: Column, is_chosen: Column) -> Self:
        distinct, seen = np.unique(keys, return_counts=True)
        rows = np.searchsorted(distinct, np.sort(keys[is_chosen]))
        chosen = np.bincount(rows, minlength=len(distinct))
        return cls(distinct, seen.astype(np.int32), chosen.astype(np.int32))

    def __add__(self, other: "Counts") -> "Counts":
        if not len(self.keys):
            return other
        places = np.searchsorted(self.keys, other.keys)
        is_new = self.keys[places.clip(max=len(self.keys) - 1)] != other.keys
        rows = places + np.cumsum(is_new) - is_new

        def added(own: Column, more: Column) -> Column:
            column = np.insert(own, places[is_new], 0)
            column[rows] += more
            return column

        keys = np.insert(self.keys, places[is_new], other.keys[is_new])
        return Counts(keys, added(self.seen, other.seen), added(self.chosen, other.chosen))

    def find(self, keys: Column, posts: Column) -> tuple[Column, Column]:
        order = np.argsort(keys)  # a search in order is several times as fast
        rows = np.empty_like(order)
        rows[order] = np.searchsorted(self.keys, keys[order]).clip(max=len(self.keys) - 1)
        is_known = self.keys[rows] == keys
        return self.seen[rows] * is_known, self.chosen[rows] * is_known

    def pruned(self) -> "Counts":
        kept = _is_informative(self.seen, self.chosen)
        return Counts(self.keys[kept], self.seen[kept], self.chosen[kept])


class OutOfFold:
    """Counts as a training post must see them: without the labels of its own fold.

    Otherwise a phrase's count would give its label away, and the model would learn nothing else.
    """

    def __init__(self, whole: Counts, by_fold: Counts, fold_of_post: Column) -> None:
        self.whole, self.by_fold, self.fold_of_post = whole, by_fold, fold_of_post

    def find(self, keys: Column, posts: Column) -> tuple[Column, Column]:
        own = self.by_fold.find(join_keys(keys, self.fold_of_post[posts]), posts)
        # What was pruned from the whole had been seen once.
        seen, chosen = np.subtract(self.whole.find(keys, posts), own).clip(min=0)
        return seen * _is_informative(seen, chosen), chosen


def count_by_fold(observations: Observations, fold_of_post: Column) -> Counts:
    """Posts whose fold is negative are left out."""
    folds = fold_of_post[observations.post]
    rows = folds >= 0
    return Counts.of(join_keys(observations.key[rows], folds[rows]), observations.is_chosen[rows])


def _is_informative(seen: Column, chosen: Column) -> Column:
    """Most phrases are met once and not chosen. A model is much smaller without them."""
    return (seen > 1) | (chosen > 0)
