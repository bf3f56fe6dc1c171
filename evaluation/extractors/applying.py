"""Apply one method to a stream of posts, training or loading it first if it learns."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from annotation.corpus.readers.records import GoldSet
from evaluation.extractors.base import Extractor, Ranker, Ranking, Trainable
from evaluation.extractors.batch import Batch
from evaluation.extractors.running import CORPUS_BLOCK, SMALL_BLOCK, blocks, extract_each
from kwtweet.errors import InputError
from kwtweet.text.languages import LANGUAGES
from kwtweet.text.recognition import recognise

T = TypeVar("T")


def extract_stream(
    extractor: Extractor,
    posts: Iterable[T],
    text: Callable[[T], str],
    like: Batch,
    top: int,
    train: GoldSet | None = None,
    model: Path | None = None,
    *,
    usual: str = "",
    declared: Callable[[T], str] = lambda post: "",
    languages: Counter[str] | None = None,
) -> Iterator[tuple[T, Ranking | Exception]]:
    """Each post with its keywords. `like` is an empty batch with the language and seed to use.

    Where it names no language, each post's is recognised, with `usual` and `declared` as in
    `recognise`. `languages` counts the posts in each.
    """
    ranker = _ready(extractor, like, train, model)
    learned_in = getattr(ranker, "language", "")
    if like.language and learned_in and like.language != learned_in:
        raise InputError(
            f"This model learned from posts in {LANGUAGES[learned_in]} ({learned_in}), "
            f"but the language here is set to {LANGUAGES[like.language]}."
        )
    usual = usual or learned_in
    for block in blocks(posts, text, CORPUS_BLOCK if extractor.uses_corpus else SMALL_BLOCK):
        texts, tags = list(map(text, block)), list(map(declared, block))
        found = recognise(texts, like.language, usual=usual, declared=tags)
        if languages is not None:
            languages.update(found.of_posts)
        batch = replace(like, texts=texts, language=found.main, languages=found.of_posts)
        yield from zip(block, extract_each(ranker, batch, top), strict=True)


def _ready(extractor: Extractor, like: Batch, train: GoldSet | None, model: Path | None) -> Ranker:
    if not isinstance(extractor, Trainable):
        if train or model:
            raise InputError("This method does not learn, so it takes no gold and no model.")
        return extractor
    if train and not model:
        examples = [record for record in train.records if record.post.text.strip()]
        texts, tags = ([getattr(r.post, name) for r in examples] for name in ("text", "language"))
        found = recognise(texts, like.language, usual=train.language or "", declared=tags)
        batch = replace(like, texts=texts, language=found.main, languages=found.of_posts)
        return extractor.train(batch, [record.keywords for record in examples])
    if model and not train:
        return extractor.load(model.read_bytes())
    raise InputError(
        "This method learns: give it either gold (--train) or a saved model (--model)."
    )
