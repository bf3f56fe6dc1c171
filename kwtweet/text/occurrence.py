"""Whether a keyword is written in a post."""

from collections.abc import Iterable

from kwtweet.text.normalise import decode_entities, normalise
from kwtweet.text.tokens import tokenise


def absent_keywords(keywords: Iterable[str], text: str) -> list[str]:
    """The keywords whose tokens do not stand in the text, whole and in a row."""
    haystack = _spaced(text)
    return [keyword for keyword in keywords if _spaced(keyword) not in haystack]


def _spaced(text: str) -> str:
    forms = filter(None, map(normalise, tokenise(decode_entities(text))))
    # "Kenya's" holds the keyword "Kenya".
    return f" {' '.join(forms)} ".replace("'s ", " 's ")
