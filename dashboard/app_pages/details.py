import streamlit as st

from core.clinic.patients import PatientDetails, update_patient
from dashboard import running
from dashboard.navigation import Page, link
from dashboard.views.editing import revision_shown, saving
from dashboard.views.erasure import audio_erasure, patient_erasure
from dashboard.views.exports import patient_exports
from dashboard.views.headers import patient_page
from dashboard.views.patient_form import patient_form

patient = patient_page()
revision = revision_shown(patient.id, patient.revision)
if details := patient_form(f"details-{patient.id}", PatientDetails.of(patient), "Save"):
    with saving("Saved"):
        update_patient(running.clinic(), patient.id, revision, details)

patient_exports(patient)

st.subheader("Privacy", anchor=False)
if running.clinic().is_administrator:
    link(
        Page.AUDIT, "Who has seen or changed this record", ":material/history:", patient=patient.id
    )
audio_erasure(patient.id)
patient_erasure(patient)
