"""A report's two charts."""

from typing import TYPE_CHECKING, Any

from evaluation.queries.search.options import ROW_NAMES
from kwtweet.charts import COLOURS, chart, line_chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def trade_off(report: dict[str, Any]) -> bytes:
    """Precision against volume on the held-out posts."""

    def points(rows: list[dict[str, Any]]) -> list[tuple[float, float]]:
        return sorted((100 * row["volume"], row["precision"]) for row in rows if row["matched"])

    def draw(axes: "Axes") -> None:
        curve = points(report["trade_off"])
        across, up = [x for x, _ in curve], [y for _, y in curve]
        axes.plot(across, up, ".-", color=COLOURS[0], label="Greedy, β ¼ to 4")
        for row, marker, colour in zip(report["results"][::-1], "os^D", COLOURS, strict=False):
            for x, y in points([row]):
                name = ROW_NAMES[row["method"]]
                axes.plot(x, y, marker, color=colour, ms=9, mfc="none", mew=1.5, label=name)

    return chart(draw, "Volume: % of the posts matched", "Precision")


def convergence(report: dict[str, Any]) -> bytes:
    best = report["convergence"]
    return line_chart(range(1, len(best) + 1), {"Z": best}, "Iteration", "Best objective Z")


CHARTS = {"trade-off": trade_off, "convergence": convergence}
