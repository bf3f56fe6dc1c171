"""Which posts hold a term."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from evaluation.queries.search.terms import (
    SIGILS,
    dictionary_words,
    is_exclusion,
    term_tokens,
    tokens_of,
)
from kwtweet.text.tokens import has_unspaced

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]
Places = NDArray[np.integer]


class _Numbering(dict[str, list[int]]):
    """The token numbers of each run of non-space characters, worked out once."""

    def __init__(self) -> None:
        self.tokens: dict[str, int] = {}

    def __missing__(self, run: str) -> list[int]:
        tokens, found = self.tokens, chain(*tokens_of(run), dictionary_words(run))
        self[run] = [tokens.setdefault(token, len(tokens)) for token in found]
        return self[run]


class Index:
    """All posts as one stream of token numbers: first the words in order, then the rest.

    The rest are tags, and the dictionary words of scripts whose tokens are single characters.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        numbering, stream, ends = _Numbering(), array("i"), [0]
        for text in texts:
            stream.extend(chain.from_iterable(map(numbering.__getitem__, text.split())))
            ends.append(len(stream))
        self.size = len(ends) - 1
        self.numbers = numbering.tokens
        self.tokens = list(self.numbers)
        self.is_tag = np.array([token.startswith(SIGILS) for token in self.tokens], dtype=bool)
        is_joined = [len(token) > 1 and has_unspaced(token[0]) for token in self.tokens]
        self.is_apart = self.is_tag | np.array(is_joined, dtype=bool)

        numbers = np.frombuffer(stream, dtype=np.intc)
        order = np.argsort(self.is_apart[numbers], kind="stable")
        self.stream = numbers[order]
        self.post_at = np.repeat(np.arange(self.size, dtype=np.int32), np.diff(ends))[order]
        self._places = sparse.csr_array(
            (np.ones(len(order), dtype=bool), (self.stream, np.arange(len(order)))),
            shape=(len(self.tokens), len(order)),
        )
        self._found: dict[str, Places] = {}

    def posts_with(self, term: str) -> Places:
        """The posts in which the term's tokens stand whole and in a row, in ascending order."""
        if term not in self._found:
            posts = self.post_at[self._starts(term_tokens(term))]
            self._found[term] = posts[np.diff(posts, prepend=-1) > 0]
        return self._found[term]

    def matches(self, query: Sequence[str]) -> Mask:
        matched = np.zeros(self.size, dtype=bool)
        for term in sorted(query, key=is_exclusion):
            matched[self.posts_with(term)] = not is_exclusion(term)
        return matched

    def hits(self, terms: Sequence[str]) -> sparse.csr_array:
        """A (terms × posts) table of ones."""
        return _table([self.posts_with(term) for term in terms], self.size)

    def passages(self, words: Sequence[str], posts: Mask, length: int) -> sparse.csr_array:
        """A (words × passages) table of ones. A post that is over `length` tokens is several."""
        places = np.arange(len(self.stream))
        first = np.maximum.accumulate(places * (np.diff(self.post_at, prepend=-1) != 0))
        passage_at = np.cumsum((places - first) % length == 0) - 1
        starts = (self._starts(term_tokens(word)) for word in words)
        rows = [np.unique(passage_at[found[posts[self.post_at[found]]]]) for found in starts]
        return _table(rows, int(passage_at[-1]) + 1)

    def _starts(self, tokens: Sequence[str]) -> Places:
        if not tokens or any(token not in self.numbers for token in tokens):
            return np.zeros(0, dtype=int)
        first, *rest = (self.numbers[token] for token in tokens)
        starts = self._places.indices[self._places.indptr[first] : self._places.indptr[first + 1]]
        starts = starts[starts < len(self.stream) - len(rest)]
        for step, number in enumerate(rest, 1):
            starts = starts[self.stream[starts + step] == number]
        return starts[self.post_at[starts] == self.post_at[starts + len(rest)]]


def _table(rows: Sequence[Places], width: int) -> sparse.csr_array:
    columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), width))
