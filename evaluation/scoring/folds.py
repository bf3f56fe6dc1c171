"""Folds for cross-validation. A text is never on both sides of one."""

from collections.abc import Sequence
from enum import StrEnum

from kwtweet.errors import InputError
from kwtweet.stats.folds import FOLDS, assign_folds
from kwtweet.text.duplicates import duplicate_key


class FoldsBy(StrEnum):
    POST = "post"
    AUTHOR = "author"


def post_folds(
    texts: Sequence[str], authors: Sequence[str] | None = None, seed: int = 0, folds: int = FOLDS
) -> list[int]:
    """A fold from 0 for each post. Given authors, each author's posts stay together too."""
    groups = list(map(duplicate_key, texts))
    if authors is not None:
        groups = _by_author(groups, authors)
    return assign_folds(groups, folds, seed)


def _by_author(texts: Sequence[str], authors: Sequence[str]) -> list[str]:
    from scipy.cluster.hierarchy import DisjointSet

    if missing := sum(not author for author in authors):
        raise InputError(f"Folds by author need every post's author, and {missing:,} have none.")
    names = [author.casefold() for author in authors]
    linked = DisjointSet(sorted(set(names)))
    first_author: dict[str, str] = {}
    for text, name in sorted(zip(texts, names, strict=True)):
        linked.merge(first_author.setdefault(text, name), name)
    if linked.n_subsets < 2:
        raise InputError("Folds by author need at least two authors who share no text.")
    return [linked[name] for name in names]
