"""Noting what a user opens, and keeping some pages to administrators."""

import streamlit as st

from core.clinic.audit import note
from core.clinic.clinic import Clinic
from core.clinic.vocabulary import Action
from dashboard import running
from dashboard.navigation import from_address


def note_opening(
    subject: str, patient_id: str | None = None, action: Action = Action.VIEWED
) -> None:
    """Once for each page opened, not for each click on it."""
    clinic = running.clinic()
    place = (st.context.url, from_address("visit"), subject, patient_id, clinic.actor)
    if st.session_state.get("opened") != place:
        note(clinic, action, subject, patient_id)
        st.session_state.opened = place


def administrators_page(subject: str) -> Clinic:
    clinic = running.clinic()
    if not clinic.is_administrator:
        note_opening(subject, action=Action.REFUSED)
    clinic.require_administrator()
    return clinic
