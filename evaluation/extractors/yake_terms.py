"""What the yake library measures in a batch, as columns that can be scored again and again."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from evaluation.extractors.batch import Batch
from evaluation.extractors.words import Flags, Floats, Ints, first_seen, numbered, ranges
from evaluation.extractors.yake import analyse

# The paper's names, and the library's.
FEATURES = {"TCase": "wcase", "TFNorm": "wfreq", "TPos": "wpos", "TRel": "wrel", "TSent": "wspread"}
_UNUSABLE_TAGS = "ud"  # unparsable content and numbers


@dataclass(frozen=True)
class Terms:
    """One entry for each word of each post, with the features of its term."""

    spelling: list[str]
    post: Ints
    before: Ints  # how many words stand before it with no punctuation between
    is_stop: Flags
    is_usable: Flags
    features: dict[str, Floats]
    frequency: Floats
    pair_frequency: Floats  # of its term straight after that of the word before


def read_terms(batch: Batch, window: int) -> Terms:
    spelling, rows = [], []
    for post, text in enumerate(batch.texts):
        core = analyse(text, batch.language, window)
        together = Counter({(a, b): count for a, b, count in core.g.edges(data="tf")})
        for block in (block for sentence in core.sentences_obj for block in sentence):
            previous = None
            for before, (tag, word, term) in enumerate(block):
                spelling.append(word.lower())
                counts = term.tf, together[previous, term.id]
                features = map(term.data.__getitem__, FEATURES.values())
                rows.append(
                    (post, before, term.stopword, tag in _UNUSABLE_TAGS, *counts, *features)
                )
                previous = term.id
    columns = np.array(rows, dtype=float).reshape(-1, 6 + len(FEATURES)).T
    return Terms(
        spelling=spelling,
        post=columns[0].astype(int),
        before=columns[1].astype(int),
        is_stop=columns[2] > 0,
        is_usable=columns[3] == 0,
        frequency=columns[4],
        pair_frequency=columns[5],
        features=dict(zip(FEATURES, columns[6:], strict=True)),
    )


@dataclass(frozen=True)
class Phrases:
    """Each post's distinct candidates, in the order in which the library meets them."""

    terms: Terms
    spelling: list[str]
    start: Ints
    length: Ints
    count: Ints


def read_phrases(batch: Batch, window: int, max_words: int) -> Phrases:
    terms = batch.shared(read_terms, window)
    room = np.minimum(terms.before + 1, max_words)
    last = np.repeat(np.arange(len(room)), room)
    start = last - ranges(room)
    whole = ~terms.is_stop[start] & ~terms.is_stop[last]
    start, end = start[whole], last[whole] + 1

    spans = zip(start.tolist(), end.tolist(), strict=True)
    phrase, spellings = numbered([" ".join(terms.spelling[a:b]) for a, b in spans])
    candidate, first = first_seen(
        terms.post[start] * len(spellings) + phrase, np.arange(len(start))
    )
    unusable = np.concatenate([[0], np.cumsum(~terms.is_usable)])
    valid = np.bincount(candidate, unusable[end] == unusable[start]) > 0
    first = first[valid]
    return Phrases(
        terms=terms,
        spelling=[spellings[number] for number in phrase[first].tolist()],
        start=start[first],
        length=(end - start)[first],
        count=np.bincount(candidate)[valid],
    )
