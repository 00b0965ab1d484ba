import streamlit as st

from core.clinic.patients import PatientDetails, register
from dashboard import running
from dashboard.navigation import Page, go
from dashboard.views.patient_form import patient_form
from dashboard.views.text import errors_shown

st.title("Register a patient", anchor=False)
if details := patient_form("register", PatientDetails("", ""), "Register"):
    with errors_shown():
        go(Page.NEW_VISIT, patient=register(running.clinic(), details).id)
