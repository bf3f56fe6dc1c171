"""A report as plain text."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from evaluation.queries.search.export import TARGETS, Export
from evaluation.queries.search.options import MEASURES, ROW_NAMES
from evaluation.queries.search.terms import is_exclusion
from kwtweet.signature import one_line

Report = Mapping[str, Any]


def selection_text(report: Report) -> str:
    held_out, method = report["held_out"], ROW_NAMES[report["method"]].lower()
    part = "later" if held_out["split"] == "time" else "random"
    results = [(ROW_NAMES[row["method"]], row) for row in report["results"]]
    return _paragraphs(
        f"Terms: {', '.join(report['terms'])}\n"
        f"Chosen by {method} on all {report['chosen_on']['posts']:,} labels.",
        f"Each method was first run without {held_out['posts']:,} {part} posts "
        f"({held_out['relevant']:,} relevant), and scored on those:",
        _figures(results, report["anchor"]),
        "\n".join(f"{name}: {', '.join(row['terms'])}" for name, row in results),
        f"What each term of that {method} adds on the held-out posts:",
        _contributions(report["contributions"]),
        one_line(report["signature"]),
    )


def score_text(report: Report) -> str:
    posts = report["scored_on"]
    return _paragraphs(
        f"{report['matched']:,} of {posts['posts']:,} posts match "
        f"({posts['relevant']:,} of them all are relevant).",
        _figures([("Query", report)], report["anchor"]),
        _contributions(report["contributions"]),
        one_line(report["signature"]),
    )


def exports_text(exports: Mapping[str, Export]) -> str:
    return _paragraphs(
        *(
            "\n  ".join([TARGETS[target][0], *one.queries, *(f"({note})" for note in one.notes)])
            for target, one in exports.items()
        )
    )


def _figures(results: Sequence[tuple[str, Report]], anchor: str) -> str:
    rows = [["", *MEASURES.values()]]
    for name, row in results:
        intervals = [row["intervals"][measure] for measure in MEASURES]
        rows.append([name, *("–" if row[m] is None else f"{row[m]:.3f}" for m in MEASURES)])
        rows.append(["", *("{:.3f}–{:.3f}".format(*ends) if ends else "" for ends in intervals)])
    reasons = {f"{name}: {why}": 0 for name, row in results for why in row["undefined"].values()}
    legend = f"95% intervals. Recall is within the collected pool. Reach is against “{anchor}”."
    return "\n".join([_table(rows), legend, *reasons])


def _contributions(rows: Sequence[Report]) -> str:
    table = [["Term", "Posts", "Relevant", "Alone, relevant", "Alone, not", "Gain", ""]]
    examples = []
    for row in rows:
        counts = (row[name] for name in ("posts", "relevant", "alone_relevant", "alone_irrelevant"))
        flag = "short-lived" if row["short_lived"] else ""
        table.append([row["term"], *(f"{n:,}" for n in counts), f"{row['gain']:+.3f}", flag])
        if row["examples"]:
            effect = "keeps out" if is_exclusion(row["term"]) else "lets in"
            texts = (textwrap.shorten(one["text"], 160) for one in row["examples"])
            examples.append("\n  ".join([f"“{row['term']}” wrongly {effect}:", *texts]))
    return _paragraphs(_table(table), "\n".join(examples))


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def line(name: str, *numbers: str) -> str:
        cells = (cell.rjust(width) for cell, width in zip(numbers, widths[1:], strict=True))
        return "  ".join([name + " " * (widths[0] - cell_len(name)), *cells]).rstrip()

    return "\n".join(line(*row) for row in rows)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
