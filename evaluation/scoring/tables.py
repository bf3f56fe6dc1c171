"""A report as tables, which each format then spells in its own way."""

from dataclasses import dataclass

from evaluation.scoring.matches import MATCH_NAMES, Match
from evaluation.scoring.report import Group, Report, Row
from evaluation.scoring.settings import METRICS
from evaluation.scoring.study import SECTIONS


@dataclass(frozen=True)
class Score:
    value: float | None
    mark: str | None = None  # None in a table without tests
    p: float | None = None

    def __str__(self) -> str:
        return "–" if self.value is None else f"{self.value:.3f}"


@dataclass(frozen=True)
class Interval:
    ends: tuple[float, float] | None

    def __str__(self) -> str:
        return "{:.3f}–{:.3f}".format(*self.ends) if self.ends else "–"


Figure = Score
Cell = int | Score | Interval


def with_mark(cell: Cell) -> str:
    return f"{cell} {cell.mark}" if isinstance(cell, Score) and cell.mark else str(cell)


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    title: str
    header: list[str]
    rows: list[tuple[str, list[Cell]]]
    note: str = ""


def all_tables(report: Report) -> list[Table]:
    return main_tables(report) + detail_tables(report)


def main_tables(report: Report) -> list[Table]:
    """The table of methods and, for a study, its other comparisons."""
    settings = report.settings
    title = _title(settings.match)
    tables = [_comparison("results", title, ranked(report.results), settings.baseline, report)]
    for name, rows in report.sections.items():
        if section := SECTIONS.get(name):
            tables.append(_comparison(name, section.title, rows, section.baseline, report))
        else:
            title = _title(Match(name.removesuffix("-match")))
            tables.append(_comparison(name, title, ranked(rows), settings.baseline, report))
    return tables


def detail_tables(report: Report) -> list[Table]:
    top, rows = report.settings.top, ranked(report.results)
    methods = [row.method for row in rows]
    lengths = report.recall_by_length
    tables = [
        Table(
            "folds",
            f"MAP@{top} by fold",
            ["Method", *(f"Fold {n}" for n, _ in enumerate(rows[0].folds, 1))],
            [(row.method, [Score(fold.map) for fold in row.folds]) for row in rows],
        ),
        Table(
            "by-length",
            f"Recall@{top} by the length of the gold keyword",
            ["Method", *(group.name for group in lengths)],
            [(name, [Score(group.figures[name]) for group in lengths]) for name in methods],
            "Gold keywords: "
            + "; ".join(f"{group.name}, {group.size:,}" for group in lengths)
            + ".",
        ),
    ]
    if authors := report.map_by_author:
        by_author = [_group_row(group, methods) for group in authors]
        header = ["Author", "Posts", *methods]
        tables.append(Table("by-author", f"MAP@{top} by author", header, by_author))
    return tables


def ranked(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: 1 if row.map is None else -row.map)


def _title(match: Match) -> str:
    return f"Methods, {MATCH_NAMES[match].lower()} match"


def _comparison(name: str, title: str, rows: list[Row], baseline: str, report: Report) -> Table:
    def cells(row: Row) -> list[Cell]:
        figures = [
            Score(getattr(row, metric), row.marks.get(metric, ""), row.p_values.get(metric))
            for metric in METRICS
        ]
        return [*figures, Interval(row.intervals["map"])]

    metrics = [f"{metric}@{report.settings.top}" for metric in METRICS.values()]
    legend = f"Better or worse than {baseline}: ▲ ▼ at p < 0.01, △ ▽ at p < 0.05."
    return Table(
        name,
        title,
        ["Method", *metrics, "MAP 95% CI"],
        [(row.method, cells(row)) for row in rows],
        legend if len(rows) > 1 else "",
    )


def _group_row(group: Group, methods: list[str]) -> tuple[str, list[Cell]]:
    return group.name, [group.size, *(Score(group.figures[method]) for method in methods)]
