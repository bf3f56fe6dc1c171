from pathlib import Path
from typing import Annotated, Any

from typer import Option

from annotation.agreement.reports import project_report, project_table, with_names
from annotation.agreement.universes import Universe
from annotation.projects.commands import ProjectOption, open_project
from kwtweet.commands import JsonOption, KWTweetCommand
from kwtweet.signature import one_line


class Command(KWTweetCommand):
    help = "Fleiss' kappa by number of raters, pairwise F1 and Krippendorff's alpha."

    def handle(
        self,
        project: ProjectOption,
        universe: Annotated[
            Universe, Option(case_sensitive=False, help="What the rows of kappa's table are.")
        ] = Universe.CANDIDATES,
        seed: Annotated[int, Option(min=0, max=2**32, help="Of the intervals' resampling.")] = 0,
        table: Annotated[
            Path | None, Option(metavar="FILE.csv", help="Also write the table behind kappa.")
        ] = None,
        as_json: JsonOption = False,
    ) -> None:
        found = open_project(project)
        report = project_report(found, universe, seed)
        if table:
            table.write_bytes(project_table(found, universe))
        if report["model_labelled"]:
            self.note(f"{report['model_labelled']:,} of these answers are model-labelled.")
        if report["fleiss"] and report["posts_without_text"] and universe != Universe.PROPOSED:
            self.note(f"Kappa leaves out {report['posts_without_text']:,} posts without text.")
        if as_json:
            self.say_json(with_names(report, found, reveal=True))
        else:
            self.say("\n".join(_lines(report, universe)))


def _lines(report: dict[str, Any], universe: Universe) -> list[str]:
    lines = [f"Universe: {universe}. {universe.explanation}", ""]
    for row in report["fleiss"]:
        line = _estimate(f"Fleiss' kappa, {row['raters']} raters", row | {"value": row["kappa"]})
        if row["kappa"] is not None:
            line += f"  observed {row['observed']:.3f}, expected {row['expected']:.3f}"
        lines.append(f"{line}  (posts: {row['posts']:,})")
    if not report["fleiss"]:
        lines.append(_estimate("Fleiss' kappa", {"value": None, "reason": report["reason"]}))
    return [
        *lines,
        _estimate("Pairwise F1", report["pairwise_f1"]),
        _estimate("Alpha (MASI)", report["alpha_masi"]),
        "",
        one_line(report["signature"]),
    ]


def _estimate(name: str, row: dict[str, Any]) -> str:
    if row["value"] is None:
        return f"{name:<25} Undefined. {row['reason']}"
    ends = "  95% interval {:.3f} to {:.3f}".format(*row["interval"]) if row["interval"] else ""
    return f"{name:<25}{row['value']: .3f}{ends}"
