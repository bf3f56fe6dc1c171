"""The paired one-sided t-test, Holm's correction, and significance marks."""

from collections.abc import Sequence

import numpy as np

from evaluation.scoring.metrics import Floats


def paired_p(differences: Floats) -> float | None:
    """One-sided, in the direction of the mean. None with one pair, or if no pair differs."""
    if len(differences) < 2 or not differences.any():
        return None
    from scipy.special import stdtr  # slow to import, and not every caller of the API tests

    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return float(stdtr(len(differences) - 1, -abs(differences.mean()) / error)) if error else 0.0


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusted for the number of tests that are defined."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted, highest = list(p_values), 0.0
    for rank, (p, index) in enumerate(ranked):
        highest = max(highest, min(1.0, p * (len(ranked) - rank)))
        adjusted[index] = highest
    return adjusted


def mark(p: float | None, is_better: bool) -> str:
    if p is None or p >= 0.05:
        return ""
    return ("▼▲" if p < 0.01 else "▽△")[is_better]
