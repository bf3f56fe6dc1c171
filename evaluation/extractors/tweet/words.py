"""A batch's words as columns. Python looks at each distinct token once; numpy does the rest."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.extractors.batch import Batch
from evaluation.extractors.tweet.dictionary import GAP, Role, Shape, Word, token_reader
from evaluation.extractors.tweet.tags import NOUNS, Tag
from kwtweet.text.normalise import decode_entities
from kwtweet.text.tokens import tokenise

Column = NDArray[Any]

# Where more of a post's words than this have capitals, capitals do not mark names.
CAPITALISED_SHARE = 0.8
LONGEST_ACRONYM = 3


@contextmanager
def gc_paused() -> Iterator[None]:
    """For making many small objects that form no cycles. It saves a sixth of the time."""
    if not gc.isenabled():  # whoever turned it off will turn it on
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Words:
    """Every post's words in a row, with a gap after each post."""

    @gc_paused()
    def __init__(self, batch: Batch) -> None:
        self.distinct, self.number, bounds = _number_words(batch)
        self.posts = len(batch.texts)
        self.post = np.repeat(np.arange(self.posts), np.diff(bounds))
        self.place = np.arange(len(self.post)) - np.array(bounds)[self.post]

        spelling, tag, key, shape, role, zipf, letters, is_stop = zip(*self.distinct, strict=True)
        self.spelling = self.spread(spelling, object)
        self.usual_tag = self.spread(tag, np.int8)
        self.key = self.spread(key, np.uint64)
        self.shape = self.spread(shape, np.int8)
        self.role = self.spread(role, np.int8)
        self.zipf = self.spread(zipf, float)
        self.letters = self.spread(letters, float)
        self.is_listed_stop = self.spread(is_stop, bool)

        self.tag = _tags_in_context(self.usual_tag)
        self.opens_sentence = (self.role != Role.POSSESSIVE) & among(
            before(self.tag), Tag.GAP, Tag.FULL_STOP, Tag.HANDLE, Tag.LINK, Tag.REPOST
        )
        is_prose = (self.key != 0) & (self.tag != Tag.HANDLE) & (self.role == Role.PLAIN)
        capitals = self.post_total(is_prose & (self.shape != Shape.LOWER))
        self.is_capitalised = capitals > CAPITALISED_SHARE * self.post_total(is_prose)
        self.is_name = self._names()
        self.is_stop = self.is_listed_stop & ~self.is_name

    def post_total(self, values: Column) -> Column:
        """For each word, the sum over its post."""
        return np.bincount(self.post, values, self.posts)[self.post]

    def spread(self, values: Sequence[Any], dtype: type) -> Column:
        """A column, from a value for each distinct word."""
        return np.array(values, dtype)[self.number]

    def _names(self) -> Column:
        capital = (self.shape != Shape.LOWER) & (self.letters > 1) & (self.tag != Tag.INTERJECTION)
        capital &= ~self.is_capitalised | among(self.role, Role.HASHTAG, Role.HASHTAG_PART)
        unusual = among(self.tag, Tag.NAME, Tag.UNKNOWN)
        upper = self.shape == Shape.UPPER
        # An ordinary word in capitals is stressed, and any word can open a sentence.
        sure = capital & ~self.is_listed_stop & (unusual | ~upper & ~self.opens_sentence)
        # "Hurricane Irma" and "New York", even at the start of a sentence.
        leading = capital & among(self.tag, *NOUNS, Tag.ADJECTIVE) & after(sure)
        # "US", "UN" and "WHO" are no stop words, unless they are among other words in capitals.
        alone = upper & ~before(upper) & ~after(upper & ~unusual)
        acronym = capital & alone & (self.letters <= LONGEST_ACRONYM)
        acronym &= ~self.is_listed_stop | among(self.tag, Tag.PRONOUN, *NOUNS)
        names = sure | leading | acronym | upper & (self.tag == Tag.NAME) & ~self.is_listed_stop
        # "Windows 10", but not "Texas 10 people"
        is_version = (self.tag == Tag.NUMBER) & ~self.is_listed_stop & before(names)
        return names | is_version & ~among(after(self.tag), *NOUNS, Tag.ADJECTIVE)


def before(column: Column) -> Column:
    """For each word, the value of the word before it. The first gets that of the last gap."""
    return np.roll(column, 1)


def after(column: Column) -> Column:
    return np.roll(column, -1)


def among(codes: Column, *wanted: int) -> Column:
    """As np.isin, for small codes, and many times as fast."""
    table = np.zeros(len(Tag), bool)
    table[list(wanted)] = True
    return table[codes]


def _tags_in_context(usual: Column) -> Column:
    """A word is a verb in "to ban" and "ban the", and a noun in "the win" and "global warming"."""
    in_noun_phrase = among(before(usual), Tag.DETERMINER, Tag.ADJECTIVE)
    acts = (before(usual) == Tag.TO_OR_MODAL) | (after(usual) == Tag.DETERMINER) & ~in_noun_phrase
    tags = usual.copy()
    tags[among(usual, Tag.NOUN, Tag.PLURAL) & acts] = Tag.VERB
    tags[among(usual, Tag.VERB, Tag.VERB_S) & in_noun_phrase] = Tag.NOUN
    takes_object = among(after(usual), *NOUNS, Tag.DETERMINER, Tag.PRONOUN, Tag.ADJECTIVE)
    is_modified = in_noun_phrase | among(before(usual), Tag.NOUN, Tag.NAME)
    tags[(usual == Tag.GERUND) & is_modified & ~takes_object] = Tag.NOUN
    return tags


class _Memo(dict[str, list[int]]):
    def __init__(self, compute: Callable[[str], list[int]]) -> None:
        self.compute = compute

    def __missing__(self, key: str) -> list[int]:
        value = self[key] = self.compute(key)
        return value


def _number_words(batch: Batch) -> tuple[list[Word], Column, list[int]]:
    """The distinct words, the texts as a row of their numbers, and each text's bounds in it."""
    read = token_reader(batch.language)
    numbers = {GAP: 0}
    of_token = _Memo(lambda token: [numbers.setdefault(word, len(numbers)) for word in read(token)])
    # No token holds white space, so each distinct piece between spaces is tokenised only once.
    of_piece = _Memo(lambda piece: [n for token in tokenise(piece) for n in of_token[token]])
    row: list[int] = []
    bounds = [0]
    for text in batch.texts:
        row.extend(chain.from_iterable(map(of_piece.__getitem__, decode_entities(text).split())))
        row.append(0)
        bounds.append(len(row))
    return list(numbers), np.array(row, int), bounds
