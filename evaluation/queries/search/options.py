"""What a selection can be asked for. Light enough for forms and `--help`."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.queries.search.terms import (
    distinct_terms,
    exclusions,
    inclusions,
    parse_query,
    parse_terms,
    term_tokens,
)
from kwtweet.errors import InputError, unknown
from kwtweet.text.languages import language_code

METHODS = {"greedy": "Greedy search", "pso": "Particle swarm"}
ROW_NAMES = {"seeds": "Seeds", "expert": "Expert list", **METHODS}
MEASURES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "reach": "Reach",
    "trp": "TRP",
}
SPLITS = {"time": "The later posts", "random": "A random part"}
MIN_LABELS = 20
MIN_OF_EACH = 3
RANGES = {
    "size": (1, 100),
    "beta": (0.01, 100),
    "max_exclusions": (0, 20),
    "share": (0.0001, 0.9999),
    "min_gain": (0, 1),
    "held_out": (0.05, 0.95),
    "neighbours": (0, 50),
    "seed": (0, 2**32 - 1),
}


@dataclass
class Options:
    """Lists of terms may be given as typed, such as `"flood, power outage"`."""

    seeds: Sequence[str]
    method: str = "greedy"
    size: int = 10
    beta: float = 1.0
    keep: Sequence[str] = ()
    ban: Sequence[str] = ()
    pruned: Sequence[str] = ()  # left out like `ban`, but not the phrases that hold them
    max_exclusions: int = 0
    share: float | None = None
    min_gain: float | None = None
    expert: Sequence[str] = ()
    anchor: str = ""
    split: str = "time"
    held_out: float = 0.3
    neighbours: int = 5
    language: str = "en"
    seed: int = 0

    def __post_init__(self) -> None:
        for name in RANGES:
            check_range(name, getattr(self, name))
        for name, known in {"method": METHODS, "split": SPLITS}.items():
            if getattr(self, name) not in known:
                raise InputError(unknown(name, getattr(self, name), known))
        self.language = language_code(self.language)
        self.seeds = parse_query(self.seeds)
        self.keep, self.ban = parse_terms(self.keep), parse_terms(self.ban)
        self.pruned = list(self.pruned)
        self.expert = parse_terms(self.expert) and parse_query(self.expert)
        self.anchor = anchor_of(self.seeds, self.anchor)
        parse_query([*self.seeds, *self.keep])
        for term in self.keep:
            if not self.allowed([term]):
                raise InputError(f"{term!r} is both kept and banned.")
        if (needed := len(self.fixed) + (not inclusions(self.fixed))) > self.size:
            raise InputError(
                f"The kept terms and exclusions need a size of {needed}, but it is {self.size}."
            )

    @property
    def fixed(self) -> list[str]:
        """What every selection holds: the kept terms, and exclusions among the seeds."""
        return distinct_terms([*self.keep, *exclusions(self.seeds)])

    def allowed(self, terms: Sequence[str]) -> list[str]:
        """Banning a word also bans its hashtag and the phrases that hold it."""
        banned = [_spaced(term) for term in self.ban]
        pruned = {*self.pruned, *(f"#{term}" for term in self.pruned)} - {*self.seeds, *self.keep}
        terms = [term for term in terms if term not in pruned]
        if not banned:
            return terms
        forms = [f"{spaced}|{spaced.replace('#', '')}" for spaced in map(_spaced, terms)]
        pairs = zip(terms, forms, strict=True)
        return [term for term, form in pairs if not any(ban in form for ban in banned)]


def check_range(name: str, value: float | None) -> None:
    low, high = RANGES[name]
    if value is not None and not low <= value <= high:
        raise InputError(f"The option {name.replace('_', '-')} takes {low} to {high}, not {value}.")


def check_label_counts(
    relevant: int, irrelevant: int, labels: int = MIN_LABELS, of_each: int = MIN_OF_EACH
) -> None:
    if (total := relevant + irrelevant) < labels:
        raise InputError(
            f"Too few labels: there are {total}, and at least {labels} are needed. "
            "A hundred already help."
        )
    if not (relevant and irrelevant):
        raise InputError(
            f"All {total:,} labelled posts are {'' if relevant else 'not '}relevant. "
            "Both classes are needed to tell a good term from a bad one: label more posts."
        )
    if min(relevant, irrelevant) < of_each:
        raise InputError(
            f"Too few labels of one class: {relevant:,} relevant and {irrelevant:,} not. "
            f"At least {of_each} of each are needed."
        )


def anchor_of(query: Sequence[str], typed: str = "") -> str:
    """The one plain term that reach is measured against."""
    if not typed.strip():
        return inclusions(query)[0]
    anchor, *others = parse_query(typed)
    if others:
        raise InputError(f"The anchor is one term, not {len(others) + 1}.")
    return anchor


def _spaced(term: str) -> str:
    return f" {' '.join(term_tokens(term))} "
