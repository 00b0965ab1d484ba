import math

import streamlit as st

from core.clinic.patients import is_overdue, search
from core.clinic.schema import Patient
from dashboard import running
from dashboard.components.table import Cell, Row, table
from dashboard.navigation import Page, go
from dashboard.views.access import note_opening
from dashboard.views.headers import born_text
from dashboard.views.text import count_text, day_text

PAGE_SIZE = 25


def attention(patient: Patient) -> Cell:
    others = ["Awaiting review"] * patient.awaiting_review + ["Overdue"] * is_overdue(patient)
    if patient.declined_in:
        return Cell("Reliable decline", " · ".join([patient.declined_in, *others]), "attention")
    return Cell(" · ".join(others))


def row(patient: Patient) -> Row:
    return Row(
        [
            Cell(patient.name, born_text(patient)),
            patient.record_number,
            day_text(patient.last_visit_on)
            if patient.last_visit_on
            else Cell("None", tone="quiet"),
            patient.latest_result,
            attention(patient),
        ],
        patient.id,
    )


st.title("Patients", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    query = st.text_input(
        "Search",
        type="search",
        live=True,
        placeholder="Name, record number or year of birth",
        label_visibility="collapsed",
        autocomplete="off",
    )
    if st.button("Register a patient", type="primary", icon=":material/person_add:"):
        go(Page.REGISTER)
    if st.button("Import a list", icon=":material/upload:"):
        go(Page.IMPORT_PATIENTS)

pager = f"page-{query}"
first = (st.session_state.get(pager, 1) - 1) * PAGE_SIZE
patients, count = search(running.clinic(), query or "", limit=PAGE_SIZE, offset=first)
if count:
    note_opening("patient list")
    columns = ["Patient", "Record", "Last visit", "Latest result", "Needs attention"]
    if chosen := table("patients", "Patients", columns, [*map(row, patients)]):
        go(Page.HISTORY, patient=chosen)
    st.caption(f"{count_text(count, 'patient')}. Those who need attention come first.")
    if count > PAGE_SIZE:
        st.pagination(math.ceil(count / PAGE_SIZE), key=pager)
elif query:
    st.info("No patient matches. Check the spelling, or register them.")
else:
    st.info("There are no patients yet. Register the first, or import a list.")
