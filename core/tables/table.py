"""A table that has been read, and typed access to its cells."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from core.errors import InputError
from core.tables import cells
from core.tables.cells import Cell, DateOrder, Sex
from core.tables.grids import UNDECODED, printable, undecoded_error

_SHOWN_CHARACTERS = 60
_LONGEST_MONTH = 31
_MONTHS = 12
_MAYBE_SWAPPED = (
    "may have had its day and month swapped by a spreadsheet, which left the column's dates with a "
    "day over 12 as text. Use the original file, or retype the dates from it as year-month-day"
)


class AmbiguousDateError(InputError):
    """Ask which comes first, day or month, and read the date again with that `order`."""


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it: titles, the header and empty rows count."""
    cells: tuple[Cell, ...]


@dataclass(frozen=True, eq=False)
class Table:
    """A column that the table lacks reads as empty. Errors name the row, column and value."""

    name: str
    headings: tuple[str, ...]
    """As written."""
    columns: tuple[str, ...]
    """The key of each heading."""
    rows: tuple[Row, ...]
    _marks: dict[str, set[str]] = field(default_factory=dict, init=False, repr=False)
    _orders: dict[object, set[DateOrder]] = field(default_factory=dict, init=False, repr=False)
    _half_converted: dict[str, bool] = field(default_factory=dict, init=False, repr=False)
    _years_last: dict[str, bool] = field(default_factory=dict, init=False, repr=False)

    def text(self, row: Row, column: str) -> str:
        """The cell as written: "007" keeps its zeros, and "Na" and "Null" are names."""
        cell = self._cell(row, column)
        if isinstance(cell, str) and UNDECODED.search(cell):
            raise undecoded_error(f'{self.place(row)}, column "{self.heading(column)}"')
        return f"{cell:.15g}" if isinstance(cell, float) else str(cell)

    def number(
        self, row: Row, column: str, low: float = -math.inf, high: float = math.inf
    ) -> float | None:
        cell = self._cell(row, column)
        if isinstance(cell, float):
            value: float | None = cell
        else:
            value = self._parse(row, column, lambda text: self._to_number(text, column))
        if value is not None and not low <= value <= high:
            limits = f"below {low:g}" if value < low else f"above {high:g}"
            raise self.error(row, column, f"is {limits}. Correct it, or leave the cell empty")
        return value

    def sex(self, row: Row, column: str) -> Sex | None:
        return self._parse(row, column, cells.parse_sex)

    def date(
        self, row: Row, column: str, order: DateOrder | None = None, latest_year: int | None = None
    ) -> date | None:
        """Without `order`, 03/04/1950 is read only if the column's other dates agree on one.

        03/04/50 is read only given `latest_year`, and where the column shows that years come last.
        """
        cell = self._cell(row, column)
        if isinstance(cell, date) and cell.day != cell.month and self._is_half_converted(column):
            raise self.error(row, column, _MAYBE_SWAPPED)
        if column not in self._years_last:
            years = map(cells.short_year, self._texts(column))
            self._years_last[column] = any(year and year > _LONGEST_MONTH for year in years)
        latest = latest_year if self._years_last[column] else None

        def whole(text: str) -> str:
            return cells.with_century(text, latest) if latest else text

        if (column, latest) not in self._orders:
            shown = (cells.date_order_shown_by(whole(text)) for text in self._texts(column))
            self._orders[column, latest] = {found for found in shown if found}
        if order is None and len(self._orders[column, latest]) == 1:
            [order] = self._orders[column, latest]
        return self._parse(row, column, lambda text: cells.parse_date(whole(text), order))

    def error(
        self, row: Row, column: str, problem: str, kind: type[InputError] = InputError
    ) -> InputError:
        """An error about one cell; `problem` continues a sentence that starts with its value."""
        text = self.text(row, column)
        shown = text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}\u2026"
        value = f'"{shown}"' if text else "the cell"
        return kind(f'{self.place(row)}, column "{self.heading(column)}": {value} {problem}.')

    def refuse_doubled(self, columns: Iterable[str]) -> None:
        for column in columns:
            if len(positions := self._positions.get(column, [])) > 1:
                both = " and ".join(f'"{self.headings[p]}" (column {p + 1})' for p in positions)
                raise InputError(
                    f"{self.name} has {column} more than once: {printable(both)}. Keep one."
                )

    def refuse_undecoded(self) -> None:
        """For a table of which any column may come to be used."""
        if UNDECODED.search("".join(self.headings)):
            raise undecoded_error(f"{self.name}, the header")
        for row in self.rows:
            if UNDECODED.search("".join(map(str, row.cells))):
                raise undecoded_error(self.place(row))

    def place(self, row: Row) -> str:
        return f"{self.name}, row {row.number}"

    def heading(self, column: str) -> str:
        positions = self._positions.get(column)
        return printable(self.headings[positions[0]]) if positions else column

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, column in enumerate(self.columns):
            positions.setdefault(column, []).append(position)
        return positions

    def _cell(self, row: Row, column: str) -> Cell:
        positions = self._positions.get(column, [])
        if len(positions) > 1:
            self.refuse_doubled([column])
        return row.cells[positions[0]] if positions else ""

    def _texts(self, column: str) -> set[str]:
        found = (self._cell(row, column) for row in self.rows)
        return {cell for cell in found if isinstance(cell, str)}

    def _is_half_converted(self, column: str) -> bool:
        """A spreadsheet set to the other order converts, wrongly, just the dates that it can."""
        if column not in self._half_converted:
            found = (self._cell(row, column) for row in self.rows)
            days = {cell.day for cell in found if isinstance(cell, date)}
            texts = (cells.with_century(text, date.today().year) for text in self._texts(column))
            left_as_text = any(map(cells.date_order_shown_by, texts))
            self._half_converted[column] = left_as_text and max(days) <= _MONTHS
        return self._half_converted[column]

    def _parse[Value](self, row: Row, column: str, parser: Callable[[str], Value]) -> Value | None:
        text = self.text(row, column)
        try:
            return None if cells.is_missing(text) else parser(text)
        except cells.OrderUnknownError as problem:
            raise self.error(row, column, str(problem), AmbiguousDateError) from None
        except ValueError as problem:
            raise self.error(row, column, str(problem)) from None

    def _to_number(self, text: str, column: str) -> float:
        if column.endswith("_pct"):
            text = text.removesuffix("%")
        if not cells.could_be_thousands(text):
            return cells.parse_number(text)
        if column not in self._marks:
            self._marks[column] = _decimal_marks(self._texts(column))
        return cells.parse_number(text, self._marks[column] or self._marks_anywhere)

    @cached_property
    def _marks_anywhere(self) -> set[str]:
        """Where other columns disagree, only the point is trusted."""
        texts = {cell for row in self.rows for cell in row.cells if isinstance(cell, str)}
        marks = _decimal_marks(texts)
        return marks if len(marks) == 1 else set()


def _decimal_marks(texts: set[str]) -> set[str]:
    return {mark for mark in map(cells.decimal_mark_shown_by, texts) if mark}
