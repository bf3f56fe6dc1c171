"""From per-post scores to a table's rows: means, intervals, folds and significance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evaluation.scoring.metrics import (
    COLUMNS,
    OF_METRICS,
    RETURNED,
    RETURNED_M,
    SCORED,
    Floats,
    figures,
)
from evaluation.scoring.report import Figures, Row
from evaluation.scoring.settings import METRICS, Average, Pairing, Settings
from evaluation.scoring.significance import holm, mark, paired_p
from kwtweet.stats.bootstrap import interval, resampled_sums


@dataclass
class Scored:
    scores: Floats  # posts × COLUMNS
    failed: dict[str, str] = field(default_factory=dict)


def defined(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def compare(
    methods: Mapping[str, Scored], baseline: str, folds: Sequence[int], settings: Settings
) -> list[Row]:
    """All the methods were scored on the same posts. Without the baseline, none is tested."""
    in_fold = (np.unique(folds)[:, None] == np.array(folds)).astype(float)
    table = np.hstack([scored.scores for scored in methods.values()])
    # The same resamples for all methods.
    draws = resampled_sums(table, settings.seed).reshape(-1, len(methods), COLUMNS)
    resampled = figures(draws, settings.average)

    rows = {}
    for number, (name, scored) in enumerate(methods.items()):
        scores, sums = scored.scores, scored.scores.sum(axis=0)
        intervals = map(interval, resampled[:, number].T)
        rows[name] = Row(
            method=name,
            **_named(figures(sums, settings.average)),
            posts=int(sums[SCORED]),
            empty=max(0, int((scores[:, SCORED] > scores[:, RETURNED]).sum()) - len(scored.failed)),
            keywords=defined(sums[RETURNED_M] / sums[SCORED]) if sums[SCORED] else None,
            failed=scored.failed,
            intervals=dict(zip(METRICS, intervals, strict=True)),
            folds=[Figures(**_named(fold)) for fold in figures(in_fold @ scores, settings.average)],
        )

    differences = {
        name: _differences(scored.scores, methods[baseline].scores, in_fold, settings)
        for name, scored in methods.items()
        if name != baseline and baseline in methods
    }
    for column, metric in enumerate(METRICS):
        # A micro-average is no mean over posts, so pairs of posts say nothing about it.
        if metric != "map" and (settings.average, settings.pair_by) == (
            Average.MICRO,
            Pairing.POST,
        ):
            continue
        if np.isnan(resampled[..., column]).all():
            continue
        adjusted = holm([paired_p(pairs[:, column]) for pairs in differences.values()])
        for (name, pairs), p in zip(differences.items(), adjusted, strict=True):
            rows[name].p_values[metric] = p
            rows[name].marks[metric] = mark(p, bool(pairs[:, column].sum() > 0))
    return list(rows.values())


def _differences(ours: Floats, theirs: Floats, in_fold: Floats, settings: Settings) -> Floats:
    """Pairs × METRICS."""
    both = ours[:, SCORED] > 0
    if settings.pair_by == Pairing.POST:
        return (ours - theirs)[both][:, OF_METRICS].round(12)
    in_fold = (in_fold * both)[in_fold @ both > 0]
    first, second = (figures(in_fold @ scores, settings.average) for scores in (ours, theirs))
    return (first - second).round(12)


def _named(values: Floats) -> dict[str, Any]:
    named = dict(zip(METRICS, map(defined, values), strict=True))
    return {"f1_at": {cut: named.pop(f"f1@{cut}") for cut in "5MO"}, **named}
