"""Propose a correction to a keyword, from its own post's text. No Django."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import regex

from kwtweet.text.frequencies import zipf_values
from kwtweet.text.normalise import decode_entities, keyword_key, normalise
from kwtweet.text.tokens import LINK, has_unspaced, is_word, tokenise

_LINK = regex.compile(r"\s*(?i:https?://|www\.)\S*|\s*(?=\S*/)" + LINK)
# Not the signs of hashtags and C++, nor an abbreviation's last dot, nor an apostrophe.
_STRAY = regex.compile(
    r"^(?:[\s,;:!?…*~|–—]|-(?!\d))+|"
    r"^\.+(?!\p{L})|[\s,;:…*~|\-–—،、。，]+$|(?<!\.\p{L}{1,2})\.+$|[!?]{2,}$"
)
_PAIRS = {"(": ")", "[": "]", '"': '"', "“": "”", "«": "»"}
_PLURAL_ENDINGS = {
    "en": [("", "s"), ("", "es"), ("y", "ies"), ("man", "men")],
    "es": [("", "s"), ("", "es"), ("ón", "ones"), ("z", "ces")],
    "fr": [("", "s"), ("", "x"), ("al", "aux")],
    "pt": [("", "s"), ("", "es"), ("ão", "ões"), ("l", "is"), ("m", "ns")],
}
_LEAST_LETTERS = 4
_TWO_SLIPS_FROM = 8  # letters


class Kind(StrEnum):
    TYPO = "typo"
    NUMBER = "number"
    STRAY = "stray"


class Correction(NamedTuple):
    kind: Kind
    replacement: str  # empty: drop the keyword


def corrections(
    keywords: list[str], absent: list[str], text: str, language: str
) -> Iterator[tuple[str, Correction]]:
    """`absent` are the keywords that the text lacks."""
    for keyword in keywords:
        trimmed = _trimmed(keyword)
        if keyword in absent and trimmed and (found := _as_in_post(trimmed, text, language)):
            yield keyword, found
        elif trimmed != " ".join(keyword.split()):
            yield keyword, Correction(Kind.STRAY, trimmed)


def _trimmed(keyword: str) -> str:
    """Without links, and without punctuation that was picked up at either end."""
    if keyword.replace(" ", "").isalnum():
        return " ".join(keyword.split())
    keyword, before = _LINK.sub("", decode_entities(keyword)), ""
    while keyword != before:
        before, keyword = keyword, _STRAY.sub("", " ".join(keyword.split()))
        for opening, closing in _PAIRS.items():
            inner = keyword.removeprefix(opening).removesuffix(closing)
            if not {opening, closing} & set(inner):
                keyword = inner
    return keyword if keyword_key(keyword) else ""


def _as_in_post(keyword: str, text: str, language: str) -> Correction | None:
    """The one phrase of the post that the keyword is a slip for."""
    from jellyfish import damerau_levenshtein_distance

    if has_unspaced(keyword):
        return None  # one character there is a word, not a slip
    typed, key = normalise(keyword, language).split(), keyword_key(keyword, language)
    allowed = 0 if len(key) < _LEAST_LETTERS else 1 if len(key) < _TWO_SLIPS_FROM else 2
    slips: dict[int, dict[str, str]] = {}
    for phrase in _phrases(text, len(typed) + 1):
        other = keyword_key(phrase, language)
        if abs(len(other) - len(key)) > 3 or other == key:
            continue
        written = normalise(phrase, language).split()
        if _differ_in_number(typed, written, language):
            is_possessive = len(written) > 1 and phrase.istitle() and other == f"{key}s"
            return None if is_possessive else Correction(Kind.NUMBER, phrase)  # Stephen Kings book
        distance = damerau_levenshtein_distance(key, other)
        if distance <= allowed and _is_misspelling(typed, written, language):
            slips.setdefault(distance, {}).setdefault(other, phrase)
    nearest = list(slips[min(slips)].values()) if slips else []
    return Correction(Kind.TYPO, nearest[0]) if len(nearest) == 1 else None


def _phrases(text: str, most_words: int) -> Iterator[str]:
    tokens = tokenise(decode_entities(text))
    for start in range(len(tokens)):
        for end in range(start, min(start + most_words, len(tokens))):
            if not is_word(tokens[end]):
                break
            yield " ".join(tokens[start : end + 1])


def _differ_in_number(typed: list[str], written: list[str], language: str) -> bool:
    def is_plural(singular: str, plural: str) -> bool:
        return len(singular) > 2 and any(
            singular.endswith(one) and singular.removesuffix(one) + many == plural
            for one, many in _PLURAL_ENDINGS.get(language, ())
        )

    return len(typed) == len(written) and all(
        first == second or is_plural(first, second) or is_plural(second, first)
        for first, second in zip(typed, written, strict=True)
    )


def _is_misspelling(typed: list[str], written: list[str], language: str) -> bool:
    """A real word may be meant ("Iran" beside "Iraq"), or may mend a typo in the post itself."""
    own = [word for word in typed if word not in written]
    digits = [[sign for sign in "".join(words) if sign.isdigit()] for words in (typed, written)]
    known = zipf_values(language)
    return digits[0] == digits[1] and any(word not in known for word in own)
