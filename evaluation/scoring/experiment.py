"""An evaluation as independent tasks, for this process, a pool of them, or Celery's workers."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from annotation.corpus.readers.records import GoldSet
from evaluation.extractors.base import Extractor, Ranker, Trainable
from evaluation.extractors.batch import Batch
from evaluation.extractors.registry import create
from evaluation.extractors.running import SMALL_BLOCK, blocks, extract_each
from evaluation.scoring.folds import FoldsBy
from evaluation.scoring.matches import Match, keys, match_key
from evaluation.scoring.metrics import Floats, length_counts, score_against
from evaluation.scoring.settings import Settings, check_distinct, choose_baseline
from evaluation.scoring.study import variant_methods
from kwtweet.errors import InputError, KWTweetError
from kwtweet.signature import data_hash
from kwtweet.stats.folds import post_folds
from kwtweet.text.normalise import normalise

# A method's name, and its keywords by post id.
Predictions = Mapping[str, Mapping[str, Sequence[str]]]

_FEWEST_POSTS_A_TASK = 200


@dataclass(frozen=True)
class Task:
    methods: list[str]
    start: int
    stop: int
    fold: int | None = None  # test on this fold only, after training on the others


@dataclass
class Outcome:
    """One method's work on some of the posts."""

    method: str
    posts: list[int]
    scores: dict[Match, Floats]
    errors: dict[int, str]
    # Variants of YAKE are only scored, and leave these two empty.
    lengths: Floats
    keywords: list[Sequence[str] | None] = field(default_factory=list)


class Experiment:
    def __init__(
        self,
        gold: GoldSet,
        settings: Settings,
        predictions: Predictions | None = None,
        own: Mapping[str, Extractor] | None = None,
    ) -> None:
        """`predictions` were made elsewhere, and `own` extractors are not in the registry."""
        self.gold = gold
        self.predictions = predictions or {}
        self.methods = [*settings.methods, *(own or {}), *self.predictions]
        self.settings = replace(
            settings,
            language=settings.language or gold.language or "en",
            baseline=choose_baseline(self.methods, settings.baseline),
        )
        specs = [*settings.methods, *(variant_methods() if settings.study else [])]
        check_distinct([*dict.fromkeys(specs), *(own or {}), *self.predictions])
        self.extractors = {spec: create(spec, settings.max_words) for spec in specs} | dict(
            own or {}
        )
        self.matches = [settings.match]
        if settings.study:
            self.matches.append(Match.DEFAULT if settings.match == Match.EXACT else Match.EXACT)
        self._choose_posts()

    def _choose_posts(self) -> None:
        """Those with gold and a text. Predictions alone can also be scored where there is none."""
        labelled = [post for post in self.gold.records if any(map(normalise, post.keywords))]
        self.records = [
            record
            for record in labelled
            if record.post.text.strip()
            or (
                not self.extractors
                and any(record.post.id in given for given in self.predictions.values())
            )
        ]
        self.without_gold = len(self.gold.records) - len(labelled)
        self.without_text = len(labelled) - len(self.records)
        known = {record.post.id for record in self.gold.records}
        for name, given in self.predictions.items():
            if known.isdisjoint(given):
                raise InputError(f"None of the post ids in {name} is in the gold set.")
        if not labelled:
            raise InputError("There is nothing to score: no post has gold keywords.")
        if not self.records:
            raise InputError(
                f"None of the {len(labelled):,} posts has a text to extract keywords from. "
                "Import or hydrate the texts first."
            )
        texts = [record.post.text for record in self.records]
        self.batch = Batch(
            texts, self.settings.language, self.settings.seed, self.settings.spacy_model
        )

    @cached_property
    def data_hash(self) -> str:
        return data_hash([post.post.id, post.post.text, post.keywords] for post in self.records)

    @cached_property
    def folds(self) -> list[int]:
        posts = [record.post for record in self.records]
        by_author = self.settings.folds_by == FoldsBy.AUTHOR
        authors = [post.author for post in posts] if by_author else None
        return post_folds([post.text or post.id for post in posts], authors, self.settings.seed)

    def tasks(self, pieces: int = 16) -> list[Task]:
        """The longest first. How the work is cut changes no figure."""
        posts, folds = len(self.records), sorted(set(self.folds))
        trained: list[Task] = []
        whole: list[str] = []
        piecewise: list[str] = []
        for name, extractor in self.extractors.items():
            if isinstance(extractor, Trainable):
                trained += [Task([name], 0, posts, fold) for fold in folds]
            else:
                (whole if extractor.uses_corpus else piecewise).append(name)
        whole += self.predictions
        step = max(_FEWEST_POSTS_A_TASK, math.ceil(posts / pieces))
        tasks = [
            Task(piecewise, start, min(start + step, posts)) for start in range(0, posts, step)
        ]
        return trained + [task for task in (Task(whole, 0, posts), *tasks) if task.methods]

    def run(self, task: Task, tick: Callable[[], object] = lambda: None) -> list[Outcome]:
        """`tick` is called between steps, and may raise to stop the work."""
        outcomes = []
        for posts in self._blocks(task):
            batch = self.batch.subset(posts)
            gold = {match: self._gold_keys(posts, match) for match in self.matches}
            for method in task.methods:
                tick()
                found = self._keywords(method, posts, batch, task.fold)
                outcomes.append(self._score(method, posts, found, gold))
        return outcomes

    def _blocks(self, task: Task) -> Iterator[list[int]]:
        posts = range(task.start, task.stop)
        first = self.extractors.get(task.methods[0])
        if task.fold is not None:
            yield [post for post in posts if self.folds[post] == task.fold]
        elif first is None or first.uses_corpus:
            yield list(posts)
        else:
            yield from blocks(posts, lambda post: self.batch.texts[post], SMALL_BLOCK)

    def _gold_keys(self, posts: list[int], match: Match) -> list[set[str]]:
        key = match_key(match, self.settings.language)
        return [set(keys(self.records[post].keywords, key)) for post in posts]

    def _keywords(
        self, method: str, posts: list[int], batch: Batch, fold: int | None
    ) -> Sequence[Sequence[str] | Exception]:
        if method in self.predictions:
            return [self.predictions[method].get(self.records[post].post.id, []) for post in posts]
        ranker: Ranker = self.extractors[method]
        if isinstance(ranker, Trainable):
            rest = [post for post, its_fold in enumerate(self.folds) if its_fold != fold]
            try:
                if not rest:
                    raise InputError("Cross-validation needs at least two different texts.")
                gold = [self.records[post].keywords for post in rest]
                ranker = ranker.train(self.batch.subset(rest), gold)
            except KWTweetError as error:  # too few labels should not cost the other methods
                return [error] * len(posts)
        return [
            found if isinstance(found, Exception) else [keyword for keyword, _ in found]
            for found in extract_each(ranker, batch, self.settings.top)
        ]

    def _score(
        self,
        method: str,
        posts: list[int],
        found: Sequence[Sequence[str] | Exception],
        gold: dict[Match, list[set[str]]],
    ) -> Outcome:
        errors = {
            post: _cause(error, self.batch.texts[post])
            for post, error in zip(posts, found, strict=True)
            if isinstance(error, Exception)
        }
        keywords = [None if isinstance(each, Exception) else each for each in found]
        top, language = self.settings.top, self.settings.language
        is_main = method in self.methods
        scores = {
            match: score_against(keywords, gold[match], top, match_key(match, language))
            for match in (self.matches if is_main else self.matches[:1])
        }
        if not is_main:
            return Outcome(method, posts, scores, errors, np.empty(0))
        match = self.settings.match
        lengths = length_counts(keywords, gold[match], top, match_key(match, language))
        return Outcome(method, posts, scores, errors, lengths, keywords)


def _cause(error: Exception, text: str) -> str:
    """Why a method failed, without the post's words: reports outlive a removed text."""
    if isinstance(error, KWTweetError):
        return str(error)
    words = set(re.findall(r"\w+", text.casefold()))
    message = re.sub(
        r"\w+", lambda word: "…" if word[0].casefold() in words else word[0], str(error)
    )
    return f"{type(error).__name__}: {message[:200]}"
