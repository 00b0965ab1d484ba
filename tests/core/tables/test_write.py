import csv
import io
import os
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.tables.read import parse_table, read_table
from core.tables.write import csv_bytes, write_table, xlsx_bytes

FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1", "\x00=1", "#REF!"]
WRITERS = {"csv": csv_bytes, "xlsx": lambda rows: xlsx_bytes({"A": rows})}


@pytest.mark.parametrize("separator", ",;\t")
def test_no_csv_cell_is_a_formula_whatever_separator_the_spreadsheet_expects(separator):
    text = csv_bytes([["a", "=b"], *([f, f] for f in FORMULAS)]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert len(cells) >= len(FORMULAS)
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_no_workbook_cell_is_a_formula():
    book = openpyxl.load_workbook(io.BytesIO(xlsx_bytes({"A": [FORMULAS]})))
    assert {cell.data_type for cell in book["A"][1]} == {"s"}


@pytest.mark.parametrize("text", ["<r>", "<r><t>a</t></r>", "<r></c></r>", "http://a.example"])
def test_markup_in_a_workbook_cell_stays_text(text):
    cell = openpyxl.load_workbook(io.BytesIO(xlsx_bytes({"A": [[text]]})))["A"]["A1"]
    assert (cell.value, cell.hyperlink) == (text, None)


def test_an_interrupted_workbook_leaves_no_spooled_rows(tmp_path, monkeypatch):
    def rows():
        yield from [["name"], ["Ada"], ["Ben"]]
        assert list(tmp_path.iterdir())
        raise KeyboardInterrupt

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        xlsx_bytes({"A": rows()})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", WRITERS)
@given(
    st.lists(
        st.tuples(
            st.text("=+-@'\";,\n\t 0aé还", max_size=6).map(str.strip),
            st.none() | st.floats(-1e12, 1e12),
            st.dates(date(1901, 1, 1), date(2100, 1, 1)),
        ),
        min_size=1,
        max_size=8,
    )
)
def test_a_table_reads_back_as_written(kind, rows):
    table = parse_table(WRITERS[kind]([["a", "b", "c"], *rows]), "t", ["a"])
    for row, (text, number, day) in zip(table.rows, rows, strict=True):
        assert (table.text(row, "a"), table.date(row, "c")) == (text, day)
        # A workbook holds 16 digits.
        expected = pytest.approx(number, rel=1e-15) if number and kind == "xlsx" else number
        assert table.number(row, "b") == expected


@pytest.mark.parametrize("name", ["t.csv", "t.XLSX"])
def test_a_written_file_is_private_and_keeps_leading_zeros(tmp_path, name):
    write_table(tmp_path / name, [["id", "x"], ["007", float("nan")]])
    table = read_table(tmp_path / name, ["id"])
    assert table.rows[0].cells == ("007", "")
    assert os.name == "nt" or (tmp_path / name).stat().st_mode & 0o077 == 0


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "t.csv").mkdir()
    with pytest.raises(InputError, match="can't be written"):
        write_table(tmp_path / "t.csv", [["id"]])
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
