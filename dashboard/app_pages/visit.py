"""The guided visit. The patient may be looking, so it shows no score."""

import streamlit as st

from core.clinic.schema import Visit
from core.clinic.visits import VisitDetails, get_visit, skip_task, update_visit
from core.tasks import Task
from dashboard import running
from dashboard.components.recorder import microphone_check
from dashboard.navigation import Page, from_address, go
from dashboard.views.editing import revision_shown, saving
from dashboard.views.headers import identity
from dashboard.views.task_step import task_step
from dashboard.views.visit_form import visit_form

CHECK, FINISH = "microphone", "finish"
STEPS = {CHECK: "Microphone", **{t.value: t.protocol.name for t in Task}, FINISH: "Finish"}


def first_open_step(visit: Visit) -> str:
    if not visit.recordings and not visit.skipped:
        return CHECK
    return next((t.value for t in Task if t not in (*visit.chosen, *visit.skipped)), FINISH)


def open_step(step: str) -> None:
    st.query_params["step"] = step


def skip(task: Task, following: str) -> None:
    skip_task(running.clinic(), visit.id, task)
    open_step(following)


visit = get_visit(running.clinic(), from_address("visit"))
identity(visit.patient)
running.jobs().warm_up()
if from_address("step") not in STEPS:
    open_step(first_open_step(visit))
step = from_address("step")

with st.container(horizontal=True, gap="xsmall", key="patient-menu"):
    marks = dict.fromkeys(map(str, visit.skipped), ":material/block:")
    marks |= dict.fromkeys(map(str, visit.chosen), ":material/check:")
    for each, name in STEPS.items():
        st.button(
            name,
            key=f"step-{each}",
            on_click=open_step,
            args=[each],
            type="primary" if each == step else "secondary",
            icon=marks.get(each),
        )

if step == FINISH:
    revision = revision_shown(visit.id, visit.revision)
    if details := visit_form(
        f"finish-{visit.id}", VisitDetails.of(visit), "Finish and see results"
    ):
        with saving():
            update_visit(running.clinic(), visit.id, revision, details, finish=True)
            go(Page.RESULT, visit=visit.id)
    st.stop()

following = [*STEPS][[*STEPS].index(step) + 1]
if step == CHECK:
    microphone_check()
    st.caption(
        "Close the door. Put the microphone about 30 cm from the patient, the same each time."
    )
else:
    task_step(visit, Task(step))
with st.container(horizontal=True):
    if step == CHECK or Task(step) in visit.chosen:
        st.button(f"Next: {STEPS[following]}", type="primary", on_click=open_step, args=[following])
    else:
        st.button("Skip this task", on_click=skip, args=[Task(step), following])
