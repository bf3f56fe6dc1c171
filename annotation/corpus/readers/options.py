"""What a user can say about a file that does not speak for itself."""

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self
from zoneinfo import ZoneInfo

from annotation.corpus.readers.columns import FIELDS
from kwtweet.errors import InputError
from kwtweet.options import Options, option, refuse_unknown
from kwtweet.text.languages import language_code

_NEXT_COLUMN = re.compile(r",\s*(?=\w+\s*=)")


@dataclass(frozen=True)
class ReadOptions(Options):
    # Field → column. An empty name leaves the field out.
    columns: Mapping[str, str] = option(
        {}, "Columns", "If not detected, by name or number: text=Tweet, keywords=3",
        name="column", metavar="FIELD=NAME",
    )  # fmt: skip
    date_order: str = option(
        "", "Order of dates", "How to read 1/2/2024.",
        choices={"": "Automatic", "day-first": "Day first", "month-first": "Month first"},
    )  # fmt: skip
    timezone: str = option(
        "", "Time zone", "Of times that name none, such as Europe/Lisbon. Default: UTC."
    )
    encoding: str = option("", "Encoding", "Such as cp1252. Default: UTF-8.")
    language: str = option("", "Language", "Such as fa or Persian. Default: recognised.")
    annotator: str = option("", "Annotator's name", "For rows that name none.")
    keyword_separator: str = option("", "Keyword separator", "Default: detected.", is_trimmed=False)
    no_header: bool = option(False, "The first row is data")
    plain_text: bool = option(False, "Each line is one post")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.columns, Mapping):
            object.__setattr__(self, "columns", _typed_columns(self.columns))
        refuse_unknown(self.columns, FIELDS)
        if self.language:
            object.__setattr__(self, "language", language_code(self.language))
        try:
            codecs.decode(b"", self.encoding or "utf-8") + ""
        except (LookupError, TypeError, ValueError):
            raise InputError(f"Unknown encoding {self.encoding!r}. Try one like cp1251.") from None
        try:
            if self.timezone:
                ZoneInfo(self.timezone)
        except (LookupError, OSError, ValueError):
            raise InputError(
                f"Unknown time zone {self.timezone!r}. Try one like Europe/Lisbon."
            ) from None

    def ignoring(self, *fields: str) -> Self:
        """A bad or ambiguous cell in a column that is not used must not cost its row."""
        return replace(self, columns={**dict.fromkeys(fields, ""), **self.columns})


def _typed_columns(lines: Iterable[str]) -> dict[str, str]:
    chosen = {}
    for choice in (choice for line in lines for choice in _NEXT_COLUMN.split(line.rstrip(", "))):
        field, equals, name = choice.partition("=")
        if not equals:
            raise InputError(f"--column takes FIELD=NAME, such as text={choice}.")
        chosen[field.strip().lower()] = name.strip()
    return chosen


# What each kind of file can be told.
FOR_POSTS = ReadOptions.all(but=["annotator", "keyword_separator"])
FOR_ANSWERS = ReadOptions.all(but=["plain_text"])
FOR_GOLD = ReadOptions.all(but=["annotator", "plain_text"])
FOR_LABELS = ReadOptions.all(but=["annotator", "keyword_separator", "plain_text"])
