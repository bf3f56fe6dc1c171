"""`learned`: a candidate ranker in the line of KEA and MAUI, trained on gold keywords."""

from collections.abc import Sequence
from dataclasses import replace

from evaluation.extractors.base import Trainable
from evaluation.extractors.batch import Batch
from evaluation.extractors.learned.model import Model, train
from evaluation.extractors.learned.saving import load


class Learned(Trainable):
    libraries = ("numpy", "pystemmer", "textblob", "wordfreq")

    def train(self, batch: Batch, gold: Sequence[Sequence[str]]) -> Model:
        return train(batch, gold, self.max_words)

    def load(self, saved: bytes) -> Model:
        model = load(saved)
        return replace(model, max_words=min(model.max_words, self.max_words or model.max_words))
