"""Rows of cells, from a CSV file or a sheet: find the header and name the cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from annotation.corpus.readers import columns
from annotation.corpus.readers.columns import POSTS, Kind
from annotation.corpus.readers.encoding import check_decoded
from annotation.corpus.readers.ids import looks_like_id
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.plan import Plan
from annotation.corpus.readers.rows import Layout, NumberedRows, Row, readable
from annotation.corpus.readers.values import is_blank, is_flag_or_number
from kwtweet.errors import InputError

# A row's line, and its cells or the reason why it has none.
Grid = Iterator[tuple[int, list[Any] | str]]

HEAD_ROWS = 30
_KEY_FIELDS = {"id", "text", "url", "keywords"}
_SENTIMENT140 = ["polarity", "id", "date", "query", "user", "text"]


@dataclass(frozen=True)
class Header:
    names: list[str]
    rows_above_data: int
    known: int  # how many of the names are recognised or were asked for


def find_header(head: Sequence[list[Any] | str], kind: Kind, options: ReadOptions) -> Header | None:
    """The row among the first that names most fields, or names for a table that has none."""
    rows = [[str(cell) for cell in row] if isinstance(row, list) else [] for row in head]
    filled = [row for row in rows if any(map(str.strip, row))]
    if not filled:
        return None
    if options.no_header:
        width = max(map(len, filled))
        return Header([f"column {place + 1}" for place in range(width)], 0, width)
    asked = {columns.squash(name) for name in options.columns.values() if name}
    best = None
    for number, row in enumerate(rows, 1):
        found = columns.recognise(row, kind) if row else {}
        named = {place for place, name in enumerate(row) if columns.squash(name) in asked}
        known = len(named | set(found.values()))
        if (named or found.keys() & _KEY_FIELDS) and (best is None or known > best.known):
            best = Header(row, number, known)
        if best and best.known > 1 and any(map(looks_like_id, row)):
            break  # the data has begun
    # A lone known word further down is more likely a post than a header.
    if best and (
        best.known > 1 or len(filled[0]) <= 1 < len(best.names) or best.names is filled[0]
    ):
        return best
    return _implied_header(filled) or (best if best and _has_ids_below(rows, best) else None)


def _has_ids_below(rows: list[list[str]], header: Header) -> bool:
    return any(_is_long_id(row[0]) for row in rows[header.rows_above_data :][:2] if row)


def _is_long_id(cell: str) -> bool:
    """Long, as "1984, what a year" is a post."""
    return len(cell) > 8 and looks_like_id(cell)


def _implied_header(rows: list[list[str]]) -> Header | None:
    if len(rows[0]) == 6 and rows[0][0] in ("0", "2", "4") and looks_like_id(rows[0][1]):
        return Header(_SENTIMENT140, 0, 4)
    if all(len(row) > 1 and _is_long_id(row[0]) for row in rows):
        texts = [row[1].strip() for row in rows if len(row) == 2]
        if 2 * sum(" " in text for text in texts) > len(rows):
            return Header(["id", "text"], 0, 2)
    return None


def table_rows(grid: Grid, kind: Kind, options: ReadOptions, layout: Layout) -> NumberedRows:
    head = list(islice(grid, min(HEAD_ROWS, layout.lookahead)))
    header = find_header([cells for _, cells in head], kind, options) or _first_row(head)
    layout.header = [readable(name).strip() for name in header.names]
    body = head[header.rows_above_data :]
    try:
        plan = Plan(header.names, range(len(header.names)), kind, options.columns, layout)
        layout.columns = dict(plan.columns)
        if lack := plan.lack(_numeric_places(body, len(header.names))):
            raise InputError(lack + _other_ways(header, kind, options))
    except InputError:
        check_decoded(
            "\n".join(" ".join(map(str, cells)) for _, cells in head if isinstance(cells, list))
        )
        raise
    rows = _named(chain(body, grid), header, plan)
    is_one_a_row = columns.squash(layout.columns.get("keywords", "")) in ("keyword", "keyphrase")
    return _gathered(rows) if is_one_a_row else rows


def _numeric_places(body: Iterable[tuple[int, list[Any] | str]], width: int) -> set[int]:
    rows = [cells for _, cells in body if isinstance(cells, list)]
    worded = {
        at
        for row in rows
        for at, cell in enumerate(row)
        if not (is_blank(cell) or is_flag_or_number(cell))
    }
    return set(range(width)) - worded


def _other_ways(header: Header, kind: Kind, options: ReadOptions) -> str:
    if options.no_header:
        return ""
    with_ids = [at + 1 for at, name in enumerate(header.names) if _is_long_id(name)]
    if with_ids and kind is POSTS:
        flags = f"--no-header --column id={with_ids[0]} --column text="
        return f" For the ids alone of a table with no header, use {flags}"
    lines = " If each line is a post, use --plain-text." if kind is POSTS else ""
    return f" If the first row is data, use --no-header and give the column's number.{lines}"


def _named(grid: Grid, header: Header, plan: Plan) -> NumberedRows:
    width, described = len(header.names), 0
    for line, cells in grid:
        if isinstance(cells, str):
            yield line, {"problem": cells}
        elif _is_empty(cells) or cells == header.names:  # files joined end to end repeat it
            continue
        elif len(cells) > width and not _is_empty(cells[width:]):
            problem = (
                f"It has {len(cells)} cells under {width} columns. Is a separator not in quotes?"
            )
            yield line, {"problem": problem}
        else:
            if len(cells) < width:
                cells += [None] * (width - len(cells))
            if described < HEAD_ROWS:
                described += 1
                plan.describe(cells)
            yield line, plan.row(cells)


def _gathered(rows: NumberedRows) -> NumberedRows:
    """With one keyword a row, the rows of one post and annotator make one list."""
    groups: dict[object, tuple[int, Row, dict[Any, None]]] = {}
    for line, row in rows:
        if isinstance(row.get("keywords", []), list):
            yield line, row
            continue
        key = tuple(str(row.get(field)) for field in ("id", "url", "text", "annotator"))
        groups.setdefault(key, (line, row, {}))[2][row["keywords"]] = None
    for line, row, keywords in groups.values():
        yield line, row | {"keywords": list(keywords)} if len(keywords) > 1 else row


def _first_row(head: Iterable[tuple[int, list[Any] | str]]) -> Header:
    for number, (_, cells) in enumerate(head, 1):
        if isinstance(cells, list) and not _is_empty(cells):
            return Header(list(map(str, cells)), number, 0)
    raise InputError("It is empty.")


def _is_empty(cells: list[Any]) -> bool:
    for cell in cells:  # noqa: SIM110 (a generator would cost more than the rest of the row)
        if not isinstance(cell, str) or cell.strip():
            return False
    return True
