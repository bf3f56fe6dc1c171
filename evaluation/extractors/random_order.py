"""The random baseline: candidate phrases in a seeded random order."""

import zlib

import numpy as np
from pydantic import Field

from evaluation.extractors.base import Extractor, Ranking
from evaluation.extractors.batch import Batch
from evaluation.extractors.frequencies import content_ngrams


class RandomOrder(Extractor):
    max_words: int = Field(default=3, ge=1, le=10)

    def extract(self, batch: Batch, top: int) -> list[Ranking]:
        candidates = content_ngrams(batch, self.max_words)
        sizes = np.bincount(candidates.post, minlength=len(batch.texts))
        # Seeded by the text too, so that a post's draw does not depend on its batch.
        draws = [
            np.random.default_rng([batch.seed, zlib.crc32(text.encode(errors="replace"))]).random(
                size
            )
            for text, size in zip(batch.texts, sizes, strict=True)
        ]
        return candidates.ranked(np.concatenate([[], *draws]), top)
