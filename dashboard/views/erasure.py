"""Erasing a patient's audio, or the whole patient."""

import streamlit as st

from core.clinic.audio_erasure import count_audio, erase_audio
from core.clinic.erasure import erase_patient
from core.clinic.patients import record_key
from core.clinic.schema import Patient
from dashboard import running
from dashboard.navigation import Page, go
from dashboard.views.editing import saving
from dashboard.views.text import count_text, errors_shown

_BACKUPS = "Backups and exports kept elsewhere are not reached."
_ERASED = "The patient was erased."
_TRACES = "The patient was erased. The last traces go as soon as the database is free."


def audio_erasure(patient_id: str, visit_id: str | None = None) -> None:
    """Of all the patient's visits, or of one."""
    clinic = running.clinic()
    kept = count_audio(clinic, patient_id, visit_id)
    with st.expander(f"Erase this {'visit' if visit_id else 'patient'}'s audio"):
        if not kept:
            st.write("No audio is kept.")
            return
        st.write(
            f"The audio of {count_text(kept, 'recording')} will be erased for good. It can't be "
            f"heard or analysed again. Measures, transcripts and reports stay. {_BACKUPS}"
        )
        sure = st.checkbox("I want to erase the audio", key=f"erase-audio-{patient_id}-{visit_id}")
        if st.button("Erase the audio", disabled=not sure) and sure:
            with saving("The audio was erased."):
                erase_audio(clinic, patient_id, visit_id)


def patient_erasure(patient: Patient) -> None:
    clinic = running.clinic()
    with st.expander("Erase this patient"):
        st.write(
            "Their details, visits, audio, transcripts, results and signed reports will be erased "
            f"for good. The audit log keeps what was done, but no longer to whom. {_BACKUPS} "
            "A model that has learnt from them stays as it is."
        )
        if not clinic.is_administrator:
            st.info("Only an administrator can erase a patient.")
            return
        with st.form(f"erase-{patient.id}", border=False, enter_to_submit=False):
            typed = st.text_input("To confirm, type their record number", autocomplete="off")
            if not st.form_submit_button("Erase the patient for good"):
                return
        if record_key(typed) != patient.record_key:
            st.error("That is not this patient's record number. Nothing was erased.")
            return
        with errors_shown():
            with st.spinner("Erasing. In a large clinic this takes a few minutes."):
                done = erase_patient(clinic, patient.id)
            st.session_state.confirmation = _ERASED if done else _TRACES
            go(Page.PATIENTS)
