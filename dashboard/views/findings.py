"""What a visit found, in sentences."""

import streamlit as st

from core.clinic.history import History, VisitFindings
from core.clinic.sentences import findings_sentence
from dashboard.navigation import Page, link
from dashboard.views.measures import norms_table
from dashboard.views.score import score_answer
from dashboard.views.text import answer


def visit_findings(history: History, findings: VisitFindings) -> None:
    if found := findings_sentence(history.up_to(findings.visit.id), findings):
        answer(found)
    score_answer(history, findings)
    if unreviewed := [t.protocol.name for t, r in findings.visit.chosen.items() if r.awaits_review]:
        st.caption(f"**Not yet reviewed:** {', '.join(unreviewed)}. Check the transcripts below.")
    if findings.norms:
        norms_table(findings)
    if history.card is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("There is no screening score, as this clinic has no model.", width="content")
            link(Page.MODELS, "Train or import one")
    elif history.card.task not in findings.visit.chosen:
        task = history.card.task.protocol.name
        st.caption(f"There is no screening score, as the model needs another task: {task}.")
