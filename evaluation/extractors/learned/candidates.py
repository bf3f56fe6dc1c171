"""The phrases that the model chooses among: all that `tweet` scores, and looser ones."""

from dataclasses import dataclass

from evaluation.extractors.tweet.dictionary import Shape
from evaluation.extractors.tweet.phrases import Phrases, find_phrases
from evaluation.extractors.tweet.rule import Rule
from evaluation.extractors.tweet.tags import Tag
from evaluation.extractors.tweet.words import Column, after, among


@dataclass(frozen=True)
class Candidates:
    """A row for each distinct phrase of each post, at the place where the rule likes it best."""

    phrases: Phrases
    repeats: Column
    rule_score: Column
    rule_rank: Column

    def __len__(self) -> int:
        return len(self.repeats)

    def take(self, rows: Column) -> "Candidates":
        columns = (self.repeats, self.rule_score, self.rule_rank)
        return Candidates(self.phrases.take(rows), *(column[rows] for column in columns))


def find_candidates(rule: Rule, max_words: int) -> Candidates:
    words = rule.words
    dangles = among(words.tag, Tag.DETERMINER, Tag.CONJUNCTION, Tag.TO_OR_MODAL)
    phrases = find_phrases(words, max_words, words.key != 0, ~dangles)
    scores = rule.scores(phrases, max_words)
    kept = (scores > 0) | _is_plausible(rule, phrases)
    phrases, scores = phrases.take(kept), scores[kept]
    rows, repeats = phrases.best_places(scores)
    order, ranks = phrases.take(rows).ranked(scores[rows])
    return Candidates(phrases.take(rows[order]), repeats[order], scores[rows[order]], ranks)


def _is_plausible(rule: Rule, phrases: Phrases) -> Column:
    words, first, last, size = rule.words, phrases.first, phrases.last, phrases.size
    is_solid = ~words.is_stop | (words.shape != Shape.LOWER)
    opens = among(words.tag, Tag.ADJECTIVE, Tag.NOUN, Tag.NUMBER, Tag.DETERMINER, Tag.VERB)
    closes = among(words.tag, Tag.NOUN, Tag.PLURAL, Tag.PRONOUN)
    ends_noun_phrase = rule.is_head & ~after(rule.is_head)
    return (
        (size == 1)
        | (size == 2) & (is_solid | opens)[first] & (is_solid | closes)[last]  # thank you
        | (size == 3) & is_solid[first] & is_solid[last]  # island was destroyed
        | ends_noun_phrase[last] & (~words.is_stop[first] | (size == 3))  # in the hospital
    )
