"""xlsx files. Every sheet that has a known header is read."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from annotation.corpus.readers import limits
from annotation.corpus.readers.columns import Kind
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.rows import Layout, NumberedRows, Part
from annotation.corpus.readers.sources import Archive, Source, check_size, damage_reported
from annotation.corpus.readers.table import HEAD_ROWS, find_header, table_rows
from kwtweet.errors import InputError

_CELL = re.compile(rb"""\br=["']([A-Za-z]+)([0-9]{1,12})""")


def is_workbook(archive: Archive) -> bool:
    return "xl/workbook.xml" in archive


def workbook_parts(
    source: Source, archive: Archive, kind: Kind, options: ReadOptions, layout: Layout
) -> Iterator[Part]:
    check_size(sum(entry.size for entry in archive.values()), limits.MAX_WORKBOOK, "Unpacked, it")
    for path, entry in archive.items():
        if path.startswith("xl/worksheets/"):
            _check_extent(entry)
    layout.format = "xlsx"
    sheets = {name: rows for name, rows in _sheets(source).items() if rows}
    tables = [name for name in sheets if find_header(sheets[name][:HEAD_ROWS], kind, options)]

    def rows(sheet: str) -> NumberedRows:
        return table_rows(enumerate(sheets[sheet], 1), kind, options, layout)

    for sheet in tables or list(sheets)[:1]:
        name = f"{source.name} [{sheet}]" if len(sheets) > 1 else source.name
        yield Part(name, partial(rows, sheet))


def _check_extent(sheet: Source) -> None:
    """Calamine allocates the whole rectangle, so one far cell could exhaust memory."""
    height = width = 0
    with damage_reported(), sheet.open() as file:
        while chunk := file.read(limits.MB) + file.readline(100):
            if cells := _CELL.findall(chunk):
                letters, numbers = zip(*cells, strict=True)
                height = max(height, *map(int, set(numbers)))
                width = max(width, *map(_column_number, set(letters)))
    if height * width > limits.MAX_WORKBOOK_CELLS:
        raise InputError(
            f"A sheet spans more than the limit of {limits.MAX_WORKBOOK_CELLS:,} cells. "
            "Delete stray cells far from the table, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1][:5]))


def _sheets(source: Source) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineWorkbook

    try:
        with source.open() as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
        return {name: sheet.to_python(skip_empty_area=False) for name, sheet in sheets.items()}
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in Rust is not an Exception
        raise InputError("The workbook is damaged. Open it and save it again.") from None
