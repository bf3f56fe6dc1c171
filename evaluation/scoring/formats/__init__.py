"""A report as terminal text, HTML, Markdown, LaTeX, CSV and JSON."""

from collections.abc import Mapping
from pathlib import Path

from evaluation.scoring.formats import html, latex, markdown, spreadsheet
from evaluation.scoring.formats.charts import draw_charts
from evaluation.scoring.paragraph import methods_paragraph
from evaluation.scoring.report import Report
from evaluation.scoring.tables import all_tables


def report_files(report: Report, charts: Mapping[str, bytes]) -> dict[str, bytes]:
    """Every file by its path. `charts` is what `draw_charts` gave."""
    texts = {
        "report.html": html.document(report, charts),
        "report.md": markdown.document(report),
        "report.tex": latex.document(report),
        "report.json": report.model_dump_json(indent=2) + "\n",
        "methods.txt": methods_paragraph(report) + "\n",
    }
    files = {name: text.encode() for name, text in texts.items()}
    files["report.csv"] = spreadsheet.every_figure(report)
    for table in all_tables(report):
        files[f"tables/{table.name}.csv"] = spreadsheet.table(table)
        files[f"tables/{table.name}.tex"] = latex.table(table).encode()
    return files | {f"figures/{name}.svg": svg for name, svg in charts.items()}


def write_report(report: Report, folder: Path) -> None:
    for name, content in report_files(report, draw_charts(report)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
