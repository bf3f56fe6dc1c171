"""The learning curve: cross-validated MAP from ever more of the labels. No Django."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypedDict

import numpy as np

from annotation.corpus.readers.records import GoldSet
from evaluation.extractors.base import Ranker
from evaluation.extractors.learned import Learned
from evaluation.extractors.learned.model import Model
from evaluation.extractors.running import extract_each
from evaluation.extractors.tweet import Tweet
from evaluation.scoring.experiment import Experiment
from evaluation.scoring.matches import match_key
from evaluation.scoring.metrics import AP, Floats, score_posts
from evaluation.scoring.selection import training_part
from evaluation.scoring.settings import Settings
from kwtweet.errors import InputError
from kwtweet.signature import Signature, sign
from kwtweet.stats.bootstrap import interval, resampled_sums

SHARES = (1 / 8, 1 / 4, 1 / 2, 1)  # of the posts outside the test fold
ENOUGH_TESTED = 10_000  # posts, for a 95% interval of about ±0.005


class Mean(TypedDict):
    value: float
    interval: tuple[float, float] | None


class Point(Mean):
    posts: int  # trained on, as a mean over the folds


class Curve(TypedDict):
    points: list[Point]
    tweet: Mean  # what is had without any labels
    last_gain: Mean | None  # from the last doubling of the labels
    advice: str
    tested: int  # posts


class FoldScores(TypedDict):
    """Each test post's average precision. A share too small to learn from has None."""

    tweet: list[float]
    sizes: list[int]
    learned: list[list[float] | None]


class Training:
    """`learned` and a gold set, with the posts and folds that `evaluate` would use.

    Of a set with a fixed split, only the training part is used.
    """

    def __init__(self, gold: GoldSet, settings: Settings) -> None:
        self.experiment = Experiment(training_part(gold), replace(settings, methods=["learned"]))
        self.settings = self.experiment.settings
        self.gold = [record.keywords for record in self.experiment.records]

    @property
    def folds(self) -> list[int]:
        """Those to test on: all, unless the first few already hold enough posts."""
        folds, sizes = np.unique(self.experiment.folds, return_counts=True)
        return folds[np.cumsum(sizes) - sizes < ENOUGH_TESTED].tolist()

    @property
    def signature(self) -> Signature:
        names = ("language", "max_words", "folds_by", "match", "top")
        settings = {name: getattr(self.settings, name) for name in names}
        return sign(self.experiment.gold_id, settings, self.settings.seed, Learned.libraries)

    def train(self, posts: Iterable[int] | None = None) -> Model:
        """On these posts, or on all."""
        posts = sorted(range(len(self.gold)) if posts is None else posts)
        learner = Learned(max_words=self.settings.max_words)
        return learner.train(self.experiment.batch.subset(posts), [self.gold[at] for at in posts])

    def score_fold(self, fold: int) -> FoldScores:
        is_tested = np.array(self.experiment.folds) == fold
        tested = np.flatnonzero(is_tested).tolist()
        others = np.random.default_rng(self.settings.seed).permutation(np.flatnonzero(~is_tested))
        sizes = [round(share * len(others)) for share in SHARES]
        # `tweet` reads no labels, and gets the whole set as it does in `evaluate`.
        tweet = self._precisions(Tweet(max_words=self.settings.max_words), range(len(self.gold)))
        learned = [self._learn_and_test(others[:size].tolist(), tested) for size in sizes]
        return FoldScores(tweet=tweet[tested].tolist(), sizes=sizes, learned=learned)

    def _learn_and_test(self, posts: list[int], tested: list[int]) -> list[float] | None:
        try:
            model = self.train(posts)
        except InputError:
            return None
        return self._precisions(model, tested).tolist()

    def _precisions(self, ranker: Ranker, posts: Iterable[int]) -> Floats:
        posts, top = list(posts), self.settings.top
        batch = self.experiment.batch.subset(posts)
        keywords = [
            [] if isinstance(ranking, Exception) else [keyword for keyword, _ in ranking]
            for ranking in extract_each(ranker, batch, top)
        ]
        key = match_key(self.settings.match, batch.language)
        return score_posts(keywords, [self.gold[at] for at in posts], top, key)[:, AP]


def join_folds(folds: list[FoldScores], seed: int = 0) -> Curve:
    columns = {}
    for share in range(len(SHARES)):
        found = [scores for fold in folds if (scores := fold["learned"][share]) is not None]
        if len(found) == len(folds):
            size = round(np.mean([fold["sizes"][share] for fold in folds]))
            columns[size] = np.concatenate(found)
    points = [Point(posts=size, **mean_of(scores, seed)) for size, scores in columns.items()]
    last_two = list(columns.values())[-2:]
    gain = mean_of(last_two[1] - last_two[0], seed) if len(last_two) == 2 else None
    tweet = mean_of(np.concatenate([fold["tweet"] for fold in folds]), seed)
    return Curve(
        points=points,
        tweet=tweet,
        last_gain=gain,
        advice=_advice(points, gain),
        tested=sum(len(fold["tweet"]) for fold in folds),
    )


def mean_of(per_post: Floats, seed: int = 0) -> Mean:
    means = resampled_sums(per_post[:, None], seed)[:, 0] / len(per_post)
    return Mean(value=float(per_post.mean()), interval=interval(means))


def _advice(points: list[Point], gain: Mean | None) -> str:
    if not (gain and gain["interval"]):
        return "There are too few posts to tell what more labels would add."
    low, high = gain["interval"]
    change = (
        f"Going from {points[-2]['posts']:,} to {points[-1]['posts']:,} posts changed MAP by "
        f"{gain['value']:+.3f} (95% interval {low:+.3f} to {high:+.3f})."
    )
    if low > 0:
        return f"{change} It is still rising, though each doubling tends to add less."
    if high < 0:
        return f"{change} It fell, so these labels do not show that more would pay."
    return f"{change} That is within chance, so these labels do not show that more would pay."
