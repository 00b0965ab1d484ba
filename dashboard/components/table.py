"""A table that reads well aloud and on a tablet, whose cells are always text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from dashboard.components.mount import mount, take_event


@dataclass(frozen=True)
class Range:
    """Where a value lies against a group: its 5th, 25th, 50th, 75th and 95th percentiles."""

    value: float
    quantiles: tuple[float, float, float, float, float]


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""
    """A quieter second line."""
    tone: Literal["", "quiet", "attention"] = ""
    range: Range | None = None


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell | str]
    id: str | None = None
    """Makes the row a link, and is returned when it is chosen."""


def table(key: str, label: str, columns: Sequence[str], rows: Sequence[Row]) -> str | None:
    """Draw the table, which screen readers call `label`. Returns the id of a chosen row."""
    drawn = [
        {"id": row.id, "cells": [asdict(Cell(c) if isinstance(c, str) else c) for c in row.cells]}
        for row in rows
    ]
    mount("table", key, {"label": label, "columns": columns, "rows": drawn})
    return chosen_row(key)


def chosen_row(key: str) -> str | None:
    """A page that is slow to draw can ask first, and leave without drawing its table again."""
    chosen: str | None = take_event(key)
    return chosen
