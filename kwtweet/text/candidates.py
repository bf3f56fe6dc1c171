"""The words and phrases of a post that could be keywords."""

from itertools import groupby

from kwtweet.text.languages import stop_words
from kwtweet.text.normalise import decode_entities, normalise
from kwtweet.text.tokens import is_word, tokenise


def word_runs(text: str) -> list[list[str]]:
    """Normalised words, in runs that punctuation, links and emoji break."""
    tokens = tokenise(decode_entities(text))
    forms = (normalise(token) if is_word(token) else "" for token in tokens)
    return [list(run) for wordy, run in groupby(forms, bool) if wordy]


def candidate_phrases(text: str, language: str = "en", max_words: int = 3) -> list[str]:
    """Each distinct phrase with no stop word at either end, normalised, in order of appearance."""
    stops = stop_words(language)
    phrases = (
        " ".join(run[start : end + 1])
        for run in word_runs(text)
        for start, first in enumerate(run)
        if first not in stops
        for end in range(start, min(start + max_words, len(run)))
        if run[end] not in stops
    )
    return list(dict.fromkeys(phrases))
