"""Tables as CSV, JSON Lines, xlsx or Parquet. No cell is written as a formula. No Django."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import orjson

from kwtweet.errors import InputError

Rows = Iterable[Sequence[Any]]
Sheet = list[tuple[int, list[Any]]]

# The last column of an export. It tells the readers to take its text exactly as it is.
VERSION_COLUMN = "kwtweet_format"
VERSION = 1

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NOT_WRITTEN = ("tsv", "tab", "xls", "ods", "gz", "zip")
_XLSX_ROWS = 1_048_576
_XLSX_CELL = 32_767
_json_line = partial(
    orjson.dumps, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY
)


class TableFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"
    PARQUET = "parquet"

    @property
    def content_type(self) -> str:
        return {
            "jsonl": "application/jsonl",
            "csv": "text/csv; charset=utf-8",
            "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            "parquet": "application/vnd.apache.parquet",
        }[self]

    @classmethod
    def for_path(cls, path: Path | None) -> "TableFormat":
        """The format that a file's name asks for; JSON Lines if it names none."""
        suffix = path.suffix[1:].lower() if path else ""
        if suffix in _NOT_WRITTEN:
            raise InputError(
                f"A .{suffix} file cannot be written. Name a .csv, .xlsx, .jsonl or .parquet."
            )
        return cls(suffix) if suffix in list(cls) else cls.JSONL


def write_table(
    file: IO[bytes], header: Sequence[str], rows: Rows, kind: str, *, versioned: bool = False
) -> None:
    """Cells are text, numbers, booleans, None, aware datetimes or lists.

    Set `versioned` on a table that can be imported again.
    """
    if versioned:
        header, rows = [*header, VERSION_COLUMN], ((*row, VERSION) for row in rows)
    writers = {
        "jsonl": _write_jsonl,
        "csv": _write_csv,
        "xlsx": _write_xlsx,
        "parquet": _write_parquet,
    }
    writers[kind](file, header, rows)


def table_bytes(header: Sequence[str], rows: Rows, kind: str, *, versioned: bool = False) -> bytes:
    file = io.BytesIO()
    write_table(file, header, rows, kind, versioned=versioned)
    return file.getvalue()


def json_lines(objects: Iterable[object]) -> bytes:
    file = io.BytesIO()
    file.writelines(map(_json_line, objects))  # `join` would hold them all, at kilobytes each
    return file.getvalue()


def check_parquet_support() -> None:
    if not find_spec("pyarrow"):
        raise InputError("Parquet files need an extra: pip install 'kwtweet[parquet]'")


def defuse(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run. `undefuse` is its inverse."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def undefuse(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_sheets(opener: Callable[[], IO[bytes]]) -> Iterator[tuple[str, Sheet]]:
    """The filled rows of each sheet of an xlsx file, with their numbers. Call it `isolated`.

    All are held until the last is read, so that a cap on memory counts them together.
    """
    from python_calamine import CalamineWorkbook

    sheets = {}
    try:
        with opener() as file:
            book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = enumerate(cells.to_python(skip_empty_area=False), 1)
            sheets[name] = [(number, row) for number, row in rows if row.count("") < len(row)]
    except MemoryError:
        raise
    except BaseException as error:  # a panic in Rust is not an Exception
        if "null" in str(error):  # which is how it reports that Python had no memory
            raise MemoryError from None
        raise InputError("The workbook is damaged. Open it and save it again.") from None
    yield from ((name, rows) for name, rows in sheets.items() if rows)


def _write_jsonl(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    file.writelines(_json_line(dict(zip(header, row, strict=True))) for row in rows)


def _write_csv(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(map(defuse, header))
    writer.writerows(
        [defuse(cell) if isinstance(cell, str) else _flat(cell) for cell in row] for row in rows
    )
    text.detach()


def _write_xlsx(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    """Nothing is written until every cell is known to fit."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(
            file, {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": scratch}
        )
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 22)
        for column, name in enumerate(header):
            sheet.write_string(0, column, name, book.add_format({"bold": True}))
        with sheet.row_data_fh:
            for number, row in enumerate(rows, 1):
                _write_xlsx_row(sheet, number, header, row)
            try:
                book.close()
            except FileCreateError as error:
                raise error.args[0] from None


def _write_xlsx_row(sheet: Any, number: int, header: Sequence[str], row: Sequence[Any]) -> None:
    if number == _XLSX_ROWS:
        raise _too_much(f"{_XLSX_ROWS:,} rows")
    for column, cell in enumerate(map(_flat, row)):
        if not isinstance(cell, str):
            sheet.write(number, column, cell)
        # Excel counts an emoji as two characters.
        elif (
            2 * len(cell) > _XLSX_CELL and len(cell.encode("utf-16-le", "replace")) > 2 * _XLSX_CELL
        ):
            where = f"the {header[column]} in row {number + 1:,} ({header[0]} {str(row[0])[:80]})"
            raise _too_much(f"{_XLSX_CELL:,} characters in a cell, and {where} has more")
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would copy this into the file as its own markup.
            sheet.write_rich_string(number, column, cell[0], cell[1], cell[2:])
        elif cell:
            sheet.write_string(number, column, cell)


def _too_much(limit: str) -> InputError:
    return InputError(f"An xlsx file holds at most {limit}. Export CSV or JSON Lines instead.")


def _write_parquet(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    """A column's type is known only once it has a value, so the table is gathered first."""
    check_parquet_support()
    import pyarrow as pa
    from pyarrow.parquet import write_table

    rows, tables = iter(rows), [pa.table([[] for _ in header], list(header))]
    while batch := list(islice(rows, 10_000)):
        tables.append(pa.table([list(cells) for cells in zip(*batch, strict=True)], list(header)))
    write_table(pa.concat_tables(tables, promote_options="permissive"), file, compression="zstd")


def _flat(cell: Any) -> Any:
    if isinstance(cell, list | tuple | dict):
        return orjson.dumps(cell).decode()
    if isinstance(cell, datetime):
        return cell.astimezone(UTC).isoformat().replace("+00:00", "Z")
    return cell
