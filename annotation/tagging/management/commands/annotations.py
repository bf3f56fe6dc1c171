from typing import Annotated

from django_typer.management import command
from typer import Option

from annotation.corpus import command_options as file
from annotation.corpus.commands import TransferCommand
from annotation.corpus.importing import Mode
from annotation.projects.commands import ProjectOption, open_project
from annotation.tagging.exporting import answers_export
from annotation.tagging.importing import import_answers
from kwtweet.commands import JsonOption
from kwtweet.server.database import ensure_database


class Command(TransferCommand):
    help = "Import or export answers."

    @command(name="import")
    def import_(
        self,
        files: file.Files,
        project: ProjectOption,
        annotator: Annotated[str, Option(metavar="NAME", help="For rows that name none.")] = "",
        is_model: Annotated[bool, Option("--model", help="Mark them as model-labelled.")] = False,
        column: file.ColumnOption = None,
        keyword_separator: file.SeparatorOption = "",
        no_header: file.NoHeaderOption = False,
        encoding: file.EncodingOption = "",
        date_order: file.DateOrderOption = "",
        timezone: file.TimezoneOption = "",
        strict: file.StrictOption = False,
        dry_run: file.DryRunOption = False,
        as_json: JsonOption = False,
    ) -> None:
        """Import answers from a table, or from a doccano or Label Studio export."""
        options = file.read_options(
            column,
            annotator=annotator,
            keyword_separator=keyword_separator,
            no_header=no_header,
            encoding=encoding,
            date_order=date_order,
            timezone=timezone,
        )
        mode = Mode(strict=strict, dry_run=dry_run, is_model=is_model)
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
