"""CSV and TSV, and files with one post, id or link a line."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from annotation.corpus.readers.columns import POSTS, Kind
from annotation.corpus.readers.ids import X, in_link, looks_like_id
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.rows import Layout, NumberedRows, shown
from annotation.corpus.readers.table import HEAD_ROWS, Grid, find_header, table_rows

_SEPARATORS = ",\t;|"
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_FENCE = re.compile(r"```\w*\s*")


def text_rows(
    lines: Iterator[str], head: str, suffix: str, kind: Kind, options: ReadOptions, layout: Layout
) -> NumberedRows:
    """`head` is the start of the same text, from which its shape is worked out."""
    if _FENCE.fullmatch(head.partition("\n")[0]):  # copied from a chat or a README
        lines = ("\n" if _FENCE.fullmatch(line) else line for line in lines)
    separator = None if options.plain_text else _separator(head, suffix, kind, options)
    if separator or (kind is not POSTS and not options.plain_text):
        layout.format = "CSV"
        return table_rows(_grid(lines, separator or ","), kind, options, layout)
    sample = [line for line in head.split("\n")[:HEAD_ROWS] if line.strip()]
    if not options.plain_text and 2 * sum(map(looks_like_id, sample)) >= len(sample):
        layout.format = "list of ids"
        return _id_rows(lines)
    layout.format = "plain text"
    if suffix == ".csv" and not options.plain_text:  # one column, quoted where need be
        return ((line, _only_cell(cells)) for line, cells in _grid(lines, "\0") if cells)
    return ((line, {"text": text}) for line, text in enumerate(lines, 1) if text.strip())


def _separator(head: str, suffix: str, kind: Kind, options: ReadOptions) -> str | None:
    """The one under which most columns are recognised. None if this is not a table."""
    is_named_table = suffix in _TABLE_SUFFIXES or bool(options.columns) or options.no_header
    best, best_score, single = None, (0, 0), None
    for separator in _SEPARATORS:
        rows = [cells for _, cells in islice(_grid(io.StringIO(head), separator), HEAD_ROWS)]
        widths = [len(cells) for cells in rows if isinstance(cells, list) and cells]
        usual = max(widths, key=widths.count, default=0)
        is_regular = usual > 1 and widths.count(usual) >= 0.8 * len(widths)
        is_split = 2 * widths.count(1) < len(widths)
        header = find_header(rows, kind, options)
        if header and len(header.names) == 1 and separator == ",":
            single = "\0"  # one column, whose commas are text
        if header and len(header.names) > 1 and (is_named_table or header.known > 1):
            score = (is_regular, usual) if options.no_header else (header.known, usual)
        elif (is_named_table and is_split) or (is_regular and separator == "\t"):
            score = (0, max(usual, 2))
        else:
            continue
        if score > best_score:
            best, best_score = separator, score
    return best if best_score[0] else single or best


def _grid(lines: Iterable[str], separator: str) -> Grid:
    """A row with a stray quote costs only its own line: the lines it swallowed are read again."""
    source, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            yield number, _despite(error, taken[0], separator)
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _despite(error: csv.Error, line: str, separator: str) -> list[str] | str:
    if "field limit" in str(error) and len(line) > csv.field_size_limit():
        return f"A cell is longer than the limit of {csv.field_size_limit():,} characters."
    if separator in "\t\0":  # such files are often written with no quoting at all
        return line.removesuffix("\n").split(separator)
    tidied = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line)
    try:
        return next(csv.reader([tidied], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return 'A quote is not closed, or stands inside a cell without being doubled ("").'


def _only_cell(cells: list[str] | str) -> dict[str, str]:
    return {"problem": cells} if isinstance(cells, str) else {"text": "".join(cells)}


def _id_rows(lines: Iterable[str]) -> NumberedRows:
    for number, line in enumerate(lines, 1):
        if looks_like_id(cell := line.strip()):
            yield number, {"url": cell} if in_link(cell) else {"id": cell, "network": X}
        elif cell and not cell.startswith("#"):
            yield number, {"problem": f"{shown(cell)} is neither a post's id nor a link to one."}
