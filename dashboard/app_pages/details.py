import streamlit as st

from core.clinic.audio_erasure import count_audio
from core.clinic.patients import PatientDetails, update_patient
from dashboard import running
from dashboard.navigation import Page, link
from dashboard.views.editing import revision_shown, saving
from dashboard.views.erasure import audio_erasure, patient_erasure
from dashboard.views.exports import patient_exports
from dashboard.views.headers import patient_page
from dashboard.views.patient_form import patient_form
from dashboard.views.text import count_text


def save(details: PatientDetails) -> None:
    with saving("Saved"):
        update_patient(running.clinic(), patient.id, revision, details)


@st.dialog("Erase the audio?")
def confirm_erasure(details: PatientDetails, kept: int) -> None:
    st.write(
        f"Without consent to keep it, the audio of {count_text(kept, 'recording')} is erased for "
        "good. Measures, transcripts and reports stay."
    )
    with st.container(horizontal=True):
        if st.button("Save, and erase the audio", type="primary"):
            save(details)
        if st.button("Cancel"):
            st.rerun()


patient = patient_page()
revision = revision_shown(patient.id, patient.revision)
if details := patient_form(f"details-{patient.id}", PatientDetails.of(patient), "Save"):
    withdrawn = patient.consent_to_keep_audio and not details.consent_to_keep_audio
    if withdrawn and (kept := count_audio(running.clinic(), patient.id)):
        confirm_erasure(details, kept)
    else:
        save(details)

patient_exports(patient)

st.subheader("Privacy", anchor=False)
if running.clinic().is_administrator:
    link(
        Page.AUDIT, "Who has seen or changed this record", ":material/history:", patient=patient.id
    )
audio_erasure(patient.id)
patient_erasure(patient)
