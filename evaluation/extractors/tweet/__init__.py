"""`tweet`, KWTweet's own method, which needs no labels: weigh words by part of speech and rarity,
join them into names and noun phrases, and favour early, repeated and recurring ones."""

import numpy as np

from evaluation.extractors.base import Extractor, Ranking
from evaluation.extractors.batch import Batch
from evaluation.extractors.tweet.phrases import Phrases, find_phrases, join_keys
from evaluation.extractors.tweet.scorer import PhraseScorer
from evaluation.extractors.tweet.words import Column, Words, after, before

MAX_WORDS = 4
COLLOCATION = 2  # for a phrase that is written in more than one context


class Tweet(Extractor):
    uses_corpus = True
    libraries = ("textblob", "wordfreq")

    def extract(self, batch: Batch, top: int) -> list[Ranking]:
        words, max_words = batch.shared(Words), self.max_words or MAX_WORDS
        scorer = PhraseScorer(words)
        phrases = find_phrases(words, max_words, scorer.is_modifier, scorer.is_head)
        scores = scorer.scores(phrases, max_words)
        phrases, scores = phrases.take(scores > 0), scores[scores > 0]
        scores[_is_collocation(phrases)] *= COLLOCATION
        rows, counts = phrases.best_places(scores)
        best = phrases.take(rows)
        # A word is repeated by chance more easily than a phrase is.
        repetition = np.where(best.size > 1, counts, np.sqrt(counts))
        return best.rankings(scores[rows] * repetition, top)


def _is_collocation(phrases: Phrases) -> Column:
    """Contexts are counted and not posts, so that reposts add nothing."""
    longer, keys = phrases.take(phrases.size > 1), phrases.words.key
    left, right = before(keys)[longer.first], after(keys)[longer.last]
    _, one_each = np.unique(join_keys(join_keys(left, longer.key), right), return_index=True)
    found, counts = np.unique(longer.key[one_each], return_counts=True)
    return np.isin(phrases.key, found[counts > 1])
