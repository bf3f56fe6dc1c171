"""Words, hashtags and bigrams that are common in a set of posts."""

from collections.abc import Sequence

import numpy as np

from evaluation.queries.search.index import Index, Mask, Places
from evaluation.queries.search.terms import can_be_proposed, phrase

MIN_POSTS = 2
MAX_OF_A_KIND = 1000


def common_tokens(
    index: Index,
    posts: Mask,
    languages: Sequence[str],
    least: int = MIN_POSTS,
    most: int = MAX_OF_A_KIND,
) -> Places:
    """The numbers of the tokens that could be terms, most frequent first."""
    counts = np.bincount(index.stream[posts[index.post_at]], minlength=len(index.tokens))
    frequent = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least)]
    fit = [number for number in frequent if can_be_proposed(index.tokens[number], languages)]
    return np.array(fit[:most], dtype=int)


def mine(index: Index, posts: Mask, languages: Sequence[str]) -> list[str]:
    """Hashtags, then words, then bigrams: the order in which a tie between them is settled."""
    common = common_tokens(index, posts, languages)
    tags, words = common[index.is_apart[common]], common[~index.is_apart[common]]
    singles = [index.tokens[number] for number in (*tags, *words)]
    return singles + _bigrams(index, posts, words)


def _bigrams(index: Index, posts: Mask, words: Places) -> list[str]:
    usable = np.isin(index.stream, words, kind="table") & posts[index.post_at]
    starts = np.flatnonzero(usable[:-1] & usable[1:] & (np.diff(index.post_at) == 0))
    base = len(index.tokens)
    pairs, counts = np.unique(
        index.stream[starts].astype(np.int64) * base + index.stream[starts + 1], return_counts=True
    )
    frequent = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= MIN_POSTS)]
    return [
        phrase(index.tokens[number] for number in divmod(pair, base))
        for pair in pairs[frequent[:MAX_OF_A_KIND]].tolist()
    ]
