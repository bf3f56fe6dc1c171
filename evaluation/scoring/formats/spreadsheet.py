"""CSV, with numbers at full precision and marks in columns of their own."""

from evaluation.scoring.report import Report
from evaluation.scoring.settings import METRICS
from evaluation.scoring.tables import Cell, Interval, Score, Table
from kwtweet.signature import one_line
from kwtweet.tables import table_bytes


def table(table: Table) -> bytes:
    def spread(cells: list[Cell]) -> list[tuple[str, object]]:
        pairs = zip(table.header[1:], cells, strict=True)
        return [column for name, cell in pairs for column in _columns(name, cell)]

    header = [table.header[0], *(name for name, _ in spread(table.rows[0][1]))]
    rows = ([name, *(value for _, value in spread(cells))] for name, cells in table.rows)
    return table_bytes(header, rows, "csv")


def every_figure(report: Report) -> bytes:
    """One row for each metric of each method in each comparison."""
    header = [
        "table",
        "method",
        "metric",
        "value",
        "low",
        "high",
        "p",
        "mark",
        "posts",
        "signature",
    ]
    signature = one_line(report.signature)
    rows = (
        [
            *(name, row.method, metric, getattr(row, metric)),
            *(row.intervals[metric] or (None, None)),
            *(row.p_values.get(metric), row.marks.get(metric), row.posts, signature),
        ]
        for name, rows in ({"results": report.results} | report.sections).items()
        for row in rows
        for metric in METRICS
    )
    return table_bytes(header, rows, "csv")


def _columns(name: str, cell: Cell) -> list[tuple[str, object]]:
    if isinstance(cell, Interval):
        low, high = cell.ends or (None, None)
        return [(f"{name} low", low), (f"{name} high", high)]
    if not isinstance(cell, Score):
        return [(name, cell)]
    if cell.mark is None:
        return [(name, cell.value)]
    return [(name, cell.value), (f"{name} mark", cell.mark), (f"{name} p", cell.p)]
