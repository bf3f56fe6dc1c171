"""When a predicted keyword counts as a gold one."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import lru_cache

from evaluation.extractors.stems import stemmer
from kwtweet.text.normalise import normalise

Key = Callable[[str], str]


class Match(StrEnum):
    DEFAULT = "default"
    EXACT = "exact"
    STEMMED = "stemmed"


MATCH_NAMES = {Match.DEFAULT: "Normalised", Match.EXACT: "Exact", Match.STEMMED: "Stemmed"}


def match_key(match: Match, language: str = "en") -> Key:
    """The function whose result two keywords must share."""
    if match == Match.DEFAULT:
        return normalise
    if match == Match.EXACT:
        return lambda keyword: keyword.strip().casefold()
    stem = stemmer(language)
    return lru_cache(1 << 16)(lambda keyword: " ".join(map(stem, normalise(keyword).split())))


def keys(keywords: Iterable[str], key: Key) -> list[str]:
    """Each distinct keyword's key, in order. A keyword that comes to nothing is dropped."""
    return list(filter(None, dict.fromkeys(map(key, keywords))))


def spellings(keywords: Sequence[str], key: Key) -> dict[str, str]:
    """Those keys, each with its first spelling."""
    first = {key(keyword): keyword for keyword in reversed(keywords)}
    return {form: first[form] for form in keys(keywords, key)}
