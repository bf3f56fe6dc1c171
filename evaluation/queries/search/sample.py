"""Labelled posts, and the parts of them to choose on and to test on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotation.corpus.readers.records import LabelRecord, PostRecord
from evaluation.queries.search.index import Index, Mask, Numbers
from kwtweet.signature import data_hash


@dataclass(frozen=True)
class Sample:
    """Posts from earliest to latest. A part shares them all, and weighs the others at 0."""

    posts: Sequence[PostRecord]
    index: Index
    relevant: Mask
    weights: Numbers

    @classmethod
    def of(cls, labels: Sequence[LabelRecord]) -> "Sample":
        times = times_of([label.post for label in labels]) or range(len(labels))
        order = sorted(range(len(labels)), key=times.__getitem__)
        posts = [labels[place].post for place in order]
        return cls(
            posts,
            Index(post.text for post in posts),
            np.array([labels[place].is_relevant for place in order], dtype=bool),
            np.array([labels[place].weight for place in order], dtype=float),
        )

    @property
    def members(self) -> Mask:
        return self.weights > 0

    @property
    def counts(self) -> tuple[int, int]:
        """How many posts are relevant, and how many are not."""
        relevant = int(self.relevant[self.members].sum())
        return relevant, int(self.members.sum()) - relevant

    def part(self, posts: Mask) -> "Sample":
        return replace(self, weights=self.weights * posts)

    def by_class(self, share: float | None = None) -> Numbers:
        """Weights in two columns, relevant and not, scaled to the true share if that is known."""
        columns = np.column_stack([self.relevant, ~self.relevant]) * self.weights[:, None]
        return columns if share is None else columns / columns.sum(axis=0) * [share, 1 - share]

    def digest(self) -> str:
        texts = (post.text for post in self.posts)
        return data_hash(zip(texts, self.relevant.tolist(), self.weights.tolist(), strict=True))

    def later_posts(self, share: float) -> Mask:
        return np.arange(len(self.posts)) >= len(self.posts) - round(share * len(self.posts))

    def random_posts(self, share: float, seed: int) -> Mask:
        """That share of each class, but never all or none of it."""
        random = np.random.default_rng(seed)
        chosen = np.zeros(len(self.posts), dtype=bool)
        for in_class in (self.relevant, ~self.relevant):
            posts = random.permutation(np.flatnonzero(in_class))
            chosen[posts[: np.clip(round(share * len(posts)), 1, len(posts) - 1)]] = True
        return chosen


def times_of(posts: Sequence[PostRecord]) -> list[float] | None:
    """Dates, with the few undated posts first; or else numeric ids, which grow with time."""
    if 2 * sum(post.created_at is not None for post in posts) > len(posts):
        return [post.created_at.timestamp() if post.created_at else -np.inf for post in posts]
    if all(post.id.isdecimal() for post in posts):
        return [int(post.id) for post in posts]
    return None
