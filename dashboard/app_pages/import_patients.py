from collections import Counter

import streamlit as st

from core.clinic.patient_import import Outcome, import_patients, importable
from core.clinic.patient_list import MAX_MEGABYTES
from core.errors import CogvoxError
from dashboard import running
from dashboard.navigation import Page, go
from dashboard.views.patient_list import TEMPLATE, preview_table, previewed
from dashboard.views.text import answer, count_text

_AFTER_THE_COUNT = {
    Outcome.NEW: "new",
    Outcome.INCOMPLETE: "with cells that can't be read",
    Outcome.REFUSED: "that can't be imported",
    Outcome.REGISTERED: "already registered",
    Outcome.REPEATED: "repeated",
}

st.title("Import patients", anchor=False)
file = st.file_uploader(
    "A CSV or Excel (.xlsx) file with a row for each patient", max_upload_size=MAX_MEGABYTES
)
if file is None:
    st.session_state.pop("patient-list", None)
    st.write(
        "It needs a record number and a name. Date of birth, sex, years of education, language, "
        "diagnosis and consent are read where it has them. You see every row before any is saved."
    )
    st.download_button("An empty list to fill in", TEMPLATE, "patients.csv", on_click="ignore")
    st.stop()

rows = previewed(file)
if rows is None:
    st.stop()
counts = Counter(row.outcome for row in rows)
parts = [
    f"{counts[outcome]:,} {words}" for outcome, words in _AFTER_THE_COUNT.items() if counts[outcome]
]
answer(f"{count_text(len(rows), 'row')}: {', '.join(parts)}.")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    button = st.container(width="content")
    incomplete = counts[Outcome.INCOMPLETE] > 0 and st.checkbox(
        "Include the rows with unreadable cells, and leave those cells empty"
    )
patients = importable(rows, incomplete=incomplete)
label = count_text(len(patients), "patient")
if button.button(f"Import {label}", type="primary", disabled=not patients):
    try:
        with st.spinner("Importing"):
            import_patients(running.clinic(), patients)
    except CogvoxError as error:
        st.session_state.refusal = str(error)
        st.session_state.pop("patient-list", None)
        st.rerun()
    st.session_state.confirmation = f"Imported {label}"
    st.session_state.pop("patient-list", None)
    go(Page.PATIENTS)
st.caption("Nobody who is already registered is changed. Consent is taken only from a yes.")
preview_table(rows, f"rows-{file.file_id}")
