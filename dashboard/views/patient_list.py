"""Asking what an uploaded patient list leaves open, and showing how it was read."""

import math
from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.typing import UploadedFile

from core.clinic.patient_import import Outcome, PreviewRow, preview
from core.clinic.patient_list import HEADINGS, read_list, with_columns
from core.tables.cells import DateOrder
from core.tables.grids import EncodingError
from core.tables.table import AmbiguousDateError, Table
from core.tables.write import csv_bytes
from dashboard import running
from dashboard.components.table import Cell, Row, table
from dashboard.views.text import day_text, plain

_LABELS = {key: key.replace("_", " ").capitalize() for key in HEADINGS}
_LABELS["education_years"] = "Years of education"
TEMPLATE = csv_bytes([[label for key, label in _LABELS.items() if not key.endswith("_name")]])

_ENCODINGS = {
    "cp1252": "Western European (Excel's plain CSV on Windows)",
    "mac_roman": "Western European (an older Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_ORDERS = {
    DateOrder.DAY_FIRST: "Day first: 03/04/1950 is 3 April",
    DateOrder.MONTH_FIRST: "Month first: 03/04/1950 is March 4",
}
_PAGE_SIZE = 25


def previewed(file: UploadedFile) -> list[PreviewRow] | None:
    """None while a question is unanswered."""
    listed = _read(file)
    if listed is None:
        return None
    listed = _with_chosen_columns(listed, file.file_id)

    def rows(order: DateOrder | None) -> list[PreviewRow]:
        key = (
            "rows",
            listed.headings,
            listed.columns,
            st.session_state.get(_encoding(file)),
            order,
        )
        return _kept(file, key, lambda: preview(running.clinic(), listed, order))

    try:
        return rows(None)
    except AmbiguousDateError:
        order = st.radio(
            "The dates of birth don't show whether the day or the month comes first. Which does?",
            _ORDERS,
            None,
            _ORDERS.__getitem__,
            key=f"order-{file.file_id}",
        )
        return rows(order) if order else None


def preview_table(rows: Sequence[PreviewRow], key: str) -> None:
    """Those that need a look come first."""
    ranks = {outcome: rank for rank, outcome in enumerate(Outcome)}
    ordered = sorted(rows, key=lambda row: (ranks[row.outcome], not row.remarks))
    first = (st.session_state.get(key, 1) - 1) * _PAGE_SIZE
    columns = ["Row", "Patient", "Born", "Sex", "Education", "Consents to", "Outcome"]
    table("preview", "The list as read", columns, [*map(_row, ordered[first : first + _PAGE_SIZE])])
    if len(rows) > _PAGE_SIZE:
        st.pagination(math.ceil(len(rows) / _PAGE_SIZE), key=key)


def _read(file: UploadedFile) -> Table | None:
    def read(encoding: str | None) -> Table:
        return _kept(file, encoding, lambda: read_list(file.getvalue(), file.name, encoding))

    try:
        return read(None)
    except EncodingError:
        encoding = st.selectbox(
            "This file is not in Unicode. Choose its alphabet, and check the names below.",
            _ENCODINGS,
            None,
            _ENCODINGS.__getitem__,
            key=_encoding(file),
        )
        return read(encoding) if encoding else None


def _encoding(file: UploadedFile) -> str:
    return f"encoding-{file.file_id}"


def _with_chosen_columns(listed: Table, file_id: str) -> Table:
    headings = [*dict.fromkeys(filter(None, listed.headings))]
    found = dict(zip(listed.columns, listed.headings, strict=True))
    unused, chosen = st.container(), {}
    lacks_names = not {"name", "last_name"} & found.keys()
    with st.expander("Which column holds what", lacks_names), st.grid(4):
        for key, label in _LABELS.items():
            heading = st.selectbox(
                label,
                ["", *headings],
                headings.index(found[key]) + 1 if key in found else 0,
                lambda each: each or "Not in the list",
                key=f"column-{key}-{file_id}",
            )
            if heading:
                chosen[key] = heading
    if left_out := [heading for heading in headings if heading not in chosen.values()]:
        unused.caption(plain(f"Columns that are not imported: {', '.join(left_out)}."))
    return with_columns(listed, chosen)


def _kept[Value](file: UploadedFile, key: object, make: Callable[[], Value]) -> Value:
    """A long list takes seconds to read, so a click doesn't read it again."""
    file_id, kept = st.session_state.get("patient-list", (None, {}))
    if file_id != file.file_id:
        kept = {}
        st.session_state["patient-list"] = file.file_id, kept
    if key not in kept:
        with st.spinner("Reading the list"):
            kept[key] = make()
    value: Value = kept[key]
    return value


def _row(row: PreviewRow) -> Row:
    needs_a_look = row.outcome in (Outcome.REFUSED, Outcome.INCOMPLETE)
    outcome = Cell(row.outcome, " ".join(row.remarks), "attention" if needs_a_look else "")
    if (patient := row.details) is None:
        return Row([str(row.row), "", "", "", "", "", outcome])
    consents = {
        "recording": patient.consent_to_record,
        "kept audio": patient.consent_to_keep_audio,
        "training": patient.consent_to_train,
    }
    about = [f"Record {patient.record_number}", patient.language, patient.diagnosis]
    return Row(
        [
            str(row.row),
            Cell(patient.name, " \u00b7 ".join(filter(None, about))),
            day_text(patient.born) if patient.born else "",
            (patient.sex or "").capitalize(),
            "" if patient.education_years is None else f"{patient.education_years} years",
            ", ".join(name for name, given in consents.items() if given).capitalize(),
            outcome,
        ]
    )
