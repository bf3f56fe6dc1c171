"""A batch's candidate phrases as columns, and the best of them for each post."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from evaluation.extractors.base import Ranking
from evaluation.extractors.tweet.dictionary import word_key
from evaluation.extractors.tweet.words import Column, Words, gc_paused
from kwtweet.text.normalise import normalise

_MIXER = 0x9E3779B97F4A7C15  # any large odd number


def join_keys(left: Column, right: Column) -> Column:
    """One key for each ordered pair."""
    return left * np.uint64(_MIXER) + right.astype(np.uint64)


def phrase_key(form: str) -> int:
    """The key that `find_phrases` gives a phrase with this normal form."""
    key = 0
    for word in map(normalise, form.split()):  # "u.s." loses its dot when alone
        key = (key * _MIXER + word_key(word)) % 2**64
    return key


@dataclass(frozen=True)
class Phrases:
    """A row for each place where a phrase is written."""

    words: Words
    first: Column
    size: Column
    key: Column

    @cached_property
    def last(self) -> Column:
        return self.first + self.size - 1

    @cached_property
    def post(self) -> Column:
        return self.words.post[self.first]

    @cached_property
    def key_in_post(self) -> Column:
        return join_keys(self.key, self.post)

    def take(self, rows: Column) -> "Phrases":
        return Phrases(self.words, self.first[rows], self.size[rows], self.key[rows])

    def total(self, values: Column) -> Column:
        """For each phrase, the sum of a column over its words."""
        totals = values[self.first].astype(float)
        rows = np.flatnonzero(self.size > 1)
        for offset in range(1, self.size.max(initial=1)):
            rows = rows[self.size[rows] > offset]
            totals[rows] += values[self.first[rows] + offset]
        return totals

    def best_places(self, scores: Column) -> tuple[Column, Column]:
        """Each post's distinct phrases: the row where one scores best, and its number of rows."""
        order = np.argsort(-scores, kind="stable")
        _, rows, counts = np.unique(self.key_in_post[order], return_index=True, return_counts=True)
        return order[rows], counts

    def ranked(self, scores: Column) -> tuple[Column, Column]:
        """The rows by post, best first and then earliest, and the rank from 0 of each of those."""
        order = np.lexsort((self.size, self.first, -scores, self.post))
        posts = self.post[order]
        return order, np.arange(len(order)) - np.searchsorted(posts, posts)

    @gc_paused()
    def rankings(self, scores: Column, top: int) -> list[Ranking]:
        order, ranks = self.ranked(scores)
        rows = order[ranks < top]
        best = self.take(rows)
        pairs = list(zip(best._spellings(), scores[rows].round(4).tolist(), strict=True))
        bounds = np.searchsorted(best.post, np.arange(self.words.posts + 1)).tolist()
        return [pairs[start:end] for start, end in pairwise(bounds)]

    def _spellings(self) -> list[str]:
        spellings = self.words.spelling[self.first]
        for offset in range(1, self.size.max(initial=1)):
            rows = np.flatnonzero(self.size > offset)
            spellings[rows] += " " + self.words.spelling[self.first[rows] + offset]
        return spellings.tolist()


def find_phrases(words: Words, max_words: int, can_start: Column, can_end: Column) -> Phrases:
    """Every word, and every unbroken run of words that starts and ends where it may."""
    first = np.flatnonzero(words.key)
    found = [(first, np.ones_like(first), words.key[first])]
    first = first[can_start[first]]
    key = words.key[first]
    for size in range(2, max_words + 1):
        added = words.key[first + size - 1]
        first, key = first[added != 0], join_keys(key, added)[added != 0]
        ends = can_end[first + size - 1]
        found.append((first[ends], np.full(ends.sum(), size), key[ends]))
    return Phrases(words, *map(np.concatenate, zip(*found, strict=True)))
