import streamlit as st

from core.reports.pdf.draft import get_draft
from dashboard import running
from dashboard.views.headers import visit_page
from dashboard.views.progress import follow_analysis
from dashboard.views.report import draft_view, signed_view

history, findings = visit_page()
visits = [each.visit for each in history.up_to(findings.visit.id).visits]
follow_analysis(history.patient.id, visits, rescoring=history.patient.standing_is_stale)
draft = get_draft(running.clinic(), findings.visit.id)
file_name = f"report-{findings.visit.day}"
# The count is part of the key, so that signing closes the new draft.
writing_another = f"another-report-{draft.visit_id}-{len(draft.signed)}"
if draft.signed and not st.session_state.get(writing_another):
    signed_view(draft, file_name, writing_another)
else:
    draft_view(draft, file_name, writing_another)
