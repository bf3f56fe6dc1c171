"""`tweet`: names and noun phrases first, by a fixed rule that needs no labels."""

import numpy as np

from evaluation.extractors.base import Extractor, Ranking
from evaluation.extractors.batch import Batch
from evaluation.extractors.tweet.phrases import Phrases, find_phrases, join_keys
from evaluation.extractors.tweet.rule import Rule
from evaluation.extractors.tweet.words import Column, Words, after, before

MAX_WORDS = 4
ESTABLISHED = 2  # for a phrase that is written in more than one context


class Tweet(Extractor):
    uses_corpus = True
    libraries = ("textblob", "wordfreq")

    def extract(self, batch: Batch, top: int) -> list[Ranking]:
        words, max_words = batch.shared(Words), self.max_words or MAX_WORDS
        rule = Rule(words)
        phrases = find_phrases(words, max_words, rule.is_modifier, rule.is_head)
        scores = rule.scores(phrases, max_words)
        phrases, scores = phrases.take(scores > 0), scores[scores > 0]
        scores[_is_established(phrases)] *= ESTABLISHED
        rows, counts = phrases.best_places(scores)
        best = phrases.take(rows)
        # A word is repeated by chance more easily than a phrase is.
        repetition = np.where(best.size > 1, counts, np.sqrt(counts))
        return best.rankings(scores[rows] * repetition, top)


def _is_established(phrases: Phrases) -> Column:
    """Contexts are counted and not posts, so that reposts establish nothing."""
    longer, keys = phrases.take(phrases.size > 1), phrases.words.key
    left, right = before(keys)[longer.first], after(keys)[longer.last]
    _, one_each = np.unique(join_keys(join_keys(left, longer.key), right), return_index=True)
    found, counts = np.unique(longer.key[one_each], return_counts=True)
    return np.isin(phrases.key, found[counts > 1])
