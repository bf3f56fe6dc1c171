"""The options of commands that read or write users' files. No Django."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from annotation.corpus.readers.options import ReadOptions
from kwtweet.errors import InputError
from kwtweet.tables import TableFormat

Files = Annotated[list[Path], Argument(help="Files, folders, or - for standard input.")]
ColumnOption = Annotated[
    list[str] | None,
    Option("--column", metavar="FIELD=NAME", help="A field's column, by name or number."),
]
EncodingOption = Annotated[
    str, Option("--encoding", help="If it is not UTF-8, UTF-16 or cp1252.", show_default=False)
]
DateOrderOption = Annotated[
    str, Option("--date-order", metavar="day-first|month-first", help="How to read 1/2/2024.")
]
TimezoneOption = Annotated[
    str, Option("--timezone", metavar="ZONE", help="Of times that name none. Default: UTC.")
]
NoHeaderOption = Annotated[bool, Option("--no-header", help="The first row is data.")]
SeparatorOption = Annotated[
    str, Option("--keyword-separator", help="What stands between the keywords of a cell.")
]
StrictOption = Annotated[bool, Option("--strict", help="Store nothing if any row is bad.")]
DryRunOption = Annotated[bool, Option("--dry-run", help="Report, but store nothing.")]
OutputOption = Annotated[
    Path | None, Option("--output", metavar="FILE", help="Default: standard output.")
]
FormatOption = Annotated[
    TableFormat | None, Option("--format", help="Default: by the output's name, or else jsonl.")
]


def read_options(columns: Sequence[str] | None = None, **others: Any) -> ReadOptions:
    """`columns` are the values of --column; the others are fields of ReadOptions."""
    chosen = {}
    for choice in columns or []:
        field, equals, name = choice.partition("=")
        if not equals:
            raise InputError(f"--column takes FIELD=NAME, such as text={choice}.")
        chosen[field.strip().lower()] = name.strip()
    return ReadOptions(chosen, **others)
