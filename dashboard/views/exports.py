"""Taking one patient's record, or the whole clinic's results, out of Cogvox."""

from collections.abc import Callable
from datetime import date

import streamlit as st

from core.clinic.schema import Patient
from core.reports.tables.export import Format, clinic_table, patient_table
from dashboard import running
from dashboard.views.text import errors_shown

_TABLES = {"xlsx": "Excel workbook", "csv": "CSV table"}
_FORMS = {**_TABLES, "json": "FHIR bundle", "zip": "Whole record"}
_CAPTIONS = {
    "xlsx": "A row for each visit",
    "csv": "The same, for statistics",
    "json": "For a hospital's system",
    "zip": "Everything, audio included",
}
_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "json": "application/fhir+json",
    "zip": "application/zip",
}


@st.fragment
def patient_exports(patient: Patient) -> None:
    st.subheader("Export", anchor=False)
    kind = st.radio(
        "Export as",
        _FORMS,
        format_func=_FORMS.__getitem__,
        captions=[*_CAPTIONS.values()],
        horizontal=True,
        label_visibility="collapsed",
    )
    deidentified = kind in _TABLES and _deidentify()

    def make() -> bytes:
        with st.spinner("Preparing the file"):
            return _patient_file(patient.id, kind, deidentified)

    _offer("patient", kind, deidentified, make)


@st.fragment
def clinic_exports() -> None:
    st.subheader("Export the whole clinic", anchor=False)
    kind = st.radio(
        "A row for each visit of every patient, as",
        _TABLES,
        format_func=_TABLES.__getitem__,
        horizontal=True,
    )
    deidentified = _deidentify()

    def make() -> bytes:
        bar, text = st.empty(), "Preparing the file. Stay on this page."
        table = clinic_table(
            running.clinic(),
            _format(kind),
            deidentified=deidentified,
            progress=lambda share: bar.progress(share, text),
        )
        bar.empty()
        return table

    _offer("clinic", kind, deidentified, make)


def _patient_file(patient_id: str, kind: str, deidentified: bool) -> bytes:
    # The FHIR library is slow to import, and most pages never need it.
    if kind == "json":
        from core.reports.fhir.bundle import fhir_json

        return fhir_json(running.clinic(), patient_id)
    if kind == "zip":
        from core.reports.record import record_zip

        return record_zip(running.clinic(), patient_id)
    return patient_table(running.clinic(), patient_id, _format(kind), deidentified=deidentified)


def _format(kind: str) -> Format:
    return "csv" if kind == "csv" else "xlsx"


def _deidentify() -> bool:
    return st.checkbox(
        "De-identified: no names, record numbers, dates or notes",
        help="Ages from 90 are shown as 90. Whoever knows a patient's results may still find them.",
    )


def _offer(subject: str, kind: str, deidentified: bool, make: Callable[[], bytes]) -> None:
    """The file lasts only until the next click, so none can be left over for another patient."""
    row = st.container(horizontal=True, vertical_alignment="center")
    if row.button("Prepare the file"):
        with errors_shown():
            data = make()
            # Browsers remember the names of downloads, so none names a patient.
            name = f"cogvox-{subject}{'-deidentified' * deidentified}-{date.today()}.{kind}"
            row.download_button(
                f"Download ({_size_text(len(data))})",
                data,
                name,
                _MEDIA_TYPES[kind],
                on_click="ignore",
                type="primary",
                icon=":material/download:",
            )


def _size_text(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 10**6 else f"{max(size / 1e3, 1):.0f} kB"
