"""Writes CSV and xlsx tables in which text stays text, and which read back as written."""

import csv
import io
import math
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.tables.formulas import guarded
from core.tables.grids import cleaned

Value = str | float | date | None
Rows = Iterable[Sequence[Value]]
"""The header, then the data. None and NaN become empty cells."""

_MAX_CELL_CHARACTERS = 32_767
_MAX_ROWS = 1_048_576
_MIN_COLUMN_WIDTH = 12


def csv_bytes(rows: Rows) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    file = io.BytesIO()
    with io.TextIOWrapper(file, "utf-8-sig", newline="", write_through=True) as text:
        csv.writer(text).writerows([_csv_cell(value) for value in row] for row in rows)
        return file.getvalue()


def xlsx_bytes(sheets: Mapping[str, Rows]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    # Rows are spooled to disk as they come, in a private folder that goes however this ends.
    with tempfile.TemporaryDirectory() as spool:
        options = {"constant_memory": True, "tmpdir": spool, "default_date_format": "yyyy-mm-dd"}
        with xlsxwriter.Workbook(file, options) as book:
            for title, rows in sheets.items():
                _fill(book.add_worksheet(title), rows, book.add_format({"bold": True}))
    return file.getvalue()


def write_table(path: Path, rows: Rows) -> None:
    """Write xlsx or CSV, by the name's ending: whole or not at all, and for the owner only."""
    data = xlsx_bytes({"Table": rows}) if path.suffix.lower() == ".xlsx" else csv_bytes(rows)
    write_private(path, data)


def write_private(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} can't be written: {error.strerror}.") from None


def _csv_cell(value: Value) -> str:
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0") if math.isfinite(value) else ""
    if isinstance(value, str):
        return guarded(cleaned(value))
    return "" if value is None else str(value)


def _fill(sheet: Any, rows: Rows, bold: Any) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, bold)
    for number, row in enumerate(rows):
        if number == _MAX_ROWS:
            raise InputError("The table has too many rows for a workbook. Save it as CSV.")
        for column, value in enumerate(row):
            if number == 0:
                sheet.set_column(column, column, max(_MIN_COLUMN_WIDTH, len(str(value)) + 2))
            if isinstance(value, str):
                _write_text(sheet, number, column, cleaned(value))
            elif isinstance(value, date):
                sheet.write_datetime(number, column, value)
            elif value is not None and math.isfinite(value):
                sheet.write_number(number, column, value)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > _MAX_CELL_CHARACTERS:
        raise InputError("A text is too long for a workbook's cell. Save the table as CSV.")
    if text.startswith("<r>"):
        # XlsxWriter takes "<r>...</r>" for its own XML. In pieces, it is escaped like any text.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, column, text)
