import streamlit as st

from core.clinic.pictures import add_picture, picture_names
from core.clinic.preferences import get_preferences, set_preferences
from core.measures.pictures.units import UNITS_HELP
from dashboard.views.access import administrators_page
from dashboard.views.editing import revision_shown, saving
from dashboard.views.exports import clinic_exports

clinic = administrators_page("settings")
preferences, pictures = get_preferences(clinic), picture_names(clinic)
seen = revision_shown("preferences", preferences)

st.title("Settings", anchor=False)
with st.form("preferences", border=False):
    left, right = st.columns(2)
    clinic_name = left.text_input("Clinic's name", preferences.clinic_name, help="Heads reports.")
    clinician = preferences.clinician
    if not clinic.signed_in:
        clinician = right.text_input(
            "Clinician at this computer",
            clinician,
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
            set_preferences(
                clinic, seen, clinic_name=clinic_name, clinician=clinician, picture=picture
            )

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

clinic_exports()
