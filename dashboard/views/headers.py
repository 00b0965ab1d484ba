"""The head of every page that is about a patient: who they are, and where to go from here."""

import html
from datetime import date

import streamlit as st

from core.clinic.history import History, VisitFindings, get_history, history_of_visit
from core.clinic.patients import get_patient
from core.clinic.schema import Patient
from core.norms.expected import age_on
from dashboard import running
from dashboard.navigation import Page, from_address, link
from dashboard.views.access import note_opening
from dashboard.views.text import day_text


def patient_page() -> Patient:
    """Head the page with the patient in its address."""
    patient = get_patient(running.clinic(), from_address("patient"))
    _patient_menu(patient)
    return patient


def history_page() -> History:
    history = get_history(running.clinic(), from_address("patient"))
    _patient_menu(history.patient)
    return history


def visit_page() -> tuple[History, VisitFindings]:
    """Head the page with the visit in its address, and that visit's patient."""
    visit_id = from_address("visit")
    history = history_of_visit(running.clinic(), visit_id)
    findings = history.of(visit_id)
    identity(history.patient)
    with st.container(horizontal=True, vertical_alignment="center", key="patient-menu"):
        link(Page.HISTORY, icon=":material/arrow_back:", patient=history.patient.id)
        st.markdown(f"**Visit of {day_text(findings.visit.day)}**", width="content")
        for page in (Page.RESULT, Page.EXPLANATION, Page.REPORT, Page.VISIT_DETAILS):
            link(page, visit=visit_id)
    return history, findings


def identity(patient: Patient) -> None:
    facts = [born_text(patient), f"Record {patient.record_number}"]
    st.html(
        f'<div class="patient"><h1><bdi>{html.escape(patient.name)}</bdi></h1>'
        f"<p>{html.escape(' · '.join(facts))}</p></div>"
    )
    note_opening("visit" if from_address("visit") else "patient", patient.id)


def born_text(patient: Patient) -> str:
    if patient.born is None:
        return "Date of birth not given"
    return f"Born {day_text(patient.born)} (age\u00a0{age_on(patient.born, date.today())})"


def _patient_menu(patient: Patient) -> None:
    identity(patient)
    with st.container(horizontal=True, key="patient-menu"):
        for page in (Page.HISTORY, Page.NEW_VISIT, Page.DETAILS):
            link(page, patient=patient.id)
