import io
from datetime import date, datetime

import openpyxl
import pytest

from core.errors import InputError
from core.tables.cells import DateOrder
from core.tables.grids import EncodingError
from core.tables.read import parse_table, read_table
from core.tables.table import AmbiguousDateError

CLEAN = "id,name,score\n007,Zoë Null,1.5\n8,Na,NA\n"
EXPECTED = [("007", "Zoë Null", 1.5), ("8", "Na", None)]


def parse(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return parse_table(data, "t.csv", ["id"], {"Record no.": "id"}, **options)


def contents(table):
    return [
        (table.text(r, "id"), table.text(r, "name"), table.number(r, "score")) for r in table.rows
    ]


def column(kind, *texts, **options):
    table = parse("id;x\n" + "".join(f"a;{text}\n" for text in texts))
    return [getattr(table, kind)(row, "x", **options) for row in table.rows]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for position, value in enumerate(row, 1):
                value, style = value if isinstance(value, tuple) else (value, None)
                cell = sheet.cell(number, position, value)
                cell.number_format = style or cell.number_format
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


SAVED_AS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "continental": "sep=;\r\n" + CLEAN.replace(",", ";").replace(".", ","),
    "titles": "Clinic list, by id\n\nExported,2024\n" + CLEAN,
    "gaps": CLEAN.replace("\n", ",\n,,,\n  \n"),
    "separators after the data only": CLEAN.replace("5\n", "5,\n").replace("NA\n", "NA,\n"),
    "totals": CLEAN + ",Total:,1.5\n",
    "spaced": CLEAN.replace(",", " , "),
    "alias and case": CLEAN.replace("id,name,score", '"RECORD NO", Name ,Score:'),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
    "two files joined": CLEAN.replace("8,", "\ufeffid,name,score\n8,"),
    "workbook": workbook(
        Notes=[["See the next sheet"]],
        Data=[["Title"], [], ["ID", "Name", "Score"], [(7, "000"), "Zoë Null", 1.5], [8, "Na"]],
    ),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_reads_the_same(way):
    assert contents(parse(SAVED_AS[way])) == EXPECTED


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("id,name\n", "no rows below"),
        (b"cl\xe9,name\n1,a", "row 1: cl\ufffd, name"),
        ("Title\nkey,name\n1,a", 'no "id" column.*row 2: key, name'),
        ("Title\n\nid,score\n\n1,high", 'row 5, column "score": "high" is not a number'),
        ("id,score\n1,2,5", "row 2 has 3 cells where the header has 2"),
        ("id,score,name\n1,2,a\n2,2,5,\n3,1,b", "row 3 has 4 cells"),
        (workbook(A=[["id", "score"], [1, "=1+1"]]), "cell B2: the formula has no saved result"),
        ("id,name,score\n1,a,2\n2,3", "row 3 has 2 cells"),
        ('id,name\n1,a\n2,"b\n3,c\n', "row 3: a quotation mark"),
        ("id,score,Score\n1,2,3", "score more than once"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        (SAVED_AS["workbook"][:900], "damaged"),
        (workbook(A=[["id"], [1]], B=[["id"], [2]]), "several sheets: A, B"),
        (workbook(A=[["id", "score"], [1, date(2024, 5, 1)]]), '"2024-05-01" is not a number'),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_bad_table_is_refused_with_its_row_and_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        contents(parse(data))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv can't be read"):
        read_table(tmp_path / "gone.csv", ["id"])


def test_an_older_encoding_is_asked_for_and_never_guessed():
    with pytest.raises(EncodingError, match=r'row 2, column "name".*CSV UTF-8'):
        contents(parse(CLEAN.encode("cp1252")))
    with pytest.raises(EncodingError, match="CSV UTF-8"):
        parse(CLEAN.encode("utf-16")[:-1])
    assert contents(parse(CLEAN.encode("cp1252"), encoding="cp1252")) == EXPECTED


def test_a_column_under_its_own_name_wins_over_an_alias():
    table = parse("Record no,id\n1,2")
    assert table.text(table.rows[0], "id") == "2"


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1.234", "12", "1E-3", ".5", "\u22122", "\uff11\uff12"], [1.234, 12, 0.001, 0.5, -2, 12]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234.5", "1,234,567"], [1234.5, 1234567]),
        (["1.234,5", "1\u00a0234,5", "1'234.5"], [1234.5] * 3),
        (["", "n/a", "NaN", "#N/A", "-"], [None] * 5),
    ],
)
def test_numbers(texts, values):
    assert column("number", *texts) == values


@pytest.mark.parametrize(
    "texts",
    [
        ["1,234"],
        ["1,234", "2.5"],
        ["1.234", "2,5"],
        ["inf"],
        ["1e999"],
        ["#DIV/0!"],
        ["5%"],
        ["1_0"],
    ],
)
def test_a_doubtful_number_is_refused(texts):
    with pytest.raises(InputError, match="row 2"):
        column("number", *texts)


def test_other_columns_can_show_the_decimal_mark():
    assert contents(parse("id;other;score\n1;0,5;164,781")) == [("1", "", 164.781)]


def test_a_number_out_of_range_is_refused():
    with pytest.raises(InputError, match='"99" is above 30'):
        column("number", "99", low=0, high=30)


def test_workbook_cells_mean_what_they_show():
    rows = [["id", "Share %", "born"], [12, (0.015, "0.0%"), datetime(1950, 3, 4)]]
    table = parse(workbook(A=rows))
    [row] = table.rows
    assert table.text(row, "id") == "12"
    assert table.number(row, "share_pct") == 1.5
    assert table.date(row, "born", DateOrder.MONTH_FIRST) == date(1950, 3, 4)


def test_sex():
    assert column("sex", "F", "Male ", "woman", "", "other") == [
        "female",
        "male",
        "female",
        None,
        None,
    ]
    with pytest.raises(InputError, match="female or male"):
        column("sex", "1")


@pytest.mark.parametrize(
    "text",
    ["1950-03-04", "1950/3/4", "19500304", "4 Mar 1950", "March 4th, 1950", "1950-03-04T00:00:00Z"],
)
def test_a_date_that_leaves_no_doubt(text):
    assert column("date", text) == [date(1950, 3, 4)]


def test_the_column_or_the_caller_says_whether_the_day_comes_first():
    assert column("date", "03/04/1950", "13.04.1950")[0] == date(1950, 4, 3)
    assert column("date", "03/04/1950", "4/13/1950 12:00 AM")[0] == date(1950, 3, 4)
    assert column("date", "03/04/1950", order=DateOrder.MONTH_FIRST) == [date(1950, 3, 4)]


@pytest.mark.parametrize("others", [[], ["1950-04-13"], ["13/04/1950", "04/13/1950"]])
def test_day_and_month_are_never_guessed(others):
    with pytest.raises(AmbiguousDateError, match="row 2"):
        column("date", "03/04/1950", *others)


@pytest.mark.parametrize(
    "text", ["13/04/50", "4-Mar-50", "18326", "1950", "31/02/1950", "May 1950"]
)
def test_part_of_a_date_is_refused(text):
    with pytest.raises(InputError, match="year-month-day"):
        column("date", text)
