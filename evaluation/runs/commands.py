"""What `extract`, `evaluate` and `study` share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar

from typer import Argument, Option

from annotation.corpus.command_options import GoldReading
from annotation.corpus.commands import ReadingCommand
from annotation.corpus.readers import ReadOptions, read_gold
from annotation.corpus.readers.records import GoldSet
from annotation.projects.commands import ProjectOption, open_project
from annotation.releases.gold import find_release, project_gold, release_gold
from evaluation.scoring.predictions import load_predictions
from evaluation.scoring.settings import METHOD_HELP as METHOD_HELP
from evaluation.scoring.settings import Settings, method_list
from evaluation.scoring.study import study_methods
from kwtweet.commands import JsonOption, takes_options
from kwtweet.errors import InputError

if TYPE_CHECKING:
    from evaluation.scoring.experiment import Experiment
    from evaluation.scoring.report import Report

TopOption = Annotated[int, Option(metavar="K", help="Keywords for each post.")]
MaxWordsOption = Annotated[
    int | None, Option(metavar="N", help="Words in a keyword. Default: each method's own.")
]
LanguageOption = Annotated[str, Option(help="Such as pt. Default: the data's own, or else en.")]
SpacyOption = Annotated[str, Option(metavar="NAME", help="Tag with this installed spaCy model.")]


class ExtractorCommand(ReadingCommand):
    def read_gold(self, path: Path, options: ReadOptions) -> GoldSet:
        gold = read_gold(path, options.ignoring("followers", "created_at"))
        self.note_rejected(gold.rejected)
        return gold

    def choose_gold(
        self, path: Path | None, project: str, release: str, options: ReadOptions
    ) -> GoldSet:
        if path and not (project or release):
            return self.read_gold(path, options)
        if path or not project:
            raise InputError("Give either a gold file, or --project and perhaps --release.")
        found = open_project(project)
        return release_gold(find_release(found, release)) if release else project_gold(found)


class ScoringCommand(ExtractorCommand):
    is_study: ClassVar[bool] = False

    @takes_options
    def handle(
        self,
        gold: Annotated[
            Path | None, Argument(help="A table of text and keywords, or a .key archive.")
        ] = None,
        project: ProjectOption = "",
        release: Annotated[str, Option(help="Of the project. Default: its gold now.")] = "",
        predictions: Annotated[
            list[str] | None, Option(metavar="[NAME=]PATH", help="Keywords made elsewhere.")
        ] = None,
        output: Annotated[
            Path | None, Option(metavar="DIR", help="Write the report there, in every format.")
        ] = None,
        as_json: JsonOption = False,
        details: Annotated[
            bool, Option("--details", help="Also print by fold, keyword length and author.")
        ] = False,
        workers: Annotated[int | None, Option(min=1, help="Default: one for each core.")] = None,
        *,
        settings: Annotated[Settings, Settings.all(but=["study"])],
        options: GoldReading,
    ) -> None:
        names = method_list(settings.methods)
        if not names and (self.is_study or not predictions):
            names = study_methods() if self.is_study else ["yake"]
        settings = replace(settings, methods=names, study=self.is_study)
        gold_set = self.choose_gold(gold, project, release, options)
        given = _read_all(predictions or [], replace(options, columns={}, no_header=False))

        from evaluation.scoring.experiment import Experiment
        from evaluation.scoring.formats import terminal, write_report

        experiment = Experiment(gold_set, settings, given)
        if output:
            output.mkdir(parents=True, exist_ok=True)  # fail before the work, not after it
        report = _run(experiment, workers)
        for warning in report.warnings:
            self.note(warning)
        if output:
            write_report(report, output)
            self.note(f"The report is in {output}: start with report.html.")
        if as_json:
            self.say_json(report.model_dump(mode="json"))
        else:
            self.say(terminal.document(report, details))


def _read_all(specs: Sequence[str], options: ReadOptions) -> dict[str, dict[str, list[str]]]:
    given = {}
    for spec in specs:
        name, equals, path = spec.partition("=")
        if not equals or Path(spec).exists():
            name, path = Path(spec).resolve().stem, spec
        if name in given or not name:
            raise InputError(f"Give {path} a name of its own: --predictions NAME={path}")
        given[name] = load_predictions(path, options)
    return given


def _run(experiment: "Experiment", workers: int | None) -> "Report":
    from rich.console import Console
    from rich.progress import Progress

    from evaluation.scoring.local import cores, run_here

    console = Console(stderr=True)
    # No refresh thread: the pool's processes are forked while the bar is shown.
    with Progress(
        console=console, auto_refresh=False, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Scoring")
        return run_here(
            experiment,
            workers or cores(),
            lambda done, total: bar.update(task, completed=done, total=total, refresh=True),
        )
