"""The form for registering a patient, and for editing one."""

from datetime import date

import streamlit as st

from core.clinic.patients import EARLIEST_BIRTH, MOST_EDUCATION_YEARS, PatientDetails
from core.clinic.vocabulary import Diagnosis, Sex

_LANGUAGES = ("English", "Arabic", "Chinese", "French", "German", "Hindi", "Portuguese", "Spanish")


def patient_form(key: str, shown: PatientDetails, action: str) -> PatientDetails | None:
    """The details, once submitted."""
    with st.form(key, border=False, enter_to_submit=False):
        left, right = st.columns(2)
        name = left.text_input("Name", shown.name, autocomplete="off")
        record_number = right.text_input("Record number", shown.record_number, autocomplete="off")
        left, middle, right = st.columns(3)
        born = left.date_input(
            "Date of birth", shown.born, EARLIEST_BIRTH, date.today(), format="YYYY-MM-DD"
        )
        sex = middle.selectbox(
            "Sex",
            [*Sex],
            [*Sex].index(shown.sex) if shown.sex else None,
            format_func=str.capitalize,
            placeholder="Not given",
        )
        education_years = right.number_input(
            "Years of education", 0, MOST_EDUCATION_YEARS, shown.education_years
        )
        st.caption("Scores are set against norms only where these three are given.")
        left, right = st.columns(2)
        languages = list(dict.fromkeys([*_LANGUAGES, shown.language]))
        language = left.selectbox(
            "Test language",
            languages,
            languages.index(shown.language),
            accept_new_options=True,
            help="In a language other than English, only the voice and the pauses are measured.",
        )
        diagnosis = right.selectbox(
            "Your diagnosis, if any",
            [*Diagnosis],
            [*Diagnosis].index(shown.diagnosis) if shown.diagnosis else None,
            format_func=str.capitalize,
            placeholder="None yet",
            help="It never affects a score. It is the label if this clinic trains its own model.",
        )
        st.markdown("**The patient consents to**")
        to_record = st.checkbox("Being recorded", shown.consent_to_record)
        to_keep = st.checkbox(
            "The audio being kept. Without this, audio is erased for good once it is analysed.",
            shown.consent_to_keep_audio,
        )
        to_train = st.checkbox("Their measures being used to train a model", shown.consent_to_train)
        if not st.form_submit_button(action, type="primary"):
            return None
    consents = (to_record, to_keep, to_train)
    return PatientDetails(
        record_number, name, born, sex, education_years, language or "", *consents, diagnosis
    )
