"""The options of commands that read or write users' files. No Django."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from annotation.corpus.readers.options import (
    FOR_ANSWERS,
    FOR_GOLD,
    FOR_LABELS,
    FOR_POSTS,
    ReadOptions,
)
from kwtweet.tables import TableFormat

Files = Annotated[list[Path], Argument(help="Files, folders, or - for standard input.")]
OutputOption = Annotated[
    Path | None, Option("--output", metavar="FILE", help="Default: standard output.")
]
FormatOption = Annotated[
    TableFormat | None, Option("--format", help="Default: by the output's name, or else jsonl.")
]


PostsReading = Annotated[ReadOptions, FOR_POSTS]
AnswersReading = Annotated[ReadOptions, FOR_ANSWERS]
GoldReading = Annotated[ReadOptions, FOR_GOLD]
LabelsReading = Annotated[ReadOptions, FOR_LABELS]
