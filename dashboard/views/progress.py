"""Showing that analysis is under way, and drawing the page again as results arrive."""

from collections.abc import Sequence

import streamlit as st

from core.clinic.progress import pending_stages
from core.clinic.schema import Visit
from core.clinic.vocabulary import Stage
from dashboard import running
from dashboard.views.text import count_text, plain


def follow_analysis(patient_id: str, visits: Sequence[Visit], *, rescoring: bool) -> None:
    takes = [take for visit in visits for take in visit.chosen.values() if take.is_pending]
    # Always there, so that what follows keeps its place when this goes.
    with st.container():
        if takes or rescoring:
            _progress(patient_id, {take.id: take.stage for take in takes}, rescoring)


@st.fragment(run_every=0.3)
def _progress(patient_id: str, drawn: dict[str, Stage], rescoring: bool) -> None:
    if pending_stages(running.clinic(), patient_id, drawn) != (drawn, rescoring):
        st.rerun()
    notice = running.jobs().notice
    if not drawn:
        st.progress(0.5, "Scoring this patient's visits with the new model.")
    elif notice and notice.done is None:
        st.info(
            plain(f"The recording is saved, and will be finished by itself later. {notice.text}")
        )
    elif notice and notice.done is not None:
        st.progress(notice.done, plain(f"{notice.text}. This happens only once."))
    else:
        measuring = Stage.VOICE in drawn.values()
        step = "Measuring the voice" if measuring else "Writing the transcript"
        left = f" ({count_text(len(drawn), 'recording')} to go)" * (len(drawn) > 1)
        st.progress(0.15 if measuring else 0.5, f"{step}{left}. You can leave this page.")
