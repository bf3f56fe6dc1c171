"""What the rows of the keyword / not-keyword table are. That choice decides kappa."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from kwtweet.errors import InputError, unknown
from kwtweet.text.candidates import candidate_phrases, word_runs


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


@dataclass(slots=True)
class AnsweredPost:
    id: str
    text: str
    answers: dict[str, frozenset[str]]  # each annotator's keywords, normalised
    group: int = 0


@dataclass(slots=True)
class Sheet:
    """One post in one universe: the rows that its text gives, and those each annotator marked."""

    given: Sequence[str]
    marks: dict[str, frozenset[str]]

    def of(self, annotators: Iterable[str]) -> "Sheet":
        """As if only these had answered."""
        return Sheet(self.given, {annotator: self.marks[annotator] for annotator in annotators})

    def votes(self) -> dict[str, int]:
        """For each row, how many marked it as a keyword."""
        votes = dict.fromkeys(self.given, 0)
        for rows in self.marks.values():
            for row in rows:
                votes[row] = votes.get(row, 0) + 1
        return votes

    def rows_by_votes(self) -> list[int]:
        """How many rows have no vote, one vote, and so on up to a vote from every rater."""
        votes = list(self.votes().values())
        return [votes.count(number) for number in range(len(self.marks) + 1)]


def sheet_for(post: AnsweredPost, universe: Universe, language: str) -> Sheet | None:
    """None if the universe is drawn from a text that the post lacks."""
    if universe is Universe.PROPOSED:
        return Sheet((), post.answers)
    if not post.text:
        return None
    if universe is Universe.CANDIDATES:
        return Sheet(candidate_phrases(post.text, language), post.answers)
    marks = {
        annotator: frozenset(
            word for keyword in keywords for word in words_of(keyword) or [keyword]
        )
        for annotator, keywords in post.answers.items()
    }
    return Sheet(words_of(post.text), marks)


TABLE_HEADER = ("id", "raters", "case", "keyword", "not_keyword")


def table_rows(
    posts: Iterable[AnsweredPost], universe: Universe, language: str
) -> Iterator[tuple[str, int, str, int, int]]:
    """The table that kappa is computed from: Table 7 of the KWTweet thesis."""
    for post in posts:
        raters = len(post.answers)
        if raters > 1 and (sheet := sheet_for(post, universe, language)):
            for case, votes in sorted(sheet.votes().items()):
                yield post.id, raters, case, votes, raters - votes


def words_of(text: str) -> list[str]:
    if text.isascii() and text.replace(" ", "").isalpha() and text.islower():
        return text.split()  # most keywords, once normalised
    return [word for run in word_runs(text) for word in run]
