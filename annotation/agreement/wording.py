"""A report's figures in words, for the terminal and the data card. No Django."""

from typing import Any


def measures(report: dict[str, Any]) -> dict[str, str]:
    """Each measure's name, and its value and interval or the reason why it has none."""
    kappas = {
        f"Fleiss' kappa, {row['raters']} raters, {counted(row['posts'], 'post')}": _kappa(row)
        for row in report["fleiss"]
    }
    return (kappas or {"Fleiss' kappa": _estimate(None, report)}) | {
        "Pairwise F1": _estimate(report["pairwise_f1"]["value"], report["pairwise_f1"]),
        "Krippendorff's alpha (MASI)": _estimate(
            report["alpha_masi"]["value"], report["alpha_masi"]
        ),
    }


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _kappa(row: dict[str, Any]) -> str:
    parts = "" if row["reason"] else "; observed {observed:.3f}, expected {expected:.3f}"
    return _estimate(row["kappa"], row) + parts.format(**row)


def _estimate(value: float | None, row: dict[str, Any]) -> str:
    if value is None:
        return f"Undefined. {row['reason']}"
    ends = " (95% interval {:.3f} to {:.3f})".format(*row["interval"]) if row["interval"] else ""
    return f"{value:.3f}{ends}"
