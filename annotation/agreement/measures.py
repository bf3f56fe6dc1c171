"""The whole agreement report, from plain answers. No Django."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, TypedDict

import numpy as np

from annotation.agreement.alpha import alpha_masi
from annotation.agreement.kappa import Kappa, fleiss
from annotation.agreement.overlap import keyword_set, pair_counts
from annotation.agreement.universes import AnsweredPost, Sheet, Universe, sheet_for
from annotation.corpus.readers.records import AnswerRecord
from kwtweet.errors import InputError
from kwtweet.signature import data_hash, sign
from kwtweet.stats.bootstrap import RESAMPLES, interval, resampled_sums

BUSIEST = 30  # annotators whose pairs are compared
DISPUTED = 20
NO_PAIRS = "No post has two answers."

Rated = list[tuple[AnsweredPost, Sheet]]


class Estimate(TypedDict):
    value: float | None
    interval: tuple[float, float] | None
    reason: str | None  # why the value is undefined


def agreement(
    answers: Iterable[AnswerRecord],
    universe: str = Universe.CANDIDATES,
    language: str = "en",
    seed: int = 0,
) -> dict[str, Any]:
    """The report for answers in any order."""
    posts: dict[str, AnsweredPost] = {}
    for answer in answers:
        post = posts.setdefault(answer.post.id, AnsweredPost(answer.post.id, "", {}))
        post.text = post.text or answer.post.text
        if answer.annotator in post.answers:
            raise InputError(f"{answer.annotator!r} has two answers to the post {post.id!r}.")
        post.answers[answer.annotator] = keyword_set(answer.keywords)
    return full_report(posts.values(), Universe.named(universe), language, seed)


def full_report(
    posts: Iterable[AnsweredPost], universe: Universe, language: str, seed: int = 0
) -> dict[str, Any]:
    """The summary, the other universes beside it, and the same by group, pair and post."""
    compared = _comparable(posts)
    rated = _rate(compared, universe, language)
    report = _summary(compared, rated, universe, language, seed)
    report["universes"] = {
        str(other): report["fleiss"]
        if other is universe
        else _by_raters(_rate(compared, other, language), seed)
        for other in Universe
    }
    report["groups"] = [
        {"group": group} | kappa
        for group in sorted({post.group for post in compared} - {0})
        for kappa in _by_raters([row for row in rated if row[0].group == group], seed)
    ]
    return report | _by_pair(rated, seed) | {"disputed": _disputed(compared)}


def summary(posts: Iterable[AnsweredPost], language: str, seed: int = 0) -> dict[str, Any]:
    """Kappa in the default universe, pairwise F1 and alpha."""
    compared, universe = _comparable(posts), Universe.CANDIDATES
    return _summary(compared, _rate(compared, universe, language), universe, language, seed)


def _comparable(posts: Iterable[AnsweredPost]) -> list[AnsweredPost]:
    """Sorted, so that an interval does not depend on the order in which posts were stored."""
    return sorted((post for post in posts if len(post.answers) > 1), key=lambda post: post.id)


def _rate(posts: list[AnsweredPost], universe: Universe, language: str) -> Rated:
    return [(post, sheet) for post in posts if (sheet := sheet_for(post, universe, language))]


def _summary(
    posts: list[AnsweredPost], rated: Rated, universe: Universe, language: str, seed: int
) -> dict[str, Any]:
    answers = [list(post.answers.values()) for post in posts]
    data = data_hash([p.id, p.text, sorted(map(sorted, p.answers.values()))] for p in posts)
    settings = {"universe": str(universe), "language": language, "resamples": RESAMPLES}
    no_kappa = f"The {universe} universe needs the posts' texts." if posts else NO_PAIRS
    return {
        "universe": str(universe),
        "posts": len(posts),
        "answers": sum(map(len, answers)),
        "posts_without_text": sum(not post.text for post in posts),
        "fleiss": _by_raters(rated, seed),
        "reason": None if rated else no_kappa,
        "pairwise_f1": _pairwise_f1(answers, seed),
        "alpha_masi": _alpha(answers, seed),
        "signature": sign(data, settings, seed, ["numpy", "statsmodels"]),
    }


def _by_raters(rated: Rated, seed: int) -> list[Kappa]:
    sheets = defaultdict(list)
    for post, sheet in rated:
        sheets[len(post.answers)].append(sheet)
    return [_kappa(sheets[raters], seed) for raters in sorted(sheets)]


def _kappa(sheets: list[Sheet], seed: int) -> Kappa:
    """For posts that all have the same number of raters."""
    raters = len(sheets[0].marks)
    patterns = np.array([(votes, raters - votes) for votes in range(raters + 1)])
    return fleiss(patterns, np.array([sheet.rows_by_votes() for sheet in sheets]), seed)


def _pairwise_f1(posts: Sequence[Sequence[frozenset[str]]], seed: int) -> Estimate:
    per_post = np.array([pair_counts(answers) for answers in posts], dtype=float)
    if not per_post.any():
        reason = "Nobody gave a keyword." if posts else NO_PAIRS
        return Estimate(value=None, interval=None, reason=reason)
    shared, size = per_post.sum(axis=0)
    drawn = resampled_sums(per_post, seed)
    drawn = drawn[drawn[:, 1] > 0]
    ends = interval(drawn[:, 0] / drawn[:, 1]) if len(posts) > 1 else None
    return Estimate(value=float(shared / size), interval=ends, reason=None)


def _alpha(posts: Sequence[Sequence[frozenset[str]]], seed: int) -> Estimate:
    if found := alpha_masi(posts, seed):
        return Estimate(value=found[0], interval=found[1], reason=None)
    reason = "Every answer is the same." if posts else NO_PAIRS
    return Estimate(value=None, interval=None, reason=reason)


def _by_pair(rated: Rated, seed: int) -> dict[str, Any]:
    workload = Counter(annotator for post, _ in rated for annotator in post.answers)
    busiest = {annotator for annotator, _ in workload.most_common(BUSIEST)}
    shared = defaultdict(list)
    for post, sheet in rated:
        for pair in combinations(sorted(busiest.intersection(post.answers)), 2):
            shared[pair].append(sheet.of(pair))
    pairs = [{"annotators": list(pair)} | _kappa(shared[pair], seed) for pair in sorted(shared)]
    return {"annotators": len(workload), "pairs": pairs}


def _disputed(posts: list[AnsweredPost]) -> list[dict[str, Any]]:
    """Lowest pairwise F1 first and, among equals, the most keywords."""
    counts = ((pair_counts(list(post.answers.values())), post.id) for post in posts)
    scores = ((shared / size, -size, post) for (shared, size), post in counts if shared < size)
    return [{"id": post, "f1": f1} for f1, _, post in heapq.nsmallest(DISPUTED, scores)]
