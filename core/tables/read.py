"""Reads a CSV or xlsx table as people save it: any separator, titles above, gaps within."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from core.errors import InputError
from core.tables.cells import Cell, column_key, heading_key
from core.tables.grids import MAX_BYTES, SEPARATORS, decoded, printable, text_grid, workbook_grids
from core.tables.table import Row, Table

_HEADER_WITHIN_ROWS = 50
_LISTED_HEADINGS = 8
_TOTALS = {"total", "totals", "grand_total", "sum", "mean", "average"}


@dataclass(frozen=True)
class _Header:
    number: int
    headings: tuple[str, ...]
    columns: tuple[str, ...]
    missing: tuple[str, ...]

    @property
    def likeness(self) -> tuple[int, int]:
        return -len(self.missing), sum(heading[:1].isalpha() for heading in self.headings)


def read_table(
    path: Path,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    *,
    encoding: str | None = None,
) -> Table:
    """Read the table whose header has the `required` columns.

    Headings are matched by `column_key`, and `aliases` maps other headings to a column.
    """
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.") from None
    return parse_table(data, path.name, required, aliases, encoding=encoding)


def parse_table(
    data: bytes,
    name: str,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    *,
    encoding: str | None = None,
) -> Table:
    """As `read_table`, for an upload."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 10**6} MB, the limit for a table.")
    keys = {heading_key(heading): column for heading, column in (aliases or {}).items()}
    if data.startswith(b"PK\x03\x04"):
        sheets = workbook_grids(data, name)
        headers = {title: _find_header(grid, required, keys) for title, grid in sheets.items()}
        if len(whole := [title for title, header in headers.items() if not header.missing]) > 1:
            raise InputError(
                f"{name} has such a table on several sheets: {', '.join(whole)}. "
                "Put all the rows on one sheet, and hide or delete the others."
            )
        title = _best(headers, name)
        return _table(name, headers[title], sheets[title], required, text=False)
    text = decoded(data, name, encoding)
    headers = {
        separator: _find_header(text_grid(text, name, separator, strict=False), required, keys)
        for separator in SEPARATORS
    }
    separator = _best(headers, name)
    return _table(name, headers[separator], text_grid(text, name, separator), required, text=True)


def _find_header(
    grid: Iterable[list[Cell]], required: Sequence[str], aliases: Mapping[str, str]
) -> _Header:
    """The first row with the required columns, or else the one that comes closest."""
    best = _Header(0, (), (), tuple(required))
    for number, row in enumerate(islice(grid, _HEADER_WITHIN_ROWS), 1):
        headings = tuple(map(str, _trimmed(row)))
        keys = [column_key(heading) for heading in headings]
        # A column under its own name wins over one that only might mean the same.
        taken = set(keys)
        meant = [aliases.get(heading_key(h), key) for h, key in zip(headings, keys, strict=True)]
        columns = tuple(k if m in taken else m for k, m in zip(keys, meant, strict=True))
        header = _Header(number, headings, columns, tuple(c for c in required if c not in columns))
        if headings and not header.missing:
            return header
        if headings and (not best.headings or header.likeness > best.likeness):
            best = header
    return best


def _best(headers: Mapping[str, _Header], name: str) -> str:
    found = [key for key, header in headers.items() if header.headings]
    if not found:
        raise InputError(f"{name} is empty.")
    best = max(found, key=lambda key: headers[key].likeness)
    header = headers[best]
    if header.missing:
        missing = " and no ".join(f'"{column}"' for column in header.missing)
        listed = ", ".join(
            printable(heading[:30]) for heading in header.headings[:_LISTED_HEADINGS]
        )
        more = ", \u2026" if len(header.headings) > _LISTED_HEADINGS else ""
        raise InputError(
            f"{name} has no {missing} column. Its header seems to be row {header.number}: "
            f"{listed}{more}. Add the column, or rename the one that holds it."
        )
    return best


def _table(
    name: str, header: _Header, grid: Iterable[list[Cell]], required: Sequence[str], text: bool
) -> Table:
    numbered = list(enumerate(grid, 1))
    body = [
        (number, row)
        for number, row in numbered[header.number :]
        if tuple(_trimmed(row)) not in ((), header.headings)
    ]
    if text and body:
        _refuse_shifted(name, body, len(header.headings), len(numbered[header.number - 1][1]))
    width = len(header.headings)
    rows = [Row(number, (*row[:width], *[""] * (width - len(row)))) for number, row in body]
    if rows and _is_totals(rows[-1], header, required):
        rows.pop()
    if not rows:
        raise InputError(f"{name} has a header in row {header.number}, but no rows below it.")
    return Table(name, header.headings, header.columns, tuple(rows))


def _refuse_shifted(
    name: str, body: list[tuple[int, list[Cell]]], named: int, written: int
) -> None:
    """In text, a separator too many or too few moves values into another column.

    The header has `named` cells, and `written` counts the empty ones after them too.
    """
    longest = max(written, statistics.mode(len(row) for _, row in body))
    for number, row in body:
        if len(row) < named:
            advice = "Complete the row, or delete it if it is not data"
        elif len(row) > longest or len(_trimmed(row)) > written:
            advice = "Put quotation marks around any value that holds the separator"
        else:
            continue
        count = f"{len(row)} cell{'s' * (len(row) != 1)}"
        raise InputError(
            f"{name}, row {number} has {count} where the header has {named}. {advice}."
        )


def _is_totals(row: Row, header: _Header, required: Sequence[str]) -> bool:
    first = next((cell for cell in row.cells if cell != ""), "")
    incomplete = any(row.cells[header.columns.index(column)] == "" for column in required)
    return incomplete and column_key(str(first)) in _TOTALS


def _trimmed(row: list[Cell]) -> list[Cell]:
    end = len(row)
    while end and row[end - 1] == "":
        end -= 1
    return row[:end]
