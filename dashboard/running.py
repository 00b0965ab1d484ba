"""The clinic that this process serves, and its background work."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.clinic.clinic import Clinic
from core.clinic.jobs import Jobs
from core.clinic.preferences import get_preferences
from core.errors import ForbiddenError
from dashboard.server.sessions import Sessions, request_session

_clinic: Clinic
_jobs: Jobs
_sessions: Sessions | None


def begin(served: Clinic, background: Jobs, sessions: Sessions | None = None) -> None:
    global _clinic, _jobs, _sessions
    _clinic, _jobs, _sessions = served, background, sessions


def clinic() -> Clinic:
    """The clinic, acting as whoever is using it."""
    if _sessions is None:
        return _clinic.acting_as(get_preferences(_clinic).clinician)
    in_page = get_script_run_ctx(suppress_warning=True)
    session = _sessions.find(str(st.user.get("session")) if in_page else request_session.get())
    if session is None:
        raise ForbiddenError("You are signed out. Reload the page to sign in again.")
    return session.clinic


def jobs() -> Jobs:
    return _jobs
