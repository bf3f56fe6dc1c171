"""All that can be known of a token without its context."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple

import regex

from evaluation.extractors.tweet.tags import Tag, english_tag, tag_by_shape
from kwtweet.text.frequencies import zipf_values
from kwtweet.text.languages import stop_words
from kwtweet.text.normalise import normalise
from kwtweet.text.tokens import is_handle, is_hashtag, is_link, is_word

FUNCTION_WORD_ZIPF = 6  # one word in a thousand
_CACHE_SIZE = 1 << 15  # tokens, so that a stream of small batches reads the common ones once
_SHORTEST_PART, _LONGEST_PART = 3, 20
# Digits stay with a capital letter or an acronym before them: #G20Summit, #COVID19.
_CAMEL_CASE = regex.compile(r"\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+")
_UNSPACED = regex.compile(r"(\p{Hiragana})|[\p{Han}\p{Katakana}]")


class Shape(IntEnum):
    LOWER = 0
    TITLE = 1
    UPPER = 2
    MIXED = 3  # iPhone


class Role(IntEnum):
    PLAIN = 0
    HASHTAG = 1  # of one word
    JOINED_HASHTAG = 2  # #HurricaneIrma
    HASHTAG_PART = 3  # its Hurricane and its Irma
    POSSESSIVE = 4  # Kenya's
    OWNER = 5  # its Kenya


class Word(NamedTuple):
    spelling: str
    tag: Tag
    key: int = 0  # 0 for what cannot be in a keyword
    shape: Shape = Shape.LOWER
    role: Role = Role.PLAIN
    zipf: float = 0  # log10 of its uses in a billion words; 0 if it is too rare to be listed
    letters: int = 0
    is_stop: bool = False


GAP = Word("", Tag.GAP)
_LINK, _REPOST = Word("", Tag.LINK), Word("", Tag.REPOST)
_FULL_STOP, _MARK = Word("", Tag.FULL_STOP), Word("", Tag.MARK)


@lru_cache(_CACHE_SIZE)
def word_key(form: str) -> int:
    """The same number on every machine, so that a saved model can hold it in place of the word."""
    return int.from_bytes(blake2b(form.encode(errors="replace"), digest_size=8).digest()) | 1


@cache
def token_reader(language: str) -> Callable[[str], list[Word]]:
    return lru_cache(_CACHE_SIZE)(_Dictionary(language).read)


class _Dictionary:
    def __init__(self, language: str) -> None:
        self.is_english = language == "en"
        self.stops = stop_words(language)
        self.zipf = zipf_values(language)

    def read(self, token: str) -> list[Word]:
        """A token's words. Where it can be read in two ways, a gap lies between the readings."""
        if not token.isalnum() and is_link(token):
            return [_LINK]
        if not is_word(token):
            return [_REPOST if token == "RT" else _FULL_STOP if token in ".!?…:。¿¡" else _MARK]
        if is_handle(token):
            return [Word(token, Tag.HANDLE, word_key(normalise(token[1:])), letters=len(token))]
        if is_hashtag(token):
            return self._hashtag(token)
        if self.is_english and token.endswith(("'s", "’s", "'S", "’S")):
            return self._possessive(token)
        word = self._word(token, Role.PLAIN)
        if not token.isascii() and (script := _UNSPACED.match(token)):
            # One such character says about as much as three letters. Hiragana spells grammar.
            return [_MARK] if script[1] else [word._replace(letters=3 * word.letters), GAP]
        return [word]

    def _possessive(self, token: str) -> list[Word]:
        """The bare word ends a phrase (North Korea), and the whole starts one (Mother's Day)."""
        owner, whole = self._word(token[:-2], Role.OWNER), self._word(token, Role.PLAIN)
        if owner.is_stop:
            return [whole]
        return [owner, GAP, owner._replace(spelling=token, key=whole.key, role=Role.POSSESSIVE)]

    def _hashtag(self, token: str) -> list[Word]:
        name = token[1:]
        parts = _CAMEL_CASE.findall(name)
        if len(parts) == 1:
            parts = self._two_words(name)
        if len(parts) < 2:
            return [self._word(name, Role.HASHTAG)]
        whole = self._word(name, Role.JOINED_HASHTAG)._replace(spelling=token)
        return [GAP, *(self._word(part, Role.HASHTAG_PART) for part in parts), GAP, whole]

    def _two_words(self, name: str) -> list[str]:
        """The likeliest two listed words that make up an unlisted one, if there are any."""
        form, zipf = name.lower(), self.zipf
        cuts = [
            (zipf[form[:cut]] + zipf[form[cut:]], cut)
            for cut in range(_SHORTEST_PART, min(len(form) - _SHORTEST_PART, _LONGEST_PART) + 1)
            if form[:cut] in zipf and form[cut:] in zipf
        ]
        if not cuts or form in zipf:
            return []
        cut = max(cuts)[1]
        return [name[:cut], name[cut:]]

    def _word(self, spelling: str, role: Role) -> Word:
        form = normalise(spelling)
        if not form:
            return _MARK
        zipf, is_stop = self.zipf.get(form, 0), form in self.stops
        if self.is_english:
            tag = english_tag(form)
        else:
            # Without a lexicon all function words are alike, and many stop lists miss some.
            is_stop = is_stop or zipf >= FUNCTION_WORD_ZIPF
            tag = Tag.PREPOSITION if is_stop else Tag.NOUN if zipf else tag_by_shape(form)
        return Word(spelling, tag, word_key(form), _shape(spelling), role, zipf, len(form), is_stop)


def _shape(spelling: str) -> Shape:
    if spelling == spelling.lower():
        return Shape.LOWER
    if spelling.isupper() and len(spelling) > 1:
        return Shape.UPPER
    return Shape.TITLE if spelling[0].isupper() else Shape.MIXED
