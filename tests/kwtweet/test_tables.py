import csv
import io
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow.parquet import read_table

from kwtweet.errors import InputError
from kwtweet.tables import TableFormat, defuse, table_bytes, undefuse, write_table


@given(st.text("'=+-@ \ta", max_size=5))
def test_no_csv_cell_is_a_formula(cell):
    content = table_bytes(["a", "b"], [[cell, -1.5]], "csv").decode("utf-8-sig")
    written, number = list(csv.reader(io.StringIO(content)))[1]
    assert not written.lstrip().startswith(tuple("=+-@"))
    assert (undefuse(written), number) == (cell, "-1.5")
    assert written == defuse(cell)


@pytest.mark.parametrize("cell", ["a" * 32_768, "🚢" * 16_384], ids=["letters", "emoji"])
def test_xlsx_refuses_what_it_would_cut_short_and_writes_nothing(cell):
    with pytest.raises(InputError, match=r"32,767 characters.*the text in row 3 \(id 8\)"):
        write_table(file := io.BytesIO(), ["id", "text"], [["7", cell[1:]], ["8", cell]], "xlsx")
    assert file.getvalue() == b""


def test_parquet_keeps_types_that_show_only_in_late_rows():
    late = ["1028060000000000123", ["pier"], 7, datetime(2024, 1, 31, tzinfo=UTC)]
    header = ["id", "keywords", "followers", "created_at"]
    content = table_bytes(header, [["1", [], None, None]] * 10_001 + [late], "parquet")
    rows = read_table(io.BytesIO(content)).to_pylist()
    assert (len(rows), rows[-1]) == (10_002, dict(zip(header, late, strict=True)))
    assert read_table(io.BytesIO(table_bytes(header, [], "parquet"))).column_names == header


def test_parquet_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"pip install 'kwtweet\[parquet\]'"):
        table_bytes(["id"], [], "parquet")


@pytest.mark.parametrize("name", ["gold.tsv", "gold.XLS", "gold.csv.gz"])
def test_json_lines_are_not_written_under_another_formats_name(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written"):
        TableFormat.for_path(tmp_path / name)
