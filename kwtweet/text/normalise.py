"""The one rule by which two keywords are the same."""

import html
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

# html.unescape alone would also read the "&copy" of "cut&copy" as an entity.
_ENTITY = regex.compile(r"&#?\w{1,32};")
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ", "'") | dict.fromkeys("“”„‟", '"') | dict.fromkeys("‐‑‒–—―−", "-")
)
# Emoji presentation, direction marks and the like. Joiners stay: they change what is shown.
_INVISIBLE = regex.compile(r"[\u00ad\u200b\u2060\ufe0e\ufe0f\ufeff\p{Bidi_Control}]")
_SIGIL = regex.compile(r"(?<!\S)[#@]+(?!\u20e3)")
_LEADING = regex.compile(r"^(?:[\p{P}\s](?!\u20e3))+")
# The sharp of "C#" is part of the name.
_TRAILING = regex.compile(r"(?r)(?:(?!(?<=\p{L})#)[\p{P}\s])+\Z")
_EMOJI_ONLY = regex.compile(r"\p{Extended_Pictographic}+")


def decode_entities(text: str) -> str:
    """Decode complete HTML entities, once."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


@lru_cache(maxsize=1 << 17)
def normalise(keyword: str) -> str:
    """The form in which keywords are compared. Empty if nothing but punctuation was given."""
    if keyword.isascii() and keyword.replace(" ", "").isalnum():
        return " ".join(keyword.lower().split())
    # One step can uncover work for an earlier one ("&amp;#35;tag"), so repeat until stable.
    while (folded := _fold(keyword)) != keyword:
        keyword = folded
    return keyword


def _fold(keyword: str) -> str:
    keyword = _INVISIBLE.sub("", decode_entities(keyword)).strip()
    if _EMOJI_ONLY.fullmatch(keyword):
        return keyword  # NFKC would turn ‼ into punctuation, and then nothing is left
    keyword = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", keyword).casefold())
    keyword = _SIGIL.sub("", keyword.translate(_PLAIN_MARKS))
    return " ".join(_TRAILING.sub("", _LEADING.sub("", keyword)).split())


def distinct(keywords: Iterable[str]) -> dict[str, str]:
    """Each keyword's normal form and first spelling, in order. Empty ones are dropped."""
    spellings: dict[str, str] = {}
    for keyword in keywords:
        if form := normalise(keyword):
            spellings.setdefault(form, keyword)
    return spellings
