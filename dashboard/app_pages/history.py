import streamlit as st

from core.analysis.result import ANALYSIS_VERSION
from core.clinic.history import VisitFindings
from core.clinic.sentences import change_sentence
from core.clinic.standing import summary
from core.tasks import Task
from dashboard.components.table import Cell, Row, chosen_row, table
from dashboard.navigation import Page, from_address, go
from dashboard.views.headers import history_page
from dashboard.views.progress import follow_analysis
from dashboard.views.text import answer, count_text, day_text
from dashboard.views.trends import any_measure, primary_trends, two_visits

LATEST_SHOWN = 20
TABS = {"Trends": primary_trends, "Any measure": any_measure, "Compare two visits": two_visits}


def row(findings: VisitFindings) -> Row:
    visit, takes = findings.visit, findings.visit.chosen.values()
    states = {
        "Not finished": visit.in_progress,
        "Awaiting review": any(take.awaits_review for take in takes),
        "A recording failed": any(take.failure for take in takes),
        "Audio not kept": any(not take.audio_name for take in takes),
        "Earlier analysis": any(r.version != ANALYSIS_VERSION for r in findings.results.values()),
    }
    tasks = ", ".join(take.task.protocol.name for take in takes)
    totals = {"MMSE": visit.mmse, "MoCA": visit.moca}
    cells = [
        Cell(day_text(visit.day), visit.clinician),
        Cell(summary(findings), "All five tasks" if len(takes) == len(Task) else tasks),
        Cell(
            ", ".join(f"{name}\u00a0{total}" for name, total in totals.items() if total is not None)
        ),
        Cell(" · ".join(state for state, holds in states.items() if holds)),
    ]
    return Row(cells, visit.id)


# A click that leaving the page cut short must not open that visit from another patient's history.
table_key = f"visits-{from_address('patient')}"
if chosen := chosen_row(table_key):
    go(Page.RESULT, visit=chosen)
history = history_page()
patient = history.patient
if not history.visits:
    st.info("There are no visits yet. Record one, or upload older recordings.")
    if st.button("New visit", type="primary"):
        go(Page.NEW_VISIT, patient=patient.id)
    st.stop()

first_day = day_text(history.visits[0].visit.day)
answer(f"{count_text(len(history.visits), 'visit')} since {first_day}. {change_sentence(history)}")
if history.trained_on:
    st.caption("This patient was in the model's training set, which flatters its scores.")
visits = [findings.visit for findings in history.visits]
follow_analysis(patient.id, visits, rescoring=patient.standing_is_stale)

newest_first = history.visits[::-1]
if len(newest_first) > LATEST_SHOWN and not st.toggle(f"List more than the latest {LATEST_SHOWN}"):
    del newest_first[LATEST_SHOWN:]
rows = [row(findings) for findings in newest_first]
with st.container(height=330 if len(rows) > 5 else "content", border=False):
    table(table_key, "Visits", ["Visit", "Result", "Entered totals", "State"], rows)

for tab, draw in zip(st.tabs([*TABS], key="view", on_change="rerun"), TABS.values(), strict=True):
    if tab.open:
        with tab:
            draw(history)
