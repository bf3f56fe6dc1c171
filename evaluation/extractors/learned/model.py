"""Train a model, and rank posts' candidates with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evaluation.extractors.base import Ranking
from evaluation.extractors.batch import Batch
from evaluation.extractors.learned.candidates import Candidates, find_candidates
from evaluation.extractors.learned.counts import Counts, OutOfFold
from evaluation.extractors.learned.features import Features
from evaluation.extractors.learned.keyphraseness import FeatureTemplates, Keyphraseness
from evaluation.extractors.learned.network import Network, fit
from evaluation.extractors.tweet.phrases import Phrases, join_keys, phrase_key
from evaluation.extractors.tweet.scorer import PhraseScorer
from evaluation.extractors.tweet.words import Column, Words
from kwtweet.errors import InputError
from kwtweet.stats.folds import assign_folds
from kwtweet.text.duplicates import duplicate_key
from kwtweet.text.normalise import distinct

MAX_WORDS = 6
FEWEST_POSTS = 10
INNER_FOLDS = 10
MOST_ROWS = 250_000  # that the network is fitted to; counts come from every post
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Model:
    language: str
    max_words: int
    posts: int  # that it learned from
    counts: Counts
    network: Network

    def extract(self, batch: Batch, top: int) -> list[Ranking]:
        scorer = PhraseScorer(batch.shared(Words))
        candidates = find_candidates(scorer, self.max_words)
        features = Features(
            scorer, Keyphraseness(FeatureTemplates(scorer.words, self.language), self.counts)
        )
        pieces = np.array_split(np.arange(len(candidates)), len(candidates) // _ROWS_AT_ONCE + 1)
        probabilities = [
            self.network.probabilities(features.table(candidates.take(rows))) for rows in pieces
        ]
        return candidates.phrases.rankings(np.concatenate(probabilities), top)


def train(batch: Batch, gold: Sequence[Sequence[str]], max_words: int | None = None) -> Model:
    forms = [list(distinct(keywords)) for keywords in gold]
    # A post without gold is not scored, so it is no evidence against its phrases either.
    labelled = [index for index, text in enumerate(batch.texts) if forms[index] and text.strip()]
    batch, forms = batch.subset(labelled), [forms[index] for index in labelled]
    longest = max((len(form.split()) for of_post in forms for form in of_post), default=1)
    max_words = min(longest, max_words or MAX_WORDS)

    scorer = PhraseScorer(Words(batch))
    candidates = find_candidates(scorer, max_words)
    is_gold = _is_gold(candidates.phrases, forms)
    _check_enough(candidates.phrases.post[is_gold])

    templates = FeatureTemplates(scorer.words, batch.language)
    inner_folds = assign_folds(list(map(duplicate_key, batch.texts)), INNER_FOLDS, batch.seed)
    counts = OutOfFold(templates.observations(candidates.phrases, is_gold), np.array(inner_folds))
    rows = _sample(candidates, batch.seed)
    table = Features(scorer, Keyphraseness(templates, counts)).table(candidates.take(rows))
    network = fit(table, is_gold[rows], candidates.phrases.post[rows], batch.seed)
    return Model(batch.language, max_words, len(labelled), counts.whole.pruned(), network)


def _is_gold(phrases: Phrases, forms: list[list[str]]) -> Column:
    keys = np.array([phrase_key(form) for of_post in forms for form in of_post], np.uint64)
    posts = np.repeat(np.arange(len(forms)), np.array([len(of_post) for of_post in forms], int))
    return np.isin(phrases.key_in_post, join_keys(keys, posts))


def _check_enough(posts: Column) -> None:
    if (count := len(np.unique(posts))) < FEWEST_POSTS:
        raise InputError(
            f"Learning needs at least {FEWEST_POSTS} posts with a gold keyword that is written "
            f"in their text, and there {'is' if count == 1 else 'are'} {count}."
        )


def _sample(candidates: Candidates, seed: int) -> Column:
    """The rows of as many whole posts, drawn at random, as come to about MOST_ROWS."""
    posts = candidates.phrases.post
    order = np.random.default_rng(seed).permutation(np.unique(posts))
    sizes = np.bincount(posts)[order]
    return np.flatnonzero(np.isin(posts, order[np.cumsum(sizes) - sizes < MOST_ROWS]))
