import streamlit as st

from core.tasks import Task
from dashboard.navigation import Page, from_address, go
from dashboard.views.findings import visit_findings
from dashboard.views.headers import visit_page
from dashboard.views.progress import follow_analysis
from dashboard.views.review import apply_pending_change, recording_view
from dashboard.views.task_step import interrupted_takes


def open_task() -> None:
    st.query_params["task"] = st.session_state[chooser]


# Each part has a container that is always there, so that the player is never drawn anew.
head, refusal = st.container(), st.container()
with refusal:
    apply_pending_change()
with head:
    history, findings = visit_page()
    visit, takes = findings.visit, findings.visit.chosen
    interrupted_takes(visit)
    follow_analysis(visit.patient_id, [visit], rescoring=history.patient.standing_is_stale)
    if visit.in_progress or not takes:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.write("This visit is not finished." if takes else "Nothing was recorded.")
            if st.button("Continue the visit", type="primary"):
                go(Page.VISIT, visit=visit.id)
    if not findings.is_empty:
        visit_findings(history, findings)

if takes:
    task = Task(from_address("task")) if from_address("task") in takes else next(iter(takes))
    chooser = f"task-{visit.id}"
    st.session_state[chooser] = task.value
    st.segmented_control(
        "Task",
        [*map(str, takes)],
        format_func=lambda each: Task(each).protocol.name,
        key=chooser,
        on_change=open_task,
        required=True,
        label_visibility="collapsed",
    )
    recording_view(takes[task].id, history.card)
