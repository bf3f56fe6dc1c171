"""A row of numbers for each candidate. Saved models depend on them: see `FORMAT` in saving.py."""

import numpy as np

from evaluation.extractors.learned.candidates import Candidates
from evaluation.extractors.learned.keyphraseness import Keyphraseness
from evaluation.extractors.tweet.dictionary import Role, Shape
from evaluation.extractors.tweet.rule import Rule
from evaluation.extractors.tweet.tags import Tag
from evaluation.extractors.tweet.words import Column, Words, among

COLUMNS = 211


class Features:
    def __init__(self, rule: Rule, keyphraseness: Keyphraseness) -> None:
        self.rule, self.keyphraseness = rule, keyphraseness
        self.of_words = _table(_word_columns(rule))
        self.of_places = _table(_post_columns(rule) + _place_columns(rule))

    def table(self, candidates: Candidates) -> Column:
        phrases = candidates.phrases
        first, last = phrases.first, phrases.last
        own = self._phrase_columns(candidates) + self.keyphraseness.columns(phrases)
        around = (self.of_words[rows] for rows in (first, last, first - 1, last + 1))
        return np.hstack([_table(own), self.of_places[first], *around])

    def _phrase_columns(self, candidates: Candidates) -> list[Column]:
        rule, words, phrases = self.rule, self.rule.words, candidates.phrases
        averaged = (rule.is_name, rule.is_head, rule.is_modifier, words.is_stop, words.zipf)
        return [
            candidates.rule_score,
            np.log(candidates.rule_score + 0.01),
            np.log1p(candidates.rule_rank),
            np.log(candidates.repeats),
            np.log(phrases.size),
            phrases.size == 1,
            phrases.size == 2,
            np.log(phrases.total(words.letters)),
            *(phrases.total(column) / phrases.size for column in averaged),
            *(words.role[phrases.first] == role for role in Role),
            *(words.role[phrases.last] == role for role in Role),
        ]


def _word_columns(rule: Rule) -> list[Column]:
    words = rule.words
    return [
        rule.is_name,
        rule.is_head,
        rule.is_modifier,
        rule.worth,
        words.is_stop,
        words.zipf,
        words.zipf == 0,
        np.log1p(words.letters),
        words.shape == Shape.TITLE,
        words.shape == Shape.UPPER,
        *(words.tag == tag for tag in Tag),
    ]


def _post_columns(rule: Rule) -> list[Column]:
    words = rule.words
    counted = [words.key != 0, _is_content(words), rule.worth, rule.is_name]
    counted += [words.tag == tag for tag in (Tag.HANDLE, Tag.REPOST, Tag.LINK)]
    shared = (words.shape == Shape.UPPER, words.shape == Shape.TITLE, words.zipf == 0)
    length = np.maximum(words.post_total(words.key != 0), 1)
    return [
        words.is_shouted,
        *(np.log1p(words.post_total(column)) for column in counted),
        *(words.post_total(column & (words.key != 0)) / length for column in shared),
    ]


def _place_columns(rule: Rule) -> list[Column]:
    words = rule.words
    ends_sentence = among(words.tag, Tag.FULL_STOP, Tag.REPOST, Tag.LINK)
    sentence = np.cumsum(ends_sentence | (words.place == 0))
    is_repost = words.tag == Tag.REPOST
    passed = (words.tag == Tag.FULL_STOP, rule.is_head, _is_content(words), is_repost)
    return [
        words.opens_sentence,
        np.log1p(words.place),
        words.place / words.post_total(np.ones(len(words.place))),
        np.log1p(np.bincount(sentence, words.key != 0)[sentence]),
        *(np.log1p(_so_far(words, column)) for column in passed),
        *(
            np.log1p(words.post_total(column) - _so_far(words, column))
            for column in (rule.is_head, is_repost)
        ),
    ]


def _is_content(words: Words) -> Column:
    return (words.key != 0) & ~words.is_stop & (words.tag != Tag.HANDLE)


def _so_far(words: Words, column: Column) -> Column:
    """For each word, the count over its post up to and including it."""
    running = np.cumsum(column)
    return running - (running - column)[np.arange(len(column)) - words.place]


def _table(columns: list[Column]) -> Column:
    return np.ascontiguousarray(np.array(columns, np.float32).T)
