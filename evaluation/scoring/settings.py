"""Everything that decides an evaluation's figures, apart from the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from evaluation.extractors.registry import BUILT_IN, find_method
from evaluation.scoring.folds import FoldsBy
from evaluation.scoring.matches import MATCH_NAMES, Match
from kwtweet.errors import InputError, unknown
from kwtweet.options import Options, option
from kwtweet.text.languages import language_code

METRICS = {"precision": "P", "recall": "R", "f1": "F1", "map": "MAP"}
METHOD_HELP = (
    ", ".join(method.name for method in BUILT_IN if method.listed)
    + ", or a plug-in's. Parameters follow colons: textrank:window=3."
)


class Average(StrEnum):
    MACRO = "macro"
    MICRO = "micro"


class Pairing(StrEnum):
    POST = "post"
    FOLD = "fold"


@dataclass
class Settings(Options):
    methods: Sequence[str] = option((), "Methods", METHOD_HELP, metavar="A,B")
    study: bool = option(False, "Study", "Add exact match, YAKE's n-gram sizes and its ablations.")
    top: int = option(10, "Keywords for each post", between=(1, 1000), metavar="K")
    match: Match = option(Match.DEFAULT, "Match", choices=MATCH_NAMES)
    average: Average = option(Average.MACRO, "Average", "Macro is the mean over posts.")
    baseline: str = option("", "Baseline", "Default: yake, or else the first method.")
    pair_by: Pairing = option(Pairing.POST, "Pair the t-test by")
    folds_by: FoldsBy = option(FoldsBy.POST, "Folds by", "What stays together in one fold.")
    max_words: int | None = option(
        None, "Most words in a keyword", "Default: each method's own.", between=(1, 100)
    )
    language: str = option("", "Language", "Such as pt. Default: the data's own, or else en.")
    spacy_model: str = option("", "spaCy model", "An installed one, to tag with.", metavar="NAME")
    seed: int = option(0, "Seed", between=(0, 2**31 - 1))

    def __post_init__(self) -> None:
        super().__post_init__()
        self.language = self.language and language_code(self.language)


def method_list(methods: str | Sequence[str]) -> list[str]:
    """From `"YAKE, textrank:window=3"` or a list: each method once, under its own name."""
    specs = (methods if isinstance(methods, str) else ",".join(methods)).split(",")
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
