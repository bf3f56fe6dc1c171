from typing import Annotated

from django_typer.management import command
from typer import Option

from annotation.corpus import command_options as file
from annotation.corpus.commands import TransferCommand
from annotation.corpus.exporting import posts_export
from annotation.corpus.importing import Mode, import_posts
from annotation.projects.commands import ProjectOption, open_project
from kwtweet.commands import JsonOption
from kwtweet.server.database import ensure_database


class Command(TransferCommand):
    help = "Import, export, collect, hydrate or remove posts."

    @command(name="import")
    def import_(
        self,
        files: file.Files,
        project: ProjectOption,
        column: file.ColumnOption = None,
        no_header: file.NoHeaderOption = False,
        plain_text: Annotated[bool, Option("--plain-text", help="Each line is a post.")] = False,
        encoding: file.EncodingOption = "",
        date_order: file.DateOrderOption = "",
        timezone: file.TimezoneOption = "",
        replace_text: Annotated[
            bool, Option("--replace-text", help="Take the file's text for posts without answers.")
        ] = False,
        strict: file.StrictOption = False,
        dry_run: file.DryRunOption = False,
        as_json: JsonOption = False,
    ) -> None:
        """Import posts from files as they are, creating the project if need be."""
        options = file.read_options(
            column,
            no_header=no_header,
            plain_text=plain_text,
            encoding=encoding,
            date_order=date_order,
            timezone=timezone,
        )
        mode = Mode(strict=strict, dry_run=dry_run, replace_text=replace_text)
        ensure_database()
        report = import_posts(project, files, options, mode, self.show_progress)
        self.report(report, "post", mode, as_json)

    @command()
    def export(
        self,
        project: ProjectOption,
        output: file.OutputOption = None,
        kind: file.FormatOption = None,
    ) -> None:
        """Write the project's posts as JSON Lines, CSV or xlsx."""
        self.export_to(posts_export(open_project(project).posts.all()), output, kind)
