"""Apply one method to a stream of posts, training or loading it first if it learns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from annotation.corpus.readers.records import GoldSet
from evaluation.extractors.base import Extractor, Ranker, Ranking, Trainable
from evaluation.extractors.batch import Batch
from evaluation.extractors.running import CORPUS_BLOCK, SMALL_BLOCK, blocks, extract_each
from kwtweet.errors import InputError

T = TypeVar("T")


def extract_stream(
    extractor: Extractor,
    posts: Iterable[T],
    text: Callable[[T], str],
    like: Batch,
    top: int,
    train: GoldSet | None = None,
    model: Path | None = None,
) -> Iterator[tuple[T, Ranking | Exception]]:
    """Each post with its keywords. `like` is an empty batch with the language and seed to use.

    Where it names no language, that of the gold or the model is used, or else English.
    """
    language = like.language or (train and train.language)
    ranker = _ready(extractor, replace(like, language=language or "en"), train, model)
    like = replace(like, language=language or getattr(ranker, "language", "en"))
    for block in blocks(posts, text, CORPUS_BLOCK if extractor.uses_corpus else SMALL_BLOCK):
        batch = replace(like, texts=list(map(text, block)))
        yield from zip(block, extract_each(ranker, batch, top), strict=True)


def _ready(extractor: Extractor, like: Batch, train: GoldSet | None, model: Path | None) -> Ranker:
    if not isinstance(extractor, Trainable):
        if train or model:
            raise InputError("This method does not learn, so it takes no gold and no model.")
        return extractor
    if train and not model:
        examples = [record for record in train.records if record.post.text.strip()]
        batch = replace(like, texts=[record.post.text for record in examples])
        return extractor.train(batch, [record.keywords for record in examples])
    if model and not train:
        return extractor.load(model.read_bytes())
    raise InputError(
        "This method learns: give it either gold (--train) or a saved model (--model)."
    )
