"""The words and phrases of a post that could be keywords."""

from functools import lru_cache
from itertools import chain, groupby

from kwtweet.text.languages import stop_words
from kwtweet.text.normalise import decode_entities, normalise, unspaced
from kwtweet.text.tokens import is_word, split_words


def word_runs(text: str, language: str = "") -> list[list[str]]:
    """Normalised words, in runs that punctuation, links and emoji break."""
    forms = chain.from_iterable(_forms(piece, language) for piece in decode_entities(text).split())
    return [list(run) for wordy, run in groupby(forms, bool) if wordy]


@lru_cache(1 << 16)
def _forms(piece: str, language: str) -> tuple[str, ...]:
    """No token holds white space, so each distinct piece between spaces is tokenised once."""
    return tuple(normalise(word, language) if is_word(word) else "" for word in split_words(piece))


def words_that_spell(key: str, text: str, language: str = "") -> list[str]:
    """The first run of the text's words that has this key. Empty if there is none."""
    for run in word_runs(text, language):
        for start in range(len(run)):
            spelled, end = "", start
            while end < len(run) and key.startswith(spelled := spelled + unspaced(run[end])):
                end += 1
                if spelled == key:
                    return run[start:end]
    return []


def candidate_phrases(text: str, language: str = "en", max_words: int = 3) -> list[str]:
    """Each distinct phrase with no stop word at either end, normalised, in order of appearance."""
    stops = stop_words(language)
    phrases = (
        " ".join(run[start : end + 1])
        for run in word_runs(text, language)
        for start, first in enumerate(run)
        if first not in stops
        for end in range(start, min(start + max_words, len(run)))
        if run[end] not in stops
    )
    return list(dict.fromkeys(phrases))
