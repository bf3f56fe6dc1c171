from pathlib import Path
from typing import Annotated

from typer import Option

from annotation.agreement.reports import project_report, project_table, with_names
from annotation.agreement.universes import Universe
from annotation.agreement.wording import counted, measures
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
        missing = report["posts_without_text"]
        if missing and report["fleiss"] and universe != Universe.PROPOSED:
            self.note(f"Kappa leaves out {counted(missing, 'post')} without text.")
        if as_json:
            self.say_json(with_names(report, found, reveal=True))
            return
        self.say(f"Universe: {universe}. {universe.explanation}\n\n")
        for name, value in measures(report).items():
            self.say(f"{name:<39} {value}")
        self.say(f"\n{one_line(report['signature'])}")
