"""Writes CSV and xlsx tables in which text stays text, and which read back as written."""

import csv
import io
import math
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.tables.formulas import guarded
from core.tables.grids import cleaned

Value = str | float | date | None
Rows = Iterable[Sequence[Value]]
"""The header, then the data. None and NaN become empty cells."""

_MAX_CELL_CHARACTERS = 32_767
_MIN_COLUMN_WIDTH = 12


def csv_bytes(rows: Rows) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    csv.writer(text).writerows([_csv_cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def xlsx_bytes(sheets: Mapping[str, Rows]) -> bytes:
    import openpyxl
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet, body = book.create_sheet(title), iter(rows)
        header = next(body)
        sheet.freeze_panes = "A2"
        for number, heading in enumerate(header, 1):
            width = max(_MIN_COLUMN_WIDTH, len(str(heading)) + 2)
            sheet.column_dimensions[get_column_letter(number)].width = width
        for row in chain([header], body):
            sheet.append([_xlsx_cell(sheet, value) for value in row])
    file = io.BytesIO()
    book.save(file)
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
    if isinstance(value, str):
        return guarded(cleaned(value))
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0") if math.isfinite(value) else ""
    return "" if value is None else str(value)


def _xlsx_cell(sheet: Any, value: Value) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, float) and not math.isfinite(value):
        return None
    if not isinstance(value, str):
        return value
    if len(value) > _MAX_CELL_CHARACTERS:
        raise InputError("A text is too long for a workbook's cell. Save the table as CSV.")
    cell = WriteOnlyCell(sheet, cleaned(value))
    # openpyxl takes any text that starts with "=" for a formula.
    cell.data_type = "s"
    return cell
