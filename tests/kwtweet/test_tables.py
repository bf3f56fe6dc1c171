import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwtweet.errors import InputError
from kwtweet.tables import TableFormat, defuse, table_bytes, undefuse


@given(st.text("'=+-@ \ta", max_size=5))
def test_no_csv_cell_is_a_formula(cell):
    content = table_bytes(["a", "b"], [[cell, -1.5]], "csv").decode("utf-8-sig")
    written, number = list(csv.reader(io.StringIO(content)))[1]
    assert not written.lstrip().startswith(tuple("=+-@"))
    assert (undefuse(written), number) == (cell, "-1.5")
    assert written == defuse(cell)


def test_xlsx_refuses_what_it_would_cut_short():
    with pytest.raises(InputError, match="32,767 characters"):
        table_bytes(["text"], [["a" * 40_000]], "xlsx")


@pytest.mark.parametrize("name", ["gold.tsv", "gold.XLS", "gold.csv.gz"])
def test_json_lines_are_not_written_under_another_formats_name(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written"):
        TableFormat.for_path(tmp_path / name)
