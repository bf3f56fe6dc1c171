"""The step between a file and its records: raw values, under the names of `columns.FIELDS`."""

import math
import reprlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from annotation.corpus.readers.columns import POSTS, Kind
from annotation.corpus.readers.limits import LOOKAHEAD
from kwtweet.errors import InputError

# Beside fields, a row may say: "problem" (why it is rejected, as text or a BadRow), "left_out"
# (why it is only counted, and at most its id kept), "is_plain" (its text holds no HTML entities)
# and "controls" (the boxes and spans of an annotation tool's form, by name).
Row = dict[str, Any]
NumberedRows = Iterator[tuple[int, Row]]

NOT_PUBLIC: Row = {"left_out": "not_public"}
NOT_A_POST: Row = {"left_out": "not_posts"}
UNLABELLED: Row = {"left_out": "unlabelled"}
DECLINED: Row = {"left_out": "declined"}
NOT_COUNTED: Row = {"left_out": "not_counted"}


class BadRow(InputError):
    """This row cannot be used. The others can."""


class Damaged(InputError):
    """Nothing from here on can be read. What came before is good."""

    def __init__(self, reason: str, line: int = 0) -> None:
        super().__init__(reason)
        self.line = line


@dataclass
class Layout:
    """What a reader has found out about a file so far."""

    format: str = ""
    header: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    language: str | None = None
    kind: Kind = POSTS
    first_rows: list[dict[str, Any]] = field(
        default_factory=list
    )  # by column, as the file has them
    lookahead: int = LOOKAHEAD
    likely_encoding: str = ""  # if rows did not decode


@dataclass
class Part:
    """A file, a sheet or an archive's entry. Each call of `rows` starts from its top."""

    name: str
    rows: Callable[[], NumberedRows]


def shown(value: Any) -> str:
    """A value as a message quotes it: short, and safe to store."""
    return repr(value[:40] + "…" * (len(value) > 40)) if type(value) is str else reprlib.repr(value)


def size_of(value: Any) -> float:
    """About its length in the file."""
    try:
        return len(repr(value))
    except RecursionError:
        return math.inf


def readable(name: str) -> str:
    """A column's or file's name, without what no page or database could take."""
    return name.encode(errors="replace").decode().replace("\0", "")


def dig(value: Any, *path: str) -> Any:
    """The value at this path of nested objects, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
