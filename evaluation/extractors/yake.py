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
from kwtweet.text.tokens import close_up, has_unspaced, is_hiragana, is_word, split_words

# The library does not find its Czech list, decodes the next two wrongly, and the last two are thin.
_REPLACED_LISTS = {"cs", "lt", "sk", "ja", "zh"}
_PADDING = "\ua000"  # a letter of the Yi script, which the library counts and no such text has


@cache
def library_stop_words(language: str) -> set[str]:
    if language in _REPLACED_LISTS or language not in YAKE_LANGUAGES:
        return set(stop_words(language))
    return KeywordExtractor(lan=language).stopword_set


def _cut_into_words(text: str, language: str) -> str:
    """The library cuts only at spaces and ASCII marks, and takes short words for stop words."""
    if not has_unspaced(text):
        return text
    stops = stop_words(language)

    def spell(token: str) -> str:
        if not is_word(token):
            return "." if token in ".!?。！？" else ","
        is_short = len(token) == 2 and has_unspaced(token) and not is_hiragana(token)
        return token + _PADDING if is_short and token not in stops else token

    # Beside a piece of several words, a space ends a clause.
    pieces = [list(map(spell, split_words(piece))) for piece in text.split()]
    return " ".join(" ".join(words) + " ," * (len(words) > 1) for words in pieces)


def as_written(keyword: str) -> str:
    return close_up(keyword.replace(_PADDING, "")) if has_unspaced(keyword) else keyword


def analyse(text: str, language: str, window: int, max_words: int = 1) -> DataCore:
    """The library's view of a text, with the five features of every term."""
    config = {"windows_size": window, "n": max_words}
    core = DataCore(
        _cut_into_words(text, language).replace("\n", " "), library_stop_words(language), config
    )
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
            found = library.extract_keywords(_cut_into_words(text, batch.language))
            if not found:
                # The library answers its own errors with no keywords. This raises them.
                analyse(
                    text, batch.language, self.window, self.max_words
                ).build_mult_terms_features()
            rankings.append([(as_written(keyword), float(score)) for keyword, score in found])
        return rankings
