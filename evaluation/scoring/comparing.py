"""From per-post scores to a table's rows: means, intervals, folds and significance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evaluation.scoring.metrics import AP, COLUMNS, RETURNED, SCORED, Floats, figures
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
    in_fold = (np.unique(folds)[:, None] == np.array(folds)).astype(float)
    table = np.hstack([scored.scores for scored in methods.values()])
    # The same resamples for all methods.
    sums = resampled_sums(table, settings.seed).reshape(-1, len(methods), COLUMNS)
    resampled = figures(sums, settings.average)

    rows = {}
    for number, (name, scored) in enumerate(methods.items()):
        scores = scored.scores
        intervals = map(interval, resampled[:, number].T)
        rows[name] = Row(
            method=name,
            **_named(figures(scores.sum(axis=0), settings.average)),
            posts=int(scores[:, SCORED].sum()),
            empty=int((scores[:, SCORED] > scores[:, RETURNED]).sum()),
            failed=scored.failed,
            intervals=dict(zip(METRICS, intervals, strict=True)),
            folds=[Figures(**_named(fold)) for fold in figures(in_fold @ scores, settings.average)],
        )

    differences = {
        name: _differences(scored.scores, methods[baseline].scores, in_fold, settings)
        for name, scored in methods.items()
        if name != baseline
    }
    for column, metric in enumerate(METRICS):
        # A micro-average is no mean over posts, so pairs of posts say nothing about it.
        if column != AP and (settings.average, settings.pair_by) == (Average.MICRO, Pairing.POST):
            continue
        adjusted = holm([paired_p(pairs[:, column]) for pairs in differences.values()])
        for (name, pairs), p in zip(differences.items(), adjusted, strict=True):
            rows[name].p_values[metric] = p
            rows[name].marks[metric] = mark(p, bool(pairs[:, column].sum() > 0))
    return list(rows.values())


def _differences(ours: Floats, theirs: Floats, in_fold: Floats, settings: Settings) -> Floats:
    """Pairs × METRICS, over the posts that both methods were scored on."""
    both = (ours[:, SCORED] * theirs[:, SCORED]) > 0
    if settings.pair_by == Pairing.POST:
        return (ours - theirs)[both, : len(METRICS)]
    in_fold = (in_fold * both)[in_fold @ both > 0]
    return figures(in_fold @ ours, settings.average) - figures(in_fold @ theirs, settings.average)


def _named(values: Floats) -> dict[str, Any]:
    return dict(zip(METRICS, map(defined, values), strict=True))
