"""KWTweet from Python, with no server or database: `extract`, `evaluate` and `agreement`.

Posts, gold and answers are a path, a DataFrame or a list of dicts, read as files are read.
"""

import json
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, PrivateAttr

from annotation.corpus.readers import ReadOptions, Source, read_answers, read_gold, read_posts
from annotation.corpus.readers.columns import POSTS, recognise
from annotation.corpus.readers.records import GoldSet, PostRecord
from evaluation.extractors.applying import extract_stream, read_model
from evaluation.extractors.base import Extractor, FunctionExtractor, Ranking, Trainable
from evaluation.extractors.batch import Batch
from evaluation.extractors.registry import DEFAULT_METHOD, create
from evaluation.scoring.formats import html, latex, terminal
from evaluation.scoring.gold_sets import experiments, report_of, write_results
from evaluation.scoring.layout import document_of
from evaluation.scoring.local import run_here
from evaluation.scoring.post_scores import PostScores
from evaluation.scoring.post_sets import keywords_of_sets
from evaluation.scoring.predictions import load_predictions, refuse_any
from evaluation.scoring.report import CombinedReport, Report
from evaluation.scoring.settings import METRICS, Settings, method_list
from evaluation.scoring.study import study_methods
from evaluation.scoring.summary import Summary
from kwtweet.errors import InputError
from kwtweet.options import refuse_unknown

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = [
    "Batch",
    "CombinedEvaluation",
    "Evaluation",
    "Extractor",
    "Trainable",
    "agreement",
    "evaluate",
    "extract",
    "extract_sets",
]

Data = Any  # a path, a DataFrame, or dicts
Method = str | Extractor | Callable[[str], Any]


@dataclass
class _Details:
    """What is saved beside a report. Two reports are equal whatever it holds."""

    summaries: Mapping[str, Summary] = field(default_factory=dict, compare=False)


class _Shown(BaseModel):
    _details: _Details = PrivateAttr(default_factory=_Details)

    def to_latex(self: Any) -> str:
        return "\n".join(map(latex.table, document_of(self, with_details=False).tables))

    def save(self: Any, folder: str | PathLike[str]) -> None:
        """Write every format, as `kwtweet evaluate --output` does."""
        write_results(Path(folder), self, self._details.summaries)

    def __str__(self: Any) -> str:
        return terminal.document(self)

    def _repr_html_(self: Any) -> str:
        return "".join(map(html.noted_table, document_of(self, with_details=False).tables))


class Evaluation(_Shown, Report):
    """A report that can show and save itself."""

    def to_frame(self) -> "DataFrame":
        return _frame(self)


class CombinedEvaluation(_Shown, CombinedReport):
    """The same for several gold sets."""

    def to_frame(self) -> "DataFrame":
        from pandas import concat

        return concat({name: _frame(its) for name, its in self.gold_sets.items()}, names=["set"])


def extract(
    texts: Any,
    method: Method = DEFAULT_METHOD,
    *,
    top: int = 10,
    max_words: int | None = None,
    language: str = "",
    train: Data = None,
    model: str | PathLike[str] | None = None,
    spacy_model: str = "",
    seed: int = 0,
) -> list[Ranking]:
    """The (keyword, score) pairs of each text, best first.

    `texts` is a list or Series of strings, a DataFrame or list of dicts with a `text` field, or
    the `Path` of a file of posts.
    """
    gold = None if train is None else _gold(train, "train")
    settings = Settings(top=top, max_words=max_words, language=language, seed=seed)
    like = Batch([], settings.language, seed, spacy_model)
    saved = Path(model) if model else None
    found = extract_stream(
        _extractor(method, max_words), _texts(texts), str, like, top, gold, saved
    )
    rankings = []
    for index, (_, ranking) in enumerate(found):
        if isinstance(ranking, Exception):
            warnings.warn(f"The method failed on text {index}: {ranking!r}", stacklevel=2)
        rankings.append([] if isinstance(ranking, Exception) else ranking)
    return rankings


def extract_sets(
    posts: Data, by: str, method: Method = DEFAULT_METHOD, *, top: int = 10, **options: Any
) -> list[dict[str, Any]]:
    """The keywords of each `author`, `hashtag` or `week`. The options are those of `extract`."""
    settings = Settings(sets=by or "none", top=top, language=options.get("language", ""))
    records = _posts(posts, "posts")
    rankings = extract([post.text for post in records], method, **options)
    keywords = ([keyword for keyword, _ in ranking] for ranking in rankings)
    found = zip(records, keywords, strict=True)
    return keywords_of_sets(found, settings.sets, top, settings.language)


def evaluate(
    gold: Data,
    methods: Method | Sequence[Method] | Mapping[str, Method] = (),
    *,
    predictions: Mapping[str, Any] | None = None,
    texts: Data = None,
    train: Data = None,
    model: str | PathLike[str] | None = None,
    scores: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    workers: int = 1,
    **settings: Any,
) -> Any:
    """Score methods against gold, which has the fields `text` and `keywords`, and perhaps `id`.

    A method is a name, an `Extractor` or a function from a text to keywords; a dict names them.
    `predictions` maps a name to data like gold, to {id: keywords}, or to a list in gold's order.
    The other arguments are the command's options, such as `top`, `match`, `baseline` and `study`.
    It returns an `Evaluation`, or for a dict of several gold sets a `CombinedEvaluation`.
    """
    if not isinstance(workers, int) or workers < 1:
        raise InputError(f"workers must be a whole number from 1, not {workers!r}.")
    refuse_unknown(settings, [each.name for each in Settings.all()])
    named = gold if isinstance(gold, Mapping) and gold else {"gold": gold}
    sets = {str(name): _gold(data, str(name)) for name, data in named.items()}
    if settings.get("study"):
        methods = methods or study_methods()
    names, own = _sorted_methods(methods, settings.get("max_words"))
    given = {name: _predicted(data, name, sets) for name, data in (predictions or {}).items()}
    files = [scores] if isinstance(scores, str | PathLike) else scores
    planned = experiments(
        sets, Settings(method_list(names), **settings), given, own,
        texts=None if texts is None else _posts(texts, "texts"),
        train=None if train is None else _gold(train, "train"),
        model=read_model(Path(model)) if model else None,
        scores=[PostScores.read(Path(file).read_bytes(), str(file)) for file in files],
    )  # fmt: skip
    summaries = {name: run_here(experiment, workers) for name, experiment in planned.items()}
    report = report_of(summaries)
    for warning in report.warnings:
        warnings.warn(warning, stacklevel=2)
    evaluation = (Evaluation if isinstance(report, Report) else CombinedEvaluation)(**dict(report))
    evaluation._details = _Details(summaries)
    return evaluation


def agreement(
    answers: Data,
    universe: str = "candidates",
    *,
    language: str = "",
    seed: int = 0,
    counts_models: bool = False,
) -> dict[str, Any]:
    """What `kwtweet agreement --json` prints, from `id`, `annotator`, `keywords` and `text`."""
    from annotation.agreement import measures  # statsmodels is slow to import

    reading = read_answers(_file(answers, "answers"))
    records = list(reading)
    refuse_any(reading.rejected)
    language = language or reading.layout.language or ""
    return measures.agreement(records, universe, language, seed, counts_models)


def _frame(report: Report) -> "DataFrame":
    from pandas import DataFrame

    rows = [
        {"method": row.method, **{each: row.figure(each) for each in METRICS}, "posts": row.posts}
        for row in report.results
    ]
    return DataFrame(rows).set_index("method")


def _extractor(method: Any, max_words: int | None) -> Extractor:
    if isinstance(method, str):
        return create(method, max_words)
    if isinstance(method, Extractor):
        return method
    if isinstance(method, type) and issubclass(method, Extractor):
        return method() if max_words is None else method(max_words=max_words)
    return FunctionExtractor(function=method, max_words=max_words)


def _sorted_methods(methods: Any, max_words: int | None) -> tuple[list[str], dict[str, Extractor]]:
    """Those that the registry knows by name, and the caller's own."""
    if isinstance(methods, Mapping):
        known = [name for name, method in methods.items() if method == name]
        return known, {
            name: _extractor(method, max_words)
            for name, method in methods.items()
            if method != name
        }
    if isinstance(methods, str):
        return methods.split(","), {}
    listed = [methods] if callable(methods) or isinstance(methods, Extractor) else list(methods)
    own = [method for method in listed if not isinstance(method, str)]
    named = {getattr(method, "__name__", type(method).__name__): method for method in own}
    if len(named) < len(own):
        raise InputError("Two methods have the same name. Pass a dict of names and methods.")
    known = [method for method in listed if isinstance(method, str)]
    return known, {name: _extractor(method, max_words) for name, method in named.items()}


def _texts(texts: Any) -> Iterable[str]:
    if isinstance(texts, str | Mapping):
        raise InputError("Pass a list of texts, even for one: extract([text]). For a file, a Path.")
    if isinstance(texts, PathLike):
        reading = read_posts(texts, ReadOptions({"created_at": "", "followers": ""}))
        texts = [post.text for post in reading]
        refuse_any(reading.rejected)
    for index, row in enumerate(_rows(texts)):
        text = row.get("text", row) if isinstance(row, Mapping) else row
        if isinstance(text, str):
            yield text
        elif text is None or str(text) in ("nan", "<NA>"):
            yield ""
        else:
            raise InputError(f"Item {index} is neither a string nor a row with a `text` field.")


def _rows(data: Any) -> Iterable[Any]:
    if hasattr(data, "columns"):
        is_field = data.index.name and data.index.name not in data.columns
        return (data.reset_index() if is_field else data).to_dict("records")
    return data


def _file(data: Data, name: str, numbered: bool = False) -> Any:
    """Rows in memory become JSON Lines, so that they follow the same rules as a file."""
    if isinstance(data, str | PathLike):
        return data
    lines = []
    for index, row in enumerate(_rows(data)):
        if not isinstance(row, Mapping):
            raise InputError(f"{name}: item {index} is not a dict of fields such as `keywords`.")
        fields = {str(column): value for column, value in row.items()}
        if numbered and not _has_id(tuple(fields)):
            fields["id"] = str(index)
        lines.append(json.dumps(fields, default=_plain))  # orjson would refuse half an emoji
    return Source.of_bytes(name, "\n".join(lines).encode())


@lru_cache(maxsize=64)
def _has_id(fields: tuple[str, ...]) -> bool:
    return "id" in recognise(fields, POSTS)


def _plain(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return None if str(value) in ("NaT", "<NA>") else str(value)


def _gold(data: Data, name: str) -> GoldSet:
    gold = read_gold(_file(data, name, numbered=True))
    refuse_any(gold.rejected)
    return gold


def _posts(data: Data, name: str) -> list[PostRecord]:
    if isinstance(data, Mapping):
        data = [{"id": post, "text": text} for post, text in data.items()]
    reading = read_posts(_file(data, name, numbered=name == "posts"))
    posts = list(reading)
    refuse_any(reading.rejected)
    return posts


def _predicted(data: Any, name: str, sets: Mapping[str, GoldSet]) -> dict[str, list[str]]:
    everything = GoldSet([record for gold in sets.values() for record in gold.records])
    gold = sets.get(name.rpartition("@")[2], everything)
    if _is_series_by_id(data, gold):
        data = data.to_dict()
    if not isinstance(data, str | PathLike | Mapping):
        data = list(_rows(data))
        if not any(isinstance(row, Mapping) for row in data):
            if len(data) != len(gold.records):
                raise InputError(f"{name} has {len(data):,} lists for {len(gold.records):,} posts.")
            data = dict(zip((record.post.id for record in gold.records), data, strict=True))
    if isinstance(data, Mapping):
        data = [{"id": post, "keywords": _without_scores(found)} for post, found in data.items()]
    return load_predictions(_file(data, name, numbered=True))


def _is_series_by_id(data: Any, gold: GoldSet) -> bool:
    """Its index is named as ids are, or holds some of them. Row numbers are not strings."""
    if not hasattr(data, "to_frame"):
        return False
    ids = {record.post.id for record in gold.records}
    return _has_id((str(data.index.name),)) or not ids.isdisjoint(data.index)


def _without_scores(keywords: Any) -> Any:
    if not isinstance(keywords, list):
        return keywords
    return [each[0] if isinstance(each, tuple) else each for each in keywords]
