"""A file's bytes as grids of cells, before it is known where the header is."""

import csv
import io
import json
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any
from xml.etree.ElementTree import ParseError

from core.errors import InputError
from core.tables.cells import Cell
from core.tables.formulas import unguarded

Grid = Iterator[list[Cell]]

SEPARATORS = ",;\t|"
MAX_BYTES = 200_000_000
UNDECODED = re.compile("[\udc80-\udcff]")
"""What stands for a byte that is no text in the file's encoding."""
_MAX_UNPACKED_BYTES = 1_000_000_000
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff]")
_NO_RESULT = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_SAVE_AGAIN = 'Save it as an Excel workbook (.xlsx) or as "CSV UTF-8".'


class EncodingError(InputError):
    """Ask which encoding the file has, and read it again with that `encoding`."""


def undecoded_error(place: str) -> EncodingError:
    return EncodingError(
        f"{place}: the text is in another encoding, so its letters can't be read safely. "
        f"{_SAVE_AGAIN}"
    )


def printable(text: str) -> str:
    return UNDECODED.sub("\ufffd", text)


def cleaned(text: str) -> str:
    """Without what can't be seen, so that cells which look the same are the same."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return text.strip()


def decoded(data: bytes, name: str, encoding: str | None) -> str:
    """Only Unicode is recognised: a guess between older encodings garbles names unnoticed.

    Other bytes stay as `UNDECODED`, and matter only in a cell that is used.
    """
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected Excel file. {_SAVE_AGAIN}")
    try:
        return data.decode(encoding or json.detect_encoding(data), errors="surrogateescape")
    except UnicodeDecodeError as error:
        line = len(data[: error.start + 1].splitlines())
        raise undecoded_error(f"{name}, line {line}") from None


def text_grid(text: str, name: str, separator: str, strict: bool = True) -> Grid:
    lines = io.StringIO(text, newline=None)
    number = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            number += 1
            yield [unguarded(cleaned(cell)) for cell in row]
    except csv.Error:
        if strict:
            raise InputError(
                f"{name}, row {number + 1}: a quotation mark is not closed where its cell ends, "
                f"or the cell is too long. Correct the row."
            ) from None


def workbook_grids(data: bytes, name: str) -> dict[str, list[list[Cell]]]:
    """The visible sheets, by title."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError(f"{name} unpacks to more than 1 GB. Save the table alone as CSV.")
            _refuse_uncalculated(archive, name)
        # openpyxl warns about styles and extensions, none of which bear on the values.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _sheet_grid(sheet) for sheet in visible}
    except zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError, OSError:
        raise InputError(f"{name} is damaged, or is not an Excel workbook. {_SAVE_AGAIN}") from None


def _refuse_uncalculated(archive: zipfile.ZipFile, name: str) -> None:
    """A script that edits a workbook drops its formulas' results, which would read as empty."""
    for part in archive.namelist():
        if part.startswith("xl/worksheets/") and (found := _NO_RESULT.search(archive.read(part))):
            raise InputError(
                f"{name}, cell {found[1].decode()}: the formula has no saved result. "
                "Open the file in a spreadsheet program, and save it again."
            )


def _sheet_grid(sheet: Any) -> list[list[Cell]]:
    # The size that a sheet declares is often wrong, and would cut rows off.
    sheet.reset_dimensions()
    return [[_workbook_cell(cell) for cell in row] for row in sheet.iter_rows()]


def _workbook_cell(cell: Any) -> Cell:
    """The value, or what the user sees where the format changes its meaning."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return cleaned(str(value))
    if re.fullmatch(r"00+", cell.number_format) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format))
    if re.search(r"[0#] ?%", cell.number_format):
        return f"{100 * value:.10f}%"
    return str(value) if isinstance(value, int) and abs(value) >= 10**15 else float(value)
