"""Whether a keyword is written in a post."""

from collections.abc import Iterable

import regex

from kwtweet.text.normalise import decode_entities, normalise
from kwtweet.text.tokens import tokenise

# In these scripts, any run of letters can be a word.
_UNSPACED_LETTER = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}])")


def absent_keywords(keywords: Iterable[str], text: str) -> list[str]:
    """The keywords whose tokens do not stand in the text, whole and in a row."""
    haystack = _spaced(text)
    return [keyword for keyword in keywords if _spaced(keyword) not in haystack]


def _spaced(text: str) -> str:
    forms = filter(None, map(normalise, tokenise(decode_entities(text))))
    # "Kenya's" holds the keyword "Kenya".
    spaced = f" {' '.join(forms)} ".replace("'s ", " 's ")
    return _UNSPACED_LETTER.sub(r" \1 ", spaced).replace("  ", " ")
