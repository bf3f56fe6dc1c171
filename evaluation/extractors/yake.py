"""YAKE (Campos et al. 2020, "YAKE! Keyword Extraction from Single Documents Using Multiple Local
Features"), by its library, at the settings of Farinha (2018): score terms by case, position,
frequency, context and spread, and combine them over n-grams."""

from functools import cache

from pydantic import Field
from yake import KeywordExtractor
from yake.data import DataCore

from evaluation.extractors.base import Extractor, Ranking
from evaluation.extractors.batch import Batch
from kwtweet.text.languages import YAKE_LANGUAGES, stop_words

# The library does not find the first of these lists, and decodes the others wrongly.
_MISREAD_LISTS = {"cs", "lt", "sk"}


@cache
def library_stop_words(language: str) -> set[str]:
    if language in _MISREAD_LISTS or language not in YAKE_LANGUAGES:
        return set(stop_words(language))
    return KeywordExtractor(lan=language).stopword_set


def analyse(text: str, language: str, window: int, max_words: int = 1) -> DataCore:
    """The library's view of a text, with the five features of every term."""
    config = {"windows_size": window, "n": max_words}
    core = DataCore(text.replace("\n", " "), library_stop_words(language), config)
    core.build_single_terms_features()
    return core


class Yake(Extractor):
    libraries = ("yake",)

    max_words: int = Field(default=2, ge=1, le=10)
    window: int = Field(default=1, ge=1, le=100)

    def extract(self, batch: Batch, top: int) -> list[Ranking]:
        library = KeywordExtractor(
            n=self.max_words,
            window_size=self.window,
            dedup_lim=1,
            top=top,
            stopwords=library_stop_words(batch.language),
        )
        rankings = []
        for text in batch.texts:
            found = library.extract_keywords(text)
            if not found:
                # The library answers its own errors with no keywords. This raises them.
                analyse(
                    text, batch.language, self.window, self.max_words
                ).build_mult_terms_features()
            rankings.append([(keyword, float(score)) for keyword, score in found])
        return rankings
