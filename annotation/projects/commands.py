"""The `--project` option of management commands."""

from typing import Annotated

from typer import Option

from annotation.projects.catalogue import find_project
from annotation.projects.models import Project
from kwtweet.server.database import ensure_database

ProjectOption = Annotated[str, Option("--project", metavar="P", help="The project's name.")]


def open_project(name: str) -> Project:
    ensure_database()
    return find_project(name)
