"""TF-IDF (Spärck Jones 1972, "A Statistical Interpretation of Term Specificity").

Weigh each n-gram without stop words by its count, and by its rarity in the posts at hand.
"""

from pydantic import Field

from evaluation.extractors.base import Extractor, Ranking
from evaluation.extractors.batch import Batch
from evaluation.extractors.frequencies import content_ngrams, document_frequencies, idf


class TfIdf(Extractor):
    uses_corpus = True

    max_words: int = Field(default=3, ge=1, le=10)
    min_characters: int = Field(default=2, ge=2, le=100)

    def extract(self, batch: Batch, top: int) -> list[Ranking]:
        candidates = content_ngrams(batch, self.max_words, self.min_characters)
        rarity = idf(*document_frequencies(batch, candidates))
        return candidates.ranked(candidates.count * rarity, top)
