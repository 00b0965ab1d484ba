import streamlit as st

from core.clinic.pictures import add_picture, picture_names
from core.clinic.preferences import get_preferences, set_preferences
from core.measures.pictures.units import UNITS_HELP
from dashboard import running
from dashboard.views.editing import saving

clinic = running.clinic()
preferences, pictures = get_preferences(clinic), picture_names(clinic)

st.title("Settings", anchor=False)
with st.form("preferences", border=False):
    left, right = st.columns(2)
    clinic_name = left.text_input("Clinic's name", preferences.clinic_name, help="Heads reports.")
    clinician = right.text_input(
        "Clinician at this computer",
        preferences.clinician,
        help="Named on visits, reviews and in the audit log.",
    )
    picture = st.selectbox(
        "Picture to describe",
        pictures,
        [*pictures].index(preferences.picture),
        pictures.__getitem__,
        help="Keep to one: speech about different pictures is not compared.",
    )
    if st.form_submit_button("Save", type="primary"):
        with saving("Saved"):
            set_preferences(clinic, clinic_name=clinic_name, clinician=clinician, picture=picture)

with st.expander("Add your own picture"), st.form("picture", border=False):
    name = st.text_input("Name")
    image = st.file_uploader(
        "The picture (leave it out if you show a printed card)",
        ["png", "jpg", "jpeg", "webp"],
        max_upload_size=20,
    )
    units = st.text_area("Content units", height=180)
    st.caption(UNITS_HELP)
    if st.form_submit_button("Add it and use it"):
        with saving("Added"):
            added = add_picture(clinic, name, units, image.getvalue() if image else None)
            set_preferences(clinic, picture=added)
