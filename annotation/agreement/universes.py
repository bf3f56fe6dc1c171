"""What the rows of the keyword / not-keyword table are. That choice decides kappa."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from annotation.agreement.overlap import Keywords, votes_of
from annotation.agreement.posts import AnsweredPost
from kwtweet.errors import InputError, unknown
from kwtweet.text.candidates import candidate_phrases, word_runs, words_that_spell
from kwtweet.text.normalise import distinct_keywords, keyword_key, normalise, unspaced
from kwtweet.text.tokens import close_up


class Universe(StrEnum):
    CANDIDATES = "candidates"
    WORDS = "words"
    PROPOSED = "proposed"

    @classmethod
    def named(cls, name: str | None) -> "Universe":
        try:
            return cls((name or cls.CANDIDATES).lower())
        except ValueError:
            raise InputError(unknown("universe", str(name), cls)) from None

    @property
    def explanation(self) -> str:
        return _EXPLANATIONS[self]


_EXPLANATIONS = {
    Universe.CANDIDATES: "Every phrase of one to three words in the post with no stop word at "
    "either end, plus everything that was proposed.",
    Universe.WORDS: "Every word, marked when it lies in a keyword, so overlapping phrases earn "
    "partial credit.",
    Universe.PROPOSED: "Only what somebody proposed. A diagnostic: with two raters it is never "
    "above zero.",
}


class Ratings(NamedTuple):
    """One post in one universe."""

    given: int  # the rows that its text gives
    added: Keywords  # the rows that are there only because somebody marked them
    marks: Mapping[str, Keywords]  # by annotator

    def rows_by_votes(self) -> tuple[int, ...]:
        """How many rows have no vote, one vote, and so on up to a vote from every rater."""
        rows = [self.given + len(self.added)] + [0] * len(self.marks)
        for votes in votes_of(self.marks.values()).values():
            rows[0] -= 1
            rows[votes] += 1
        return tuple(rows)

    def of_pair(self, first: str, second: str) -> tuple[int, int, int]:
        """The same, as if only these two had answered."""
        one, other = self.marks[first], self.marks[second]
        marked, both = one | other, len(one & other)
        return self.given + len(self.added & marked) - len(marked), len(marked) - both, both


def ratings_of(post: AnsweredPost, universe: Universe) -> Ratings | None:
    """None if the universe is drawn from a text that the post lacks."""
    if universe is Universe.PROPOSED:
        return Ratings(0, Keywords().union(*post.keys.values()), post.keys)
    if universe is Universe.CANDIDATES:
        phrases = post.phrases()
        return Ratings(*phrases, post.keys) if phrases else None
    if not post.text:
        return None
    words = _words(post.text, post.language)
    marked = _words_by_key(post, words)
    marks = {
        annotator: Keywords().union(*[marked[keyword_key(each, post.language)] for each in own])
        for annotator, own in post.typed.items()
    }
    return Ratings(len(words), Keywords().union(*marks.values()) - words, marks)


TABLE_HEADER = ("id", "raters", "case", "keyword", "not_keyword")


def table_rows(
    posts: Iterable[AnsweredPost], universe: Universe
) -> Iterator[tuple[str, int, str, int, int]]:
    """The keyword / not-keyword table that kappa is computed from."""
    for post in posts:
        if post.released_candidates is not None:  # their number does not say what they are
            post = replace(post, released_candidates=None)
        raters = len(post.keys)
        if raters > 1 and (ratings := ratings_of(post, universe)):
            votes = votes_of(ratings.marks.values())
            cases = {key: key for key in votes} | _readable_rows(post, universe)
            for key in sorted(cases, key=cases.__getitem__):
                yield post.id, raters, cases[key], votes.get(key, 0), raters - votes.get(key, 0)


def _readable_rows(post: AnsweredPost, universe: Universe) -> dict[str, str]:
    if universe is Universe.WORDS:
        return {word: word for word in _words(post.text, post.language)}
    proposed = distinct_keywords(chain.from_iterable(post.typed.values()), post.language)
    rows = {key: normalise(keyword, post.language) for key, keyword in proposed.items()}
    if universe is Universe.CANDIDATES:
        phrases = candidate_phrases(post.text, post.language)
        rows |= {unspaced(phrase): close_up(phrase) for phrase in phrases}
    return rows


def _words_by_key(post: AnsweredPost, words: Keywords) -> dict[str, Keywords]:
    """Every spelling of a keyword marks the same words: the text's, if the text spells it."""
    marked: dict[str, Keywords] = {}
    for keyword in set(chain.from_iterable(post.typed.values())):
        key, own = keyword_key(keyword, post.language), _words_marked(keyword, post.language)
        if not own <= words:
            own = frozenset(words_that_spell(key, post.text, post.language)) or own
        marked[key] = marked[key] | own if key in marked else own
    return marked


def _words(text: str, language: str) -> Keywords:
    return frozenset(chain.from_iterable(word_runs(text, language)))


@lru_cache(1 << 16)
def _words_marked(keyword: str, language: str) -> Keywords:
    """A keyword that holds no word, such as an emoji, is a row by itself."""
    form = normalise(keyword, language)
    if form.isascii() and form.replace(" ", "").isalpha():  # most keywords
        return frozenset(form.split())
    return _words(form, language) or frozenset([form] if form else [])
