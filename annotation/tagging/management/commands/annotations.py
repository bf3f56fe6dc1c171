from typing import Annotated

from django_typer.management import command
from typer import Option

from annotation.corpus import command_options as file
from annotation.corpus.commands import TransferCommand
from annotation.corpus.importing import ANSWERS_MODE, Mode
from annotation.projects.commands import ProjectOption, open_project
from annotation.tagging.exporting import answers_export
from annotation.tagging.importing import import_answers
from kwtweet.commands import JsonOption, takes_options
from kwtweet.server.database import ensure_database


class Command(TransferCommand):
    help = "Import or export answers."

    @command(name="import")
    @takes_options
    def import_(
        self,
        files: file.Files,
        project: ProjectOption,
        options: file.AnswersReading,
        mode: Annotated[Mode, ANSWERS_MODE],
        as_json: JsonOption = False,
    ) -> None:
        """Import answers from a table, or from a doccano or Label Studio export."""
        ensure_database()
        report = import_answers(project, files, options, mode, self.show_progress)
        self.report(report, "answer", mode, as_json)

    @command()
    def export(
        self,
        project: ProjectOption,
        output: file.OutputOption = None,
        kind: file.FormatOption = None,
        everything: Annotated[
            bool, Option("--all", help="Add surplus, check and pilot answers.")
        ] = False,
    ) -> None:
        """Write the answers that count as JSON Lines, CSV or xlsx."""
        self.export_to(answers_export(open_project(project), everything), output, kind)
