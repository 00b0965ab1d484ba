from datetime import date

import streamlit as st

from core.clinic.preferences import get_preferences
from core.clinic.visits import VisitDetails, start_visit, unfinished_visits
from dashboard import running
from dashboard.navigation import Page, go, link
from dashboard.views.headers import patient_page
from dashboard.views.text import day_text, errors_shown
from dashboard.views.uploads import upload_form
from dashboard.views.visit_form import senses

clinic = running.clinic()
patient = patient_page()
if not patient.consent_to_record:
    st.info("This patient has not consented to being recorded. Ask, and note it in their details.")
    link(Page.DETAILS, "Open their details", ":material/edit:", patient=patient.id)
    st.stop()

running.jobs().warm_up()
clinician = clinic.actor if clinic.signed_in else get_preferences(clinic).clinician
record, upload = st.tabs(["Record now", "Upload recordings"], key=f"way-{patient.id}")
with record:
    for visit in unfinished_visits(clinic, patient.id):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.write(f"The visit of {day_text(visit.day)} was not finished.")
            if st.button("Resume it", key=f"resume-{visit.id}", type="primary"):
                go(Page.VISIT, visit=visit.id)
    st.write(
        "About five minutes: a microphone check, a picture to describe, animals, words with F and "
        "L, and a sustained vowel. Any task can be skipped or recorded again."
    )
    with st.form(f"start-{patient.id}", border=False):
        clinician = st.text_input("Clinician", clinician)
        hearing, vision = senses(VisitDetails(date.today()))
        agrees = st.checkbox("The patient agrees to be recorded today")
        if not patient.consent_to_keep_audio:
            st.caption("Their audio is erased once the visit is finished and analysed.")
        if st.form_submit_button("Start the visit", type="primary"):
            if agrees:
                with errors_shown():
                    details = VisitDetails(date.today(), clinician, hearing=hearing, vision=vision)
                    go(Page.VISIT, visit=start_visit(clinic, patient.id, details).id)
            else:
                st.error("Ask the patient whether they agree to be recorded, and tick the box.")
with upload:
    upload_form(patient, clinician)
