"""The n-grams that TF-IDF and KP-Miner weigh, and the number of posts that hold each."""

import numpy as np

from evaluation.extractors.batch import Batch
from evaluation.extractors.candidates import Candidates, ngrams
from evaluation.extractors.parts_of_speech import tagged_words
from evaluation.extractors.words import Floats


def content_ngrams(batch: Batch, max_words: int, min_characters: int = 1) -> Candidates:
    words = batch.shared(tagged_words)
    return Candidates(ngrams(words, words.is_content, max_words).at_least(min_characters))


def document_frequencies(batch: Batch, candidates: Candidates) -> tuple[Floats, int]:
    """How many posts hold each candidate, and how many posts there are."""
    return np.bincount(candidates.phrase)[candidates.phrase].astype(float), len(batch.texts)


def idf(frequency: Floats, posts: int) -> Floats:
    """Smoothed by one. A lone post counts as one of two, or all its weights would be zero."""
    return np.log2((max(posts, 2) + 1) / (frequency + 1))
