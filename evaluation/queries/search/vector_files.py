"""Read word vectors in GloVe's or word2vec's text format."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evaluation.queries.search.embeddings import Vectors
from evaluation.queries.search.options import QueryOptions
from evaluation.queries.search.terms import can_be_proposed, phrase, tokens_of
from kwtweet.errors import InputError

Vector = NDArray[np.float32]

# Files list the most frequent words first. Past these, only the seeds' own words are read.
MAX_WORDS = 200_000
_FORMAT = "Each line needs a word and its numbers, as in GloVe's and word2vec's text files."


def read_vectors(path: Path, options: QueryOptions) -> Vectors:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            rows = dict(_entries(lines, path.name, options))
    except (UnicodeDecodeError, gzip.BadGzipFile, EOFError):
        raise InputError(f"{path.name} is binary, damaged or not UTF-8. {_FORMAT}") from None
    if not rows:
        raise InputError(f"{path.name} holds no word vectors. {_FORMAT}")
    offered = [" " in term or can_be_proposed(term, options.languages) for term in rows]
    return Vectors(list(rows), np.array(list(rows.values())), np.array(offered))


def _entries(
    lines: Iterable[str], name: str, options: QueryOptions
) -> Iterator[tuple[str, Vector]]:
    wanted = {*options.seeds, *tokens_of(" ".join(options.seeds))[0]}
    seen: set[str] = set()
    width = 0
    for number, line in enumerate(lines, 1):
        word, *rest = line.split(maxsplit=1) or [""]
        if not word or (not width and word.isdecimal() and "".join(rest).strip().isdecimal()):
            continue  # an empty line, or word2vec's header
        width = width or len(line.split()) - 1
        term = word.lower().replace("_", " ")
        if term in seen or (number > MAX_WORDS and term not in wanted):
            continue
        words, tags = tokens_of(term)
        fields = "".join(rest).split()
        # Some files have entries such as "<user>" or ". . .", which no query can match.
        if (tags != [term] and phrase(words) != term) or _is_spaced_entry(fields, width):
            continue
        seen.add(term)
        yield term, _vector(fields, width, f"{name}, line {number}")


def _is_spaced_entry(fields: list[str], width: int) -> bool:
    return len(fields) > width and not fields[0].lstrip("-")[:1].isdecimal()


def _vector(fields: list[str], width: int, place: str) -> Vector:
    try:
        vector = np.array(fields, dtype=np.float32)
    except ValueError:
        raise InputError(f"{place}: a value is not a number. {_FORMAT}") from None
    if not width or not np.isfinite(vector).all():
        raise InputError(f"{place}: this is not a word vector. {_FORMAT}")
    if len(vector) != width:
        raise InputError(f"{place}: {len(vector)} numbers, where the first word has {width}.")
    return vector
