"""Plain text with aligned columns."""

from rich.cells import cell_len

from evaluation.scoring.report import Report
from evaluation.scoring.tables import Table, all_tables, main_tables, with_mark
from kwtweet.signature import one_line
from kwtweet.text.terminal import printable


def document(report: Report, details: bool = False) -> str:
    tables = all_tables(report) if details else main_tables(report)
    footer = f"{report.posts}\n{printable(one_line(report.signature))}"
    return "\n\n".join([*map(table, tables), footer])


def table(table: Table) -> str:
    rows = [table.header, *([name, *map(with_mark, cells)] for name, cells in table.rows)]
    rows = [[printable(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * width for width in widths])
    lines = (
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        for row in rows
    )
    return "\n".join([table.title, *map(str.rstrip, lines), table.note]).rstrip()
