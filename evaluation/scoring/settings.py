"""Everything that decides an evaluation's figures, apart from the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from evaluation.extractors.registry import find_method
from evaluation.scoring.folds import FoldsBy
from evaluation.scoring.matches import Match
from kwtweet.errors import InputError, unknown
from kwtweet.text.languages import language_code

METRICS = {"precision": "P", "recall": "R", "f1": "F1", "map": "MAP"}
MOST_KEYWORDS = 1000
LARGEST_SEED = 2**31 - 1


class Average(StrEnum):
    MACRO = "macro"
    MICRO = "micro"


class Pairing(StrEnum):
    POST = "post"
    FOLD = "fold"


@dataclass
class Settings:
    methods: Sequence[str] = ()  # as `method_list` gives them
    study: bool = False  # add the exact match, the n-gram sweep and the ablations
    top: int = 10
    match: Match = Match.DEFAULT
    average: Average = Average.MACRO
    baseline: str = ""  # by default yake, or else the first method
    pair_by: Pairing = Pairing.POST
    folds_by: FoldsBy = FoldsBy.POST
    max_words: int | None = None
    language: str = ""  # by default the gold set's, or else English
    spacy_model: str = ""
    seed: int = 0

    def __post_init__(self) -> None:
        self.language = self.language and language_code(self.language)
        check_range("top", self.top, 1, MOST_KEYWORDS)
        check_range("seed", self.seed, 0, LARGEST_SEED)
        if self.max_words is not None:
            check_range("max_words", self.max_words, 1, 100)
        choices = {"match": Match, "average": Average, "pair_by": Pairing, "folds_by": FoldsBy}
        for name, kind in choices.items():
            try:
                setattr(self, name, kind(getattr(self, name)))
            except ValueError:
                raise InputError(unknown(name, getattr(self, name), kind)) from None


def method_list(methods: str | Sequence[str]) -> list[str]:
    """From `"YAKE, textrank:window=3"` or a list: each method once, under its own name."""
    specs = methods.split(",") if isinstance(methods, str) else methods
    named = (
        find_method(spec).name + "".join(spec.strip().partition(":")[1:])
        for spec in specs
        if spec.strip()
    )
    return list(dict.fromkeys(named))


def check_distinct(methods: list[str]) -> None:
    if twice := next((name for name in methods if methods.count(name) > 1), None):
        raise InputError(f"Two methods are called {twice!r}. Give one another name.")


def choose_baseline(methods: list[str], chosen: str) -> str:
    if not methods:
        raise InputError("Name at least one method, or give predictions to score.")
    check_distinct(methods)
    for name in methods:
        if name.lower() == (chosen.strip().lower() or "yake"):
            return name
    if chosen:
        raise InputError(unknown("baseline", chosen, methods))
    return methods[0]


def check_range(name: str, value: int, least: int, most: int) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
