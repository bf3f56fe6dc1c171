"""How `tweet` scores phrases in a language that it has no parts of speech for.

Each two neighbouring words get a probability of being in one phrase. A run of words scores by its
words' weights, times the probability that it holds together and is cut off at both ends.
"""

from functools import cache

import numpy as np

from evaluation.extractors.tweet.dictionary import Role, word_key
from evaluation.extractors.tweet.phrases import Phrases, distinct_contexts, find_phrases, join_keys
from evaluation.extractors.tweet.scorer import (
    ADJECTIVE_OR_VERB,
    FULL_LETTERS,
    HALF,
    HANDLE,
    MINOR,
    POSITION_DECAY,
    rarity,
)
from evaluation.extractors.tweet.tags import Tag
from evaluation.extractors.tweet.words import Column, Words, after, among, before
from kwtweet.text.languages import iso_stop_words

NAME, HASHTAG = 1.5, 1.25  # weights, beside a word that may be a noun or a verb
RECURRENCE = 0.1  # a word's weight grows by its number of contexts in the set, to this power
LENGTH_DISCOUNT = 0.25  # a phrase's summed weight is divided by its length to this power

# The probability that a word continues the phrase of the word before it.
BESIDE_WEAK_WORD, BESIDE_NAME, USUALLY, AT_MOST = 0.1, 0.3, 0.4, 0.95
IN_LINKED_NAME, IN_NAME, IN_HASHTAG = 0.7, 0.8, 0.8


def score_chunks(words: Words, language: str, max_words: int) -> tuple[Phrases, Column]:
    """Each place where a candidate is written, and its score."""
    is_light = np.isin(words.key, _light_words(language)) | (words.tag == Tag.VERB)
    is_minor = among(words.tag, Tag.NUMBER, Tag.INTERJECTION)
    is_light, is_minor = is_light & ~words.is_name, is_minor & ~words.is_name
    joins = (words.key != 0) & ~words.is_stop & (words.tag != Tag.HANDLE)
    joins &= words.role != Role.JOINED_HASHTAG

    context = join_keys(join_keys(before(before(words.key)), before(words.key)), after(words.key))
    alone = distinct_contexts(words.key, context)
    paired = distinct_contexts(join_keys(before(words.key), words.key), context)
    # Of the times that the rarer word is written, how often the other stands beside it.
    collocation = np.minimum((paired - 1) / (np.minimum(alone, before(alone)) + 1), 1)
    cohesion = _cohesion(words, joins, is_light | is_minor, collocation) * (max_words > 1)

    weight = _weights(words) * alone**RECURRENCE
    weight[is_light] *= ADJECTIVE_OR_VERB
    weight[is_minor] *= MINOR

    phrases = find_phrases(words, max_words, joins, joins)
    phrases = phrases.take(phrases.total(cohesion == 0) == (cohesion == 0)[phrases.first])
    logs = np.log(cohesion, out=np.zeros(len(cohesion)), where=cohesion > 0)
    holds = np.exp(phrases.total(logs) - logs[phrases.first])
    is_cut_off = (1 - cohesion[phrases.first]) * (1 - cohesion[phrases.last + 1])
    scores = holds * is_cut_off * phrases.total(weight) / phrases.size**LENGTH_DISCOUNT
    scores *= (1.0 + words.place[phrases.first]) ** -POSITION_DECAY
    return phrases.take(scores > 0), scores[scores > 0]


def _weights(words: Words) -> Column:
    weight = np.minimum(words.letters / FULL_LETTERS, 1) * ~words.is_stop
    weight[words.is_name] = NAME
    weight[words.tag == Tag.HANDLE] = HANDLE
    weight[among(words.role, Role.HASHTAG, Role.HASHTAG_PART)] *= HASHTAG
    weight[words.role == Role.JOINED_HASHTAG] *= HALF
    return weight * rarity(words)


def _cohesion(words: Words, joins: Column, is_weak: Column, collocation: Column) -> Column:
    cohesion = np.full(len(joins), USUALLY)
    cohesion[words.is_name | before(words.is_name)] = BESIDE_NAME
    cohesion[words.is_name & before(words.is_name)] = IN_NAME
    cohesion[is_weak | before(is_weak)] = BESIDE_WEAK_WORD
    cohesion += (AT_MOST - cohesion) * collocation
    cohesion *= joins & before(joins)
    # "Banco de Portugal"
    links = words.is_stop & before(words.is_name & joins) & after(words.is_name & joins)
    cohesion[links | before(links)] = IN_LINKED_NAME
    is_part = words.role == Role.HASHTAG_PART
    cohesion[is_part & before(is_part)] = IN_HASHTAG
    return cohesion


@cache
def _light_words(language: str) -> Column:
    return np.array(list(map(word_key, iso_stop_words(language))), np.uint64)
