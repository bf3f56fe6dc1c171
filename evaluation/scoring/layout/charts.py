"""The charts of a report's tables. Each is drawn when it is first asked for."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from evaluation.scoring.report import Row
from kwtweet.charts import bar_chart, line_chart

Chart = Callable[[str], bytes]


def bars(rows: Sequence[Row], metric: str, axis: str) -> Chart:
    names = [f"{row.marks.get(metric, '')} {row.method}" for row in rows]
    series = {axis: [row.figure(metric) for row in rows]}
    ends = {axis: [row.intervals[metric] for row in rows]}
    return cache(
        lambda kind: bar_chart(names, series, axis, horizontal=True, intervals=ends, kind=kind)
    )


def line(x: Sequence[int], x_label: str, rows: Sequence[Row], metric: str, axis: str) -> Chart:
    series = {axis: [row.figure(metric) for row in rows]}
    ends = {axis: [row.intervals[metric] for row in rows]}
    return cache(lambda kind: line_chart(x, series, x_label, axis, intervals=ends, kind=kind))


def grouped_bars(
    names: Sequence[str], series: Mapping[str, Sequence[float | None]], axis: str
) -> Chart:
    return cache(lambda kind: bar_chart(names, series, axis, horizontal=True, kind=kind))
