"""A batch's tokens as columns, so that a method works on all its posts at once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

OTHER, ADJECTIVE, NOUN = range(3)


class Token(NamedTuple):
    spelling: str
    stem: str
    tag: int = OTHER
    is_content: bool = False  # a word, and no stop word
    is_word: bool = False
    ends_phrase: bool = False  # no phrase runs from this token into the next
    starts_phrase: bool = False


def numbered(values: Iterable[Hashable]) -> tuple[Ints, list[Any]]:
    """Number the values in order of first appearance. Also returns the distinct ones."""
    numbers: dict[Hashable, int] = {}
    codes = [numbers.setdefault(value, len(numbers)) for value in values]
    return np.array(codes, dtype=np.int64), list(numbers)


def ranges(lengths: Ints) -> Ints:
    """0, 1, 2… up to each length in turn: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


@dataclass(frozen=True)
class Words:
    """One entry for each token of each post, in reading order."""

    posts: int
    post: Ints
    position: Ints
    spelling: list[str]
    stem: Ints  # an index into `stems`
    stems: list[str]
    tag: Ints
    is_content: Flags
    is_word: Flags
    joins: Flags  # whether a phrase can run from the previous token into this one

    @classmethod
    def of(cls, posts: Sequence[Sequence[Any]], split: Callable[[Any], Sequence[Token]]) -> "Words":
        """From each post's pieces. `split` gives a piece's tokens, once for each distinct piece."""
        piece, pieces = numbered(chain.from_iterable(posts))
        split_pieces = list(map(split, pieces))
        sizes = np.array(list(map(len, split_pieces)), dtype=np.int64)
        token = np.repeat((np.cumsum(sizes) - sizes)[piece], sizes[piece]) + ranges(sizes[piece])
        post = np.repeat(np.repeat(np.arange(len(posts)), list(map(len, posts))), sizes[piece])
        position = ranges(np.bincount(post))

        columns = list(zip(*chain.from_iterable(split_pieces), strict=True))
        spellings, stem_names, tags, *flags = columns or [()] * len(Token._fields)
        stem, stems = numbered(stem_names)
        is_content, is_word, ends, starts = np.array(flags, dtype=bool)[:, token]
        return cls(
            posts=len(posts),
            post=post,
            position=position,
            spelling=np.array(spellings, dtype=object)[token].tolist(),
            stem=stem[token],
            stems=stems,
            tag=np.array(tags, dtype=np.int64)[token],
            is_content=is_content,
            is_word=is_word,
            joins=(position > 0) & is_word & ~starts & np.roll(is_word & ~ends, 1),
        )

    def terms(self, tokens: Ints) -> tuple[Ints, Ints]:
        """Number these tokens' stems afresh in each post. Also returns each term's first token."""
        return first_seen(self.post[tokens] * len(self.stems) + self.stem[tokens], tokens)


def first_seen(keys: Ints, places: Ints) -> tuple[Ints, Ints]:
    """Number the keys in order of first appearance. Also returns the place of each first one."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    number = np.empty_like(order)
    number[order] = np.arange(len(order))
    return number[inverse], places[first[order]]
