import streamlit as st

from core.clinic.erasure import delete_visit
from core.clinic.patients import search
from core.clinic.recordings import choose_take, relabel
from core.clinic.schema import Recording
from core.clinic.takes import discard_take
from core.clinic.visits import VisitDetails, move_visit, update_visit
from core.clinic.vocabulary import Stage
from dashboard import running
from dashboard.navigation import Page, go
from dashboard.views.editing import revision_shown, saving
from dashboard.views.erasure import audio_erasure
from dashboard.views.headers import born_text, visit_page
from dashboard.views.text import plain
from dashboard.views.uploads import picture_choice, task_choice
from dashboard.views.visit_form import visit_form

MATCHES_SHOWN = 8


def take_row(take: Recording) -> None:
    seen = revision_shown(take.id, take.revision)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = take.task.protocol.name + ("" if take.is_chosen else " (another take, not counted)")
        when = f"saved at {take.created_at.astimezone():%H:%M}"
        st.text(f"{name}, {when}{'' if take.audio_name else ', audio not kept'}", width="stretch")
        if not take.is_chosen and st.button("Count this take", key=f"choose-{take.id}"):
            with saving():
                choose_take(clinic, take.id)
        with st.popover("Change", key=f"change-{take.id}"), st.form(take.id, border=False):
            task, picture = task_choice(take.task, f"task-{take.id}"), picture_choice(take.picture)
            examiner = st.checkbox("Find the examiner's turns by voice", take.examiner)
            if st.form_submit_button("Save"):
                with saving("Saved"):
                    relabel(clinic, take.id, seen, task, picture, examiner)
        with st.popover("Delete", key=f"delete-{take.id}"):
            if st.button("Delete this recording for good", key=f"really-{take.id}"):
                with saving("Deleted"):
                    discard_take(clinic, take.id)


def move() -> None:
    query = st.text_input("Find the right patient", type="search", live=True, autocomplete="off")
    if not query:
        st.caption("Type their name, record number or year of birth.")
        return
    found, count = search(clinic, query, limit=MATCHES_SHOWN)
    labels = {
        each.id: plain(f"{each.name} · {born_text(each)} · Record {each.record_number}")
        for each in found
        if each.id != visit.patient_id
    }
    if not labels:
        st.info("No other patient matches. Check the spelling, or register them first.")
        return
    right = st.radio("Move the visit to", labels, None, labels.__getitem__)
    if count > len(found):
        st.caption(f"{count - len(found):,} more match. Type more to narrow the list.")
    if st.button("Move the visit", disabled=right is None) and right:
        with saving("Moved"):
            move_visit(clinic, visit.id, revision, right)


clinic = running.clinic()
visit = visit_page()[1].visit
revision = revision_shown(visit.id, visit.revision)
if details := visit_form(f"visit-{visit.id}", VisitDetails.of(visit), "Save"):
    with saving("Saved"):
        update_visit(clinic, visit.id, revision, details)

st.subheader("Recordings", anchor=False)
for recording in visit.recordings:
    if recording.stage is not Stage.RECEIVING:
        take_row(recording)
if st.button("Record a task for this visit", icon=":material/mic:"):
    go(Page.VISIT, visit=visit.id)
audio_erasure(visit.patient_id, visit.id)

st.subheader("Filed by mistake", anchor=False)
with st.expander("Move this visit to another patient"):
    move()
with st.expander("Delete this visit"):
    st.write("Its recordings, results and signed reports are deleted with it, for good.")
    if st.button("Delete the visit", disabled=not st.checkbox("I want to delete this visit")):
        delete_visit(clinic, visit.id)
        go(Page.HISTORY, patient=visit.patient_id)
