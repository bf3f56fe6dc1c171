"""Train a model, and rank posts' candidates with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evaluation.extractors.base import Ranking
from evaluation.extractors.batch import Batch
from evaluation.extractors.learned.candidates import Candidates, find_candidates
from evaluation.extractors.learned.counts import Counts, OutOfFold
from evaluation.extractors.learned.features import Features
from evaluation.extractors.learned.keyphraseness import FeatureTemplates, Keyphraseness
from evaluation.extractors.learned.network import Network, fit
from evaluation.extractors.tweet.dictionary import phrase_key, word_key
from evaluation.extractors.tweet.phrases import Phrases, join_keys
from evaluation.extractors.tweet.scorer import PhraseScorer
from evaluation.extractors.tweet.words import Column, Words
from kwtweet.errors import InputError
from kwtweet.stats.folds import assign_folds
from kwtweet.text.duplicates import duplicate_key
from kwtweet.text.hashtags import hashtag_words
from kwtweet.text.normalise import normalise, unspaced
from kwtweet.text.tokens import has_unspaced, tokenise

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
    other_languages: tuple[str, ...] = ()  # of a mixed set

    def extract(self, batch: Batch, top: int) -> list[Ranking]:
        # The weights hold only for posts that are read as the training posts were.
        given = batch.languages or [batch.language] * len(batch.texts)
        languages = [each if each in self.other_languages else self.language for each in given]
        if languages != list(given):
            batch = replace(batch, language=self.language, languages=languages)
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
    # A post without gold is not scored, so it is no evidence against its phrases either.
    labelled = [
        index
        for index, text in enumerate(batch.texts)
        if text.strip() and any(map(normalise, gold[index]))
    ]
    batch = batch.subset(labelled)
    keywords = [list(filter(normalise, gold[index])) for index in labelled]
    longest = max((len(_readings(each, "")[0]) for own in keywords for each in own), default=1)
    max_words = min(longest, max_words or MAX_WORDS)

    scorer = PhraseScorer(Words(batch))
    candidates = find_candidates(scorer, max_words)
    is_gold = _is_gold(
        candidates.phrases, keywords, batch.languages or [batch.language] * len(labelled)
    )
    _check_enough(candidates.phrases.post[is_gold])

    templates = FeatureTemplates(scorer.words, batch.language)
    inner_folds = assign_folds(list(map(duplicate_key, batch.texts)), INNER_FOLDS, batch.seed)
    counts = OutOfFold(templates.observations(candidates.phrases, is_gold), np.array(inner_folds))
    rows = _sample(candidates, batch.seed)
    table = Features(scorer, Keyphraseness(templates, counts)).table(candidates.take(rows))
    network = fit(table, is_gold[rows], candidates.phrases.post[rows], batch.seed)
    others = tuple(sorted(set(batch.languages) - {batch.language}))
    return Model(batch.language, max_words, len(labelled), counts.whole.pruned(), network, others)


def _is_gold(phrases: Phrases, gold: list[list[str]], languages: Sequence[str]) -> Column:
    """Whether a phrase is a gold keyword, with its words apart or run together."""
    found = [
        (phrase_key(word_key(normalise(word, language)) for word in words), post)
        for post, (keywords, language) in enumerate(zip(gold, languages, strict=True))
        for keyword in keywords
        for words in _readings(keyword, language)
    ]
    keys = join_keys(*np.array(found, np.uint64).reshape(-1, 2).T)
    return np.isin(phrases.key_in_post, keys) | np.isin(
        phrases.with_hashtags_split().key_in_post, keys
    )


def _readings(keyword: str, language: str) -> list[list[str]]:
    form = normalise(keyword, language)
    words = tokenise(form) if has_unspaced(form) else form.split()
    if keyword.startswith("#") and len(words) == 1:
        return [words, hashtag_words(keyword[1:], language)]
    return [words, [unspaced(form)]]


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
