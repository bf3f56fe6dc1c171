"""The report's figures, each under the name of the table that holds its numbers."""

from evaluation.scoring.report import Report, Row
from evaluation.scoring.study import SINGLE_FEATURES, SWEEP
from evaluation.scoring.tables import ranked
from kwtweet.charts import bar_chart, line_chart


def draw_charts(report: Report) -> dict[str, bytes]:
    axis = f"MAP@{report.settings.top}"

    def columns(rows: list[Row]) -> tuple[dict, dict]:
        return {axis: [row.map for row in rows]}, {axis: [row.intervals["map"] for row in rows]}

    def bars(rows: list[Row]) -> bytes:
        series, intervals = columns(rows)
        names = [f"{row.marks.get('map', '')} {row.method}" for row in rows]
        return bar_chart(names, series, axis, horizontal=True, intervals=intervals)

    charts = {"results": bars(ranked(report.results))} if len(report.results) > 1 else {}
    if report.settings.study:
        series, intervals = columns(report.sections["ngram-size"])
        label = "Most words in a keyword (n)"
        charts["ngram-size"] = line_chart(list(SWEEP), series, label, axis, intervals=intervals)
        charts["ablations"] = bars(report.sections["ablations"][: 1 + len(SINGLE_FEATURES)])
    return charts
