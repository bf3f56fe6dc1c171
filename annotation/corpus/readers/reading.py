"""A file's records, with an account of the rows that gave none."""

from collections import Counter
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import Generic, TypeVar

from annotation.corpus.readers.cells import Cells
from annotation.corpus.readers.columns import POSTS, Kind
from annotation.corpus.readers.limits import MAX_REJECTED
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.parts import Opener
from annotation.corpus.readers.records import Rejected
from annotation.corpus.readers.rows import BadRow, Damaged, Layout, Part, Row
from annotation.corpus.readers.sources import Source
from kwtweet.errors import InputError

Record = TypeVar("Record")
File = str | PathLike[str] | Source

LEFT_OUT = {"not_public": "not public", "not_posts": "not posts", "unlabelled": "unlabelled"}


class Reading(Generic[Record]):
    """Iterate to stream the records; `rejected` and `left_out` fill up on the way.

    It raises InputError, and nothing else, if the file is unreadable, ambiguous or gives nothing.
    """

    def __init__(
        self,
        file: File,
        options: ReadOptions | None,
        kind: Kind,
        build: Callable[[Cells, Row, int], Record],
    ) -> None:
        self.source: Source | Path = file if isinstance(file, Source) else Path(file)
        if isinstance(self.source, Path) and not self.source.is_dir():
            self.source = Source.of_path(self.source)
        self.name = self.source.name if isinstance(self.source, Source) else str(self.source)
        self.options = options or ReadOptions()
        self.kind = kind
        self.build = build
        self.layout = Layout()
        self.rejected: list[Rejected] = []
        self.left_out: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Record]:
        self.rejected, self.left_out, self._count, self._place = [], Counter(), 0, self.name
        try:
            for part in Opener(self.kind, self.options, self.layout).parts(self.source):
                self._place = part.name
                yield from self._records(part)
                self._place = self.name
        except InputError as error:
            raise InputError(f"{self._place}: {error}") from None
        if not self._count:
            raise InputError(self._why_nothing())

    def _records(self, part: Part) -> Iterator[Record]:
        cells, build, line = Cells(part, self.options), self.build, 0
        try:
            for line, row in part.rows():
                if "left_out" in row:
                    self.left_out[row["left_out"]] += 1
                    if "id" not in row or self.kind is not POSTS:
                        continue
                try:
                    if "problem" in row:
                        raise BadRow(row["problem"])
                    record = build(cells, row, line)
                except BadRow as error:
                    self._reject(part, line, str(error))
                    continue
                except InputError:
                    self._place += f", line {line}"
                    raise
                self._count += 1
                yield record
        except Damaged as error:
            self._reject(part, error.line or line + 1, f"{error} The rest was not read.")

    def _reject(self, part: Part, line: int, reason: str) -> None:
        self.rejected.append(Rejected(part.name, line, reason))
        if len(self.rejected) > MAX_REJECTED:
            first = self.rejected[0]
            raise InputError(
                f"More than {MAX_REJECTED:,} rows are bad, from line {first.line}: {first.reason}"
            )

    def _why_nothing(self) -> str:
        nothing = f"{self.name} holds no {self.kind.noun} that can be used."
        if self.rejected:
            first, others = self.rejected[0], len(self.rejected) - 1
            place = "Line" if first.file == self.name else f"{first.file}, line"
            more = f" ({others:,} more rejected.)" if others else ""
            return f"{nothing} {place} {first.line}: {first.reason}{more}"
        counts = ", ".join(f"{count:,} {LEFT_OUT[why]}" for why, count in self.left_out.items())
        return f"{nothing} Left out: {counts}." if counts else f"{nothing} It has no rows."
