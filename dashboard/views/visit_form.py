"""The form for what the clinician notes about a visit."""

from datetime import date

import streamlit as st

from core.clinic.patients import EARLIEST_BIRTH
from core.clinic.visits import HIGHEST_TOTAL, VisitDetails
from core.clinic.vocabulary import Sense


def visit_form(key: str, shown: VisitDetails, action: str) -> VisitDetails | None:
    """The details, once submitted."""
    with st.form(key, border=False, enter_to_submit=False):
        left, right = st.columns(2)
        day = left.date_input("Date", shown.day, EARLIEST_BIRTH, date.today(), format="YYYY-MM-DD")
        clinician = right.text_input("Clinician", shown.clinician)
        hearing, vision = senses(shown)
        left, right = st.columns(2)
        mmse = left.number_input("MMSE total, if taken", 0, HIGHEST_TOTAL, shown.mmse)
        moca = right.number_input(
            "MoCA total, if taken",
            0,
            HIGHEST_TOTAL,
            shown.moca,
            help="Without the extra point for education, which the norms already allow for.",
        )
        notes = st.text_area("Notes", shown.notes)
        if not st.form_submit_button(action, type="primary"):
            return None
    return VisitDetails(day, clinician, notes, mmse, moca, hearing, vision)


def senses(shown: VisitDetails) -> list[Sense | None]:
    return [
        column.selectbox(
            label,
            [*Sense],
            [*Sense].index(sense) if sense else None,
            format_func=str.capitalize,
            placeholder="Not noted",
        )
        for column, label, sense in zip(
            st.columns(2), ("Hearing", "Vision"), (shown.hearing, shown.vision), strict=True
        )
    ]
